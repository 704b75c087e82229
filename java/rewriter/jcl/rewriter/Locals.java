package jcl.rewriter;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FrameNode;

/** The local variables of a stack map frame, by slot. A frame itself has one entry for a long or a double. */
final class Locals {
    private final List<Object> slots = new ArrayList<>();

    static Locals of(FrameNode frame) {
        Locals locals = new Locals();
        for (Object entry : frame.local) {
            locals.slots.add(entry);
            if (isWide(entry)) {
                locals.slots.add(Opcodes.TOP);
            }
        }
        return locals;
    }

    private static boolean isWide(Object entry) {
        return Opcodes.LONG.equals(entry) || Opcodes.DOUBLE.equals(entry);
    }

    int size() {
        return slots.size();
    }

    Object entry(int slot) {
        return slot < size() ? slots.get(slot) : Opcodes.TOP;
    }

    /** Null if the slot holds nothing, or only ever null. */
    Type type(int slot) {
        Object entry = entry(slot);
        if (entry instanceof String name) {
            return Type.getObjectType(name);
        }
        int index = List.of(Opcodes.INTEGER, Opcodes.LONG, Opcodes.FLOAT, Opcodes.DOUBLE).indexOf(entry);
        return index < 0 ? null : Type.getType("IJFD".substring(index, index + 1));
    }

    Locals set(int slot, Object entry) {
        while (size() <= slot) {
            slots.add(Opcodes.TOP);
        }
        slots.set(slot, entry);
        return this;
    }

    FrameNode toFrame(Object... stack) {
        List<Object> entries = new ArrayList<>();
        for (int slot = 0; slot < size(); slot += isWide(entry(slot)) ? 2 : 1) {
            entries.add(entry(slot));
        }
        return new FrameNode(Opcodes.F_NEW, entries.size(), entries.toArray(), stack.length, stack);
    }
}
