package jcl.internal.host;

/** One primitive field of a run of objects, or one static field, as an array that can travel to a device. */
final class Column {
    final Object values;
    private final FieldAccess field;
    private final Object[] holders;
    private final int first;
    private final int count;
    /** The values as they were packed; null if the kernel never writes the field. */
    private final Object before;

    Column(FieldAccess field, Object[] holders, Pool.Span span, boolean isWritten) {
        this.field = field;
        this.holders = holders;
        first = span.first();
        count = span.count();
        values = Bits.newArray(field.type, count);
        before = isWritten ? Bits.newArray(field.type, count) : null;
    }

    static Column ofStatic(FieldAccess field) {
        return new Column(field, new Object[1], new Pool.Span(0, 1), true);
    }

    void pack() {
        for (int i = 0; i < count; i++) {
            Bits.set(values, i, field.bits(holders[first + i]));
        }
        if (before != null) {
            System.arraycopy(values, 0, before, 0, count);
        }
    }

    /** Stores only what changed, so as not to undo another thread's writes to objects that the kernel left alone. */
    void writeBack() {
        for (int i = 0; before != null && i < count; i++) {
            long bits = Bits.get(values, i);
            if (bits != Bits.get(before, i)) {
                field.setBits(holders[first + i], bits);
            }
        }
    }
}
