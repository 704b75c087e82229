package jcl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an array in an instance field of a {@link Kernel} as fast scratch memory, of which each group has its own.
 *
 * <p>The Java array gives only the size. An element is undefined until an item of the group writes it, and so are the
 * Java array's after a launch. Put a {@link Kernel#barrier} between one item's write and another's read.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Local {
}
