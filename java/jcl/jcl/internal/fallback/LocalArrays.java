package jcl.internal.fallback;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Gives a group scratch arrays that no other group is using. */
public final class LocalArrays {
    private static final Set<Object> CLAIMED = Collections.newSetFromMap(new IdentityHashMap<>());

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

    /** Runs an action once no other uses any of the arrays. Their own monitors are left to the kernel's code. */
    public static void whileClaimed(List<Object> arrays, Runnable action) {
        claim(arrays);
        try {
            action.run();
        } finally {
            synchronized (CLAIMED) {
                arrays.forEach(CLAIMED::remove);
                CLAIMED.notifyAll();
            }
        }
    }

    private static void claim(List<Object> arrays) {
        boolean interrupted = false;
        synchronized (CLAIMED) {
            while (arrays.stream().anyMatch(CLAIMED::contains)) {
                try {
                    CLAIMED.wait();
                } catch (InterruptedException staysPending) {
                    interrupted = true;
                }
            }
            CLAIMED.addAll(arrays);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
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
