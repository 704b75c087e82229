/**
 * Ordinary Java, run on a GPU, with the JVM's own answers.
 *
 * <pre>{@code
 * Parallel.forEach(in.length, i -> out[i] = in[i] * in[i]);
 * }</pre>
 *
 * <p>Start with {@link jcl.Parallel}. Write a {@link jcl.Kernel} for groups, barriers and local memory. Use a
 * {@link jcl.Device} to choose where code runs, to keep arrays there and to submit batches. Each call gives a
 * {@link jcl.Launch} that says what happened.
 *
 * <h2>The contract</h2>
 * <ol>
 * <li><b>Same answers.</b> Integer arithmetic, conversions, comparisons and floating-point {@code + - * / %},
 *     {@code sqrt} and {@code fma} equal the JVM's bit for bit, NaN payloads aside. {@code sin}, {@code exp},
 *     {@code pow} and their like keep to their Javadoc and give the same bits on every OpenCL device, though the
 *     JVM's own can differ in the last one.
 * <li><b>Same exceptions.</b> What an item throws comes out of the call, with the Java file and line at the top of its
 *     stack trace and a suppressed exception that gives the item's ids. If several items throw, it is one of them.
 *     Outputs are then partly written.
 * <li><b>Never silently slow.</b> Code that cannot run on a device runs on the common fork/join pool, and the
 *     {@link java.lang.System.Logger} named {@code jcl} gets one warning that says where, why and what to write
 *     instead.
 * <li><b>Never stale.</b> Items see what Java wrote before the call, unless the array is {@link jcl.Resident}.
 * </ol>
 *
 * <p>Items run at once and in no order, so no item may write what another reads or writes, except through
 * {@link jcl.Atomics} or across a barrier. While a call runs, no other thread may write the stretch of an array that
 * lies between the lowest and the highest element that the items may write.
 *
 * <h2>Settings</h2>
 * <p>Each is a system property or, failing that, an environment variable such as {@code JCL_DEVICE}. Words take
 * any letter case, {@code true} and {@code false} mean {@code on} and {@code off}, and a path may start with {@code ~}.
 * <dl>
 * <dt>{@code jcl.device}<dd>{@code gpu}, {@code cpu}, {@code java}, or part of a device's name: where every call that
 *     names no device runs. {@code all}, or a list with commas, shares each launch among several.
 * <dt>{@code jcl.placement}<dd>{@code auto}, the default, runs such a call where it should finish first;
 *     {@code device} runs it on {@link jcl.Device#best()}.
 * <dt>{@code jcl.strict}<dd>{@code on} runs it there too, and throws {@link jcl.FallbackException} where jcl would
 *     fall back to Java.
 * <dt>{@code jcl.profile}<dd>{@code on} prints a table of kernels and transfers at exit, with advice.
 * <dt>{@code jcl.check}<dd>{@code on} makes a launch throw if a write to {@link jcl.Resident} data was not pushed.
 * <dt>{@code jcl.cache}<dd>The folder for compiled kernels, or {@code off}.
 * <dt>{@code jcl.memory}<dd>The most memory that jcl may take on each device, such as {@code 512m} or {@code 2g}.
 * <dt>{@code jcl.locks}<dd>{@code off} stops jcl from locking the pages of arrays, which speeds up copies to a GPU.
 * <dt>{@code jcl.dump}<dd>A folder that gets the OpenCL C of each kernel.
 * </dl>
 *
 * <p>The interfaces {@code Device}, {@code Launch}, {@code Resident} and {@code Batch} are implemented by jcl alone,
 * and may gain methods.
 */
package jcl;
