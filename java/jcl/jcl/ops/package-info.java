/**
 * Ready operations on plain arrays: {@link jcl.ops.Images}, {@link jcl.ops.Matrices}, {@link jcl.ops.Sequences} and
 * {@link jcl.ops.Network}. They are written in Java, on the public API of {@link jcl}.
 *
 * <pre>{@code
 * Images.on(gpu).blur(photo, 2.5f, blurred);       // runs now
 *
 * Batch batch = gpu.batch();                       // runs when submitted
 * Images.in(batch).blur(photo, 2.5f, blurred).sobel(blurred, edges);
 * batch.scratch(blurred.argb()).submit().join();
 * }</pre>
 *
 * <p>An operation's last parameter receives its result. Arrays that {@link jcl.Device#keep} holds are used where they
 * are. Sizes that do not fit together get an {@link IllegalArgumentException} before anything is written or recorded.
 * Results have the same bits on every device and in Java, but for the exponentials of a softmax.
 */
package jcl.ops;
