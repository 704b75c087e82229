package jcl.internal.observe;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jcl.internal.base.Refusal;

/** The totals of one kernel, or of the transfers from one line of code, and the advice that follows from them. */
final class ProfileRow implements Cloneable {
    static final List<String> HEADINGS = List.of("kernel", "calls", "place", "kernel ms", "copy ms", "compile ms",
        "bytes up", "bytes down", "rewrites", "advice");

    /** Copies deserve advice once they take this share of a kernel's time, or transfers of the program's. */
    private static final double NOTABLE_SHARE = 0.2;
    /** Fewer items than this leave most of a GPU idle. */
    private static final int FEW_ITEMS = 1024;
    /** A launch this short is mostly the cost of launching. */
    private static final long SHORT_NANOS = 30_000;
    private static final int MANY_CALLS = 100;
    private static final int MAX_NAMES = 6;

    private final String name;
    private Map<String, Long> places = new LinkedHashMap<>();
    private Set<String> unkept = new LinkedHashSet<>();
    private boolean isTransfer;
    private boolean explainsPlace;
    private long calls;
    private long callsOnDevices;
    private long callsWithUnkept;
    private long items;
    private long itemsInJava;
    private long kernelNanos;
    private long copyNanos;
    private long compileNanos;
    private long bytesUp;
    private long bytesDown;
    private String rewrites = "";
    private String refusal;
    private Refusal handBack;

    ProfileRow(String name) {
        this.name = name;
    }

    /** Has the advice say why a call ran in Java even if placement chose that. Gives this. */
    synchronized ProfileRow explainingPlace() {
        explainsPlace = true;
        return this;
    }

    static boolean isNumber(int column) {
        return HEADINGS.get(column).matches("calls|.* ms|bytes .*");
    }

    void add(long count, Profile.Details launch) {
        long total = launch.totalTime().toNanos();
        synchronized (this) {
            compileNanos += launch.compileTime().toNanos();
            copyNanos += launch.transferTime().toNanos();
            kernelNanos += Math.max(0, total - launch.compileTime().plus(launch.transferTime()).toNanos());
            bytesUp += launch.bytesUp();
            bytesDown += launch.bytesDown();
            if (!launch.isSecondStage()) {
                count(launch.device().name());
                items += count;
                itemsInJava += launch.itemsInJava();
                handBack = handBack == null ? launch.handBack() : handBack;
                callsOnDevices += launch.onDevice() ? 1 : 0;
                rewrites = launch.onDevice() ? launch.rewrites().replaceFirst(", ", "") : rewrites;
                refusal = launch.wasRefused() || explainsPlace && !launch.onDevice() ? launch.reason() : refusal;
            }
        }
    }

    synchronized void addAsWritten(String reason) {
        count("Java");
        refusal = reason;
    }

    synchronized void addTime(long nanos) {
        kernelNanos += nanos;
    }

    synchronized void addUnkept(List<String> names) {
        callsWithUnkept += names.isEmpty() ? 0 : 1;
        names.stream().takeWhile(each -> unkept.size() < MAX_NAMES).forEach(unkept::add);
    }

    synchronized void addTransfer(String device, long up, long down, long nanos) {
        isTransfer = true;
        count(device);
        bytesUp += up;
        bytesDown += down;
        copyNanos += nanos;
    }

    private void count(String place) {
        calls++;
        places.merge(place, 1L, Long::sum);
    }

    /** One that no other thread changes. */
    synchronized ProfileRow copy() {
        try {
            ProfileRow copy = (ProfileRow) clone();
            copy.places = new LinkedHashMap<>(places);
            copy.unkept = new LinkedHashSet<>(unkept);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** A step that was always fused into an earlier one has no calls of its own. */
    boolean wasUsed() {
        return calls > 0 && (!isTransfer || bytesUp + bytesDown > 0);
    }

    long nanos() {
        return kernelNanos + copyNanos;
    }

    /** In the order of the headings. The time is that of all rows. */
    List<String> cells(long allNanos) {
        String place = places.entrySet().stream()
            .map(each -> places.size() == 1 ? each.getKey() : each.getKey() + " (" + each.getValue() + ")")
            .collect(Collectors.joining(", "));
        return List.of(name, String.valueOf(calls), place, millis(kernelNanos), millis(copyNanos),
            millis(compileNanos), String.valueOf(bytesUp), String.valueOf(bytesDown),
            rewrites.isEmpty() ? "-" : rewrites, isTransfer ? transferAdvice(allNanos) : advice());
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.2f", nanos / 1e6);
    }

    private String transferAdvice(long allNanos) {
        return calls > 1 && copyNanos > NOTABLE_SHARE * allNanos ? "move less: do this less often, or for a range"
            : "-";
    }

    private String advice() {
        if (refusal != null) {
            return (callsOnDevices == 0 ? "it" : calls - callsOnDevices + " of " + calls + " calls") + " ran in Java: "
                + refusal;
        }
        if (itemsInJava > 0) {
            return itemsInJava + " of " + items + " items ran in Java: " + Log.describe(handBack);
        }
        if (callsWithUnkept > 1) {
            return "keep " + String.join(", ", unkept) + " on the device";
        }
        if (callsOnDevices == 0) {
            return calls > 1 ? "if its data seldom changes in Java, try it on a device inside keep" : "-";
        }
        if (!unkept.isEmpty() && copyNanos > NOTABLE_SHARE * nanos()) {
            return "do more with " + String.join(", ", unkept) + " on the device, inside keep or in a batch";
        }
        if (calls >= MANY_CALLS && kernelNanos < calls * SHORT_NANOS) {
            return "its launches are short; join it with its neighbours, or let a batch fuse them";
        }
        if (items < calls * FEW_ITEMS && kernelNanos > calls * SHORT_NANOS * FEW_ITEMS) {
            return "it has few items; divide the work into more";
        }
        return "-";
    }
}
