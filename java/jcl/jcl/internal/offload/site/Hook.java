package jcl.internal.offload.site;

import java.util.Arrays;
import java.util.Locale;

/**
 * The calls by which the code between an {@code Offload} method's loops tells what it is about to do, so that arrays
 * can stay on a device until it needs them. Like {@link OffloadForm}, this is a contract with classes that were
 * rewritten long ago. The last argument of each is what {@link #ENTER} gave. In a kernel, and under a jcl that does not
 * know them, they do nothing and give zero or null, which must therefore be a right answer.
 */
public enum Hook {
    /** Starts the method. Its constants are the name and type of each in the class that may join its caller's run. */
    ENTER("()Ljava/lang/Object;"),
    LEAVE("(Ljava/lang/Object;)V"),
    /** The same in the handler of all exceptions, which front/throws.c knows by this name. */
    UNWIND("(Ljava/lang/Object;)V"),
    /** Takes a primitive array and an index. */
    READ_ELEMENT("(Ljava/lang/Object;ILjava/lang/Object;)V"),
    WRITE_ELEMENT("(Ljava/lang/Object;ILjava/lang/Object;)V"),
    /** Takes an array, which stands for the arrays in it too. */
    READ_ARRAY("(Ljava/lang/Object;Ljava/lang/Object;)V"),
    WRITE_ARRAY("(Ljava/lang/Object;Ljava/lang/Object;)V"),
    /** Takes the operands of {@code System.arraycopy}. Gives how many elements the device has copied: all or none. */
    COPY("(Ljava/lang/Object;ILjava/lang/Object;IILjava/lang/Object;)I"),
    /** The same for {@code Arrays.fill}. The value has its own primitive type in place of the question mark. */
    FILL_RANGE("(Ljava/lang/Object;II?Ljava/lang/Object;)I"),
    /** The same without a range. If the device has filled the array, it gives an empty one to fill instead. */
    FILL("(Ljava/lang/Object;?Ljava/lang/Object;)Ljava/lang/Object;"),
    READ_ALL("(Ljava/lang/Object;)V"),
    /** Anything may happen, or another thread may get a turn. */
    RELEASE("(Ljava/lang/Object;)V"),
    /** Comes after an allocation, and takes the array. */
    ALLOCATED("(Ljava/lang/Object;Ljava/lang/Object;)V"),
    /** The field may be volatile, or have a class to initialise. Its constants are its owner, name and type. */
    FIELD("(Ljava/lang/Object;)V"),
    /** Takes the receiver, or null. Its constants are the owner, name and type, and 1 unless the call is virtual. */
    CALL("(Ljava/lang/Object;Ljava/lang/Object;)V"),
    /** Stands for that before {@code printf} and its like. Takes the stream or null, and what is to be formatted. */
    FORMAT("(Ljava/lang/Object;[Ljava/lang/Object;Ljava/lang/Object;)V"),
    /** Like {@link #CALL}, for a call in a bound. It tells whether making the call once more would do no harm. */
    IS_PURE("(Ljava/lang/Object;Ljava/lang/Object;)Z");

    private final String descriptor;
    private final String callName = name().toLowerCase(Locale.ROOT).concat("3");

    Hook(String descriptor) {
        this.descriptor = descriptor;
    }

    /** Null if there is none. */
    public static Hook named(String name) {
        return Arrays.stream(values()).filter(hook -> hook.callName.equals(name)).findFirst().orElse(null);
    }

    public String callName() {
        return callName;
    }

    public String descriptor() {
        return descriptor;
    }
}
