package jcl.internal.offload.site;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The collections whose iterators are known to do nothing but give the elements. A subclass's might do anything. */
final class Iterables {
    private static final Set<Class<?>> INDEXED =
        Set.of(ArrayList.class, Arrays.asList().getClass(), List.of(0).getClass(), List.of(0, 1, 2).getClass());
    private static final Set<Class<?>> OTHERS = Set.of(LinkedList.class, ArrayDeque.class, HashSet.class,
        LinkedHashSet.class, TreeSet.class, new ArrayList<>().subList(0, 0).getClass(),
        new HashMap<>().values().getClass(), new LinkedHashMap<>().values().getClass(),
        new TreeMap<>().values().getClass(), Collections.emptyList().getClass(),
        Collections.singletonList(0).getClass());

    private Iterables() {
    }

    static boolean isKnown(Object iterable) {
        return iterable != null && (INDEXED.contains(iterable.getClass()) || OTHERS.contains(iterable.getClass()));
    }

    /** The elements of a known one, in a list whose {@code get} a kernel can call. */
    static List<?> indexed(Collection<?> known) {
        return INDEXED.contains(known.getClass()) ? (List<?>) known : Arrays.asList(known.toArray());
    }
}
