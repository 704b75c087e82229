package jcl;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;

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
     * completes with that exception, and the later steps do not run. Cancelling it does not stop the steps.
     *
     * @return a launch for each step; the last one counts the bytes that came back at the end
     */
    CompletableFuture<List<Launch>> submit();

    /**
     * Runs the steps recorded so far from the calling thread, and waits. An item's exception comes out of this call.
     *
     * @return a launch for each step
     */
    List<Launch> run();

    /** {@return where the steps will run} */
    Device device();
}
