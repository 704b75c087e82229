package jcl.internal.fallback;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import jcl.internal.base.IdentitySets;

/**
 * Finds the local arrays of a kernel that runs without a translation, among the objects nearest to it. It uses only
 * reflection, since the native library may be what is missing.
 */
public final class LocalArraySearch {
    private static final int MAX_REFERENCES = 4096;
    /** These go by name, as in the translator, since the Aparapi shells are optional. */
    private static final Set<String> KERNELS = Set.of("jcl.Kernel", "com.aparapi.Kernel", "com.amd.aparapi.Kernel");
    private static final Set<String> ANNOTATIONS =
        Set.of("jcl.Local", "com.aparapi.Kernel$Local", "com.amd.aparapi.Kernel$Local");
    private static final String SUFFIX = "_$local$";

    private static final ClassValue<Fields> FIELDS = new ClassValue<>() {
        @Override
        protected Fields computeValue(Class<?> type) {
            return fieldsOf(type);
        }
    };

    private final List<Object> found = new ArrayList<>();
    private final List<Object> queue = new ArrayList<>();
    private final Set<Object> queued = IdentitySets.create();
    private int referencesLeft = MAX_REFERENCES;

    /** The readable reference fields of a class and its superclasses, static ones too. */
    private record Fields(List<Field> locals, List<Field> others, boolean isKernel) {
        /** The local arrays of another kernel are for its own launches. */
        boolean isWorthVisiting() {
            return !isKernel && !(locals.isEmpty() && others.isEmpty());
        }
    }

    private LocalArraySearch() {
    }

    public static List<Object> from(Object kernel) {
        LocalArraySearch search = new LocalArraySearch();
        search.queue.add(kernel);
        for (int i = 0; i < search.queue.size(); i++) {
            search.visit(search.queue.get(i));
        }
        search.found.removeIf(Objects::isNull);
        return search.found;
    }

    public static boolean isLocal(Field field) {
        return field.getType().isArray() && (field.getName().endsWith(SUFFIX) || Arrays.stream(field.getAnnotations())
            .anyMatch(annotation -> ANNOTATIONS.contains(annotation.annotationType().getName())));
    }

    private void visit(Object object) {
        if (object instanceof Object[] elements) {
            for (int i = 0; i < elements.length && referencesLeft > 0; i++) {
                add(elements[i]);
            }
            return;
        }
        Fields fields = FIELDS.get(object.getClass());
        for (Field field : fields.locals) {
            found.add(read(field, object));
        }
        for (int i = 0; i < fields.others.size() && referencesLeft > 0; i++) {
            add(read(fields.others.get(i), object));
        }
    }

    private static Object read(Field field, Object holder) {
        try {
            return field.get(holder);
        } catch (IllegalAccessException e) {
            throw new AssertionError("the field was made accessible", e);
        }
    }

    private void add(Object object) {
        referencesLeft--;
        if (object != null && (object instanceof Object[] || FIELDS.get(object.getClass()).isWorthVisiting())
            && queued.add(object)) {
            queue.add(object);
        }
    }

    private static Fields fieldsOf(Class<?> type) {
        List<Field> locals = new ArrayList<>();
        List<Field> others = new ArrayList<>();
        Class<?> owner = type;
        for (; isUsers(owner); owner = owner.getSuperclass()) {
            for (Field field : declaredFields(owner)) {
                if (isLocal(field) && field.trySetAccessible()) {
                    locals.add(field);
                } else if (mayLeadToObjects(field) && field.trySetAccessible()) {
                    others.add(field);
                }
            }
        }
        return new Fields(locals, others, owner != null && KERNELS.contains(owner.getName()));
    }

    private static boolean mayLeadToObjects(Field field) {
        Class<?> element = field.getType();
        while (element.isArray()) {
            element = element.getComponentType();
        }
        return !element.isPrimitive();
    }

    private static boolean isUsers(Class<?> type) {
        return type != null && type.getClassLoader() != null && !KERNELS.contains(type.getName())
            && !type.getName().startsWith("jcl.internal.");
    }

    private static List<Field> declaredFields(Class<?> type) {
        try {
            return List.of(type.getDeclaredFields());
        } catch (LinkageError typeOfAFieldIsMissing) {
            return List.of();
        }
    }
}
