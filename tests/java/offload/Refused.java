package offload;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The method must run in order, for a reason that contains this text and names a line that ends in "// here". */
@Retention(RetentionPolicy.RUNTIME)
@interface Refused {
    String value();
}
