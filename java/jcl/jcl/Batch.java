package jcl;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;
import jcl.Parallel.DoubleCombiner;
import jcl.Parallel.DoubleTerm;
import jcl.Parallel.FloatCombiner;
import jcl.Parallel.FloatTerm;
import jcl.Parallel.LongCombiner;
import jcl.Parallel.LongTerm;

/**
 * Steps that run in order, in the background, with their arrays staying on the device in between.
 *
 * <pre>{@code
 * CompletableFuture<List<Launch>> done = gpu.batch().forEach(n, blur).forEach(n, sharpen).submit();
 * }</pre>
 *
 * <p>From {@link #submit} until its future completes, the arrays and objects that the steps use belong to the batch:
 * do not write any of them, and do not read those that it writes. Everything else is free, other launches included.
 * Batches that one thread submits run in the order of submission, so one may use what an earlier one writes.
 *
 * <p>Neighbouring lambdas over the same range may run as one kernel, where that cannot change any result or exception.
 * A reduction other than {@code reduce} can end such a group. The group's first {@link Launch} has its bytes and times.
 *
 * <p>One thread at a time may record a batch. It can be submitted any number of times.
 */
public interface Batch {
    /**
     * Adds a step that runs a body for each of 0 to {@code size - 1}.
     *
     * @param size the number of items
     * @param body the work of one item
     * @return this batch
     */
    Batch forEach(int size, Body body);

    /**
     * Adds a step that runs a body for each point of a rectangle.
     *
     * @param width the number of values of x
     * @param height the number of values of y
     * @param body the work of one item
     * @return this batch
     */
    Batch forEach(int width, int height, Body2D body);

    /**
     * Adds a step that runs a body for each point of a box.
     *
     * @param width the number of values of x
     * @param height the number of values of y
     * @param depth the number of values of z
     * @param body the work of one item
     * @return this batch
     */
    Batch forEach(int width, int height, int depth, Body3D body);

    /**
     * Adds a step that runs a kernel's items 0 to {@code size - 1}.
     *
     * @param kernel the code and its arguments
     * @param size the number of items
     * @return this batch
     */
    default Batch execute(Kernel kernel, int size) {
        return execute(kernel, Range.of(size));
    }

    /**
     * Adds a step that runs a shallow copy of a kernel as it is now, so its fields may be changed for the next.
     * The objects in those fields are not copied: an inner object or a lambda that refers to the kernel still refers
     * to the original, and sees its fields as they are when the step runs.
     *
     * @param kernel the code and its arguments
     * @param range the items
     * @return this batch
     */
    Batch execute(Kernel kernel, Range range);

    /**
     * Adds a step that does {@link Device#sumLong}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch sumLong(int size, LongTerm term, long[] result) {
        throw Unimplemented.in(this, "sumLong");
    }

    /**
     * Adds a step that does {@link Device#minLong}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch minLong(int size, LongTerm term, long[] result) {
        throw Unimplemented.in(this, "minLong");
    }

    /**
     * Adds a step that does {@link Device#maxLong}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch maxLong(int size, LongTerm term, long[] result) {
        throw Unimplemented.in(this, "maxLong");
    }

    /**
     * Adds a step that does {@link Device#reduceLong}.
     *
     * @param size the number of terms
     * @param identity a value that {@code combiner} leaves any other unchanged by
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param combiner an associative function
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch reduceLong(int size, long identity, LongTerm term, LongCombiner combiner, long[] result) {
        throw Unimplemented.in(this, "reduceLong");
    }

    /**
     * Adds a step that does {@link Device#sumDouble}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch sumDouble(int size, DoubleTerm term, double[] result) {
        throw Unimplemented.in(this, "sumDouble");
    }

    /**
     * Adds a step that does {@link Device#minDouble}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch minDouble(int size, DoubleTerm term, double[] result) {
        throw Unimplemented.in(this, "minDouble");
    }

    /**
     * Adds a step that does {@link Device#maxDouble}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch maxDouble(int size, DoubleTerm term, double[] result) {
        throw Unimplemented.in(this, "maxDouble");
    }

    /**
     * Adds a step that does {@link Device#reduceDouble}.
     *
     * @param size the number of terms
     * @param identity a value that {@code combiner} leaves any other unchanged by
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param combiner an associative function
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch reduceDouble(int size, double identity, DoubleTerm term, DoubleCombiner combiner, double[] result) {
        throw Unimplemented.in(this, "reduceDouble");
    }

    /**
     * Adds a step that does {@link Device#sumFloat}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch sumFloat(int size, FloatTerm term, float[] result) {
        throw Unimplemented.in(this, "sumFloat");
    }

    /**
     * Adds a step that does {@link Device#minFloat}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch minFloat(int size, FloatTerm term, float[] result) {
        throw Unimplemented.in(this, "minFloat");
    }

    /**
     * Adds a step that does {@link Device#maxFloat}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch maxFloat(int size, FloatTerm term, float[] result) {
        throw Unimplemented.in(this, "maxFloat");
    }

    /**
     * Adds a step that does {@link Device#reduceFloat}.
     *
     * @param size the number of terms
     * @param identity a value that {@code combiner} leaves any other unchanged by
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param combiner an associative function
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch reduceFloat(int size, float identity, FloatTerm term, FloatCombiner combiner, float[] result) {
        throw Unimplemented.in(this, "reduceFloat");
    }

    /**
     * Adds a step that does {@link Device#argMin}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch argMin(int size, DoubleTerm term, int[] result) {
        throw Unimplemented.in(this, "argMin");
    }

    /**
     * Adds a step that does {@link Device#argMax}.
     *
     * @param size the number of terms
     * @param term gives the term of each of 0 to {@code size - 1}
     * @param result gets the answer as its element 0
     * @return this batch
     */
    default Batch argMax(int size, DoubleTerm term, int[] result) {
        throw Unimplemented.in(this, "argMax");
    }

    /**
     * Adds steps that run several times over. They are recorded once, during this call.
     *
     * @param rounds how often they run
     * @param round adds the steps to the batch that it is given
     * @return this batch
     * @throws IllegalArgumentException if {@code rounds} is negative
     */
    default Batch repeat(int rounds, Consumer<Batch> round) {
        throw Unimplemented.in(this, "repeat");
    }

    /**
     * Adds steps that run again and again while element 0 of an array is not zero. It is tested before each round, the
     * first included. Some step must clear it, and the batch waits for the device at each test.
     *
     * @param condition the array
     * @param maxRounds how often they run at most
     * @param round adds the steps to the batch that it is given
     * @return this batch
     * @throws IllegalArgumentException if {@code maxRounds} is negative, or the array is empty
     */
    default Batch repeatWhile(int[] condition, int maxRounds, Consumer<Batch> round) {
        throw Unimplemented.in(this, "repeatWhile");
    }

    /**
     * Declares arrays that only pass data from step to step, so they are never copied. Their elements are undefined
     * until a step writes them, and again after the batch.
     *
     * @param first a primitive array
     * @param more others
     * @return this batch
     */
    Batch scratch(Object first, Object... more);

    /**
     * Starts the steps recorded so far, and returns at once.
     *
     * <p>The future completes, on a Java thread, after the written arrays have come back. If an item throws, it
     * completes with that exception, and the later steps do not run.
     *
     * <p>Cancelling it stops the batch between two steps. What the earlier steps wrote still comes back, and
     * {@code join}, {@code get} and callbacks wait for that.
     *
     * @return a launch for each recorded step, with the totals of all its rounds; the last one counts
     *     the bytes that came back at the end
     */
    CompletableFuture<List<Launch>> submit();

    /**
     * Runs the steps recorded so far from the calling thread, and waits. An item's exception comes out of this call.
     * If the steps use only {@link Resident kept} data and cannot throw, they may be queued as a single launch is.
     *
     * @return a launch for each recorded step
     */
    List<Launch> run();

    /** {@return where the steps will run} */
    Device device();
}
