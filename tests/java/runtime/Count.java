package runtime;

import java.io.IOException;
import java.io.InputStream;
import jcl.Kernel;

/** A kernel for which running twice would show. */
public final class Count extends Kernel {
    private final int[] counts;

    public Count(int[] counts) {
        this.counts = counts;
    }

    /** The same kernel, of a class that jcl has yet to translate. */
    static Kernel unseen(int[] counts) {
        try (InputStream bytes = Count.class.getResourceAsStream("Count.class")) {
            return (Kernel) new Loader().define(bytes.readAllBytes()).getConstructor(int[].class).newInstance(counts);
        } catch (IOException | ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    @Override
    public void run() {
        counts[getGlobalId()]++;
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }
}
