package conformance;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A case as found in a group class: a public nested class, or a public static factory method. */
record Entry(Class<?> groupClass, String name, Class<?> type, Executable factory) {
    /** The cases of the class {@code cases.<className>}, by name. */
    static List<Entry> allIn(String className) throws ReflectiveOperationException {
        Class<?> group = Class.forName("cases." + className, false, Entry.class.getClassLoader());
        List<Entry> entries = new ArrayList<>();
        for (Class<?> type : group.getClasses()) {
            if (Case.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                entries.add(new Entry(group, type.getSimpleName(), type, type.getConstructor()));
            }
        }
        for (Method method : group.getMethods()) {
            if (Case.class.isAssignableFrom(method.getReturnType())) {
                entries.add(new Entry(group, method.getName(), method.getReturnType(), method));
            }
        }
        entries.sort(Comparator.comparing(Entry::name));
        return entries;
    }

    /** The inverse of {@link #key}. */
    static Entry forKey(String key) throws ReflectiveOperationException {
        return allIn(key.substring(0, key.indexOf('.'))).stream()
                .filter(entry -> entry.key().equals(key)).findFirst().orElseThrow();
    }

    String key() {
        return groupClass.getSimpleName() + "." + name;
    }

    String group() {
        return groupClass.getSimpleName().toLowerCase(Locale.ROOT);
    }

    String id() {
        return group() + "." + name;
    }

    boolean passesWith(Outcome outcome) {
        return FallbackCase.class.isAssignableFrom(type) ? outcome.isRight() : outcome == Outcome.DEVICE;
    }

    boolean needsFreshJvm() {
        return NeedsFreshJvm.class.isAssignableFrom(type);
    }

    Case create() throws ReflectiveOperationException {
        return (Case) (factory instanceof Method method ? method.invoke(null)
                : ((Constructor<?>) factory).newInstance());
    }
}
