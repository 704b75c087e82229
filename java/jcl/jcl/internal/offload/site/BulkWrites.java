package jcl.internal.offload.site;

import java.lang.reflect.Array;
import jcl.Kernel;
import jcl.Parallel.Body;
import jcl.Range;
import jcl.internal.base.RefusedException;
import jcl.internal.engine.Launcher;
import jcl.internal.engine.LoopRun;
import jcl.internal.guard.OwnFields;
import jcl.internal.kernels.ForEach;
import jcl.internal.resident.HeldArrays;

/**
 * {@code System.arraycopy} and {@code Arrays.fill} between an {@code Offload} method's loops. On held arrays they are
 * kernels. Otherwise Java gets the elements that it needs, and makes the call. See {@link Hook#COPY}.
 */
final class BulkWrites {
    /** Fewer elements than this count as a small loop. */
    private static final int SMALL_COUNT = 10_000;

    private BulkWrites() {
    }

    static int copy(Object source, int sourceStart, Object target, int targetStart, int count, OffloadCall call) {
        HeldArrays held = call.run.arrays();
        // A call that throws, or that copies references, touches no primitive element.
        if (held == null || !hasRange(source, sourceStart, count) || !hasRange(target, targetStart, count)
            || source.getClass() != target.getClass()) {
            return 0;
        }
        boolean overlaps = source == target && Math.abs(sourceStart - targetStart) < count;
        if (!overlaps && held.hasOwnCopy(source) && held.hasOwnCopy(target)
            && launch(copying(source, sourceStart, target, targetStart), count, call.run)) {
            return count;
        }
        touch(source, sourceStart, count, false, call);
        touch(target, targetStart, count, true, call);
        return 0;
    }

    static int fill(Object array, int from, int to, Object value, OffloadCall call) {
        if (!call.isHolding() || from > to || !hasRange(array, from, to - from)) {
            return 0;
        } else if (call.run.arrays().hasOwnCopy(array) && launch(filling(array, from, value), to - from, call.run)) {
            return to - from;
        }
        touch(array, from, to - from, true, call);
        return 0;
    }

    static Object fill(Object array, Object value, OffloadCall call) {
        return array != null && fill(array, 0, Array.getLength(array), value, call) > 0
            ? Array.newInstance(array.getClass().getComponentType(), 0) : null;
    }

    private static boolean hasRange(Object array, int start, int count) {
        return array != null && array.getClass().isArray() && !(array instanceof Object[]) && start >= 0 && count > 0
            && start <= Array.getLength(array) - count;
    }

    /** A launch that was turned down may have ended the holding. */
    private static void touch(Object array, int start, int count, boolean writes, OffloadCall call) {
        if (call.isHolding()) {
            call.run.arrays().touch(array, start, start + count, writes);
        }
    }

    /** Gives false if nothing was written. It counts as no work, since in Java it is code between the loops too. */
    private static boolean launch(Body body, int count, LoopRun run) {
        boolean isSmall = count < SMALL_COUNT;
        if (isSmall && !run.takesSmallLoop()) {
            return false;
        }
        try (Launcher launcher = Launcher.acquire()) {
            Kernel kernel = new ForEach().of(body);
            if (!launcher.bind(kernel, "run", OwnFields.RACE) || isSmall && !run.holdsArrayOf(launcher.binding())
                || run.route(launcher, count, 0, false, false) != LoopRun.Route.HELD) {
                return false;
            }
            run.execute(launcher, kernel, Range.of(count));
            return true;
        } catch (RefusedException nothingHasChanged) {
            run.giveUpHolding();
            return false;
        }
    }

    /** The translator knows the arrays' class, so it sees one of the branches. */
    private static Body copying(Object source, int sourceStart, Object target, int targetStart) {
        return i -> {
            int from = sourceStart + i;
            int to = targetStart + i;
            if (target instanceof double[] doubles) {
                doubles[to] = ((double[]) source)[from];
            } else if (target instanceof float[] floats) {
                floats[to] = ((float[]) source)[from];
            } else if (target instanceof long[] longs) {
                longs[to] = ((long[]) source)[from];
            } else if (target instanceof int[] ints) {
                ints[to] = ((int[]) source)[from];
            } else if (target instanceof short[] shorts) {
                shorts[to] = ((short[]) source)[from];
            } else if (target instanceof char[] chars) {
                chars[to] = ((char[]) source)[from];
            } else if (target instanceof byte[] bytes) {
                bytes[to] = ((byte[]) source)[from];
            } else {
                ((boolean[]) target)[to] = ((boolean[]) source)[from];
            }
        };
    }

    private static Body filling(Object array, int start, Object boxed) {
        if (array instanceof double[] doubles) {
            double value = (double) boxed;
            return i -> doubles[start + i] = value;
        } else if (array instanceof float[] floats) {
            float value = (float) boxed;
            return i -> floats[start + i] = value;
        } else if (array instanceof long[] longs) {
            long value = (long) boxed;
            return i -> longs[start + i] = value;
        } else if (array instanceof int[] ints) {
            int value = (int) boxed;
            return i -> ints[start + i] = value;
        } else if (array instanceof short[] shorts) {
            short value = (short) boxed;
            return i -> shorts[start + i] = value;
        } else if (array instanceof char[] chars) {
            char value = (char) boxed;
            return i -> chars[start + i] = value;
        } else if (array instanceof byte[] bytes) {
            byte value = (byte) boxed;
            return i -> bytes[start + i] = value;
        }
        boolean[] booleans = (boolean[]) array;
        boolean value = (boolean) boxed;
        return i -> booleans[start + i] = value;
    }
}
