package jcl.internal.engine;

import java.lang.ref.Reference;
import java.util.concurrent.Executor;
import jcl.internal.base.Daemons;
import jcl.internal.observe.Events;
import jcl.internal.runtime.Build;
import jcl.internal.runtime.Program;
import jcl.internal.translation.Specialization;

/** Does a driver's slow work on other threads, so that no launch waits for what may only turn out faster. */
final class BackgroundBuilds {
    private static final Executor THREADS =
        Daemons.pool("jcl-build", Math.max(1, Runtime.getRuntime().availableProcessors() / 4));

    private BackgroundBuilds() {
    }

    /** An exit waits for a task that has begun. The end follows it even if it throws. */
    static void start(Runnable task, Runnable end) {
        THREADS.execute(() -> Daemons.runUnlessExiting(() -> {
            try {
                task.run();
            } finally {
                end.run();
            }
        }));
    }

    /** Builds a variant that the tuner wants to try. The specialization keeps the program from being freed. */
    static void startChallenger(Specialization specialization, Program program, Class<?> code, NativeDevice device) {
        start(() -> {
            long start = System.nanoTime();
            Build build = program.buildChallenger();
            if (build != null) {
                Events.built(code, device, build, System.nanoTime() - start);
            }
        }, () -> Reference.reachabilityFence(specialization));
    }
}
