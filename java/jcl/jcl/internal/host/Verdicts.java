package jcl.internal.host;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The shapes that one kernel class has been translated for: the newest and widest first, and refusals last.
 * Threads share it.
 *
 * <p>A shape refers to the classes of the kernel's data, whose loader may be younger than the kernel's. So it is held
 * weakly here, and strongly by a class of its youngest loader: then it keeps no loader alive.
 */
final class Verdicts {
    static final int MAX_SHAPES = 256;

    private static final ClassValue<Verdicts> BY_CLASS = new ClassValue<>() {
        @Override
        protected Verdicts computeValue(Class<?> type) {
            return new Verdicts(type);
        }
    };

    private final Class<?> type;
    /** In jcl's own classes, the fields that hold the user's lambdas. */
    private final FieldAccess[] lambdaFields;
    private final boolean isOurs;
    private final Set<Verdict> anchored = ConcurrentHashMap.newKeySet();
    private volatile List<WeakReference<Verdict>> known = List.of();
    private Refusal tooMany;

    private Verdicts(Class<?> type) {
        this.type = type;
        isOurs = ClassNames.isOurs(type);
        List<FieldAccess> fields = new ArrayList<>();
        for (Class<?> owner = type; isOurs && owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getType().isInterface() && !Modifier.isStatic(field.getModifiers())) {
                    fields.add(FieldAccess.of(owner, field.getName(), field.getType().descriptorString(), false));
                }
            }
        }
        lambdaFields = fields.toArray(new FieldAccess[0]);
    }

    /** One of jcl's own kernels serves every lambda, so its shapes are counted under the lambda's class. */
    static Verdicts of(Object kernel) {
        Verdicts chosen = BY_CLASS.get(kernel.getClass());
        for (FieldAccess field : chosen.lambdaFields) {
            Object lambda = field.reference(kernel);
            if (lambda != null && lambda != kernel) {
                Verdicts candidate = of(lambda);
                if (!candidate.isOurs && candidate.type.getClassLoader() != null) {
                    return candidate;
                }
                chosen = candidate.isOurs ? candidate : chosen;
            }
        }
        return chosen;
    }

    /** The list never changes; an addition replaces it. */
    List<WeakReference<Verdict>> known() {
        return known;
    }

    /** Null while there is room for another shape. */
    synchronized Refusal refusalIfFull() {
        if (living().size() < MAX_SHAPES) {
            return null;
        }
        if (tooMany == null) {
            tooMany = Refusal.of("it has already been translated for " + MAX_SHAPES
                    + " different combinations of classes, nulls and shared objects in its fields",
                    "keep the fields to fewer combinations, or write a kernel class for each use");
        }
        return tooMany;
    }

    /** Does nothing, and returns false, if another thread has added a shape since {@code seen}. */
    synchronized boolean add(List<WeakReference<Verdict>> seen, Verdict verdict) {
        if (known != seen) {
            return false;
        }
        List<WeakReference<Verdict>> list = living();
        list.add(verdict.refusal == null ? 0 : list.size(), new WeakReference<>(verdict));
        Verdicts anchor = anchorOf(verdict);
        if (anchor != null) {
            anchor.anchored.removeIf(other -> other.shape.isObsolete());
            anchor.anchored.add(verdict);
        }
        known = list;
        return true;
    }

    private List<WeakReference<Verdict>> living() {
        List<WeakReference<Verdict>> living = new ArrayList<>();
        for (WeakReference<Verdict> reference : known) {
            Verdict verdict = reference.get();
            if (verdict != null && !verdict.shape.isObsolete()) {
                living.add(reference);
            }
        }
        return living;
    }

    /** Null if loaders that know nothing of each other are involved. Only bindings hold such a shape. */
    private Verdicts anchorOf(Verdict verdict) {
        Set<Class<?>> classes = verdict.shape.classes();
        Class<?> youngest = type;
        for (Class<?> candidate : classes) {
            youngest = outlives(candidate, youngest) ? youngest : candidate;
        }
        for (Class<?> other : classes) {
            if (!outlives(other, youngest) && other.getClassLoader() != Verdicts.class.getClassLoader()) {
                return null;
            }
        }
        return BY_CLASS.get(youngest);
    }

    /** Whether the first class's loader is the second's, or an ancestor of it. */
    private static boolean outlives(Class<?> first, Class<?> second) {
        ClassLoader loader = second.getClassLoader();
        while (loader != null && loader != first.getClassLoader()) {
            loader = loader.getParent();
        }
        return loader == first.getClassLoader();
    }
}
