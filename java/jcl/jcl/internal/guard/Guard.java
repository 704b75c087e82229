package jcl.internal.guard;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcl.internal.reflect.FieldAccess;

/**
 * What a translation assumed about a kernel's objects: their classes, which are null or the same, and which values were
 * folded. Data that fit these assumptions are said to have the same <em>shape</em>. The guard is the key of the
 * translation in its cache, and is checked before each launch.
 */
public final class Guard {
    public static final int KERNEL_SINGLE = 0;
    public static final int NO_SINGLE = -1;
    public static final int MAX_SINGLES = 4096;

    public final Class<?> kernelClass;
    public final int singleCount;
    public final Read[] reads;
    public final ObjectTableGuard table;
    public final FlatGuard flat;
    public final ViewGuard views;
    private final String entry;
    private final OwnFields ownFields;
    private final Constant[] constants;
    /** For each single, the nearest earlier one of the same class. Only those can turn out to be the same object. */
    private final int[] previousOfClass;

    /**
     * One way to a single: a field of the single {@code owner}, a static field, or with no field a constant table.
     * A null has no type, and {@code NO_SINGLE} as its id.
     */
    public record Read(int owner, FieldAccess field, Object constantTable, int id, Class<?> type) {
        Object value(Object[] singles) {
            return field == null ? constantTable : field.reference(owner == NO_SINGLE ? null : singles[owner]);
        }
    }

    /**
     * A value that was folded. A static final field is still zero when a static initialiser launches a kernel before
     * assigning it; and a class's count of redefinitions changes when jshell or a debugger replaces a method.
     */
    public record Constant(Object holder, FieldAccess field, long bits) {
    }

    public Guard(Class<?> kernelClass, String entry, OwnFields ownFields, List<Read> reads, List<Constant> constants,
            ObjectTableGuard table, FlatGuard flat, ViewGuard views) {
        this.kernelClass = kernelClass;
        this.entry = entry;
        this.ownFields = ownFields;
        this.reads = reads.toArray(new Read[0]);
        this.constants = constants.toArray(new Constant[0]);
        this.table = table;
        this.flat = flat;
        this.views = views;
        int[] previous = new int[1 + reads.size()];
        Map<Class<?>, Integer> lastOfClass = new HashMap<>();
        lastOfClass.put(kernelClass, KERNEL_SINGLE);
        previous[KERNEL_SINGLE] = NO_SINGLE;
        int count = 1;
        for (Read read : reads) {
            if (read.id() == count) {
                previous[count] = lastOfClass.getOrDefault(read.type(), NO_SINGLE);
                lastOfClass.put(read.type(), count++);
            }
        }
        singleCount = count;
        previousOfClass = Arrays.copyOf(previous, count);
    }

    /** Checks all but the object table and flat arrays, and leaves the singles in the array. Allocates nothing. */
    public boolean matches(Object kernel, String entryName, OwnFields policy, Object[] singles) {
        if (kernel.getClass() != kernelClass || policy != ownFields || !entry.equals(entryName)) {
            return false;
        }
        singles[KERNEL_SINGLE] = kernel;
        int count = 1;
        for (Read read : reads) {
            Object value = read.value(singles);
            if (read.id() == count) {
                if (value == null || value.getClass() != read.type() || isEarlier(value, count, singles)) {
                    return false;
                }
                singles[count++] = value;
            } else if (value != (read.id() == NO_SINGLE ? null : singles[read.id()])) {
                return false;
            }
        }
        return views.matches(singles) && !isObsolete();
    }

    /** Whether singles that have matched would be found again, and still match. */
    public boolean stillLeadsTo(Object[] singles) {
        for (Read read : reads) {
            if (read.value(singles) != (read.id() == NO_SINGLE ? null : singles[read.id()])) {
                return false;
            }
        }
        return views.matches(singles) && !isObsolete();
    }

    private boolean isEarlier(Object value, int id, Object[] singles) {
        for (int other = previousOfClass[id]; other != NO_SINGLE; other = previousOfClass[other]) {
            if (singles[other] == value) {
                return true;
            }
        }
        return false;
    }

    /** Whether it can never match again. */
    public boolean isObsolete() {
        for (Constant constant : constants) {
            if (constant.field().bits(constant.holder()) != constant.bits()) {
                return true;
            }
        }
        return false;
    }

    /** For a message: the fields and arrays that lead to objects of the class in the object table. */
    public String describeHoldersOf(Class<?> type) {
        List<String> holders = new ArrayList<>();
        for (int i = 0; i < table.links.length; i++) {
            if (table.allowed[i].classes().contains(type)) {
                holders.add(describe(table.links[i]));
            }
        }
        return String.join(" and ", holders);
    }

    /** For a message. */
    public String describe(Link link) {
        if (!link.startsAtSingle()) {
            return link.field() != null ? link.field().describe() : "a " + link.arrayClass().getSimpleName();
        }
        Read read = Arrays.stream(reads).filter(each -> each.id() == link.single()).findFirst().orElseThrow();
        return read.field() == null || read.field().owner.isHidden() ? "a captured " + read.type().getSimpleName()
            : read.field().describe();
    }

    /** The classes of all objects that the kernel reaches. */
    public Set<Class<?>> classes() {
        Set<Class<?>> classes = new HashSet<>(table.classes);
        classes.add(kernelClass);
        for (Read read : reads) {
            if (read.type() != null) {
                classes.add(read.type());
            }
        }
        return classes;
    }
}
