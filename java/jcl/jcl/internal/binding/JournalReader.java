package jcl.internal.binding;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import jcl.internal.reflect.Bits;
import jcl.internal.reflect.FieldAccess;
import jcl.internal.reflect.NativeReflection;
import jcl.internal.translation.JournalEntry.Kind;

/**
 * Makes the stores that items have listed, and the objects that those need; see {@code EntryKind} in signature.h.
 * No code of the user's runs, since the constructors have run on the device. Each thread has its own reader.
 */
final class JournalReader {
    /** Longer chains of new objects are made without recursion. */
    private static final int MAX_DEPTH = 64;
    /** Stands for an object whose constructor is waiting for its arguments. */
    private static final Object WAITING = new Object();

    private final EntryFormat[] formats;
    private final int[] words;
    private final int stride;
    private final Object[] singles;
    private final Object[] objectsByHandle;
    /** The item's new objects, by their places. It grows, since an item may use very little of its stride. */
    private Object[] made = {};
    /** The places of those that have been allocated, but whose contents are due. */
    private final Deque<Integer> blanks = new ArrayDeque<>();
    private int start;
    private int depth;

    JournalReader(EntryFormat[] formats, int[] words, int stride, Object[] singles, Object[] objectsByHandle) {
        this.formats = formats;
        this.words = words;
        this.stride = stride;
        this.singles = singles;
        this.objectsByHandle = objectsByHandle;
    }

    /** Leaves the item's words zero. Gives whether it has stored anything. */
    boolean replay(int item) throws Throwable {
        start = item * stride;
        int end = 0;
        while (end < stride && words[start + end] != 0) {
            int place = end + 1;
            EntryFormat format = formatAt(place);
            end = place + switch (format.entry.kind()) {
                case ELEMENT -> storeElement(format.entry.single(), place);
                case FIELD -> storeField(format.fields[0], place);
                case ARRAY -> offsetOf(format, intAt(place, 0));
                case MATRIX -> offsetOf(format, intAt(place, 0)) + 1;
                case OBJECT, BOX -> format.offsets[format.fields.length];
            };
        }
        Arrays.fill(words, start, start + end, 0);
        // The place of an object without fields is where its entry ends.
        Arrays.fill(made, 0, Math.min(end + 1, made.length), null);
        return end > 0;
    }

    /** Each of these two gives the words that it has read. */
    private int storeElement(int single, int place) throws Throwable {
        int index = single < 0 ? 1 : 0;
        Object[] array = (Object[]) (single < 0 ? objectsByHandle[intAt(place, 0)] : singles[single]);
        array[intAt(place, index)] = completeAt(place, index + 1);
        return index + 2;
    }

    private int storeField(FieldAccess field, int place) throws Throwable {
        field.setReference(objectsByHandle[intAt(place, 0)], completeAt(place, 1));
        return 2;
    }

    private Object completeAt(int place, int offset) throws Throwable {
        Object value = referenceAt(place, offset);
        while (!blanks.isEmpty()) {
            int blank = blanks.pop();
            if (made[blank] instanceof Object[] elements) {
                for (int i = 0; i < elements.length; i++) {
                    elements[i] = referenceAt(blank, 1 + i);
                }
            } else {
                setFields(blank, formatAt(blank).allFields);
            }
        }
        return value;
    }

    private EntryFormat formatAt(int place) {
        return formats[intAt(place, -1) - 1];
    }

    int intAt(int place, int offset) {
        return words[start + place + offset];
    }

    long longAt(int place, int offset) {
        return Integer.toUnsignedLong(intAt(place, offset)) | (long) intAt(place, offset + 1) << Integer.SIZE;
    }

    float floatAt(int place, int offset) {
        return Float.intBitsToFloat(intAt(place, offset));
    }

    double doubleAt(int place, int offset) {
        return Double.longBitsToDouble(longAt(place, offset));
    }

    private long bitsAt(char type, int place, int offset) {
        return EntryFormat.wordsOf(type) == 2 ? longAt(place, offset) : intAt(place, offset);
    }

    Object referenceAt(int place, int offset) throws Throwable {
        int word = intAt(place, offset);
        if (word >= 0) {
            return objectsByHandle[word];
        }
        if (word % 2 != 0) {
            return singles[-word / 2];
        }
        if (-word / 2 >= made.length) {
            made = Arrays.copyOf(made, Math.min(-word, stride + 1));
        }
        Object known = made[-word / 2];
        return known != null && known != WAITING ? known : make(-word / 2);
    }

    private Object make(int place) throws Throwable {
        EntryFormat format = formatAt(place);
        if (format.entry.kind() == Kind.ARRAY) {
            made[place] = newArray(format, place, 0, intAt(place, 0));
        } else if (format.entry.kind() == Kind.MATRIX) {
            made[place] = newMatrix(format, place);
        } else if (format.entry.kind() == Kind.BOX) {
            made[place] = Bits.box(format.fields[0].type, bitsAt(format.fields[0].type, place, 0));
        } else if (format.constructor != null && made[place] == null && depth < MAX_DEPTH) {
            construct(format, place);
        } else {
            made[place] = NativeReflection.allocate(format.entry.type());
            blanks.push(place);
        }
        return made[place];
    }

    /** If its fields lead back to it, it has become a blank by the time that they are made. */
    private void construct(EntryFormat format, int place) throws Throwable {
        if (format.referenceOffsets.length > 0) {
            made[place] = WAITING;
            depth++;
            for (int offset : format.referenceOffsets) {
                referenceAt(place, offset);
            }
            depth--;
            if (made[place] != WAITING) {
                return;
            }
        }
        made[place] = (Object) format.constructor.invokeExact(this, place);
        setFields(place, format.otherFields);
    }

    private void setFields(int place, int[] indices) throws Throwable {
        for (int index : indices) {
            EntryFormat format = formatAt(place);
            FieldAccess field = format.fields[index];
            if (field.isReference()) {
                field.setReference(made[place], referenceAt(place, format.offsets[index]));
            } else {
                field.setBits(made[place], bitsAt(field.type, place, format.offsets[index]));
            }
        }
    }

    private static int offsetOf(EntryFormat format, int element) {
        return 1 + element * EntryFormat.wordsOf(format.element);
    }

    private Object newMatrix(EntryFormat format, int place) {
        int count = intAt(place, 0);
        Object[] rows =
            (Object[]) Array.newInstance(format.elementType.arrayType(), intAt(place, offsetOf(format, count)));
        Arrays.setAll(rows, i -> newArray(format, place, count / rows.length * i, count / rows.length));
        return rows;
    }

    private Object newArray(EntryFormat format, int place, int first, int length) {
        Object array = Array.newInstance(format.elementType, length);
        if (format.element == 'L') {
            blanks.push(place);
            return array;
        }
        for (int i = 0; i < length; i++) {
            Bits.set(array, i, bitsAt(format.element, place, offsetOf(format, first + i)));
        }
        return array;
    }
}
