package jcl.internal.reflect;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;

/** The values that host.h asks for as if they were fields. No class file can have their names. */
final class ComputedField extends FieldAccess {
    private static final String HASH = "<hash>";
    private static final String SEED = "<seed>";
    private static final String ALIGNED_TO = "<aligned";

    ComputedField(Class<?> owner, String name, String descriptor) {
        super(owner, name, descriptor);
    }

    @Override
    public long bits(Object holder) {
        return switch (name) {
            case HASH -> System.identityHashCode(holder);
            case SEED -> ThreadLocalRandom.current().nextLong();
            default -> holder instanceof LongAdder adder ? adder.sum()
                : Double.doubleToRawLongBits(((DoubleAdder) holder).sum());
        };
    }

    @Override
    public void setBits(Object holder, long bits) {
        if (holder instanceof LongAdder adder) {
            adder.add(bits - adder.sum());
        } else if (holder instanceof DoubleAdder adder) {
            adder.reset();
            adder.add(Double.longBitsToDouble(bits));
        }
    }

    @Override
    public Object reference(Object holder) {
        boolean flag = switch (name) {
            case "<natural>" -> Segments.alignment(holder) == Segments.layoutSize(holder);
            case "<unaligned>" -> Segments.alignment(holder) == 1;
            default -> OffHeap.address(holder) % (name.charAt(ALIGNED_TO.length()) - '0') == 0;
        };
        return flag ? Boolean.TRUE : null;
    }

    @Override
    public void setReference(Object holder, Object value) {
        throw new UnsupportedOperationException(name + " is computed, and holds no reference");
    }

    @Override
    ColumnLoops makeLoops() {
        return null;
    }
}
