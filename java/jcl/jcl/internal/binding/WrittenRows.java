package jcl.internal.binding;

import java.util.IdentityHashMap;
import java.util.Map;
import jcl.internal.runtime.Elements;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Signature;
import jcl.internal.translation.Signature.ParameterKind;

/** Follows the paths of {@code independence_row_stores} through the live objects, to the rows at their ends. */
final class WrittenRows {
    private static final int HOP_LENGTH = 4;

    private final Binding binding;
    private final Signature signature;
    private final Map<Object, Part> parts = new IdentityHashMap<>();

    /** The elements from {@code first} up to but excluding {@code end}. */
    record Part(int first, int end) {
        int count() {
            return end - first;
        }

        Part joinedWith(Part other) {
            return new Part(Math.min(first, other.first), Math.max(end, other.end));
        }
    }

    /** One step of a path: an element of an array, or a field. */
    private record Hop(int memory, long low, long high, long stride) {
        /** The first index that is not negative. */
        long first() {
            return low >= 0 ? low : Math.floorMod(low, stride);
        }

        long end(Object array) {
            return Math.min(high, Elements.intLength(array) - 1) + 1;
        }
    }

    WrittenRows(Binding binding) {
        this.binding = binding;
        signature = binding.specialization().signature;
    }

    /** The stores are null if they are not known. */
    Map<Object, Part> find(long[] stores) {
        if (stores == null) {
            addAllRows();
            return parts;
        }
        for (int at = 0; at < stores.length;) {
            int parameter = (int) stores[at++];
            Hop[] path = new Hop[(int) stores[at++]];
            for (int i = 0; i < path.length; i++, at += HOP_LENGTH) {
                path[i] = new Hop((int) stores[at], stores[at + 1], stores[at + 2], Math.max(1, stores[at + 3]));
            }
            if (path.length == 0) {
                addAllRows();
            } else if (signature.memories.get(path[0].memory).kind() == Memory.Kind.FLAT_ROWS) {
                followFlat(path, 0, binding.single(signature.origins[path[0].memory].single()), 0);
            } else if (parameter >= 0 && signature.parameters[parameter].kind() == ParameterKind.FIRST_ELEMENT) {
                followHandles(path);
            } else {
                follow(path, 0, binding.single(
                    (parameter < 0 ? signature.origins[path[0].memory] : signature.parameters[parameter].origin())
                        .single()));
            }
        }
        return parts;
    }

    private void follow(Hop[] path, int step, Object holder) {
        Hop hop = path[step];
        Signature.Origin origin = signature.origins[hop.memory];
        Memory.Kind kind = signature.memories.get(hop.memory).kind();
        if (kind == Memory.Kind.COLUMN) {
            if (origin.field().owner.isInstance(holder)) {
                follow(path, step + 1, origin.field().reference(holder));
            }
        } else if (holder != null && (kind == Memory.Kind.ARRAY || holder.getClass() == origin.type())) {
            if (step == path.length - 1) {
                add(holder, hop.first(), hop.end(holder));
                return;
            }
            for (long i = hop.first(); i < hop.end(holder); i += hop.stride) {
                follow(path, step + 1, ((Object[]) holder)[(int) i]);
            }
        }
    }

    /** Where the kernel computes the handles of an array's elements, the first hop has their range. */
    private void followHandles(Hop[] path) {
        Object[] objects = binding.table().objects;
        for (long handle = path[0].first(); handle < path[0].end(objects); handle += path[0].stride) {
            follow(path, 0, objects[(int) handle]);
        }
    }

    /** The number counts the arrays of the holder's level. */
    private void followFlat(Hop[] path, int step, Object holder, long number) {
        Hop hop = path[step];
        long start = number * Elements.intLength(holder);
        if (step == path.length - 2) {
            Hop positions = path[step + 1];
            add(holder, Math.max(hop.first(), positions.first() - start),
                Math.min(hop.end(holder) - 1, Math.max(positions.high, -1) - start) + 1);
            return;
        }
        for (long i = hop.first(); i < hop.end(holder); i += hop.stride) {
            followFlat(path, step + 1, ((Object[]) holder)[(int) i], start + i);
        }
    }

    private void addAllRows() {
        for (int i = 0; i < signature.memories.size(); i++) {
            if (binding.isWritten(i) && binding.memories()[i] instanceof Object[] rows) {
                for (Object row : rows) {
                    add(row, 0, Elements.intLength(row));
                }
            }
        }
    }

    private void add(Object row, long first, long end) {
        if (first < end) {
            parts.merge(row, new Part((int) first, (int) end), Part::joinedWith);
        }
    }
}
