package com.aparapi;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jcl.internal.base.IdentitySets;
import jcl.internal.fallback.LocalArraySearch;
import jcl.internal.fallback.LocalArrays;
import jcl.internal.runtime.Elements;

/** What the shell needs to know of the members of a kernel class. */
final class KernelFields {
    private static final ClassValue<KernelFields> ALL = new ClassValue<>() {
        @Override
        protected KernelFields computeValue(Class<?> type) {
            return new KernelFields(type);
        }
    };

    private final List<Field> arrays = new ArrayList<>();
    private final List<Field> locals = new ArrayList<>();
    private final List<PrivateArray> privates = new ArrayList<>();
    private boolean hasVariables;
    private boolean sharesScratch;
    private boolean seesOwnRanges;
    private boolean overridesClone;

    private record PrivateArray(Field field, int length) {
    }

    private KernelFields(Class<?> type) {
        for (Class<?> owner = type; owner != Kernel.class; owner = owner.getSuperclass()) {
            seesOwnRanges |= declaresRangeHook(owner);
            overridesClone |= declaresClone(owner);
            for (Field field : owner.getDeclaredFields()) {
                hasVariables |= (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0;
                if (field.getType().isArray()) {
                    classify(field);
                }
            }
        }
    }

    static KernelFields of(Kernel kernel) {
        return ALL.get(kernel.getClass());
    }

    /** Whether some instance field is not final, so that an item might assign it. */
    boolean hasVariables() {
        return hasVariables;
    }

    /** Whether there is a local or private array that clones must share: a static or inaccessible one. */
    boolean sharesScratch() {
        return sharesScratch;
    }

    /** Whether the class may override a method through which the range of {@code execute(int)} passes. */
    boolean seesOwnRanges() {
        return seesOwnRanges;
    }

    boolean overridesClone() {
        return overridesClone;
    }

    /** The fields in which a clone can be given local arrays of its own. */
    List<Field> locals() {
        return locals;
    }

    /** Gives a clone the local arrays of another, or with null new ones, and private arrays of its own. */
    void furnish(Kernel copy, Kernel leader) {
        if (leader == null) {
            LocalArrays.renew(copy, locals);
        } else {
            locals.forEach(field -> write(field, copy, read(field, leader)));
        }
        for (PrivateArray array : privates) {
            Object original = read(array.field(), copy);
            int length = original == null ? array.length() : Array.getLength(original);
            write(array.field(), copy, Array.newInstance(array.field().getType().getComponentType(), length));
        }
    }

    /** Puts an array of length 1 in each of these fields that is not final, local or private. */
    void shrinkArrays(Kernel kernel, List<Field> used) {
        for (Field field : arrays) {
            if (!Modifier.isFinal(field.getModifiers()) && used.contains(field)) {
                write(field, kernel, Array.newInstance(field.getType().getComponentType(), 1));
            }
        }
    }

    /** The arrays in these fields, each with its field's name. Local and private ones are left out. */
    Map<Object, String> namedArrays(Kernel kernel, List<Field> used) {
        Map<Object, String> names = new IdentityHashMap<>();
        for (Field field : arrays) {
            if (used.contains(field) && read(field, kernel) != null) {
                names.putIfAbsent(read(field, kernel), field.getName());
            }
        }
        return names;
    }

    /** The primitive arrays and rows in these fields, in a set that goes by identity. */
    Set<Object> leavesIn(Kernel kernel, List<Field> used) {
        Set<Object> leaves = IdentitySets.create();
        namedArrays(kernel, used).keySet().forEach(array -> leaves.addAll(Elements.leaves(array)));
        return leaves;
    }

    private static Object read(Field field, Kernel kernel) {
        try {
            return field.get(kernel);
        } catch (IllegalAccessException e) {
            throw new AssertionError("the field was made accessible", e);
        }
    }

    private static void write(Field field, Kernel kernel, Object value) {
        try {
            field.set(kernel, value);
        } catch (IllegalAccessException e) {
            throw new AssertionError("the field was made accessible", e);
        }
    }

    /** Classes built on the jar of 2013 override it as {@code Object} declares it, and need not make it public. */
    private static boolean declaresClone(Class<?> type) {
        return declares(type, method -> method.getName().equals("clone") && method.getParameterCount() == 0);
    }

    private static boolean declaresRangeHook(Class<?> type) {
        return declares(type, method -> method.getName().equals("createRange")
            || List.of(method.getParameterTypes()).contains(Range.class));
    }

    /** True also if that cannot be known. */
    private static boolean declares(Class<?> type, Predicate<Method> isSought) {
        try {
            return Arrays.stream(type.getDeclaredMethods()).anyMatch(isSought);
        } catch (LinkageError typeOfAParameterIsMissing) {
            return true;
        }
    }

    private void classify(Field field) {
        boolean isAccessible = field.trySetAccessible();
        boolean isOwn = isAccessible && !Modifier.isStatic(field.getModifiers());
        int privateLength = privateLength(field);
        if (LocalArraySearch.isLocal(field)) {
            sharesScratch |= !isOwn;
            if (isOwn) {
                locals.add(field);
            }
        } else if (privateLength >= 0) {
            sharesScratch |= !isOwn;
            if (isOwn) {
                privates.add(new PrivateArray(field, privateLength));
            }
        } else if (isAccessible) {
            arrays.add(field);
        }
    }

    /** Negative if the field is not private memory. */
    private static int privateLength(Field field) {
        Kernel.PrivateMemorySpace space = field.getAnnotation(Kernel.PrivateMemorySpace.class);
        if (space != null) {
            return space.value();
        }
        int suffix = field.getName().lastIndexOf(Kernel.PRIVATE_SUFFIX);
        if (suffix < 0) {
            return -1;
        }
        String number = field.getName().substring(suffix + Kernel.PRIVATE_SUFFIX.length());
        return number.matches("[0-9]{1,9}") ? Integer.parseInt(number) : -1;
    }
}
