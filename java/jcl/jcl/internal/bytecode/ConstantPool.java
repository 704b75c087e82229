package jcl.internal.bytecode;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jcl.internal.reflect.NativeReflection;

/** The constants of a loaded class, as the JVM has them. */
public final class ConstantPool {
    /** The size of a constant after its tag, by the tag. */
    private static final int[] CONSTANT_BYTES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int DYNAMIC = 17;

    private final List<Entry> entries = new ArrayList<>();
    private final List<Entry> byIndex = new ArrayList<>();

    public record Member(String owner, String name, String descriptor) {
    }

    record Entry(int tag, byte[] content) {
        int slots() {
            return CONSTANT_BYTES[tag] == Long.BYTES ? 2 : 1;
        }
    }

    private ConstantPool(byte[] table) {
        byIndex.add(null);
        ByteBuffer bytes = ByteBuffer.wrap(table);
        while (bytes.hasRemaining()) {
            int tag = bytes.get();
            int start = bytes.position();
            int size = tag == ClassAssembler.UTF8 ? Short.BYTES + bytes.getChar(start) : CONSTANT_BYTES[tag];
            bytes.position(start + size);
            Entry entry = new Entry(tag, Arrays.copyOfRange(table, start, start + size));
            entries.add(entry);
            for (int slot = 0; slot < entry.slots(); slot++) {
                byIndex.add(entry);
            }
        }
    }

    /** Null if the JVM will not tell. */
    public static ConstantPool of(Class<?> type) {
        byte[] table = NativeReflection.constantPool(type);
        return table == null ? null : new ConstantPool(table);
    }

    List<Entry> entries() {
        return entries;
    }

    /** The names of the classes whose fields or methods the code uses. */
    public Set<String> memberOwners() {
        Set<String> names = new LinkedHashSet<>();
        for (Entry entry : entries) {
            if (entry.tag >= ClassAssembler.FIELD && entry.tag <= ClassAssembler.INTERFACE_METHOD) {
                names.add(text(firstOperand(firstOperand(entry))));
            }
        }
        return names;
    }

    /** The field or method that an instruction names. */
    public Member member(int index) {
        Entry reference = byIndex.get(index);
        Entry nameAndType = secondOperand(reference);
        return new Member(text(firstOperand(firstOperand(reference))), text(firstOperand(nameAndType)),
            text(secondOperand(nameAndType)));
    }

    public String className(int index) {
        return text(firstOperand(byIndex.get(index)));
    }

    /** Whether loading the constant runs a bootstrap method. */
    public boolean isDynamic(int index) {
        return byIndex.get(index).tag == DYNAMIC;
    }

    private Entry secondOperand(Entry entry) {
        return byIndex.get(ByteBuffer.wrap(entry.content).getChar(Character.BYTES));
    }

    private Entry firstOperand(Entry entry) {
        return byIndex.get(ByteBuffer.wrap(entry.content).getChar());
    }

    private static String text(Entry utf8) {
        try {
            return new DataInputStream(new ByteArrayInputStream(utf8.content)).readUTF();
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }
}
