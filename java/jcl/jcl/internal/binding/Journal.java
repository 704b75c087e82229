package jcl.internal.binding;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.stream.Stream;
import jcl.internal.base.Refusal;
import jcl.internal.base.Rethrow;
import jcl.internal.base.SpareArrays;
import jcl.internal.fallback.ItemSet;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.translation.JournalEntry;
import jcl.internal.translation.Signature;

/**
 * The memory in which items list the references that they store; see front/journal.h. For each launch the order is
 * {@link #prepareToMeasure}, an estimate, {@link #resize}, {@link #reserve}, the launch, and {@link #replay}.
 */
public final class Journal {
    public static final Refusal TOO_LARGE = Refusal.of(
        "there is no room to list the objects that the kernel may store, or their size is not known at the launch",
        "use fewer items at a time, raise -Xmx, or store numbers in arrays of primitives");
    public static final Refusal UNUSED_DIMENSION = Refusal.of(
        "the kernel stores references, and its range has a dimension whose ids it never asks for",
        "leave that dimension out");
    /** A place must fit in a reference's word. */
    private static final int MAX_STRIDE = 1 << 28;
    private static final int MAX_WORDS = Integer.MAX_VALUE - 8;
    /** If loops may store without bound, the items share so many words, but each has the lesser number at least. */
    private static final int GUESSED_WORDS = 1 << 22;
    private static final int MIN_GUESSED_STRIDE = 64;
    /** So many words are worth sharing among threads. */
    private static final int MANY_WORDS = 1 << 15;
    /** Arrays of this length are placed like small objects. */
    private static final int TRIAL_WORDS = 1 << 10;

    private final ArgumentLayout layout;
    private final Signature signature;
    private final int memory;
    private final int strideParameter;
    private final EntryFormat[] formats;
    private final boolean makesObjects;
    private int stride;
    /** All zero, or null. A launch takes it, and only a replay that ends well gives it back. */
    private int[] spare;
    private volatile boolean hasStored;

    Journal(ArgumentLayout layout, Signature signature, int memory) {
        this.layout = layout;
        this.signature = signature;
        this.memory = memory;
        strideParameter = Arrays.stream(signature.parameters).map(Signature.Parameter::kind).toList()
            .indexOf(Signature.ParameterKind.JOURNAL_STRIDE);
        formats = layout.result.entryFormats();
        makesObjects = !signature.entries.stream().allMatch(JournalEntry::isStore);
    }

    /** Has all items share an endless journal, so that a plan shows how many words one of them may write. */
    public void prepareToMeasure() {
        layout.parameters[strideParameter] = 0;
        layout.lengths[memory] = MAX_STRIDE + 1;
    }

    /** Gives false if there can be no room. */
    public boolean resize(long items, long wordsPerItem) {
        long allWords = Math.min(MAX_WORDS, Runtime.getRuntime().maxMemory() / 2 / Integer.BYTES);
        long room = Math.min(MAX_STRIDE, allWords / Math.max(items, 1));
        if (wordsPerItem > room && (!signature.checksJournal || room == 0)) {
            return false;
        }
        stride = (int) (wordsPerItem <= room ? wordsPerItem
            : Math.min(room, Math.max(MIN_GUESSED_STRIDE, GUESSED_WORDS / items)));
        layout.parameters[strideParameter] = stride;
        layout.lengths[memory] = items * stride;
        return true;
    }

    /** Gives false if the heap has no room for the words, or then none for the objects that they may stand for. */
    public boolean reserve() {
        int length = (int) layout.lengths[memory];
        int[] words = spare != null && spare.length >= length ? spare : null;
        spare = null;
        layout.memories[memory] = null;
        try {
            words = words != null ? words : new int[length];
            if (makesObjects && length >= MANY_WORDS) {
                requireRoom(length);
            }
            layout.memories[memory] = words;
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    /** The JVM counts garbage as used, so near the limit only an attempt can tell. */
    private static void requireRoom(int words) {
        if (!SpareArrays.hasRoomFor((long) Integer.BYTES * words)) {
            Reference.reachabilityFence(new int[words / TRIAL_WORDS][TRIAL_WORDS]);
        }
    }

    /**
     * Makes the stores, and gives whether there were any.
     *
     * @param handedBack the items whose stores do not count, or null
     * @param hasFaulted whether an item threw, in which case others may have stopped within an entry
     */
    public boolean replay(Object[] singles, ItemSet handedBack, boolean hasFaulted) {
        int[] words = (int[]) layout.memories[memory];
        boolean isShared =
            layout.lengths[memory] >= MANY_WORDS && Arrays.stream(formats).allMatch(EntryFormat::suitsAnyThread);
        hasStored = false;
        long items = stride == 0 ? 0 : layout.lengths[memory] / stride;
        ParallelLoop.run(items, isShared ? ParallelLoop.THREADS : 1, () -> {
            JournalReader reader = new JournalReader(formats, words, stride, singles, layout.table.objects);
            return (first, end) -> replay(reader, (int) first, (int) end, handedBack);
        });
        spare = hasFaulted ? null : words;
        return hasStored;
    }

    private void replay(JournalReader reader, int first, int end, ItemSet handedBack) {
        boolean hasAny = false;
        try {
            for (int item = first; item < end; item++) {
                if (handedBack != null && handedBack.has(item)) {
                    Arrays.fill((int[]) layout.memories[memory], item * stride, (item + 1) * stride, 0);
                } else {
                    hasAny |= reader.replay(item);
                }
            }
        } catch (Throwable thrown) {
            throw Rethrow.unchecked(thrown);
        }
        if (hasAny) {
            hasStored = true;
        }
    }

    /** The kinds of store that the kernel may make. */
    public Stream<JournalEntry> stores() {
        return signature.entries.stream().filter(JournalEntry::isStore);
    }
}
