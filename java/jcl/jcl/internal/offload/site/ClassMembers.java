package jcl.internal.offload.site;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcl.internal.reflect.NativeReflection;

/** What one class declares, found as the JVM would. A method's key is its name and descriptor. It initialises none. */
final class ClassMembers {
    private static final ClassValue<ClassMembers> OF_PROGRAM = new ClassValue<>() {
        @Override
        protected ClassMembers computeValue(Class<?> type) {
            return new ClassMembers(type);
        }
    };
    /** A value in one of the JDK's classes would keep jcl's loader alive. */
    private static final Map<Class<?>, ClassMembers> OF_JDK = new ConcurrentHashMap<>();

    /** The keys of the methods that have hooks, once one of them has run. */
    final Set<String> hooked = ConcurrentHashMap.newKeySet();
    final Map<Method, MethodSummary> summaries = new ConcurrentHashMap<>();
    private final Class<?> type;
    private volatile Map<String, Method> methods;
    private volatile boolean isInitialized;

    private ClassMembers(Class<?> type) {
        this.type = type;
    }

    static ClassMembers of(Class<?> type) {
        return type.getClassLoader() == null ? OF_JDK.computeIfAbsent(type, ClassMembers::new) : OF_PROGRAM.get(type);
    }

    /** The native library must have been loaded. */
    boolean isInitialized() {
        if (!isInitialized) {
            isInitialized = NativeReflection.isInitialized(type);
        }
        return isInitialized;
    }

    /**
     * The method that a call runs; null if that is not known, as for a default method.
     *
     * @param named the class that the call names, or null
     * @param receiver null if there is none, or it is not known
     */
    static Method target(Class<?> named, String key, boolean isVirtual, Object receiver) {
        try {
            Method resolved = find(named, key);
            int modifiers = resolved == null ? Modifier.PUBLIC : resolved.getModifiers();
            if (named == null || !isVirtual || Modifier.isPrivate(modifiers) || Modifier.isFinal(modifiers)
                || Modifier.isFinal(named.getModifiers())) {
                return resolved;
            }
            Method found = receiver == null ? null : find(receiver.getClass(), key);
            boolean overrides = found != null && (found.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0
                && (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers)
                    || sharePackage(found.getDeclaringClass(), resolved.getDeclaringClass()));
            return overrides ? found : null;
        } catch (LinkageError missingType) {
            return null;
        }
    }

    private static boolean sharePackage(Class<?> one, Class<?> other) {
        return one.getClassLoader() == other.getClassLoader() && one.getPackageName().equals(other.getPackageName());
    }

    private static Method find(Class<?> start, String key) {
        Method found = null;
        for (Class<?> type = start; type != null && found == null; type = type.getSuperclass()) {
            found = of(type).methods().get(key);
        }
        return found;
    }

    private Map<String, Method> methods() {
        if (methods == null) {
            Map<String, Method> declared = new HashMap<>();
            for (Method method : type.getDeclaredMethods()) {
                declared.put(method.getName() + MethodType.methodType(method.getReturnType(),
                    method.getParameterTypes()).toMethodDescriptorString(), method);
            }
            methods = declared;
        }
        return methods;
    }

    /** Null if it is not found, or the class is null. */
    static Field field(Class<?> named, String name, String descriptor) {
        try {
            return findField(named, name, descriptor);
        } catch (LinkageError missingType) {
            return null;
        }
    }

    private static Field findField(Class<?> type, String name, String descriptor) {
        if (type == null) {
            return null;
        }
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().equals(name) && field.getType().descriptorString().equals(descriptor)) {
                return field;
            }
        }
        for (Class<?> implemented : type.getInterfaces()) {
            Field constant = findField(implemented, name, descriptor);
            if (constant != null) {
                return constant;
            }
        }
        return findField(type.getSuperclass(), name, descriptor);
    }
}
