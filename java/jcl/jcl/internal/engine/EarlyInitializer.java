package jcl.internal.engine;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jcl.internal.bytecode.ClassNames;
import jcl.internal.bytecode.ConstantPool;
import jcl.internal.reflect.NativeReflection;

/**
 * Ends the translation of a stream, or of a loop over other loops, which would run a static initialiser before its
 * time. That leaves no verdict, so the code can be tried again once the class is ready.
 */
public final class EarlyInitializer extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_CLASSES = 50;

    private final Class<?> type;

    EarlyInitializer(Class<?> type) {
        super("it may use " + type.getName() + ", whose static initialiser has not run yet", null, false, false);
        this.type = type;
    }

    public boolean hasRun() {
        return NativeReflection.isInitialized(type);
    }

    /** Throws unless the initialiser only fills tables of its own, so that nobody can tell when it ran. */
    public static void preventIfNoticeable(Class<?> type) {
        List<Class<?>> classes = new ArrayList<>(List.of(type));
        for (int i = 0; i < classes.size(); i++) {
            Class<?> used = classes.get(i);
            ConstantPool constants = i < MAX_CLASSES && !hasState(used) ? ConstantPool.of(used) : null;
            if (constants == null || constants.memberOwners().contains("java/lang/System")) {
                throw new EarlyInitializer(type);
            }
            Stream<Class<?>> owners =
                constants.memberOwners().stream().map(name -> ClassNames.load(name, used.getClassLoader()));
            Stream.of(owners, Stream.of(used.getSuperclass()), Arrays.stream(used.getInterfaces()))
                .flatMap(each -> each).filter(Objects::nonNull)
                .filter(other -> other.getClassLoader() != null && !other.isArray() && !classes.contains(other))
                .forEach(classes::add);
        }
    }

    /** Whether it has static fields that the program may have been changing. */
    private static boolean hasState(Class<?> type) {
        return !type.isEnum() && NativeReflection.isInitialized(type) && Arrays.stream(type.getDeclaredFields())
            .anyMatch(field -> Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()
                && !(Modifier.isFinal(field.getModifiers()) && field.getType().isPrimitive()));
    }
}
