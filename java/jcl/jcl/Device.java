package jcl;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;
import jcl.Parallel.DoubleCombiner;
import jcl.Parallel.DoubleTerm;
import jcl.Parallel.FloatCombiner;
import jcl.Parallel.FloatTerm;
import jcl.Parallel.LongCombiner;
import jcl.Parallel.LongTerm;
import jcl.Parallel.Mapper;
import jcl.internal.engine.Devices;

/**
 * A place to run kernels and lambdas: a GPU, a CPU through OpenCL, or Java's own threads. Any number of threads may use
 * one at once. {@link Parallel} describes the loops and reductions.
 *
 * <p>A call on an OpenCL device runs there however small it is, and falls back to Java only if it cannot.
 */
public interface Device {
    /**
     * {@return the device that {@code jcl.device} names, else the first of {@link #all}} If there is no such device, it
     * logs why and gives {@link #java}.
     *
     * @throws FallbackException if there is none, under {@code jcl.strict}
     */
    static Device best() {
        return Devices.best();
    }

    /** {@return the OpenCL devices, GPUs first and the strongest first; none if OpenCL is missing} */
    static List<Device> all() {
        return Devices.all();
    }

    /** {@return the calling thread and the common fork/join pool} */
    static Device java() {
        return Devices.java();
    }

    /**
     * {@return the device that {@link Parallel} and {@link Kernel#execute} use, which picks a place for each call}
     *
     * <p>It chooses among the calling thread, the fork/join pool and the OpenCL devices, from the bytes to move, the
     * estimated work, the time to compile and the times of past launches; {@link Launch#reason} tells the outcome. So
     * {@code exp}, {@code sin} and their like can differ in their last bits from one call to the next. The settings
     * {@code jcl.device}, {@code jcl.placement} and {@code jcl.strict} overrule it, and a call that uses a
     * {@link Resident} array goes to that array's device.
     *
     * <p>Moving between Java and a device slows the next call down, so a loop of several kernels stays on one side when
     * that is faster in all. A place that has lost is tried again now and then, for a few percent of the time. Where a
     * lambda's first calls come from a static initialiser and run in Java, they use the calling thread alone, because
     * the pool's threads would wait for the class.
     */
    static Device automatic() {
        return Devices.automatic();
    }

    /**
     * {@return a device that spreads each launch over several, in proportion to their measured speed}
     *
     * <p>A launch that cannot be split runs on the first of them, and {@link Launch#reason} says why. Resident arrays
     * and batches use the first too.
     *
     * @param devices one or more OpenCL devices
     * @throws IllegalArgumentException if there is none, or one is not an OpenCL device
     */
    static Device sharing(List<Device> devices) {
        return Devices.sharing(devices);
    }

    /** {@return the name, as the driver gives it} */
    String name();

    /** {@return whether this is a GPU} */
    boolean isGpu();

    /**
     * Runs a kernel's items 0 to {@code size - 1}, and waits.
     *
     * @param kernel the code and its arguments
     * @param size the number of items
     * @return what happened
     */
    default Launch execute(Kernel kernel, int size) {
        return execute(kernel, Range.of(size));
    }

    /**
     * Runs a kernel for each item of a range, and waits. An exception that an item throws comes out of this call.
     *
     * @param kernel the code and its arguments
     * @param range the items
     * @return what happened
     * @throws IllegalStateException if the kernel writes its own scalar field, which is a data race
     * @throws IllegalArgumentException if the kernel uses groups, and their size does not divide the range's
     * @throws FallbackException if it would fall back to Java, under {@code jcl.strict}
     */
    Launch execute(Kernel kernel, Range range);

    /**
     * Runs a body for each of 0 to {@code size - 1}, and waits.
     *
     * @param size the number of items
     * @param body the work of one item
     * @return what happened
     */
    Launch forEach(int size, Body body);

    /**
     * Runs a body for each point of a rectangle, and waits.
     *
     * @param width the number of values of x
     * @param height the number of values of y
     * @param body the work of one item
     * @return what happened
     */
    Launch forEach(int width, int height, Body2D body);

    /**
     * Runs a body for each point of a box, and waits.
     *
     * @param width the number of values of x
     * @param height the number of values of y
     * @param depth the number of values of z
     * @param body the work of one item
     * @return what happened
     */
    Launch forEach(int width, int height, int depth, Body3D body);

    /**
     * {@return a list of an object for each of 0 to {@code size - 1}} It cannot be modified, and may hold null.
     *
     * @param <T> the type of the objects
     * @param size the number of items
     * @param mapper gives the object of one item
     */
    default <T> List<T> map(int size, Mapper<? extends T> mapper) {
        List<T> results = new ArrayList<>(Collections.nCopies(size, null));
        forEach(size, i -> results.set(i, mapper.at(i)));
        return Collections.unmodifiableList(results);
    }

    /**
     * {@return the sum of the terms, which wraps on overflow; 0 if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    long sumLong(int size, LongTerm term);

    /**
     * {@return the least term; {@link Long#MAX_VALUE} if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    long minLong(int size, LongTerm term);

    /**
     * {@return the greatest term; {@link Long#MIN_VALUE} if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    long maxLong(int size, LongTerm term);

    /**
     * {@return the terms combined from left to right, bracketed in the fixed order; the identity if there are none}
     *
     * @param size the number of terms
     * @param identity a value that {@code combiner} leaves any other unchanged by; it is used many times
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param combiner an associative function, which need not be commutative
     */
    long reduceLong(int size, long identity, LongTerm term, LongCombiner combiner);

    /**
     * {@return the sum of the terms, added in the fixed order; 0 if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    double sumDouble(int size, DoubleTerm term);

    /**
     * {@return the least term by {@link Math#min}; positive infinity if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    double minDouble(int size, DoubleTerm term);

    /**
     * {@return the greatest term by {@link Math#max}; negative infinity if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    double maxDouble(int size, DoubleTerm term);

    /**
     * {@return the terms combined from left to right, bracketed in the fixed order; the identity if there are none}
     *
     * @param size the number of terms
     * @param identity a value that {@code combiner} leaves any other unchanged by; it is used many times
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param combiner an associative function, which need not be commutative
     */
    double reduceDouble(int size, double identity, DoubleTerm term, DoubleCombiner combiner);

    /**
     * {@return the sum of the terms, added in the fixed order; 0 if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    default float sumFloat(int size, FloatTerm term) {
        throw Unimplemented.in(this, "sumFloat");
    }

    /**
     * {@return the least term by {@link Math#min}; positive infinity if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    default float minFloat(int size, FloatTerm term) {
        throw Unimplemented.in(this, "minFloat");
    }

    /**
     * {@return the greatest term by {@link Math#max}; negative infinity if there are none}
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    default float maxFloat(int size, FloatTerm term) {
        throw Unimplemented.in(this, "maxFloat");
    }

    /**
     * {@return the terms combined from left to right, bracketed in the fixed order; the identity if there are none}
     *
     * @param size the number of terms
     * @param identity a value that {@code combiner} leaves any other unchanged by; it is used many times
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param combiner an associative function, which need not be commutative
     */
    default float reduceFloat(int size, float identity, FloatTerm term, FloatCombiner combiner) {
        throw Unimplemented.in(this, "reduceFloat");
    }

    /**
     * {@return the number of the least term; -1 if there are none} The lowest number wins a tie, as between the two
     * zeros, and a NaN beats any other value.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    default int argMin(int size, DoubleTerm term) {
        throw Unimplemented.in(this, "argMin");
    }

    /**
     * {@return the number of the greatest term; -1 if there are none} The lowest number wins a tie, as between the two
     * zeros, and a NaN beats any other value.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     */
    default int argMax(int size, DoubleTerm term) {
        throw Unimplemented.in(this, "argMax");
    }

    /**
     * Keeps objects on this device until the result is closed, each with all that it reaches through elements and
     * instance fields. On {@link #automatic} that means {@link #best}.
     *
     * @param first an array, a buffer or any other object
     * @param more others like it
     * @return the scope, to close in a {@code try} statement
     * @throws IllegalArgumentException if one is of no use to a kernel, as a thread is
     * @throws IllegalStateException if one is an array that another device keeps
     */
    Resident keep(Object first, Object... more);

    /**
     * Keeps whatever the calling thread's launches and batches use on this device, from its first use until the result
     * is closed. On {@link #automatic} that means {@link #best}. It leaves out scratch arrays, static fields of
     * primitive types, launches from inside a kernel, and the objects and rows of a kernel that stores references.
     *
     * @return the scope, to close in a {@code try} statement
     */
    default Resident keepAll() {
        throw Unimplemented.in(this, "keepAll");
    }

    /**
     * {@return an empty batch for this device} On {@link #automatic} that means {@link #best}, but outside all scopes a
     * batch of lambdas that has run before goes, as a whole, where it should finish first.
     */
    Batch batch();
}
