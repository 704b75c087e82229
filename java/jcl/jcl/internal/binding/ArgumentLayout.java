package jcl.internal.binding;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import jcl.internal.base.Refusal;
import jcl.internal.guard.FlatArrays;
import jcl.internal.guard.Link;
import jcl.internal.guard.ObjectTable;
import jcl.internal.reflect.OffHeap;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Signature;

/**
 * The parameters and memories of launches of one shape on one object table and one set of flat arrays. What depends on
 * those is laid out once, and the rest at each launch, without allocating.
 */
final class ArgumentLayout {
    private static final Refusal JAGGED_LOCAL = Refusal.of(
            "a local array has null rows, or rows of different lengths", "make it with new T[rows][columns]");
    private static final Refusal LOCAL_ROW_ELSEWHERE = Refusal.of(
        "a row of a local array is also held by another field or array", "index the local array itself");
    /** To number this many objects or rows again takes milliseconds, and as long as dozens of launches on them. */
    private static final int COSTLY_OBJECTS = 65_536;

    final TranslationResult result;
    final ObjectTable table;
    final long[] parameters;
    final Object[] memories;
    final long[] lengths;
    /** Null for a shape that was refused. */
    private final Signature signature;
    final FlatArrays flat;
    /** By memory; null for those that are not fields. */
    final Column[] columns;
    /** Whether a binding has it. */
    final AtomicBoolean isTaken = new AtomicBoolean(true);
    /** Null if it is cheap to make again. */
    final GracePeriod grace;
    /** Whether its translation knows of it. */
    volatile boolean isListed;
    /** The columns that the launch under way has packed. */
    private final List<Column> packed = new ArrayList<>();
    /** Null if no memory lies outside the heap. */
    private final ViewLayout views;
    /** The memory in which the device marks the items that it hands back, or -1. */
    int marks = -1;
    /** Null unless the kernel stores references. */
    Journal journal;

    ArgumentLayout(TranslationResult result, ObjectTable table, FlatArrays flat) {
        this.flat = flat;
        this.result = result;
        this.table = table;
        grace = table.objects.length + flat.rowCount() >= COSTLY_OBJECTS ? new GracePeriod() : null;
        signature = result.specialization == null ? null : result.specialization.signature;
        parameters = new long[signature == null ? 0 : signature.parameters.length];
        memories = new Object[signature == null ? 0 : signature.origins.length];
        lengths = new long[memories.length];
        columns = new Column[memories.length];
        layOutTable();
        views = signature == null || signature.memories.stream().noneMatch(Memory::isOffHeap) ? null
            : new ViewLayout(signature, result.guard.views, result.guard.singleCount, memories, lengths);
    }

    /** Whether every reference that it depends on is as it was. */
    boolean isCurrent(Object[] singles) {
        return flat.areCurrent(singles, result.guard, table) && table.isCurrent(singles, result.guard);
    }

    /** Null if the kernel can be launched. */
    Refusal fill(Object[] singles) {
        if (signature == null) {
            return result.refusal;
        }
        Refusal refusal = fillMemories(singles);
        for (int i = 0; refusal == null && i < parameters.length; i++) {
            Signature.Parameter parameter = signature.parameters[i];
            int id = parameter.origin().single();
            switch (parameter.kind()) {
                case FIELD -> parameters[i] = parameter.origin().bits(singles);
                case LENGTH -> parameters[i] = flat.get(id) == null ? length(singles[id], parameter.depth())
                    : flat.get(id).length(parameter.depth());
                case HANDLE -> parameters[i] = table.handleOf(singles[id]);
                case VIEW_START -> parameters[i] = views.startOf(id);
                default -> { }
            }
        }
        return refusal;
    }

    private Refusal fillMemories(Object[] singles) {
        for (int i = 0; i < memories.length; i++) {
            Memory memory = signature.memories.get(i);
            if (memory.isUsersOwn() && !memory.isOffHeap()) {
                memories[i] = singles[signature.origins[i].single()];
                lengths[i] = length(memories[i], 0);
            } else if (memory.kind() == Memory.Kind.LOCAL) {
                Object array = singles[signature.origins[i].single()];
                lengths[i] = countIfRectangular(array, array);
                if (lengths[i] < 0) {
                    return JAGGED_LOCAL;
                }
                if (array instanceof Object[] rows && isAnyHeldElsewhere(rows, singles)) {
                    return LOCAL_ROW_ELSEWHERE;
                }
            }
        }
        return views == null ? null : views.fill(singles);
    }

    /** Whether the memory is a region of nothing but read-only views, whose pages may be protected. */
    boolean isReadOnly(int memory, Object[] singles) {
        return views != null && views.isReadOnly(memory, singles);
    }

    private boolean isAnyHeldElsewhere(Object[] rows, Object[] singles) {
        for (Object row : rows) {
            boolean isHeld = table.handleOf(row) != 0 || row != null && flat.holds(row);
            for (int id = 0; id < result.guard.singleCount; id++) {
                isHeld |= singles[id] == row;
            }
            if (isHeld || row instanceof Object[] deeper && isAnyHeldElsewhere(deeper, singles)) {
                return true;
            }
        }
        return false;
    }

    /** The length of the first row {@code depth} levels down; 0 if there is none. */
    private static int length(Object array, int depth) {
        if (array instanceof Buffer buffer) {
            return buffer.limit();
        }
        int length = array == null ? 0 : Array.getLength(array);
        return depth == 0 || length == 0 ? length : length(((Object[]) array)[0], depth - 1);
    }

    /** The number of innermost elements; or -1 unless, at each level, all rows are as long as the model's first. */
    private static long countIfRectangular(Object array, Object model) {
        if (array == null || Array.getLength(array) != Array.getLength(model)) {
            return -1;
        }
        if (!array.getClass().getComponentType().isArray()) {
            return Array.getLength(array);
        }
        long total = 0;
        for (Object row : (Object[]) array) {
            long count = countIfRectangular(row, ((Object[]) model)[0]);
            if (count < 0) {
                return -1;
            }
            total += count;
        }
        return total;
    }

    private void layOutTable() {
        for (int i = 0; i < parameters.length; i++) {
            Signature.Origin origin = signature.parameters[i].origin();
            parameters[i] = switch (signature.parameters[i].kind()) {
                case CLASS_FIRST -> table.ofClass(origin.type()).first();
                case CLASS_COUNT -> table.ofClass(origin.type()).count();
                case COLUMN_FIRST -> table.having(origin.field()).first();
                case FIRST_ELEMENT ->
                    Arrays.stream(table.targets(Link.ofSingle(origin.single()))).findFirst().orElse(0);
                default -> 0;
            };
        }
        for (int i = 0; i < memories.length; i++) {
            Memory memory = signature.memories.get(i);
            if (memory.kind() == Memory.Kind.STATIC || memory.kind() == Memory.Kind.COLUMN && !memory.holdsHandles()) {
                ObjectTable holders = memory.kind() == Memory.Kind.STATIC ? null : table;
                columns[i] = new Column(signature.origins[i].field(), holders, memory.isWritten());
                lengths[i] = columns[i].size();
                continue;
            }
            memories[i] = fromTable(signature.memories.get(i), signature.origins[i]);
            marks = signature.memories.get(i).kind() == Memory.Kind.HANDED_BACK ? i : marks;
            journal = memory.kind() == Memory.Kind.JOURNAL ? new Journal(this, signature, i) : journal;
            Signature.Origin origin = signature.origins[i];
            lengths[i] = switch (signature.memories.get(i).kind()) {
                case ROW_MARKS, ROW_LENGTHS -> table.ofClass(origin.type()).count();
                case FLAT_ROWS -> flat.get(origin.single()).elementCount();
                case FLAT_MARKS -> flat.get(origin.single()).rows().length;
                default -> memories[i] instanceof Object[] rows ? totalLength(rows) : length(memories[i], 0);
            };
        }
    }

    /** Null if neither the object table nor a flat array has a part in the memory. */
    private Object fromTable(Memory memory, Signature.Origin origin) {
        return switch (memory.kind()) {
            case ARRAY -> memory.holdsHandles() ? table.targets(Link.ofSingle(origin.single())) : null;
            case COLUMN -> table.targets(Link.ofField(origin.field()));
            case ROWS -> memory.holdsHandles() ? table.targets(Link.ofArrays(origin.type())) : arraysOf(origin.type());
            case ROW_STARTS -> rowStarts(arraysOf(origin.type()));
            case ROW_LENGTHS -> rowLengths(arraysOf(origin.type()));
            case FLAT_ROWS -> flat.get(origin.single()).rows();
            case STATIC, ROW_MARKS, FLAT_MARKS, LOCAL, PRIVATE, HANDED_BACK, JOURNAL -> null;
        };
    }

    private static long rowLength(Object row) {
        return OffHeap.isView(row) ? OffHeap.capacity(row) : Array.getLength(row);
    }

    private static long totalLength(Object[] rows) {
        long total = 0;
        for (Object row : rows) {
            total += rowLength(row);
        }
        return total;
    }

    private static long[] rowStarts(Object[] rows) {
        long[] starts = new long[rows.length];
        for (int i = 1; i < rows.length; i++) {
            starts[i] = starts[i - 1] + rowLength(rows[i - 1]);
        }
        return starts;
    }

    /** The least and the greatest follow them, so that no launch has to read them all. */
    private static int[] rowLengths(Object[] rows) {
        int[] lengths = new int[rows.length + 2];
        for (int i = 0; i < rows.length; i++) {
            lengths[i] = Array.getLength(rows[i]);
        }
        lengths[rows.length] = Arrays.stream(lengths, 0, rows.length).min().orElse(0);
        lengths[rows.length + 1] = Arrays.stream(lengths, 0, rows.length).max().orElse(-1);
        return lengths;
    }

    private Object[] arraysOf(Class<?> type) {
        ObjectTable.Span span = table.ofClass(type);
        return Arrays.copyOfRange(table.objects, span.first(), span.end());
    }

    /** Packs the columns for which nothing stands in. */
    void pack() {
        packed.clear();
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] != null && memories[i] == null) {
                packed.add(columns[i].allocate());
                memories[i] = columns[i].values();
            }
        }
        Column.forAll(packed, Column::pack);
    }

    boolean hasPacked() {
        return !packed.isEmpty();
    }

    void writeBack() {
        Column.forAll(packed, Column::writeBack);
    }

    void forgetColumns() {
        for (int i = 0; i < columns.length; i++) {
            memories[i] = columns[i] == null ? memories[i] : null;
        }
    }
}
