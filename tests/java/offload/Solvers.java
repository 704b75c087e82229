package offload;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import jcl.Device;
import jcl.Offload;
import jcl.Resident;

/** Methods whose steps hold loops. They share their loops where they can, since each costs a build. */
public final class Solvers {
    static final int STEPS = 20;
    /** Made like {@code System.out}, but on no file, so that the text is dropped. */
    private static final PrintStream PROGRESS =
        new PrintStream(new BufferedOutputStream(new FileOutputStream(new FileDescriptor())));
    private static int[] published;

    private Solvers() {
    }

    static class Grid {
        final int[] cells;
        private final List<Integer> marks = new ArrayList<>();
        int asked;

        Grid(int[] cells) {
            this.cells = cells;
        }

        int size() {
            return cells.length - marks.size();
        }

        int index(int x, int y) {
            return y * 2 + x;
        }

        int centre() {
            return index(size() / 8, marks.size() + 1);
        }

        int shrinking() {
            return 30_000 - asked++;
        }

        @Offload
        void absorb(int[] from) {
            smooth(from, cells, 1);
        }
    }

    static final class Spy extends OutputStream {
        private final int[] cells;
        private int seen;

        Spy(int[] cells) {
            this.cells = cells;
        }

        @Override
        public void write(int letter) {
            seen = seen * 31 + cells[50]++;
        }

        @Override
        public String toString() {
            write(0);
            return "";
        }
    }

    static final class Late {
        static final int SEEN = published[40]++;
    }

    @Offload
    static void smooth(int[] from, int[] to, int bias) {
        for (int i = 1; i < from.length - 1; i++) {
            to[i] = (from[i - 1] + from[i + 1] + bias) / 2;
        }
    }

    @Offload
    static long total(int[] values) {
        long sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }

    @Offload
    static void gather(int[] from, int[] places, int[] to, int shift) {
        for (int i = 0; i < to.length; i++) {
            to[i] += from[places[i] + shift];
        }
    }

    @Offload
    public static long swapped(int[] from, int[] to) {
        long sum = 0;
        for (int step = 0; step < STEPS; step++) {
            double scale = Math.sqrt(step + sum % 7);
            for (int i = 1; i < from.length - 1; i++) {
                to[i] = (int) ((from[i - 1] + from[i + 1]) / (2 + scale)) + step;
            }
            sum += total(to);
            int[] spare = from;
            from = to;
            to = spare;
        }
        return sum;
    }

    @Offload
    public static String probed(int[] from, int[] to) {
        String seen = "";
        for (int step = 0; step < STEPS; step++) {
            smooth(from, to, step);
            seen += step + ":" + to[77];
            to[500] += step;
            smooth(to, from, step);
        }
        return seen;
    }

    @Offload
    public static int bookkeeps(int[] from, int[] to) {
        List<Long> history = new ArrayList<>();
        Random random = new Random(1);
        Grid grid = new Grid(to);
        IntUnaryOperator schedule = step -> from.length / (step + 1);
        String text = "";
        for (int step = 0; step < STEPS; step++) {
            smooth(from, to, random.nextInt(9) + grid.centre());
            history.add(total(to));
            text += String.format("%d %d", step, history.get(step / 2));
            PROGRESS.println("step " + step);
            PROGRESS.printf("%.3f%n", step / 3.0);
            smooth(to, from, schedule.applyAsInt(step));
        }
        return text.hashCode();
    }

    /** The program's own code may be behind a stream, and behind what is formatted. */
    @Offload
    public static String printsToItself(int[] from, int[] to) {
        Spy spy = new Spy(to);
        PrintStream stream = new PrintStream(spy);
        String text = "";
        for (int step = 0; step < 3; step++) {
            smooth(from, to, step);
            stream.print(step);
            smooth(from, to, step + 8);
            stream.printf("%d", step);
            smooth(from, to, step + 16);
            PROGRESS.printf("%s", spy);
            smooth(from, to, step + 24);
            PROGRESS.println(spy);
            smooth(to, from, step);
            text += spy.seen;
        }
        return text;
    }

    @Offload
    public static void copiesBack(int[] from, int[] to) {
        for (int step = 0; step < STEPS; step++) {
            clear(to, step);
            smooth(from, to, step);
            System.arraycopy(to, 1, to, to.length - 9, 9);
            Arrays.fill(to, 20, 30, step);
            System.arraycopy(to, 0, from, 0, to.length);
        }
    }

    @Offload
    static void clear(int[] values, int value) {
        Arrays.fill(values, value);
    }

    public static void clearsInKernel(int[][] rows) {
        Device.best().forEach(rows.length, i -> clear(rows[i], i));
    }

    @Offload
    public static String copiesBadly(int[] from, int[] to) {
        String thrown = "";
        for (int step = 0; step < 6; step++) {
            smooth(from, to, step);
            try {
                System.arraycopy(step == 0 ? null : step == 1 ? new float[999] : to, step == 2 ? -1 : 7, to, 9, 500);
                Arrays.fill(to, 600, step == 3 ? to.length + 1 : step == 4 ? Integer.MIN_VALUE : 600, 1);
                Arrays.fill((int[]) null, 1);
            } catch (RuntimeException e) {
                thrown += e.toString() + e.getStackTrace()[0];
            }
            smooth(to, from, step);
        }
        return thrown;
    }

    @Offload
    public static void mayFault(int[] from, int[] places, int[] to) {
        for (int step = 0; step < STEPS; step++) {
            gather(from, places, to, 0);
        }
    }

    @Offload
    public static void faults(int[] from, int[] places, int[] to) {
        try {
            for (int step = 0; step < STEPS; step++) {
                gather(from, places, to, step < 5 ? 0 : 9);
            }
        } finally {
            from[0] = to[to.length - 1];
        }
    }

    @Offload
    public static void boundByCalls(int[] from, int[] to) {
        Grid grid = new Grid(to);
        for (int step = 0; step < STEPS; step++) {
            for (int i = 0; i < grid.size() - 1; i++) {
                from[i] += grid.cells[i] & 3;
            }
            grid.absorb(from);
        }
    }

    @Offload
    public static int boundWithEffects(int[] values) {
        Grid grid = new Grid(values);
        for (int i = 0; i < grid.shrinking(); i++) {
            values[i] = 1;
        }
        return grid.asked;
    }

    @Offload
    public static int initializes(int[] from, int[] to) {
        published = to;
        int seen = 0;
        for (int step = 0; step < 3; step++) {
            smooth(from, to, step);
            seen += step == 1 ? Late.SEEN : 0;
            smooth(to, from, step);
        }
        return seen;
    }

    @Offload
    public static long allocates(int[] values) {
        for (int step = 0; step < STEPS; step++) {
            int[] next = new int[values.length];
            smooth(values, next, step);
            values = next;
        }
        return total(values);
    }

    @Offload
    public static void nullArray(int[] from, int[] to) {
        for (int step = 0; step < 3; step++) {
            smooth(from, to, step);
            to = step == 1 ? null : to;
            to[3] = step;
        }
    }

    /** Each thread writes its own half of one array, from Java too. */
    @Offload
    static void half(int[] values, int first) {
        int end = first + values.length / 2;
        for (int step = 0; step < STEPS; step++) {
            for (int i = first; i < end; i++) {
                values[i] = values[i] * 3 + step;
            }
            values[first] += values[end - 1];
        }
    }

    public static void threads(int[] values) throws InterruptedException {
        Thread other = new Thread(() -> half(values, 0));
        other.start();
        half(values, values.length / 2);
        other.join();
    }

    public static String inScope(int[] from, int[] to) {
        try (Resident data = Device.best().keep(from, to)) {
            Device.best().forEach(from.length, i -> from[i] += i);
            String seen = probedInScope(data, from, to);
            Device.best().forEach(from.length, i -> from[i] ^= to[i]);
            return seen;
        }
    }

    @Offload
    private static String probedInScope(Resident data, int[] from, int[] to) {
        data.pull(from);
        String seen = "";
        for (int step = 0; step < STEPS; step++) {
            smooth(from, to, step);
            seen += to[77];
            smooth(to, from, step);
        }
        data.push(from);
        data.push(to);
        return seen;
    }

    @Offload
    static int advance(Iterable<Particle> particles) {
        int moving = 0;
        for (Particle particle : particles) {
            if (particle.speed == 0) {
                continue;
            }
            particle.position += particle.speed;
            moving++;
        }
        return moving;
    }

    public static int overLists(Particle[] particles) {
        List<Particle> list = new ArrayList<>(Arrays.asList(particles));
        return advance(list) + advance(new LinkedList<>(list));
    }

    public static int overRepeats(Particle[] particles) {
        return advance(List.of(particles[1], particles[2], particles[1]));
    }

    public static int overOwnIterable(Particle[] particles) {
        Iterable<Particle> iterable = () -> Arrays.stream(particles).filter(each -> particles[0].position++ > 9)
            .iterator();
        return advance(iterable);
    }

    @Offload
    public static int removes(Particle[] particles) {
        List<Particle> list = new LinkedList<>(Arrays.asList(particles));
        for (Iterator<Particle> rest = list.iterator(); rest.hasNext();) {
            if (rest.next().speed > 9) {
                rest.remove();
            }
        }
        return list.size();
    }

    @Offload
    public static long listSize(Particle[] particles) {
        List<Particle> list = new ArrayList<>(Arrays.asList(particles));
        long sum = 0;
        for (int i = 0; i < list.size(); i++) {
            sum += list.get(i).speed;
        }
        return sum;
    }

    @Offload
    static void divide(IntBuffer values, int count, int zeroAt) {
        for (int i = 0; i < count; i++) {
            values.put(i, values.get(i) + 1000 / (i - zeroAt));
        }
    }

    public static void offHeap(int[] values) {
        IntBuffer buffer = ByteBuffer.allocateDirect(4 * values.length).asIntBuffer().put(0, values);
        try {
            divide(buffer, values.length, 5000);
        } finally {
            buffer.get(0, values);
        }
    }
}
