package jcl.internal.offload.site;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import jcl.internal.reflect.FieldAccess;

/** Library code that touches none of the program's arrays and runs none of its code. Names are a class file's. */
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
    private static final Set<Class<?>> GENERATORS = Set.of(Random.class, SplittableRandom.class);
    private static final Set<Class<?>> LISTS = Set.of(ArrayList.class, LinkedList.class, ArrayDeque.class);
    private static final Set<String> PRINTS = Set.of("print", "println", "flush");

    /** Needs the native library. */
    private static final class Filters {
        static final FieldAccess OUT = FieldAccess.of(FilterOutputStream.class, "out", "Ljava/io/OutputStream;", false);
    }

    private Harmless() {
    }

    public static boolean isMaths(String owner) {
        return MATHS.contains(owner);
    }

    /** Whether the call also changes nothing, and gives the same each time. */
    public static boolean isPureCall(String owner, String name, String descriptor) {
        if (isMaths(owner)) {
            return !name.equals("random");
        }
        // Those that get something ask the system properties or a charset's provider, and others make arrays.
        return VALUES.contains(owner) && takesOnlyValues(descriptor) && !name.startsWith("get")
            && !descriptor.contains("[") && !name.startsWith("notify") && !name.equals("wait")
            || CHECKS.contains(owner + "." + name) || CHECKS.contains(owner + "." + name + descriptor)
            || owner.equals("kotlin/jvm/internal/Intrinsics") && name.startsWith("checkNotNull");
    }

    public static boolean isCall(String owner, String name, String descriptor) {
        boolean builds = name.equals("<init>") || name.equals("append") || name.equals("toString");
        return isPureCall(owner, name, descriptor) || isMaths(owner) || CLOCKS.contains(owner + "." + name)
            || builds && CONSTRUCTIBLE.contains(owner) && takesOnlyValues(descriptor)
            && (name.equals("<init>") || owner.equals("java/lang/StringBuilder"));
    }

    /** The same for calls that are harmless only on some receivers. That may be null, for not known. */
    static boolean isCallOn(Object receiver, Method method) {
        if (receiver == null || receiver.getClass().getClassLoader() != null) {
            return false;
        } else if (LISTS.contains(receiver.getClass())) {
            return method.getName().equals("add");
        }
        return (GENERATORS.contains(receiver.getClass()) && method.getName().startsWith("next")
            || PRINTS.contains(method.getName()) && printsToFile(receiver))
            && Arrays.stream(method.getParameterTypes()).allMatch(type -> type.isPrimitive() || type == String.class);
    }

    /** Whether formatting the arguments, and printing them if there is a stream, is harmless. */
    static boolean isFormat(Object stream, Object[] arguments) {
        return (stream == null || printsToFile(stream)) && arguments != null && Arrays.stream(arguments)
            .allMatch(each -> each == null || VALUES.contains(each.getClass().getName().replace('.', '/')));
    }

    /** As {@code System.out} does, unless the program has put its own code behind it. */
    private static boolean printsToFile(Object stream) {
        Object next = stream.getClass() == PrintStream.class ? Filters.OUT.reference(stream) : null;
        boolean isBuffered = next != null && next.getClass() == BufferedOutputStream.class;
        Object last = isBuffered ? Filters.OUT.reference(next) : next;
        return last instanceof FileOutputStream && last.getClass().getClassLoader() == null;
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
