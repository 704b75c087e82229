package jcl.internal.engine;

import java.lang.ref.Reference;
import java.util.concurrent.Executor;
import jcl.internal.base.Daemons;
import jcl.internal.observe.Events;
import jcl.internal.runtime.Build;
import jcl.internal.runtime.Program;
import jcl.internal.translation.Specialization;

/**
 * Builds a variant that the tuner wants to try, on a thread of its own, so that no launch waits for it.
 *
 * @param specialization keeps the program from being freed meanwhile
 */
record ChallengerBuild(Specialization specialization, Program program, Class<?> code, NativeDevice device) {
    private static final Executor THREADS =
        Daemons.pool("jcl-build", Math.max(1, Runtime.getRuntime().availableProcessors() / 4));

    void start() {
        THREADS.execute(() -> Daemons.runUnlessExiting(this::build));
    }

    private void build() {
        long start = System.nanoTime();
        Build build = program.buildChallenger();
        if (build != null) {
            Events.built(code, device, build, System.nanoTime() - start);
        }
        Reference.reachabilityFence(specialization);
    }
}
