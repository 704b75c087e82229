package measure;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A parallel stream at its best. A stream over single indices makes a virtual call for each, once the JVM has run two
 * or three other such streams. A chunk is a plain loop, which the JIT can vectorise whatever else has run.
 */
public final class Chunks {
    private static final int THREADS = Runtime.getRuntime().availableProcessors();

    public interface Loop {
        void run(int from, int to);
    }

    private Chunks() {
    }

    /** Each thread takes the next chunk when it is free, which evens out uneven work. */
    public static void forEach(int items, int chunkSize, Loop loop) {
        int chunks = (items + chunkSize - 1) / chunkSize;
        AtomicInteger next = new AtomicInteger();
        IntStream.range(0, Math.min(THREADS, chunks)).parallel().forEach(thread -> {
            for (int chunk = next.getAndIncrement(); chunk < chunks; chunk = next.getAndIncrement()) {
                loop.run(chunk * chunkSize, Math.min(items, (chunk + 1) * chunkSize));
            }
        });
    }
}
