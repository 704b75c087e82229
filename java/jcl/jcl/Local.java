package jcl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an array in a field of a {@link Kernel} as fast scratch memory, of which each group has its own.
 *
 * <p>The Java array gives only the size. An element is undefined until an item of the group writes it, and so are the
 * Java array's after a launch. Put a {@link Kernel#barrier} between one item's write and another's read.
 *
 * <p>The field may also be static, or belong to an object that the kernel's fields lead to. For a run in Java, it
 * is sure to be found only within 4,096 references of the kernel, outside the JDK's classes and other kernels; groups
 * may share any other.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Local {
}
