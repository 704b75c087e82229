package jcl.internal.observe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import jcl.Launch;
import jcl.internal.base.Refusal;
import jcl.internal.base.Settings;

/** Under {@code jcl.profile}, adds up what each kernel and each transfer has cost, and prints a table at exit. */
public final class Profile {
    private static final List<ProfileRow> ROWS = new CopyOnWriteArrayList<>();
    private static final Map<String, ProfileRow> TRANSFERS = new ConcurrentHashMap<>();
    /** Loops and stream pipelines, by their names. */
    private static final Map<String, ProfileRow> SITES = new ConcurrentHashMap<>();
    private static final Map<Class<?>, String> BODIES = Collections.synchronizedMap(new WeakHashMap<>());
    private static final ClassValue<ProfileRow> KERNELS = new ClassValue<>() {
        @Override
        protected ProfileRow computeValue(Class<?> code) {
            if (BODIES.containsKey(code)) {
                return rowOf(BODIES.get(code));
            }
            return newRow(Log.isLambda(code) ? "lambda at " + callSite(Log.nameOf(code)) : code.getName());
        }
    };
    private static boolean isStarted;

    /** What the table needs of a launch besides what its user sees. */
    public interface Details extends Launch {
        /** Names, each after a comma and a space. */
        String rewrites();

        boolean wasRefused();

        /** Why one of its items was handed back, or null. */
        Refusal handBack();

        /** Whether it only finishes the work of an earlier launch. */
        boolean isSecondStage();
    }

    private Profile() {
    }

    /** Names a lambda after the place where the user hands it over, which a batch's thread cannot see. */
    public static void recorded(Class<?> code) {
        if (Settings.isProfiling()) {
            KERNELS.get(code);
        }
    }

    /** Has the launches of a loop's body count as the loop's. */
    public static void belongsTo(Class<?> body, String site) {
        if (Settings.isProfiling()) {
            BODIES.put(body, site);
        }
    }

    /** It waits for a queued launch, to learn its time. */
    static void launched(Class<?> code, long items, Details launch) {
        KERNELS.get(code).add(items, launch);
    }

    static void launched(String site, long items, Details launch) {
        rowOf(site).add(items, launch);
    }

    /** Takes a loop or a pipeline that runs as it was written, and why. */
    public static void runsAsWritten(String site, String reason) {
        rowOf(site).addAsWritten(reason);
    }

    /** Takes the time of such a run, if it is known. */
    public static void tookAsWritten(String site, long nanos) {
        rowOf(site).addTime(nanos);
    }

    /** Takes the names of the data that a launch had to copy since nothing keeps it. */
    public static void copied(Class<?> code, List<String> names) {
        KERNELS.get(code).addUnkept(names);
    }

    /** Takes a transfer outside any launch, which began at that {@link System#nanoTime}. */
    public static void moved(String what, Object device, long bytesUp, long bytesDown, long start) {
        if (Settings.isProfiling()) {
            long nanos = System.nanoTime() - start;
            TRANSFERS.computeIfAbsent(what + " at " + callSite("a background thread"), Profile::newRow)
                .addTransfer(device.toString(), bytesUp, bytesDown, nanos);
        }
    }

    private static ProfileRow rowOf(String site) {
        return SITES.computeIfAbsent(site, name -> newRow(name).explainingPlace());
    }

    /** Has the table printed at exit, even if it gets no row. */
    public static synchronized void start() {
        try {
            if (!isStarted) {
                isStarted = true;
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.print(table()), "jcl-profile"));
            }
        } catch (IllegalStateException isExiting) {
            // The first launch came from a shutdown hook, which is too late to add another.
        }
    }

    private static ProfileRow newRow(String name) {
        start();
        ProfileRow row = new ProfileRow(name);
        ROWS.add(row);
        return row;
    }

    private static String callSite(String otherwise) {
        return StackWalker.getInstance().walk(frames -> frames
            .filter(frame -> !frame.getClassName().matches("(jcl|java|jdk)\\..*")).findFirst()
            .map(frame -> frame.getFileName() == null ? frame.getClassName() + "." + frame.getMethodName()
                : frame.getFileName() + ":" + frame.getLineNumber())
            .orElse(otherwise));
    }

    /** The most costly row comes first. */
    private static String table() {
        List<ProfileRow> rows = ROWS.stream().map(ProfileRow::copy).filter(ProfileRow::wasUsed)
            .sorted(Comparator.comparingLong(ProfileRow::nanos).reversed()).toList();
        if (rows.isEmpty()) {
            return String.format("jcl profile%nNo kernel or @Offload loop ran, "
                + "nor any parallel stream in a package that the agent's streams= names.%n");
        }
        long allNanos = rows.stream().mapToLong(ProfileRow::nanos).sum();
        List<List<String>> lines = new ArrayList<>(List.of(ProfileRow.HEADINGS));
        rows.forEach(row -> lines.add(row.cells(allNanos)));
        StringBuilder format = new StringBuilder();
        for (int column = 0; column < ProfileRow.HEADINGS.size() - 1; column++) {
            int index = column;
            int width = lines.stream().mapToInt(cells -> cells.get(index).length()).max().orElseThrow();
            format.append(ProfileRow.isNumber(column) ? "%" : "%-").append(width).append("s  ");
        }
        StringBuilder text = new StringBuilder(String.format("jcl profile%n"));
        lines.forEach(cells -> text.append(String.format(format + "%s%n", cells.toArray())));
        return text.toString();
    }
}
