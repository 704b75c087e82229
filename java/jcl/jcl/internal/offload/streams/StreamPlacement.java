package jcl.internal.offload.streams;

import jcl.internal.engine.NativeDevice;

/**
 * Where one pipeline of one size should run. It starts in Java, and gets a device only after a {@link Preparation}.
 * From then on the faster place wins, and the other is timed again only as often as a small share of the time pays for.
 * Times are in nanoseconds.
 */
final class StreamPlacement {
    /** No launch is much shorter than this. */
    private static final double SHORT_RUN = 100e3;
    /** Runs that short are timed only this often, so that threads which share the pipeline do not wait for its lock. */
    private static final long REST = 10_000_000;
    /** A preparation takes about this long, so less time in Java cannot repay it. */
    private static final double FIRST_WAIT = 200e6;
    private static final double SHARE_FOR_TRIALS = 1.0 / 50;
    /** What a first launch may spend on loading classes and on the driver's buffers. */
    private static final double WARM_UP = 300e6;

    private final Times inJava = new Times();
    private final Times onDevice = new Times();
    /** Null until the kernel is built. */
    private NativeDevice device;
    /** How much of the next launch may be put down to its being the first; 0 once that has run. */
    private double excuse;
    /** How much longer it must run in Java before the next preparation, and what that wait began with. */
    private double wait = FIRST_WAIT;
    private double fullWait = FIRST_WAIT;
    private double allowance;
    private volatile long restsUntil = System.nanoTime();
    private volatile String reason = "it had not run for long enough to repay a device";

    /** For each element. The better of the last two counts, so that one pause of the collector unseats no winner. */
    private static final class Times {
        double latest = Double.POSITIVE_INFINITY;
        double expected = Double.POSITIVE_INFINITY;

        void add(double sample) {
            expected = Math.min(latest, sample);
            latest = sample;
        }
    }

    /** Whether it runs in Java, untimed. */
    boolean isResting() {
        return System.nanoTime() - restsUntil < 0;
    }

    /** Null for Java. */
    synchronized NativeDevice choose(long elements) {
        if (device == null) {
            return null;
        }
        boolean deviceWins = onDevice.expected < inJava.expected;
        double winner = Math.min(onDevice.expected, inJava.expected);
        double price = elements * Math.max(Math.abs(onDevice.expected - inJava.expected), winner / 2);
        boolean isTrial = allowance >= price;
        allowance = isTrial ? 0 : allowance;
        return deviceWins != isTrial ? device : null;
    }

    synchronized boolean wantsPreparing(long elements) {
        return device == null && wait <= 0 && javaNanos(elements) >= SHORT_RUN;
    }

    synchronized double javaNanos(long elements) {
        return inJava.expected * elements;
    }

    /** Why it runs in Java. */
    String reason() {
        return reason;
    }

    synchronized void record(boolean wasOnDevice, long elements, double nanos) {
        allowance += SHARE_FOR_TRIALS * nanos;
        if (!wasOnDevice) {
            inJava.add(nanos / elements);
            wait -= device == null ? nanos : 0;
            if (device == null && nanos < SHORT_RUN) {
                restsUntil = System.nanoTime() + REST;
                reason = "it is over before a launch would be";
            }
            return;
        }
        if (excuse == 0) {
            onDevice.add(nanos / elements);
        } else {
            onDevice.expected = Math.max(onDevice.expected, (nanos - excuse) / elements);
        }
        excuse = 0;
        reason = onDevice.expected < inJava.expected ? "to time it there, or until its kernel was built"
            : "that is faster";
    }

    /** A launch that was refused has cost its own time, and Java's is still to come. */
    synchronized void recordRefusal(String why, boolean wasBuilt, long elements, double nanos) {
        reason = why;
        if (wasBuilt) {
            onDevice.add(inJava.expected + nanos / elements);
        } else {
            device = null;
        }
    }

    /**
     * Ends a preparation. Each makes the next wait longer, so that data of ever new shapes cannot keep a core busy.
     *
     * @param ready null if there is nothing to be gained, for that reason
     * @param nanos what it took; PoCL compiles for about as long again at the first launch
     */
    synchronized void prepared(NativeDevice ready, double hopedPerElement, String why, double nanos) {
        device = ready;
        reason = why;
        excuse = WARM_UP + 2 * nanos;
        allowance = 0;
        onDevice.latest = Double.POSITIVE_INFINITY;
        onDevice.expected = hopedPerElement;
        fullWait *= 2;
        wait = fullWait;
    }
}
