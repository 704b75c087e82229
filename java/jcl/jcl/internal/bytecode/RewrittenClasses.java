package jcl.internal.bytecode;

import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** The class files that jcl's agent has changed while they were loaded. Their loaders have only the originals. */
public final class RewrittenClasses {
    private static final Map<ClassLoader, Map<String, byte[]>> BY_LOADER = new WeakHashMap<>();

    private RewrittenClasses() {
    }

    /** Null bytes mean that the class, which may be a new version of one, was left as it is. */
    public static synchronized void record(ClassLoader loader, String internalName, byte[] bytes) {
        // A program would wait for a lambda to be linked.
        BY_LOADER.putIfAbsent(loader, new HashMap<>());
        BY_LOADER.get(loader).put(internalName.replace('/', '.'), bytes);
    }

    /** Null if the class was not changed. */
    static synchronized byte[] find(Class<?> type) {
        return BY_LOADER.getOrDefault(type.getClassLoader(), Map.of()).get(type.getName());
    }
}
