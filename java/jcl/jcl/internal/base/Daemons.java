package jcl.internal.base;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that never keep the JVM alive. */
public final class Daemons {
    private static final long IDLE_SECONDS = 2;

    private Daemons() {
    }

    /** Starts each task at once, on an idle thread or a new one. Threads end soon after the work does. */
    public static Executor pool(String name) {
        return new ThreadPoolExecutor(0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(),
            task -> thread(name, task));
    }

    /** The same with at most so many threads, for which tasks wait in turn. */
    public static Executor pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(threads, threads, IDLE_SECONDS, TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(), task -> thread(name, task));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /**
     * Runs the task unless the JVM is exiting, and has an exit wait for it. A driver can crash if the process exits
     * under it. Gives whether it ran.
     */
    public static boolean runUnlessExiting(Runnable task) {
        CompletableFuture<Void> isOver = new CompletableFuture<>();
        Thread hook = new Thread(isOver::join, "jcl-build-exit");
        if (!changesHooks(() -> Runtime.getRuntime().addShutdownHook(hook))) {
            return false;
        }
        try {
            task.run();
            return true;
        } finally {
            isOver.complete(null);
            changesHooks(() -> Runtime.getRuntime().removeShutdownHook(hook));
        }
    }

    private static boolean changesHooks(Runnable change) {
        try {
            change.run();
            return true;
        } catch (IllegalStateException isExiting) {
            return false;
        }
    }

    private static Thread thread(String name, Runnable task) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
