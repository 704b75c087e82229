package jcl.internal.resident;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import jcl.Device;
import jcl.Launch;
import jcl.Resident;
import jcl.internal.base.IdentitySets;
import jcl.internal.bytecode.ClassNames;
import jcl.internal.bytecode.ConstantPool;
import jcl.internal.guard.ObjectSet;
import jcl.internal.guard.Region;
import jcl.internal.reflect.NativeReflection;
import jcl.internal.reflect.OffHeap;

/**
 * Finds what code that could not be translated may touch. It follows the fields of objects, the JDK's too, and from
 * each class of the user's its static fields and the classes that its code uses. It initialises none of them.
 */
public final class Reachability {
    private static final int MAX_OBJECTS = 100_000;
    private static final int MAX_CLASSES = 2_000;

    /** Each of these leads to nearly everything, and code cannot get at the user's data through its fields. */
    private static final Set<Class<?>> CLOSED = Set.of(Class.class, Thread.class, ThreadGroup.class, Module.class);
    private static final List<Class<?>> DEAD_ENDS = List.of(ClassLoader.class, Device.class, Resident.class,
        Launch.class);

    /** The ids of an instance's reference fields; null without JVMTI. */
    private static final ClassValue<long[]> FIELDS = new ClassValue<>() {
        @Override
        protected long[] computeValue(Class<?> type) {
            return instanceFieldsOf(type);
        }
    };

    /** Null without JVMTI. */
    private static final ClassValue<List<Class<?>>> USED = new ClassValue<>() {
        @Override
        protected List<Class<?>> computeValue(Class<?> type) {
            return classesUsedBy(type);
        }
    };

    private final Predicate<Object> isCandidate;
    private final List<Object> views;
    private final Set<Object> found = IdentitySets.create();
    private final ObjectSet queue = new ObjectSet();
    private int classCount;
    private boolean hasGivenUp;

    private Reachability(Predicate<Object> isCandidate, List<Object> views) {
        this.isCandidate = isCandidate;
        this.views = views;
    }

    /**
     * Those of the candidates that the code reaches; all of them if there is too much to follow.
     *
     * @param code an object, a class, or an array of both
     * @param candidates primitive arrays and buffers, in a set that goes by identity
     */
    public static Set<Object> among(Object code, Set<Object> candidates) {
        Reachability reach =
            new Reachability(candidates::contains, candidates.stream().filter(OffHeap::isView).toList());
        reach.search(code, candidates.size());
        return reach.hasGivenUp ? candidates : reach.found;
    }

    /** Whether the code reaches an object that passes the test, or there is too much to follow. */
    static boolean reachesAny(Object code, Predicate<Object> isCandidate) {
        Reachability reach = new Reachability(isCandidate, List.of());
        reach.search(code, 1);
        return reach.hasGivenUp || !reach.found.isEmpty();
    }

    private void search(Object code, int wanted) {
        add(code);
        for (int i = 0; i < queue.size() && !hasGivenUp && found.size() < wanted; i++) {
            visit(queue.get(i));
        }
    }

    private void add(Object object) {
        if (object == null || hasGivenUp) {
            return;
        }
        // A view leads to its memory by an address, and a segment can be made to cover any other.
        boolean isForeign = object.getClass().getName().startsWith("jdk.internal.foreign.");
        if (isForeign || OffHeap.isView(object)) {
            views.stream().filter(view -> isForeign || Region.isShared(object, view)).forEach(found::add);
        }
        if (isCandidate.test(object)) {
            found.add(object);
            return;
        }
        long[] fields = FIELDS.get(object.getClass());
        hasGivenUp = fields == null || queue.size() > MAX_OBJECTS;
        queue.add(object.getClass());
        if (object instanceof Object[] || object instanceof Class || !hasGivenUp && fields.length > 0) {
            queue.add(object);
        }
    }

    private void visit(Object object) {
        if (object instanceof Class<?> type) {
            visitClass(type);
        } else if (object instanceof Object[] elements) {
            for (Object element : elements) {
                add(element);
            }
        } else {
            addValues(object, FIELDS.get(object.getClass()), false);
        }
    }

    private void visitClass(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader == null || loader == ClassLoader.getPlatformClassLoader() || type.isArray()
            || ClassNames.isOurs(type)) {
            return;
        }
        List<Class<?>> used = USED.get(type);
        hasGivenUp = used == null || ++classCount > MAX_CLASSES;
        if (!hasGivenUp) {
            used.forEach(this::add);
            // A class that is not linked has no values yet.
            addValues(type, Objects.requireNonNullElse(NativeReflection.referenceFields(type, true), new long[0]),
                true);
        }
    }

    private void addValues(Object holder, long[] fields, boolean isStatic) {
        for (long field : fields) {
            add(NativeReflection.getReference(holder, field, isStatic));
        }
    }

    static boolean isDeadEnd(Class<?> type) {
        return CLOSED.contains(type) || DEAD_ENDS.stream().anyMatch(end -> end.isAssignableFrom(type));
    }

    private static long[] instanceFieldsOf(Class<?> type) {
        if (type == null || type.isArray() || isDeadEnd(type)) {
            return new long[0];
        }
        long[] own = NativeReflection.referenceFields(type, false);
        long[] inherited = instanceFieldsOf(type.getSuperclass());
        return own == null || inherited == null ? null
            : LongStream.concat(LongStream.of(own), LongStream.of(inherited)).toArray();
    }

    private static List<Class<?>> classesUsedBy(Class<?> type) {
        ConstantPool table = ConstantPool.of(type);
        if (table == null) {
            return null;
        }
        List<Class<?>> used = new ArrayList<>(List.of(type.getInterfaces()));
        used.add(type.getSuperclass());
        for (String name : table.memberOwners()) {
            used.add(name.startsWith("java/") ? null : ClassNames.load(name, type.getClassLoader()));
        }
        used.removeIf(Objects::isNull);
        return used;
    }
}
