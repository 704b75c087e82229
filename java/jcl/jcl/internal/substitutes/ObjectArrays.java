package jcl.internal.substitutes;

import java.util.Comparator;

/** Copies and sorts arrays of references, one element at a time. */
final class ObjectArrays {
    private ObjectArrays() {
    }

    /** For {@code System.arraycopy}, whose ranges have been checked. */
    static void copy(Object[] from, int fromStart, Object[] to, int toStart, int count) {
        boolean goesDown = from == to && fromStart < toStart;
        for (int i = 0; i < count; i++) {
            int offset = goesDown ? count - 1 - i : i;
            to[toStart + offset] = from[fromStart + offset];
        }
    }

    static Object[] copyAll(Object[] from, Object[] to) {
        for (int i = 0; i < from.length; i++) {
            to[i] = from[i];
        }
        return to;
    }

    static Object[] copyToRoom(Object[] from, Object[] to) {
        if (from.length > to.length) {
            Translated.handBackForRoom();
        }
        return copyAll(from, to);
    }

    static void sort(Object[] array) {
        sort(array, 0, array.length, null);
    }

    static void sort(Object[] array, int from, int to) {
        sort(array, from, to, null);
    }

    static <T> void sort(T[] array, Comparator<? super T> order) {
        sort(array, 0, array.length, order);
    }

    /**
     * Binary insertion after the first run, which needs no second array. Below 32 elements the JDK makes the same
     * comparisons, so the result is its own even if the order contradicts itself, as {@code <} does among NaNs.
     */
    static <T> void sort(T[] array, int from, int to, Comparator<? super T> order) {
        checkRange(array.length, from, to);
        for (int next = sortFirstRun(array, from, to, order); next < to; next++) {
            T element = array[next];
            int place = from;
            for (int end = next; place < end;) {
                int middle = place + end >>> 1;
                if (compare(element, array[middle], order) < 0) {
                    end = middle;
                } else {
                    place = middle + 1;
                }
            }
            for (int i = next - 1; i >= place; i--) {
                array[i + 1] = array[i];
            }
            array[place] = element;
        }
    }

    /** Gives the end of the elements that never fall, or that always fall, which it turns round. */
    private static <T> int sortFirstRun(T[] array, int from, int to, Comparator<? super T> order) {
        int last = from;
        boolean falls = false;
        for (; last < to - 1; last++) {
            boolean isLess = compare(array[last + 1], array[last], order) < 0;
            if (last > from && isLess != falls) {
                break;
            }
            falls = isLess;
        }
        for (int low = from, high = last; falls && low < high; low++, high--) {
            T element = array[low];
            array[low] = array[high];
            array[high] = element;
        }
        return last + 1;
    }

    @SuppressWarnings("unchecked")
    private static <T> int compare(T one, T other, Comparator<? super T> order) {
        return order == null ? ((Comparable<T>) one).compareTo(other) : order.compare(one, other);
    }

    private static void checkRange(int length, int from, int to) {
        if (from > to) {
            throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        }
        if (from < 0 || to > length) {
            throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
        }
    }
}
