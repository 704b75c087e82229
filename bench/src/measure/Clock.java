package measure;

import java.util.Arrays;

/** Times calls, in milliseconds. Calls are made for {@code warm} ms before those that count, for {@code window}. */
public record Clock(double warm, double window) {
    private static final int LEAST_CALLS = 3;
    /** After this long, fewer calls will do. */
    private static final double LONG_MILLIS = 1000;
    private static final int ROUNDS = 8;
    /** Timing allocates nothing, since a collection would end jcl's page locks. */
    private static final double[] TIMES = new double[1 << 20];
    private static final Runnable NOTHING = () -> { };

    /** A clock with this warm-up, unless the command line names another. */
    public static Clock warming(int millis) {
        return new Clock(Settings.WARM_MILLIS == null ? millis : Settings.WARM_MILLIS, Settings.WINDOW_MILLIS);
    }

    public static double once(Runnable call) {
        long start = System.nanoTime();
        call.run();
        return (System.nanoTime() - start) / 1e6;
    }

    /** For the first calls of a kernel, whose builds would use up a short warm-up. */
    public static void repeat(int calls, Runnable call) {
        for (int i = 0; i < calls; i++) {
            call.run();
        }
    }

    /** Of an even number of times, the lower of the middle two. It sorts them. */
    public static double medianOf(double[] times, int count) {
        Arrays.sort(times, 0, count);
        return times[(count - 1) / 2];
    }

    public double median(Runnable call) {
        return median(NOTHING, call);
    }

    /** The preparation comes before each call, and is not timed. */
    public double median(Runnable prepare, Runnable call) {
        warmUp(prepare, call);
        return median(prepare, call, window);
    }

    /** The least median of each call, over rounds in which they take turns, so that noise hits them alike. */
    public double[] sideBySide(Runnable... calls) {
        double[] best = new double[calls.length];
        Arrays.fill(best, Double.POSITIVE_INFINITY);
        for (Runnable call : calls) {
            call.run();
            warmUp(NOTHING, call);
        }
        for (int turn = 0; turn < ROUNDS * calls.length; turn++) {
            int i = turn % calls.length;
            best[i] = Math.min(best[i], median(NOTHING, calls[i], window / ROUNDS));
        }
        return best;
    }

    /**
     * One call's share of a series. A series ends with a fetch, so that no work stays queued. The time of a series of
     * one call is taken off, or the fetch would weigh more in a shorter window. A series that is long enough is
     * made again, since a build may have lengthened it.
     */
    public double share(Runnable call, Runnable fetch) {
        warmUp(NOTHING, call);
        double alone = series(call, 1, fetch);
        for (int calls = 2;;) {
            double time = series(call, calls, fetch) - alone;
            if (time >= window) {
                alone = Math.min(alone, series(call, 1, fetch));
                time = series(call, calls, fetch) - alone;
                if (time >= window / 2) {
                    return time / (calls - 1);
                }
            }
            calls = (int) Math.ceil(calls * Math.min(8, 1.2 * window / Math.max(time, window / 8)));
        }
    }

    private static double series(Runnable call, int calls, Runnable fetch) {
        return once(() -> {
            repeat(calls, call);
            fetch.run();
        });
    }

    private void warmUp(Runnable prepare, Runnable call) {
        double spent = 0;
        do {
            spent += once(prepare) + once(call);
        } while (spent < warm);
    }

    private static double median(Runnable prepare, Runnable call, double millis) {
        int count = 0;
        long start = System.nanoTime();
        do {
            prepare.run();
            TIMES[count++] = once(call);
        } while (count < TIMES.length
            && (System.nanoTime() - start) / 1e6 < Math.max(millis, count < LEAST_CALLS ? LONG_MILLIS : 0));
        return medianOf(TIMES, count);
    }
}
