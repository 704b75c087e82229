package jcl;

/**
 * Data that stays on a device from one launch to the next, made by {@link Device#keep} or {@link Device#keepAll}.
 *
 * <pre>{@code
 * try (Resident data = gpu.keep(position, velocity)) {
 *     for (int step = 0; step < 1000; step++) {
 *         gpu.forEach(n, i -> advance(position, velocity, i));
 *         if (step % 100 == 0) {
 *             data.pull(position);
 *             draw(position);
 *         }
 *     }
 * }
 * }</pre>
 *
 * <p>Data goes up with the first launch that uses it. From then on Java and the device each have their own copy:
 * Java sees the device's writes after {@link #pull} or {@link #close}, and the device sees Java's after {@link #push}.
 * Kernels and lambdas always see the current data, also those that run in Java or on another device, at the cost of a
 * copy each way.
 *
 * <p>That holds for references too: after changing what a kept array or object refers to, push it. What it then
 * reaches is kept as well, and what it reached before stays until the scope is closed. A scope of nothing but primitive
 * arrays and their rows needs no such push. An object that a kernel reaches through fields alone, such as a model with
 * a step counter, has those fields read at each launch, unless the kernel writes them.
 *
 * <p>Push each write to a field, even if kernels only overwrite it: a pull stores just the fields whose values on the
 * device have changed since they last moved.
 *
 * <p>A launch that uses only kept data, and that jcl can prove not to throw, is queued: its call returns at once, and
 * whatever needs its results waits for it. A failure of the device comes out of the next call that waits. Aparapi's
 * {@code execute} always waits.
 *
 * <p>Scopes may nest, and data stays until the last scope that keeps it is closed. Any thread may use a scope.
 *
 * <p>What a kernel that cannot be translated touches is unknown. So it gets all the data of the scopes that its thread
 * has opened or used, and of other scopes what its objects and its classes' static fields lead to; all of it,
 * if there is too much to follow. While it runs this is ordinary data, which other launches copy both ways.
 *
 * <p>A kernel that uses another view of a kept buffer's memory sees the current data too, at the same cost, and so
 * does a static initialiser that a kernel triggers.
 */
public interface Resident extends AutoCloseable {
    /**
     * Replaces the device's copy of an object, and of all that it now reaches, with Java's contents. What it has come
     * to reach is kept from now on.
     *
     * @param data an array, buffer or other object that this scope keeps
     * @throws IllegalArgumentException if this scope does not keep it
     * @throws IllegalStateException if this scope is closed, or the device fails
     */
    void push(Object data);

    /**
     * Does what {@link #push(Object)} does for some elements of an array.
     *
     * @param array an array or direct buffer that this scope keeps
     * @param from the first element
     * @param to the element after the last
     * @throws IndexOutOfBoundsException if the array has no such range
     */
    default void push(Object array, int from, int to) {
        throw Unimplemented.in(this, "push");
    }

    /**
     * Copies what the device has written to an object, and to all that it reaches, back to Java.
     *
     * @param data an array, buffer or other object that this scope keeps
     * @throws IllegalArgumentException if this scope does not keep it
     * @throws IllegalStateException if this scope is closed, or the device fails
     */
    void pull(Object data);

    /**
     * Does what {@link #pull(Object)} does for some elements of an array.
     *
     * @param array an array or direct buffer that this scope keeps
     * @param from the first element
     * @param to the element after the last
     * @throws IndexOutOfBoundsException if the array has no such range
     */
    default void pull(Object array, int from, int to) {
        throw Unimplemented.in(this, "pull");
    }

    /** Pulls what the device has written, and frees its memory there. Closing again does nothing. */
    @Override
    void close();
}
