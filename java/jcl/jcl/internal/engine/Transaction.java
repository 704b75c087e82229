package jcl.internal.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import jcl.Range;
import jcl.internal.base.Refusal;
import jcl.internal.base.Settings;
import jcl.internal.binding.Binding;
import jcl.internal.binding.Independence;
import jcl.internal.binding.Shadows;
import jcl.internal.guard.OwnFields;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.kernels.Reduction;
import jcl.internal.observe.Events;
import jcl.internal.reflect.Arenas;
import jcl.internal.reflect.FieldAccess;
import jcl.internal.runtime.ComputeDevice;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Specialization;

/**
 * Launches code that knows nothing of jcl's rules. Either the device runs every item to its end, or the caller gets a
 * refusal and can run the code as it was written. It never falls back, warns, runs a static initialiser that anyone
 * could notice, or stores into an element that no item wrote.
 */
public final class Transaction {
    /** The kernel needs a translation or a build that the caller did not want to wait for. */
    public static final Refusal NOT_READY = Refusal.of("its kernel is not built yet", "");
    public static final Refusal NO_ROOM =
        Refusal.of("the heap has too little room for copies of its data", "raise -Xmx");

    private static final Map<Specialization, Notes> NOTES = Collections.synchronizedMap(new WeakHashMap<>());

    private final NativeDevice device;
    private final boolean mayCompile;
    private final LaunchReport report;
    // These describe the latest job.
    private Notes notes;
    private Independence proof;
    private LaunchRequest request;
    private final List<Integer> written = new ArrayList<>();
    private long bytes;
    private int objects;

    /**
     * A kernel and its range.
     *
     * @param outputs arrays that nothing else can see yet, besides the results of a reduction
     */
    public record Job(BuiltInKernel kernel, Range range, Object... outputs) {
        boolean owns(Object array) {
            return kernel instanceof Reduction reduction ? array == reduction.results()
                : List.of(outputs).contains(array);
        }
    }

    /** What is known of one translation. */
    private static final class Notes {
        final Refusal objection;
        final Set<Long> builds = ConcurrentHashMap.newKeySet();
        volatile Independence latest;

        Notes(Specialization translation) {
            objection = translation.fields().filter(FieldAccess::synchronizes).findFirst()
                .map(field -> "it uses " + field.describe() + ", which other threads may change meanwhile")
                .map(reason -> Refusal.of(reason, "")).orElse(null);
        }
    }

    /** The device is null if all that is wanted is an {@link #estimate}. */
    public Transaction(NativeDevice device, boolean mayCompile) {
        this.device = device;
        this.mayCompile = mayCompile;
        report = new LaunchReport(Settings.isPlacementFixed() ? "the settings name it" : "it should finish first");
    }

    /** The device that the settings name, or else the best; null if there is none. This loads drivers. */
    public static NativeDevice findDevice() {
        if (Settings.isPlacementFixed()) {
            return Devices.selected().target() instanceof NativeDevice named ? named : null;
        }
        ComputeDevice best = ComputeDevice.find(null);
        return best == null ? null : Devices.of(best);
    }

    /** Null unless the kernel uses a volatile field or an atomic, of which a device has only a copy. */
    public static Refusal objectionToSharing(Specialization translation) {
        return NOTES.computeIfAbsent(translation, Notes::new).objection;
    }

    /** Finds {@link #bytes} and {@link #objects}, without a driver. Like the next two, it gives null or a refusal. */
    public Refusal estimate(Job job) {
        try (Launcher launcher = Launcher.acquire()) {
            Refusal refusal = examine(launcher, job);
            if (refusal != null) {
                return refusal;
            }
            if (!launcher.estimate()) {
                return launcher.refusal();
            }
            bytes = request.bytesUp() + request.bytesDown();
            objects = launcher.binding().table().objects.length - 1;
            return null;
        }
    }

    public Refusal build(Job job) {
        try (Launcher launcher = Launcher.acquire()) {
            Refusal refusal = examine(launcher, job);
            if (refusal != null) {
                return refusal;
            }
            if (!launcher.build()) {
                return launcher.refusal();
            }
            notes.builds.add(buildNeededBy(job));
            return null;
        }
    }

    /** @throws IllegalStateException if the device failed halfway through updating an array */
    public Refusal run(Job job) {
        try (Launcher launcher = Launcher.acquire()) {
            Refusal refusal = examine(launcher, job);
            if (refusal != null) {
                return refusal;
            }
            if (!mayCompile && !notes.builds.contains(buildNeededBy(job))) {
                return NOT_READY;
            }
            try (Arenas arenas = Arenas.tryToHold(launcher.binding().memories())) {
                return arenas == null ? Arenas.INACCESSIBLE : launch(launcher);
            }
        }
    }

    /** How much a launch moves. */
    public long bytes() {
        return bytes;
    }

    /** How many objects a launch packs. */
    public int objects() {
        return objects;
    }

    /** Reports the jobs that have run, as one launch of that name. */
    public void end(String name, long items) {
        report.end();
        Engine.setLastLaunch(report);
        Events.launched(name, items, report);
    }

    /** The size decides on the rewrites. */
    private long buildNeededBy(Job job) {
        return proof.provenChecks() + Long.numberOfLeadingZeros(job.range().items());
    }

    private Refusal examine(Launcher launcher, Job job) {
        launcher.ignoreScopes();
        launcher.binding().setMayTranslate(mayCompile);
        launcher.beforeInitializers(type -> {
            // Otherwise this is not the program's thread, and two that initialise classes can deadlock.
            if (!Settings.isPlacementFixed()) {
                throw new EarlyInitializer(type);
            }
            EarlyInitializer.preventIfNoticeable(type);
        });
        if (device != null) {
            job.kernel().adaptTo(device.isDiscrete());
        }
        try {
            if (!launcher.bind(job.kernel(), "run", OwnFields.RACE)) {
                return launcher.refusal() == Binding.NOT_TRANSLATED ? NOT_READY : launcher.refusal();
            }
        } catch (EarlyInitializer early) {
            return Refusal.of(early.getMessage(), "");
        }
        report.addCompileNanos(launcher.translationNanos());
        notes = NOTES.computeIfAbsent(launcher.specialization(), Notes::new);
        if (notes.objection != null) {
            return notes.objection;
        }
        request = launcher.prepare(device, job.range());
        proof = launcher.examine(notes.latest);
        notes.latest = proof;
        return objectionToWrites(launcher.binding(), job);
    }

    /**
     * Fills in {@link #written}. Items that only write may do so in any order, as threads might. But a device has so
     * many under way that a race between reads and writes, which Java would mostly win, is always lost.
     */
    private Refusal objectionToWrites(Binding binding, Job job) {
        List<Memory> memories = binding.specialization().memories();
        boolean hasEffects = binding.journal() != null;
        boolean updates = false;
        written.clear();
        for (int i = 0; i < memories.size(); i++) {
            Memory memory = memories.get(i);
            boolean isField = memory.kind() == Memory.Kind.COLUMN || memory.kind() == Memory.Kind.STATIC;
            boolean isArray = memory.isRows() || memory.isUsersOwn() && !job.owns(binding.memories()[i]);
            if (proof.countWritten(i) > 0 && (isField || isArray)) {
                hasEffects = true;
                updates |= memory.isRead();
                if (isArray) {
                    written.add(i);
                }
            }
        }
        if (hasEffects && job.kernel() instanceof Reduction) {
            return Refusal.of("it writes to memory on the way to a total or a match", "do the writing in a forEach");
        }
        return updates ? proof.refusal() : null;
    }

    private Refusal launch(Launcher launcher) {
        Specialization translation = launcher.specialization();
        boolean isRepeatable = true;
        try (Shadows shadows = new Shadows(launcher.binding(), proof)) {
            for (int index : written) {
                Memory memory = translation.memories().get(index);
                if (mayWriteDirectly(translation, index)) {
                    isRepeatable &= !memory.isRead();
                } else if (memory.isOffHeap()) {
                    return Refusal.of("it may leave some of a buffer or a segment unwritten", "");
                } else if (!shadows.add(index)) {
                    return NO_ROOM;
                }
            }
            if (!launcher.launchWhole(report)) {
                return launcher.refusal();
            }
            shadows.commit();
            return null;
        } catch (IllegalStateException deviceFailed) {
            if (!isRepeatable) {
                throw deviceFailed;
            }
            return Refusal.of(deviceFailed.getMessage(), "");
        }
    }

    /**
     * The runtime stores all of a range, so all must have been written. If an item may throw, Java must also be able to
     * start again, and leave no element with only some of its item's effects.
     */
    private boolean mayWriteDirectly(Specialization translation, int index) {
        List<Memory> memories = translation.memories();
        if (!proof.fills(index) || memories.get(index).kind() == Memory.Kind.ROWS || translation.handBacks().exist()) {
            return false;
        }
        return !proof.canFault() || !memories.get(index).isRead() && memories.stream()
            .filter(memory -> memory.isWritten() && memory.kind() != Memory.Kind.PRIVATE
                && memory.kind() != Memory.Kind.FLAT_MARKS).count() == 1;
    }
}
