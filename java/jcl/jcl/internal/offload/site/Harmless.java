package jcl.internal.offload.site;

import java.util.Set;
import java.util.regex.Pattern;

/** The parts of the JDK that touch none of the program's arrays and run none of its code. Names are a class file's. */
public final class Harmless {
    private static final Set<String> MATHS = Set.of("java/lang/Math", "java/lang/StrictMath");
    private static final Set<String> VALUES = Set.of("java/lang/String", "java/lang/Boolean", "java/lang/Character",
        "java/lang/Byte", "java/lang/Short", "java/lang/Integer", "java/lang/Long", "java/lang/Float",
        "java/lang/Double");
    private static final Set<String> CONSTRUCTIBLE = Set.of("java/lang/StringBuilder",
        "java/lang/IllegalArgumentException", "java/lang/IllegalStateException", "java/lang/IndexOutOfBoundsException",
        "java/util/ConcurrentModificationException", "java/util/NoSuchElementException");
    private static final Set<String> CHECKS = Set.of("java/util/Objects.checkIndex",
        "java/util/Objects.requireNonNull(Ljava/lang/Object;)Ljava/lang/Object;");
    private static final Set<String> CLOCKS = Set.of("java/lang/System.nanoTime", "java/lang/System.currentTimeMillis");
    private static final Pattern TAKES_VALUES =
        Pattern.compile("\\((?:[ZCBSIJFD]|L(?:" + String.join("|", VALUES) + ");)*+\\).*");

    private Harmless() {
    }

    /** Whether the call also changes nothing, and gives the same each time. */
    public static boolean isPureCall(String owner, String name, String descriptor) {
        if (MATHS.contains(owner)) {
            return !name.equals("random");
        }
        // Those that get something ask the system properties or a charset's provider, and others make arrays.
        return VALUES.contains(owner) && takesOnlyValues(descriptor) && !name.startsWith("get")
            && !descriptor.contains("[") && !name.startsWith("notify") && !name.equals("wait")
            || CHECKS.contains(owner + "." + name) || CHECKS.contains(owner + "." + name + descriptor);
    }

    public static boolean isCall(String owner, String name, String descriptor) {
        boolean builds = name.equals("<init>") || name.equals("append") || name.equals("toString");
        return isPureCall(owner, name, descriptor) || MATHS.contains(owner) || CLOCKS.contains(owner + "." + name)
            || builds && CONSTRUCTIBLE.contains(owner) && takesOnlyValues(descriptor)
            && (name.equals("<init>") || owner.equals("java/lang/StringBuilder"));
    }

    /** Whether {@code new} runs no initialiser of the program's. */
    public static boolean isNew(String type) {
        return CONSTRUCTIBLE.contains(type);
    }

    /** Whether all parameters are primitives, their boxes or strings. */
    public static boolean takesOnlyValues(String descriptor) {
        return TAKES_VALUES.matcher(descriptor).matches();
    }
}
