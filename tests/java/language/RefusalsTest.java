package language;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Vector;
import java.util.function.IntSupplier;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jcl.Parallel;
import jcl.Parallel.Body;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** What cannot run on a device runs in Java, and the message says where, why and what to write instead. */
class RefusalsTest extends AgainstJava {
    private static final Path SOURCE = Path.of("tests/java/language/RefusalsTest.java");
    private static final boolean TRACING = Boolean.getBoolean("language.tracing");

    record Link(int value, Link next) { }

    private final PrintStream log = new PrintStream(new ByteArrayOutputStream());
    private Link latest;
    private final Runnable listener = null;
    private volatile int progress = 3;

    /** The message must give the reason and the advice, then a line that holds the code, then the test's lambda. */
    private void assertRefused(String reason, String advice, String code, Body body) throws IOException {
        String message = fallsBack(body);
        assertTrue(Pattern.compile("(" + reason + ").*(" + advice + ")", Pattern.DOTALL).matcher(message).find(),
            message);
        Matcher line = Pattern.compile("RefusalsTest\\.java:(\\d+)").matcher(message);
        assertTrue(line.find(), message);
        assertTrue(Files.readAllLines(SOURCE).get(Integer.parseInt(line.group(1)) - 1).contains(code), message);
        assertTrue(message.contains("RefusalsTest.lambda$"), message);
    }

    private static int digitsOf(int value) {
        return ("#" + value).length();
    }

    private static int lastOfList(int value) {
        List<Integer> list = new ArrayList<>();
        for (int k = 0; k <= value; k++) {
            list.add(k * k);
        }
        return list.get(value);
    }

    private int logged(int value) {
        log.println(value);
        return value;
    }

    private int underLock(int value) {
        synchronized (in) {
            return value + 1;
        }
    }

    private synchronized int inLockedMethod(int value) {
        return value + 2;
    }

    private static int fibonacci(int n) {
        IntSupplier rest = () -> fibonacci(n - 1) + fibonacci(n - 2);
        return n < 2 ? n : rest.getAsInt();
    }

    private int published(int i) {
        latest = new Link(i, null);
        return i;
    }

    private static int lengthOfArray(int size) {
        int[] scratch = new int[size & Integer.MAX_VALUE];
        scratch[size / 2] = size;
        return scratch[size / 3] + scratch.length;
    }

    private static int lengthOfChain(int count) {
        Link head = null;
        for (int k = 0; k < count; k++) {
            head = new Link(k, head);
        }
        int sum = 0;
        for (Link link = head; link != null; link = link.next()) {
            sum += link.value();
        }
        return sum;
    }

    @Test
    void strings() throws IOException {
        assertRefused("[Ss]tring", "char", "\"#\" + value", i -> out[i] = digitsOf(in[i]));
    }

    @Test
    void collections() throws IOException {
        assertRefused("List.add .* no room left", "capacity", "list.add", i -> out[i] = lastOfList(1024 + i));
        Map<Integer, Integer> shared = new HashMap<>(Map.of(0, 0));
        assertRefused("Map.put .* only read the host's collections", "own element", "shared.put",
            i -> shared.put(0, 0));
        assertRefused("capacity of a Vector", "size", "capacity()", i -> out[i] = new Vector<>(3).capacity());
        assertRefused("cannot hold this java.util.ArrayList", "local variable", "lists.add", i -> {
            List<List<Integer>> lists = new ArrayList<>();
            lists.add(new ArrayList<>());
            out[i] = lists.size();
        });
    }

    @Test
    void inputAndOutput() throws IOException {
        assertRefused("println|I/O|output", "array", "log.println", i -> out[i] = logged(i));
    }

    @Test
    void locks() throws IOException {
        assertRefused("synchronized", "atomic", "synchronized (in)", i -> out[i] = underLock(i));
        assertRefused("synchronized", "atomic", "", i -> out[i] = inLockedMethod(i));
    }

    @Test
    void volatileFields() throws IOException {
        assertRefused("volatile", "AtomicInteger", "progress = 3", i -> progress = 3);
        assertRefused("waits for the volatile field 'progress'", "before the launch", "progress < 3", i -> {
            while (progress < 3) {
                out[i]++;
            }
        });
        agrees(i -> {
            for (int k = 0; k < i && progress > 0; k++) {
                out[i] += progress;
            }
        });
    }

    @Test
    void waitingThroughLocalVariables() throws IOException {
        assertRefused("waits for the volatile field", "before the launch", "seen = progress", i -> {
            for (int seen = 0; seen < 3; out[i]++) {
                seen = progress;
            }
        });
        assertRefused("waits for the volatile field", "before the launch", "progress == 3", i -> {
            for (boolean isDone = false; !isDone; out[i]++) {
                if (progress == 3) {
                    isDone = true;
                }
            }
        });
        agrees(i -> {
            boolean isDone = false;
            for (int k = 0; !isDone; k++) {
                out[i] += progress;
                if (k >= i) {
                    out[i] *= 3;
                    isDone = true;
                }
            }
        });
        agrees(i -> {
            for (int k = 0, last = -1; last < i; k += progress) {
                last = k;
                out[i]++;
            }
        });
    }

    @Test
    void aLibraryIsBlamedAtTheUsersLine() throws IOException {
        assertRefused("org.junit.jupiter.api.Assertions.assertTimeout cannot run", "", "assertTimeout",
            i -> Assertions.assertTimeout(Duration.ofDays(1), () -> { }));
        assertRefused("java.util.regex.Pattern.compile .* text", "before or after", "Pattern.compile",
            i -> out[i] = Pattern.compile("\\d+").flags());
    }

    @Test
    void whatADeviceLacksIsNamed() throws IOException {
        assertRefused("BigInteger.pow .* unbounded size", "use long", "pow(30)",
            i -> out[i] = BigInteger.valueOf(i).pow(30).bitLength());
        assertRefused("Parallel.sumDouble .* within an item", "loop", "sumDouble",
            i -> real[i] = Parallel.sumDouble(3, k -> k * i));
        assertRefused("IntStream.sorted .* this stream", "loop", "sorted()",
            i -> out[i] = IntStream.range(0, i).sorted().sum());
        assertRefused("Thread.yield .* no threads", "local variables", "Thread.yield", i -> Thread.yield());
        assertRefused("ByteBuffer.putInt .* absolute", "put\\(index", "putInt",
            i -> out[i] = ByteBuffer.allocate(4).putInt(i).getInt(0));
    }

    @Test
    void aVastLibraryCostsNothingOnAPathThatNoItemTakes() {
        BigDecimal rate = new BigDecimal("1.19");
        Logger logger = Logger.getLogger("language");
        agrees(i -> {
            if (in[i] > 5000) {
                logger.warning("item " + i);
                System.out.printf("%d%n", i);
            }
            real[i] = in[i] < -5000 ? BigDecimal.valueOf(i).divide(rate, MathContext.DECIMAL64).doubleValue() : i;
        });
    }

    @Test
    void recursionThroughALambda() throws IOException {
        assertRefused("itself", "loop", "fibonacci(n - 1)", i -> out[i] = fibonacci(i % 12));
    }

    @Test
    void referencesStoredIntoAFieldThatAllItemsShare() throws IOException {
        assertRefused("reference|object", "array|field", "latest = new", i -> out[i] = published(i));
    }

    @Test
    void arraysOfUnboundedSize() throws IOException {
        assertRefused("no small bound", "constant length", "new int[size",
            i -> out[i] = lengthOfArray(Math.abs(in[i]) + 1));
    }

    @Test
    void moreLinkedObjectsThanThereIsRoomFor() throws IOException {
        assertRefused("more objects of .*Link than there is room", "array", "new Link(k",
            i -> out[i] = lengthOfChain(1025 + i));
    }

    @Test
    void theChainListsEveryCall() {
        String message = fallsBack(i -> out[i] = outer(i));
        List<String> methods = Pattern.compile("RefusalsTest\\.(\\w+)[\\w$]*\\(").matcher(message).results()
            .map(match -> match.group(1)).distinct().toList();
        assertEquals(List.of("digitsOf", "inner", "outer", "lambda"), methods, message);
    }

    private int outer(int i) {
        return inner(in[i]) + 1;
    }

    private static int inner(int value) {
        return digitsOf(value) * 2;
    }

    @Test
    void codeThatCannotBeReachedIsNotRefused() {
        agrees(i -> {
            int mode = 2;
            if (TRACING) {
                System.out.println("item " + i);
            }
            if (listener != null) {
                logged(i);
            }
            out[i] = switch (mode * 3) {
                case 6 -> in[i];
                case 7 -> fibonacci(i);
                default -> underLock(i);
            };
            for (int k = 0; k < mode - 2; k++) {
                out[i] += digitsOf(k);
            }
        });
    }
}
