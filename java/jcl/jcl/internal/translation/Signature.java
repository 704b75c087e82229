package jcl.internal.translation;

import java.util.ArrayList;
import java.util.List;
import jcl.internal.bytecode.ClassNames;
import jcl.internal.reflect.FieldAccess;

/** The {@code Signature} of signature.h, less its fault sites, with the names of classes and fields resolved. */
public final class Signature {
    final boolean seesGroup;
    public final Parameter[] parameters;
    public final List<Memory> memories;
    /** Where the elements of each memory come from. */
    public final Origin[] origins;
    public final HandBacks handBacks;
    /** Whether the kernel stores references, which it then lists in a journal. */
    public final boolean hasJournal;
    /** Whether an item whose entries do not fit there is handed back. */
    public final boolean checksJournal;
    public final List<JournalEntry> entries = new ArrayList<>();

    /** In the order of {@code ParameterKind}. */
    public enum ParameterKind {
        FIELD, LENGTH, HANDLE, CLASS_FIRST, CLASS_COUNT, COLUMN_FIRST, FIRST_ELEMENT, JOURNAL_STRIDE, VIEW_START
    }

    /** The parts that the kind of the parameter or memory has no use for mean nothing. */
    public record Origin(int single, FieldAccess field, Class<?> type) {
        /** The value of a primitive field. */
        public long bits(Object[] singles) {
            return field.bits(single < 0 ? null : singles[single]);
        }
    }

    public record Parameter(ParameterKind kind, int depth, Origin origin) {
    }

    public Signature(Message message, ClassNames names) {
        seesGroup = message.flag();
        parameters = new Parameter[message.number()];
        for (int i = 0; i < parameters.length; i++) {
            ParameterKind kind = ParameterKind.values()[message.number()];
            parameters[i] = new Parameter(kind, message.number(), readOrigin(message, names));
        }
        Memory[] list = new Memory[message.number()];
        origins = new Origin[list.length];
        for (int i = 0; i < list.length; i++) {
            list[i] = new Memory(Memory.Kind.values()[message.number()], message.letter(), message.flag(),
                    message.flag(), message.flag(), message.flag(), message.flag(), message.string());
            origins[i] = readOrigin(message, names);
        }
        memories = List.of(list);
        handBacks = new HandBacks(message);
        hasJournal = memories.stream().anyMatch(memory -> memory.kind() == Memory.Kind.JOURNAL);
        checksJournal = message.flag();
        for (int count = message.number(); entries.size() < count;) {
            entries.add(JournalEntry.read(message, names));
        }
        message.requireEnd();
    }

    private static Origin readOrigin(Message message, ClassNames names) {
        int single = message.number();
        String owner = message.string();
        FieldAccess field = owner == null ? null
                : FieldAccess.of(names.require(owner), message.string(), message.string(), message.flag());
        String className = message.string();
        return new Origin(single, field, className == null ? null : names.require(className));
    }
}
