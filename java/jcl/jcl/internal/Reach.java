package jcl.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import jcl.internal.runtime.Residency;

/** Finds the arrays and buffers of code that could not be translated, by following its objects' fields. */
final class Reach {
    /** The nearest objects come first, and a kernel's data is seldom far. */
    private static final int MAX_OBJECTS = 100_000;
    private static final ClassValue<List<Field>> REFERENCES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return referencesOf(type);
        }
    };

    private Reach() {
    }

    /** Static fields, and those that a module hides, are not followed. */
    static List<Object> dataOf(Object code) {
        List<Object> data = new ArrayList<>();
        List<Object> queue = new ArrayList<>(List.of(code));
        Set<Object> seen = Scope.newIdentitySet();
        for (int i = 0; i < queue.size(); i++) {
            Object object = queue.get(i);
            if (!(object instanceof Object[]) && Residency.canKeep(object)) {
                data.add(object);
            }
            for (Object next : neighboursOf(object)) {
                if (queue.size() == MAX_OBJECTS) {
                    break;
                }
                if (next != null && seen.add(next)) {
                    queue.add(next);
                }
            }
        }
        return data;
    }

    private static List<?> neighboursOf(Object object) {
        if (object instanceof Object[] elements) {
            return Arrays.asList(elements);
        }
        return REFERENCES.get(object.getClass()).stream().map(field -> KernelClass.read(field, object)).toList();
    }

    private static List<Field> referencesOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : declaredFields(owner)) {
                if (!field.getType().isPrimitive() && !Modifier.isStatic(field.getModifiers())
                    && field.trySetAccessible()) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    private static Field[] declaredFields(Class<?> type) {
        try {
            return type.getDeclaredFields();
        } catch (LinkageError typeOfAFieldIsMissing) {
            return new Field[0];
        }
    }
}
