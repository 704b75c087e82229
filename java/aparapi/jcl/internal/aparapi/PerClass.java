package jcl.internal.aparapi;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * A value for each subclass of a base, which can be listed and yet keeps no class from being unloaded.
 *
 * @param <B> the base
 * @param <V> the value
 */
public abstract class PerClass<B, V> extends ClassValue<V> {
    private final Class<B> base;
    private final Set<Class<? extends B>> seen = Collections.synchronizedSet(
            Collections.newSetFromMap(new WeakHashMap<>()));

    protected PerClass(Class<B> base) {
        this.base = base;
    }

    /** The simple name, or for an anonymous class the name without its package. */
    public static String shortName(Class<?> type) {
        return type.isAnonymousClass()
                ? type.getName().substring(type.getName().lastIndexOf('.') + 1) : type.getSimpleName();
    }

    protected abstract V create(Class<? extends B> type);

    /** Those that have a value, by name. */
    public List<Class<? extends B>> classes() {
        List<Class<? extends B>> classes = new ArrayList<>(seen);
        classes.sort(Comparator.comparing(Class::getName));
        return classes;
    }

    public List<V> values() {
        return classes().stream().map(this::get).toList();
    }

    @Override
    protected final V computeValue(Class<?> type) {
        Class<? extends B> subclass = type.asSubclass(base);
        V value = create(subclass);
        seen.add(subclass);
        return value;
    }
}
