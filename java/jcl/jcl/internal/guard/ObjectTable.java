package jcl.internal.guard;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jcl.internal.base.RefusedException;
import jcl.internal.base.Settings;
import jcl.internal.base.UnpushedWrite;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.reflect.FieldAccess;

/**
 * Numbers the objects that a kernel reaches through arrays and links; an object's number is its handle. Later launches
 * reuse it for as long as no reference changes.
 */
public final class ObjectTable {
    /** The longest array that every JVM can make. */
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    /** The objects by handle. Handle 0 stands for null. */
    public final Object[] objects;
    private final ObjectTableGuard guard;
    private final ObjectSet set;
    /** The handle of each object, by its number in the set. */
    private final int[] handles;
    /** The first handle of each class, by its rank; then the end. */
    private final int[] classStarts;
    /** The objects of each class, by its rank. */
    private final ObjectRun[] runs;
    /** The handles of objects that the kernel cannot reach, and that are here only as part of a run. */
    private final BitSet padding = new BitSet();
    private final int[] rootHandles;
    /** For each link, the handles that its holders have, end to end. */
    private final int[][] targets;
    private final Span[] holders;
    private volatile Freeze[] freezes = {};

    /** The handles from {@code first} up to but excluding {@code end}. */
    public record Span(int first, int end) {
        public int count() {
            return end - first;
        }
    }

    ObjectTable(ObjectTableGuard guard, ObjectSet set, Object[] singles) {
        this(guard, set, new ObjectRun[guard.classes.size()], singles);
    }

    /** A class whose run is null gets the order of the guard's consecutive arrays, and then that of the set. */
    private ObjectTable(ObjectTableGuard guard, ObjectSet set, ObjectRun[] runs, Object[] singles) {
        this.guard = guard;
        this.set = set;
        this.runs = runs;
        handles = new int[set.size()];
        classStarts = new int[runs.length + 1];
        rootHandles = new int[guard.roots.length];
        targets = new int[guard.links.length][];
        holders = new Span[guard.links.length];
        countByClass();
        objects = new Object[classStarts[runs.length]];
        sortByClass(singles);
    }

    /** Leaves the complement of each object's rank in {@link #handles}. */
    private void countByClass() {
        for (int i = 0; i < handles.length; i++) {
            Class<?> type = set.get(i).getClass();
            handles[i] = i > 0 && type == set.get(i - 1).getClass() ? handles[i - 1] : ~guard.rank(type);
            classStarts[~handles[i] + 1]++;
        }
        classStarts[0] = 1;
        for (int rank = 0; rank < runs.length; rank++) {
            int count = runs[rank] == null ? classStarts[rank + 1] : runs[rank].size();
            classStarts[rank + 1] = classStarts[rank] + count;
        }
    }

    private void sortByClass(Object[] singles) {
        for (int rank = 0; rank < runs.length; rank++) {
            if (runs[rank] != null) {
                runs[rank].copyTo(objects, classStarts[rank]);
                padding.set(classStarts[rank], classStarts[rank + 1]);
            }
        }
        int[] next = classStarts.clone();
        for (int i = 0; i < guard.links.length; i++) {
            if (guard.isConsecutive(i)) {
                int index = -1;
                for (Object element : (Object[]) singles[guard.links[i].single()]) {
                    index = set.indexOf(element, index + 1);
                    place(index, next);
                }
            }
        }
        for (int i = 0; i < handles.length; i++) {
            place(i, next);
        }
        for (int rank = 0; rank < runs.length; rank++) {
            int first = classStarts[rank];
            runs[rank] = runs[rank] != null ? runs[rank]
                : new ObjectRun(guard.classes.get(rank), objects, first, classStarts[rank + 1] - first, this::handleOf);
        }
    }

    /** Gives an object of the set its handle, unless it has one. */
    private void place(int index, int[] next) {
        if (index < 0 || handles[index] > 0) {
            return;
        }
        int rank = ~handles[index];
        int handle = next[rank];
        if (runs[rank] == null) {
            objects[handle] = set.get(index);
        } else {
            handle = classStarts[rank] + runs[rank].positionOf(set.get(index), handle - classStarts[rank]);
            padding.set(handle, false);
        }
        handles[index] = handle;
        next[rank] = handle + 1;
    }

    /** This table, or one for the same objects if the order asks for other runs. Its references are not numbered. */
    ObjectTable in(ObjectOrder order, Object[] singles) {
        if (follows(order)) {
            return this;
        }
        ObjectRun[] wanted = new ObjectRun[runs.length];
        Arrays.setAll(wanted, rank -> runs[rank].type().isArray() ? null : order.runFor(runs[rank]));
        return new ObjectTable(guard, set, wanted, singles);
    }

    /** Whether the objects are numbered as the order asks. If so, {@link #runs} gives the order's own. */
    public boolean follows(ObjectOrder order) {
        for (int rank = 0; rank < runs.length; rank++) {
            ObjectRun wanted = runs[rank].type().isArray() ? null : order.runFor(runs[rank]);
            if (wanted == null ? isPadded(rank) : wanted != runs[rank] && !wanted.hasOrderOf(runs[rank])) {
                return false;
            }
            runs[rank] = wanted == null ? runs[rank] : wanted;
        }
        return true;
    }

    private boolean isPadded(int rank) {
        int handle = padding.nextSetBit(classStarts[rank]);
        return handle >= 0 && handle < classStarts[rank + 1];
    }

    ObjectSet set() {
        return set;
    }

    /** 0 for null, and for an object outside the object table. */
    public int handleOf(Object object) {
        int index = object == null ? -1 : set.indexOf(object);
        return index < 0 ? 0 : handles[index];
    }

    /** The objects of exactly this class. */
    public Span ofClass(Class<?> type) {
        int rank = guard.rank(type);
        return rank < 0 ? new Span(1, 1) : new Span(classStarts[rank], classStarts[rank + 1]);
    }

    /** The objects that have this field. */
    public Span having(FieldAccess field) {
        int first = -1;
        int end = 0;
        for (int rank = 0; rank < guard.classes.size(); rank++) {
            if (field.owner.isAssignableFrom(guard.classes.get(rank))) {
                first = first < 0 ? rank : first;
                end = rank + 1;
            }
        }
        return new Span(classStarts[Math.max(first, 0)], classStarts[end]);
    }

    /** The runs that make up some classes' handles, without the empty ones. */
    public List<ObjectRun> runs(Span span) {
        List<ObjectRun> within = new ArrayList<>(1);
        for (int rank = 0; rank < runs.length; rank++) {
            if (runs[rank].size() > 0 && classStarts[rank] >= span.first() && classStarts[rank] < span.end()) {
                within.add(runs[rank]);
            }
        }
        return within;
    }

    public int[] targets(Link link) {
        int index = Arrays.asList(guard.links).indexOf(link);
        if (index < 0) {
            throw new IllegalStateException("the translator reads references that it did not ask about");
        }
        return targets[index];
    }

    /** False if another thread has changed a reference since the walk. */
    boolean numberReferences(Object[] singles) {
        for (int i = 0; i < rootHandles.length; i++) {
            rootHandles[i] = handleOf(singles[guard.roots[i]]);
        }
        for (int i = 0; i < targets.length; i++) {
            Link link = guard.links[i];
            holders[i] = link.startsAtSingle() ? new Span(link.single(), link.single() + 1)
                    : link.field() != null ? having(link.field()) : ofClass(link.arrayClass());
            LinkTargets found = new LinkTargets();
            targets[i] = number(link, link.startsAtSingle() ? singles : objects, holders[i], found);
            if (targets[i] == null || !guard.allowed[i].hasAll(found)) {
                return false;
            }
        }
        return true;
    }

    private int[] number(Link link, Object[] source, Span span, LinkTargets found) {
        int[] numbers = new int[countReferences(link, source, span)];
        int next = 0;
        int handle = 0;
        for (int holder = span.first(); holder < span.end(); holder++) {
            if (link.field() != null && padding.get(holder)) {
                next++;
                continue;
            }
            for (int i = 0, count = link.count(source[holder]); i < count; i++) {
                Object target = link.target(source[holder], i);
                // Handles mostly follow each other, which saves a miss in the hash table.
                boolean isNext = handle + 1 < objects.length && objects[handle + 1] == target;
                handle = isNext && !padding.get(handle + 1) ? handle + 1 : handleOf(target);
                if (objects[handle] != target) {
                    return null;
                }
                found.add(target);
                numbers[next++] = handle;
            }
        }
        return numbers;
    }

    private static int countReferences(Link link, Object[] source, Span span) {
        long total = 0;
        for (int holder = span.first(); holder < span.end(); holder++) {
            total += link.count(source[holder]);
        }
        if (total > MAX_ARRAY_LENGTH) {
            throw new RefusedException("the kernel's object arrays have more than " + MAX_ARRAY_LENGTH
                + " elements in all",
                    "use arrays of primitives");
        }
        return (int) total;
    }

    /** The links whose handles the translation takes to be consecutive, but that are not. */
    public BitSet scatteredLinks() {
        BitSet scattered = new BitSet();
        for (int link = 0; link < targets.length; link++) {
            int[] numbers = targets[link];
            int count = guard.isConsecutive(link) ? 0 : numbers.length;
            while (count < numbers.length && numbers[count] == numbers[0] + count) {
                count++;
            }
            scattered.set(link, count < numbers.length);
        }
        return scattered;
    }

    boolean excludesOutsiders(Object[] singles) {
        if (set.size() > 0) {
            for (int outsider : guard.outsiders) {
                if (handleOf(singles[outsider]) != 0) {
                    return false;
                }
            }
        }
        return true;
    }

    public boolean isEmpty() {
        return set.size() == 0;
    }

    /** The objects that the kernel can reach. */
    public Stream<Object> reached() {
        return Arrays.stream(set.array(), 0, set.size());
    }

    /** Whether the class of one of its objects passes the test. */
    public boolean hasClass(Predicate<Class<?>> test) {
        return guard.classes.stream().anyMatch(test);
    }

    /** The runs of all classes, without the empty ones. */
    public List<ObjectRun> runs() {
        return runs(new Span(1, objects.length));
    }

    public boolean isFrozen() {
        return Arrays.stream(freezes).anyMatch(freeze -> !freeze.hasEnded());
    }

    /** The owner's promise for launches with these singles, or null. */
    public Freeze freezeBy(Object owner, Object[] singles) {
        for (Freeze freeze : freezes) {
            if (freeze.owner == owner && !freeze.hasEnded() && freeze.appliesTo(singles)) {
                return freeze;
            }
        }
        return null;
    }

    /**
     * Freezes the references whose holders pass the test, and each flat array whose holders all do. Gives null if the
     * table has links, and nothing would be frozen.
     */
    public synchronized Freeze freeze(Object owner, Object[] singles, FlatArrays flat, Predicate<Object> isKept) {
        Object[] arrays = new Object[singles.length];
        Arrays.setAll(arrays, id -> singles[id] instanceof Object[] && isKept.test(singles[id])
            && flat.planesOf(id).stream().allMatch(isKept) ? singles[id] : null);
        BitSet links = new BitSet();
        for (int link = 0; link < targets.length; link++) {
            links.set(link, !guard.links[link].startsAtSingle()
                && Arrays.stream(objects, holders[link].first(), holders[link].end()).allMatch(isKept));
        }
        if (targets.length > 0 && links.isEmpty() && Arrays.stream(arrays).allMatch(Objects::isNull)) {
            return null;
        }
        List<Freeze> living = new ArrayList<>(Arrays.asList(freezes));
        living.removeIf(Freeze::hasEnded);
        living.add(new Freeze(owner, arrays, links));
        freezes = living.toArray(new Freeze[0]);
        return living.get(living.size() - 1);
    }

    /** Whether the elements of a single are frozen, or with no single the references of a link. */
    boolean isFrozen(int single, int link, Object[] singles) {
        for (Freeze freeze : freezes) {
            if ((single == Guard.NO_SINGLE ? freeze.links.get(link) : freeze.arrays[single] == singles[single])
                && !freeze.hasEnded()) {
                return true;
            }
        }
        return false;
    }

    /** Whether every reference is as it was when the object table was numbered, or is frozen. */
    public boolean isCurrent(Object[] singles, Guard whole) {
        for (int i = 0; i < rootHandles.length; i++) {
            if (singles[guard.roots[i]] != objects[rootHandles[i]]) {
                return false;
            }
        }
        int changed = -1;
        for (int i = 0; i < targets.length; i++) {
            boolean isFrozen = isFrozen(guard.links[i].single(), i, singles);
            boolean isChecked = isFrozen && Settings.isChecking();
            if ((!isFrozen || isChecked || targets[i].length <= Freeze.FEW_REFERENCES) && !isCurrent(i, singles)) {
                if (!isChecked) {
                    return false;
                }
                changed = i;
            }
        }
        if (changed >= 0) {
            throw UnpushedWrite.to("a reference in " + whole.describe(guard.links[changed]));
        }
        return excludesOutsiders(singles);
    }

    private boolean isCurrent(int index, Object[] singles) {
        Link link = guard.links[index];
        int[] numbers = targets[index];
        Span span = holders[index];
        if (link.startsAtSingle() || link.field() != null) {
            Object[] array = link.startsAtSingle() ? (Object[]) singles[link.single()] : null;
            if (array != null && array.length != numbers.length) {
                return false;
            }
            return numbers.length < ParallelLoop.MANY_SHORT_UNITS ? areCurrent(index, array, 0, numbers.length)
                : ParallelLoop.all(numbers.length, (first, end) -> areCurrent(index, array, first, end));
        }
        int next = 0;
        for (int holder = span.first(); holder < span.end(); holder++) {
            for (Object element : (Object[]) objects[holder]) {
                if (element != objects[numbers[next++]]) {
                    return false;
                }
            }
        }
        return true;
    }

    /** For some elements of the array, or with no array for some holders of the link's field. */
    private boolean areCurrent(int link, Object[] array, int first, int end) {
        int[] numbers = targets[link];
        FieldAccess field = guard.links[link].field();
        int firstHolder = holders[link].first();
        for (int i = first; i < end; i++) {
            Object target = array != null ? array[i] : field.reference(objects[firstHolder + i]);
            if (target != objects[numbers[i]] && (array != null || !padding.get(firstHolder + i))) {
                return false;
            }
        }
        return true;
    }
}
