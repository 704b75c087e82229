package jcl.internal.resident;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.guard.ObjectSet;
import jcl.internal.reflect.FieldAccess;
import jcl.internal.reflect.OffHeap;
import jcl.internal.runtime.Elements;
import jcl.internal.runtime.NativeLibrary;

/** All that some objects lead to through their elements and instance fields, the objects themselves included. */
final class ObjectGraph {
    private static final ClassInfo OPAQUE = new ClassInfo(false, List.of(), false);
    private static final ClassValue<ClassInfo> CLASSES = new ClassValue<>() {
        @Override
        protected ClassInfo computeValue(Class<?> type) {
            return examine(type);
        }
    };

    /** The primitive arrays and off-heap views. They are not hashed, so they may recur. */
    final List<Object> leaves = new ArrayList<>();
    /** The objects and arrays that hold references. */
    final ObjectSet holders = new ObjectSet();
    /** The classes of {@link #objects()}. */
    final Set<Class<?>> classes = ConcurrentHashMap.newKeySet();
    /** Whether some field could not be read. */
    boolean isPartial;

    /** An ArrayList would copy millions of elements twice to add them. */
    private Object[] objects = {};
    private int count;
    /** Remembered because neighbouring references mostly lead to the same class. */
    private Class<?> latestType;
    private ClassInfo latestInfo;

    /** No kernel can use an object of a class that is not followed. */
    private record ClassInfo(boolean isFollowed, List<FieldAccess> references, boolean isPartial) {
        boolean leadsNowhere(Class<?> type) {
            return isFollowed && references.isEmpty() && !isPartial && !type.isArray();
        }
    }

    ObjectGraph(Object[] roots, int from, int to) {
        addAll(Arrays.copyOfRange(roots, from, to));
        for (int i = 0; i < holders.size(); i++) {
            Object holder = holders.get(i);
            if (holder instanceof Object[] elements) {
                addAll(elements);
            } else {
                infoFor(holder).references.forEach(field -> add(field.reference(holder)));
            }
        }
    }

    ObjectGraph(Object root) {
        this(new Object[] {root}, 0, 1);
    }

    /** Whether a scope can keep it. */
    static boolean canKeep(Object object) {
        return Elements.isLeaf(object) || CLASSES.get(object.getClass()).isFollowed;
    }

    /** All but the leaves. Those that hold no references may recur too. */
    List<Object> objects() {
        return Arrays.asList(objects).subList(0, count);
    }

    private void reserve(int more) {
        if (more > objects.length - count) {
            objects = Arrays.copyOf(objects, Math.addExact(count, Math.max(more, count / 2)));
        }
    }

    /** Each look at one of millions of objects misses the cache, so all threads share those if they can. */
    private void addAll(Object[] elements) {
        reserve(elements.length);
        if (elements.length >= ParallelLoop.MANY_SHORT_UNITS
            && ParallelLoop.all(elements.length, (first, end) -> leadNowhere(elements, first, end))) {
            System.arraycopy(elements, 0, objects, count, elements.length);
            count += elements.length;
            return;
        }
        for (Object element : elements) {
            add(element);
        }
    }

    /** Whether some elements are all objects without references. It notes their classes. */
    private boolean leadNowhere(Object[] elements, int first, int end) {
        Class<?> latest = null;
        for (int i = first; i < end; i++) {
            Object element = elements[i];
            if (element != null && element.getClass() == latest) {
                continue;
            }
            if (element == null || OffHeap.isView(element)
                || !CLASSES.get(element.getClass()).leadsNowhere(element.getClass())) {
                return false;
            }
            latest = element.getClass();
            classes.add(latest);
        }
        return true;
    }

    private void add(Object object) {
        if (object == null) {
            return;
        }
        ClassInfo info = OffHeap.isView(object) ? OPAQUE : infoFor(object);
        isPartial |= info.isPartial;
        if (!info.isFollowed) {
            if (Elements.isLeaf(object)) {
                leaves.add(object);
            }
        } else if (info.references.isEmpty() && !(object instanceof Object[]) || holders.add(object)) {
            reserve(1);
            objects[count++] = object;
        }
    }

    private ClassInfo infoFor(Object object) {
        if (object.getClass() != latestType) {
            latestType = object.getClass();
            latestInfo = CLASSES.get(latestType);
            if (latestInfo.isFollowed) {
                classes.add(latestType);
            }
        }
        return latestInfo;
    }

    private static ClassInfo examine(Class<?> type) {
        if (type.isArray() && type.getComponentType().isPrimitive() || Reference.class.isAssignableFrom(type)
            || Reachability.isDeadEnd(type)) {
            return OPAQUE;
        }
        List<FieldAccess> references = new ArrayList<>();
        boolean isPartial = false;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            isPartial |= !addReferences(owner, references);
        }
        return new ClassInfo(true, references, isPartial);
    }

    /** Gives false if some are out of reach: the type of a field is missing, or JNI is needed and absent. */
    private static boolean addReferences(Class<?> owner, List<FieldAccess> references) {
        try {
            boolean hasAll = true;
            for (Field field : owner.getDeclaredFields()) {
                if (field.getType().isPrimitive() || Modifier.isStatic(field.getModifiers())) {
                    continue;
                }
                if (field.trySetAccessible() || NativeLibrary.problem() == null) {
                    references.add(FieldAccess.of(owner, field.getName(), field.getType().descriptorString(), false));
                } else {
                    hasAll = false;
                }
            }
            return hasAll;
        } catch (LinkageError missingType) {
            return false;
        }
    }
}
