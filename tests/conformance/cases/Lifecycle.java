package cases;

import static conformance.Inputs.ints;
import static conformance.Inputs.iota;

import conformance.Case;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the host may do before, between and after runs. */
public final class Lifecycle {
    /** Adds to its output, so that a stale, lost or repeated run shows. */
    abstract static class Accumulator extends Case {
        int[] input = ints(1, -99, 99), total = new int[N];
        int factor = 3;

        @Override protected int size() { return input.length; }

        @Override protected void item(int i) {
            total[i] = total[i] + input[i] * factor + input.length;
        }
    }

    public static class ArrayReplaced extends Accumulator {
        int[] previous;

        @Override protected void scenario() {
            launch();
            previous = total;
            input = ints(2, -99, 99);
            total = iota();
            launch();
        }
    }

    public static class ArrayResized extends Accumulator {
        @Override protected void scenario() {
            for (int length : new int[] {N, 8 * N, 10, 3 * N}) {
                input = Arrays.copyOf(input, length);
                total = Arrays.copyOf(total, length);
                launch();
            }
        }
    }

    public static class ScalarChanged extends Accumulator {
        @Override protected void scenario() {
            for (factor = -1; factor < 3; factor++) {
                launch();
            }
        }
    }

    public static class HostEditsBetweenRuns extends Accumulator {
        @Override protected void scenario() {
            launch();
            input[17] = 5000;
            total[900] = -5000;
            launch();
        }
    }

    public static class PartialWritesKeepTheRest extends Case {
        final int[] target = ints(1, 1, 99);

        @Override protected void item(int i) {
            if (i % 5 == 0) {
                target[i] = -i;
            }
        }

        @Override protected void scenario() {
            launch();
            Arrays.fill(target, 7);
            launch();
        }
    }

    public static class ExplicitPutAndGet extends Accumulator {
        @Override protected void scenario() {
            if (isSubject()) {
                setExplicit(true);
                put(input).put(total);
            }
            launchOnly();
            launchOnly();
            input[3] = 4000;
            if (isSubject()) {
                put(input);
            }
            launchOnly();
            if (isSubject()) {
                get(total);
            }
            checkpoint();
        }
    }

    public static class TwoInstances extends Accumulator {
        @Override protected void scenario() {
            TwoInstances other = new TwoInstances();
            other.factor = -8;
            other.input = iota();
            for (int round = 0; round < 2; round++) {
                launch();
                other.launch();
            }
        }
    }

    public static class ManyThreads extends Accumulator {
        @Override protected void scenario() {
            List<ManyThreads> kernels = new ArrayList<>();
            List<CompletableFuture<Void>> runs = new ArrayList<>();
            for (int t = 0; t < 6; t++) {
                ManyThreads kernel = new ManyThreads();
                kernel.factor = t;
                kernels.add(kernel);
                runs.add(CompletableFuture.runAsync(kernel::launchFiveTimes, task -> new Thread(task).start()));
            }
            runs.forEach(CompletableFuture::join);
            kernels.forEach(Case::checkpoint);
        }

        void launchFiveTimes() {
            for (int round = 0; round < 5; round++) {
                launchOnly();
            }
        }
    }

    public static class DisposeThenReuse extends Accumulator {
        @Override protected void scenario() {
            launch();
            if (isSubject()) {
                dispose();
            }
            launch();
        }
    }

    public static class GarbageCollectedBetweenRuns extends Accumulator {
        @Override protected void scenario() {
            for (int round = 0; round < 4; round++) {
                launch();
                List<int[]> garbage = new ArrayList<>();
                for (int k = 0; k < 2000; k++) {
                    garbage.add(new int[N]);
                }
                System.gc();
                input[round] = garbage.size();
            }
        }
    }
}
