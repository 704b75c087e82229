package jcl.internal.host;

import java.util.LinkedHashSet;
import java.util.Set;

/** What the references of one {@link Link} lead to: some classes, and perhaps null. It only ever grows. */
final class Contents {
    private final Set<Class<?>> classes = new LinkedHashSet<>();
    private boolean hasNull;
    /** Neighbours are mostly of one class. */
    private Class<?> latest;

    void add(Object target) {
        if (target == null) {
            hasNull = true;
        } else if (target.getClass() != latest) {
            latest = target.getClass();
            classes.add(latest);
        }
    }

    void addAll(Contents other) {
        classes.addAll(other.classes);
        hasNull |= other.hasNull;
    }

    boolean hasAll(Contents other) {
        return classes.containsAll(other.classes) && (hasNull || !other.hasNull);
    }

    Set<Class<?>> classes() {
        return classes;
    }

    boolean hasNull() {
        return hasNull;
    }

    Contents copy() {
        Contents copy = new Contents();
        copy.addAll(this);
        return copy;
    }
}
