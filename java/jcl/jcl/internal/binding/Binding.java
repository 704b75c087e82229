package jcl.internal.binding;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import jcl.internal.base.Refusal;
import jcl.internal.base.RefusedException;
import jcl.internal.guard.FlatArrays;
import jcl.internal.guard.Guard;
import jcl.internal.guard.ObjectOrder;
import jcl.internal.guard.ObjectTable;
import jcl.internal.guard.OwnFields;
import jcl.internal.reflect.OffHeap;
import jcl.internal.runtime.Arguments;
import jcl.internal.runtime.Elements;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Signature;
import jcl.internal.translation.Specialization;

/**
 * A live kernel's data, laid out for a launch: {@link #bind}, {@link #pack}, launch, {@link #writeBack}.
 * It is reusable, for one thread at a time, and allocates nothing while the kernel's shape stays the same.
 * The native library must have been loaded.
 */
public final class Binding implements Arguments {
    public static final Refusal NO_MEMORY = Refusal.of(Refusal.Kind.NO_MEMORY,
            "the Java heap has no room for a packed copy of the kernel's objects",
            "raise -Xmx, or use arrays of primitives, which need no copy");
    public static final Refusal NOT_TRANSLATED = Refusal.of("it has not been translated for such data yet", "");
    private static final int MAX_TRANSLATIONS_FOR_A_LAUNCH = 3;

    private final InitializerRunner initializerRunner;
    private final ObjectOrder order;
    private Object[] singles = {};
    private ArgumentLayout layout;
    private Refusal refusal;
    private long translationNanos;
    private boolean mayTranslate = true;
    /** During a search, a translated shape that fits the kernel in all but its object table. */
    private Guard narrower;

    /** Runs the static initialisers of the user's classes, which may touch arrays that a device holds. */
    public interface InitializerRunner {
        void run(Class<?> type, Runnable initializer);
    }

    public Binding() {
        this((type, initializer) -> initializer.run(), ObjectOrder.NONE);
    }

    public Binding(InitializerRunner initializerRunner, ObjectOrder order) {
        this.initializerRunner = initializerRunner;
        this.order = order;
    }

    /** While it is false, a kernel that no translation fits is refused with {@link #NOT_TRANSLATED}. */
    public void setMayTranslate(boolean isAllowed) {
        mayTranslate = isAllowed;
    }

    /** Finds or makes the translation that fits the kernel now. If false, see {@link #refusal}. */
    public boolean bind(Object kernel, String entry, OwnFields ownFields) {
        translationNanos = 0;
        try {
            if (layout == null || !matches(layout.result, kernel, entry, ownFields)
                    || !layout.isCurrent(singles) || !layout.table.follows(order)) {
                release();
                refusal = findOrTranslate(kernel, entry, ownFields);
                if (refusal != null) {
                    return false;
                }
            }
            forgetColumns();
            refusal = layout.fill(singles);
        } catch (RefusedException refused) {
            refusal = refused.refusal();
        } catch (OutOfMemoryError e) {
            refusal = NO_MEMORY;
        } finally {
            narrower = null;
        }
        return refusal == null;
    }

    private boolean matches(TranslationResult result, Object kernel, String entry, OwnFields ownFields) {
        if (singles.length < result.guard.singleCount) {
            singles = new Object[result.guard.singleCount];
        }
        return result.guard.matches(kernel, entry, ownFields, singles);
    }

    /**
     * Null once {@link #layout} fits. No lock is held while translating, since that runs static initialisers, which
     * may wait for a thread that is launching the same kernel. Of two equal translations one is dropped.
     */
    private Refusal findOrTranslate(Object kernel, String entry, OwnFields ownFields) {
        TranslationCache results = TranslationCache.of(kernel);
        TranslationResult fresh = null;
        for (int added = 0; added < MAX_TRANSLATIONS_FOR_A_LAUNCH;) {
            List<WeakReference<TranslationResult>> known = results.known();
            narrower = null;
            for (int i = 0; i < known.size(); i++) {
                if (adopt(known.get(i).get(), kernel, entry, ownFields)) {
                    return null;
                }
            }
            Refusal full = results.refusalIfFull();
            if (full != null) {
                return full;
            }
            if (!mayTranslate) {
                return NOT_TRANSLATED;
            }
            if (fresh == null) {
                fresh = translate(kernel, entry, ownFields);
            }
            if (results.add(known, fresh)) {
                if (adopt(fresh, kernel, entry, ownFields)) {
                    return null;
                }
                fresh = null;
                added++;
            }
        }
        throw RefusedException.byChangingFields();
    }

    private boolean adopt(TranslationResult result, Object kernel, String entry, OwnFields ownFields) {
        if (result == null || !matches(result, kernel, entry, ownFields)) {
            return false;
        }
        layout = result.takeLayout(singles, order);
        if (layout != null) {
            return true;
        }
        if (narrower == null && result.specialization != null
                && result.guard.flat.match(singles, result.guard.singleCount) != null) {
            narrower = result.guard;
        }
        return false;
    }

    private TranslationResult translate(Object kernel, String entry, OwnFields ownFields) {
        long start = System.nanoTime();
        Recorder recorder = new Recorder(kernel, entry, ownFields, initializerRunner, order);
        if (narrower != null) {
            recorder.widen(narrower);
        }
        TranslationResult result = recorder.translate();
        translationNanos += System.nanoTime() - start;
        return result;
    }

    public Refusal refusal() {
        return refusal;
    }

    public Specialization specialization() {
        return layout.result.specialization;
    }

    /** The Java arrays that give the local ones their sizes. */
    public List<Object> localArrays() {
        Signature signature = specialization().signature;
        List<Object> arrays = new ArrayList<>();
        for (int i = 0; i < signature.origins.length; i++) {
            if (signature.memories.get(i).kind() == Memory.Kind.LOCAL) {
                arrays.add(singles[signature.origins[i].single()]);
            }
        }
        return arrays;
    }

    /** The time that the last {@link #bind} spent translating; 0 if it was warm. */
    public long translationNanos() {
        return translationNanos;
    }

    @Override
    public long[] parameters() {
        return layout.parameters;
    }

    @Override
    public Object[] memories() {
        return layout.memories;
    }

    @Override
    public long[] lengths() {
        return layout.lengths;
    }

    @Override
    public boolean isWritten(int memory) {
        return specialization().memories().get(memory).isWritten();
    }

    /** Sizes the marks of the items that may be handed back. */
    public void expectItems(long items) {
        if (layout.marks >= 0) {
            layout.lengths[layout.marks] = 2 + items / Integer.SIZE;
        }
    }

    /** Makes the array that receives those marks. Gives false if there is no room for it. */
    public boolean reserveMarks() {
        int memory = layout.marks;
        if (memory < 0 || layout.memories[memory] instanceof int[] old && old.length >= layout.lengths[memory]) {
            return true;
        }
        try {
            layout.memories[memory] = new int[(int) Math.min(layout.lengths[memory], Integer.MAX_VALUE)];
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    /** Null unless the kernel stores references. */
    public Journal journal() {
        return layout.journal;
    }

    /** Gives up the marks of the latest launch; null if it handed back no item. */
    public int[] takeMarks() {
        if (layout.marks < 0 || !(layout.memories[layout.marks] instanceof int[] marks) || marks[0] == 0) {
            return null;
        }
        layout.memories[layout.marks] = null;
        return marks;
    }

    /**
     * Copies what the examined launch may write of the wanted arrays, and no more, since other threads may own the
     * rest. Gives null if there is no room. Fields need no copy, since they change only in {@link #writeBack}.
     */
    public Backup backUp(Independence launch, Predicate<Memory> isWanted) {
        Backup backup = new Backup();
        List<Memory> memories = specialization().memories();
        try {
            if (memories.stream().anyMatch(memory -> memory.isRows() && isWanted.test(memory))) {
                launch.writtenRows(this).forEach((row, part) -> {
                    if (!OffHeap.isView(row) || !OffHeap.isReadOnly(row)) {
                        backup.add(row, Elements.letter(row), part.first(), part.count());
                    }
                });
            }
            for (int i = 0; i < memories.size(); i++) {
                Memory.Kind kind = memories.get(i).kind();
                if (memories.get(i).isRows() || kind == Memory.Kind.COLUMN || kind == Memory.Kind.STATIC
                    || !isWanted.test(memories.get(i)) || launch.countWritten(i) == 0
                    || layout.isReadOnly(i, singles)) {
                    continue;
                }
                backup.add(layout.memories[i], memories.get(i).element(), launch.firstWritten(i),
                    launch.countWritten(i));
            }
            return backup;
        } catch (OutOfMemoryError e) {
            return null;
        }
    }

    @Override
    public Predicate<Object> rowTest(int memory) {
        Signature.Origin origin = specialization().signature.origins[memory];
        ObjectTable table = layout.table;
        return specialization().memories().get(memory).kind() == Memory.Kind.FLAT_ROWS
            ? layout.flat.get(origin.single())::holds
            : row -> row.getClass() == origin.type() && table.handleOf(row) != 0;
    }

    @Override
    public String nameIfRead(int memory) {
        return specialization().nameIfRead(memory);
    }

    /** A copy of the arguments that outlasts this binding; null unless they follow from fields alone. */
    public FixedArguments fixedArguments() {
        return FixedArguments.of(layout, singles);
    }

    /** The object table. */
    public ObjectTable table() {
        return layout.table;
    }

    public FlatArrays flatArrays() {
        return layout.flat;
    }

    /** Whether the kernel reaches objects or rows that are not singles. */
    public boolean hasReferences() {
        return !layout.table.isEmpty() || !layout.flat.isEmpty();
    }

    /** The singles by their ids. More may follow, which mean nothing. */
    public Object[] singles() {
        return singles;
    }

    public int singleCount() {
        return layout.result.guard.singleCount;
    }

    /** What a launch on the same data would be able to reuse, for as long as something refers to it. */
    public Object layout() {
        return layout;
    }

    /** Null unless the memory holds the values of a primitive field. */
    public Column column(int memory) {
        return layout.columns[memory];
    }

    /** Has this launch use values that are already packed, and leaves it to their owner to write them back. */
    public void substitute(int memory, Object values) {
        layout.memories[memory] = values;
    }

    /**
     * Copies the fields of objects in the table and written statics into their memories. If false, see
     * {@link #refusal}.
     */
    public boolean pack() {
        try {
            layout.pack();
            return true;
        } catch (OutOfMemoryError e) {
            refusal = NO_MEMORY;
            return false;
        }
    }

    /** Whether {@link #pack} copied anything, as it must even for a device that works in place. */
    public boolean hasPacked() {
        return layout.hasPacked();
    }

    /** Undoes {@link #substitute} and {@link #pack}. */
    public void forgetColumns() {
        layout.forgetColumns();
    }

    /** Copies back those that have changed since {@link #pack}. */
    public void writeBack() {
        layout.writeBack();
    }

    Object single(int id) {
        return singles[id];
    }

    /** Lets go of the kernel, its data and its classes. */
    public void release() {
        if (layout != null) {
            layout.result.giveBack(layout);
            layout = null;
        }
        Arrays.fill(singles, null);
    }
}
