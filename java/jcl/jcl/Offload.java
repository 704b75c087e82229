package jcl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs the counted loops of a method as kernels, on {@link Device#automatic()}, whenever their iterations prove to be
 * independent.
 *
 * <pre>{@code
 * @Offload
 * static void scale(float[] a, float k) {
 *     for (int i = 0; i < a.length; i++) {
 *         a[i] *= k;
 *     }
 * }
 * }</pre>
 *
 * <p>The method's results and exceptions stay those of its sequential run. Integer sums, minima and maxima become
 * reductions; floating-point sums do so only under {@link FastMath}. Any other loop runs as written, and one log line
 * says why. Arrays stay on the device from one loop to the next, until the code in between needs them.
 *
 * <p>It takes effect with {@code -javaagent:jcl.jar}, or after {@code java -jar jcl.jar CLASSES} has rewritten the
 * class files. Otherwise the method is plain Java.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Offload {
}
