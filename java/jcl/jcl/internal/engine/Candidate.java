package jcl.internal.engine;

import jcl.internal.fallback.ParallelLoop;

/**
 * One place where a kernel can run, with its measured speed for launches of one size. The lock of its {@link Placement}
 * guards it.
 */
final class Candidate {
    /** Early launches are slow: the JIT warms up, threads wake, pages are locked. The best of this many counts. */
    private static final int TRIALS = 3;
    /** A launch in Java that is this long has warmed up on the way, so one is enough. */
    private static final double LONG_LAUNCH = 200e6;
    /** Before a loser is tried again, the winner runs for this many times what the trials will cost. */
    private static final int FIRST_PATIENCE = 16;
    private static final int MAX_PATIENCE = 256;
    private static final double HOPED_GAIN = 3;
    /** The work may be overestimated. So in the end the pool is tried against the model, if that promises less. */
    private static final double DOUBTED_HOPE = 10e6;
    /** What ran before makes little difference to a launch this long. */
    private static final double UNAFFECTED_LAUNCH = 20e6;

    private final Kind kind;
    private final Candidate[] rivals;
    private NativeDevice device;
    private int samples;
    private double nanosPerWork = Double.POSITIVE_INFINITY;
    /** Of launches that followed others on their own side, Java's or the devices'; NaN until there is one. */
    private double steadyNanosPerWork = Double.NaN;
    private int patience = FIRST_PATIENCE;
    /** How much longer the rivals must run before this is tried again. */
    private double waitNanos;

    enum Kind {
        CALLER("the calling thread"), POOL("the fork/join pool"), GPU("the GPU"), CPU("the CPU device");

        final String title;
        final String whenWinning;
        final String whenLeaning;
        final String whenOnTrial;

        Kind(String title) {
            this.title = title;
            whenWinning = title.concat(" should finish first");
            whenLeaning = title.concat(" should finish first with the calls around it");
            whenOnTrial = title.concat(" may finish first, and is being timed");
        }

        boolean isDevice() {
            return this == GPU || this == CPU;
        }
    }

    /** The rivals are the options for the same size, and include this one. */
    Candidate(Kind kind, Candidate[] rivals) {
        this.kind = kind;
        this.rivals = rivals;
    }

    Kind kind() {
        return kind;
    }

    /** Null in Java. */
    NativeDevice device() {
        return device;
    }

    void setDevice(NativeDevice target) {
        device = target;
    }

    int threads() {
        return kind == Kind.CALLER ? ParallelLoop.ALONE_IF_SHORT : ParallelLoop.THREADS;
    }

    boolean isOnTrial() {
        return samples < TRIALS;
    }

    /** While it is on trial, the model's hopeful time counts if that is lower than the measured one. */
    double expectedNanos(double work, double hopedNanos) {
        if (kind == Kind.POOL && isOnTrial() && hopedNanos < DOUBTED_HOPE && -waitNanos > FIRST_PATIENCE * hopedNanos) {
            return 0;
        }
        return isOnTrial() ? Math.min(hopedNanos, work * nanosPerWork) : work * nanosPerWork;
    }

    /** The time amid launches on its own side. Until that is measured, it is hoped to be much less than usual. */
    double steadyNanos(double work, double expectedNanos) {
        if (isOnTrial()) {
            return expectedNanos;
        }
        return Double.isNaN(steadyNanosPerWork) ? expectedNanos / HOPED_GAIN
            : Math.min(expectedNanos, work * steadyNanosPerWork);
    }

    void record(double work, double nanos, boolean isSteady) {
        double sample = nanos / work;
        if (isSteady || nanos > UNAFFECTED_LAUNCH) {
            steadyNanosPerWork = Double.isNaN(steadyNanosPerWork) ? sample : blend(steadyNanosPerWork, sample);
        }
        if (isOnTrial()) {
            nanosPerWork = samples++ == 0 ? sample : Math.min(sample, nanosPerWork);
            samples = !kind.isDevice() && work * nanosPerWork > LONG_LAUNCH ? TRIALS : samples;
        } else {
            nanosPerWork = blend(nanosPerWork, sample);
        }
        for (Candidate rival : rivals) {
            rival.waitNanos -= Math.min(nanos, 2 * work * nanosPerWork);
        }
        waitNanos = patience * TRIALS * work * nanosPerWork;
    }

    /** One pause of the collector must not unseat a winner. */
    private static double blend(double mean, double sample) {
        return sample < mean / 2 ? sample : mean + (Math.min(sample, 2 * mean) - mean) / 4;
    }

    void ruleOut() {
        samples = TRIALS;
        nanosPerWork = Double.POSITIVE_INFINITY;
    }

    void retryIfDue() {
        if (!isOnTrial() && waitNanos < 0) {
            samples = 0;
            steadyNanosPerWork = Double.NaN;
            patience = Math.min(2 * patience, MAX_PATIENCE);
        }
    }
}
