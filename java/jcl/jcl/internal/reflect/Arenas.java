package jcl.internal.reflect;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import jcl.internal.base.Refusal;
import jcl.internal.base.Rethrow;

/**
 * Keeps the arenas behind views open while native code uses their memory. An arena that is held throws from
 * its {@code close}, as it does during the JDK's own I/O. The JDK has no public way to hold one.
 */
public final class Arenas implements AutoCloseable {
    public static final Refusal INACCESSIBLE =
        Refusal.of("it could reach an arena that is closed, or confined to another thread", "");

    private static final Arenas NONE = new Arenas();
    /** How many of the thread's holds are on a confined arena. */
    private static final ThreadLocal<int[]> CONFINED = ThreadLocal.withInitial(() -> new int[1]);
    /** It spares most programs that lookup. A thread needs to see only its own write. */
    private static boolean hasMetConfined;

    private final List<Runnable> releases = new ArrayList<>();
    private Object latest;
    private boolean isConfined;

    /** Looked up when the first view is met. */
    private static final class Jdk {
        static final FieldAccess SEGMENT = segmentField();
        static final Method SESSION = declared(Buffer.class, "session", "scope");
        static final Method OWNER = declared(SESSION.getReturnType(), "ownerThread");
        static final Method ACQUIRE = declared(SESSION.getReturnType(), "acquire0", "acquire");
        static final Method RELEASE = declared(SESSION.getReturnType(), "release0", "release");
    }

    private Arenas() {
    }

    /**
     * Holds the arenas of the views among a launch's memories.
     *
     * @throws RuntimeException what Java's own access would throw, if one is closed or confined to another thread
     */
    public static Arenas hold(Object[] memories) {
        Arenas held = NONE;
        try {
            for (Object memory : memories) {
                if (OffHeap.hasViews(memory)) {
                    held = held == NONE ? new Arenas() : held;
                    OffHeap.viewsIn(memory).forEach(held::add);
                }
            }
            return held;
        } catch (RuntimeException inaccessible) {
            held.close();
            throw inaccessible;
        }
    }

    /** The same, but gives null where that throws. It is for code whose own run might never touch the view. */
    public static Arenas tryToHold(Object[] memories) {
        try {
            return hold(memories);
        } catch (RuntimeException inaccessible) {
            return null;
        }
    }

    private void add(Object view) {
        if (view instanceof OffHeap.Joint joint) {
            joint.views.forEach(this::add);
        } else if (!(view instanceof Buffer buffer)) {
            acquire(Segments.scope(view));
        } else if (Jdk.SEGMENT.reference(buffer) != null) {
            acquire(call(Jdk.SESSION, buffer));
        }
    }

    /** JDK 17 gives a handle to release, and later ones give nothing. */
    private void acquire(Object session) {
        if (session == latest) {
            return;
        }
        latest = session;
        Object handle = call(Jdk.ACQUIRE, session);
        Object[] arguments = Jdk.RELEASE.getParameterCount() == 0 ? new Object[] {session}
            : new Object[] {session, handle};
        releases.add(() -> call(Jdk.RELEASE, arguments));
        if (!isConfined && call(Jdk.OWNER, session) != null) {
            isConfined = true;
            hasMetConfined = true;
            int[] count = CONFINED.get();
            count[0]++;
            releases.add(() -> count[0]--);
        }
    }

    /** Whether this thread holds an arena that no other may use. */
    public static boolean isAnyConfinedHere() {
        return hasMetConfined && CONFINED.get()[0] > 0;
    }

    @Override
    public void close() {
        for (int i = 0; i < releases.size(); i++) {
            releases.get(i).run();
        }
    }

    private static Object call(Method method, Object... arguments) {
        return Calls.call(method.getDeclaringClass(), method.getName(),
            MethodType.methodType(method.getReturnType(), method.getParameterTypes()).descriptorString(), arguments);
    }

    private static FieldAccess segmentField() {
        try {
            return FieldAccess.throughJni(Buffer.class, "segment",
                Buffer.class.getDeclaredField("segment").getType().descriptorString(), false);
        } catch (NoSuchFieldException changed) {
            throw Rethrow.unchecked(changed);
        }
    }

    /** The method with the first of the names that the class has. */
    private static Method declared(Class<?> type, String... names) {
        for (String name : names) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) {
                    return method;
                }
            }
        }
        throw new IllegalStateException("this JDK's " + type.getName() + " has no method " + names[0]);
    }
}
