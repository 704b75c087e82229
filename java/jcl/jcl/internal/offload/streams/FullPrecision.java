package jcl.internal.offload.streams;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A kernel that runs code of this class computes {@code (float) Math.exp(f)} and its like in double precision, as the
 * JVM does. The translator knows it by name.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@interface FullPrecision {
}
