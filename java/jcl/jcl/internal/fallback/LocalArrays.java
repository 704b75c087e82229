package jcl.internal.fallback;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Gives a group scratch arrays that no other group is using. */
public final class LocalArrays {
    private static final Map<Object, Thread> CLAIMED = new IdentityHashMap<>();

    private LocalArrays() {
    }

    /** Puts a zeroed array of the same shape in each of these accessible fields. Aliases stay aliases. */
    public static void renew(Object kernel, List<Field> fields) {
        if (fields.isEmpty()) {
            return;
        }
        Map<Object, Object> renewed = new IdentityHashMap<>();
        try {
            for (Field field : fields) {
                field.set(kernel, blank(field.get(kernel), renewed));
            }
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs an action once no other thread uses any of the arrays. Their monitors are left to the kernel's code. */
    public static void whileClaimed(List<Object> arrays, Runnable action) {
        List<Object> claimed = claim(arrays);
        try {
            action.run();
        } finally {
            synchronized (CLAIMED) {
                claimed.forEach(CLAIMED::remove);
                CLAIMED.notifyAll();
            }
        }
    }

    /** Gives those that the thread did not have yet, from a launch around this one. */
    private static List<Object> claim(List<Object> arrays) {
        Thread thread = Thread.currentThread();
        List<Object> wanted = new ArrayList<>(arrays);
        boolean interrupted = false;
        synchronized (CLAIMED) {
            wanted.removeIf(array -> CLAIMED.get(array) == thread);
            while (wanted.stream().anyMatch(CLAIMED::containsKey)) {
                try {
                    CLAIMED.wait();
                } catch (InterruptedException staysPending) {
                    interrupted = true;
                }
            }
            wanted.forEach(array -> CLAIMED.put(array, thread));
        }
        if (interrupted) {
            thread.interrupt();
        }
        return wanted;
    }

    private static Object blank(Object old, Map<Object, Object> renewed) {
        if (old instanceof AtomicInteger) {
            return new AtomicInteger();
        }
        if (old instanceof AtomicLong) {
            return new AtomicLong();
        }
        if (old == null || !old.getClass().isArray()) {
            return old;
        }
        Object fresh = renewed.get(old);
        if (fresh == null) {
            fresh = Array.newInstance(old.getClass().getComponentType(), Array.getLength(old));
            renewed.put(old, fresh);
            if (old instanceof Object[] rows) {
                for (int i = 0; i < rows.length; i++) {
                    ((Object[]) fresh)[i] = blank(rows[i], renewed);
                }
            }
        }
        return fresh;
    }
}
