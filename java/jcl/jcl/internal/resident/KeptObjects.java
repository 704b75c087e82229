package jcl.internal.resident;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import jcl.internal.base.Refusal;
import jcl.internal.base.Settings;
import jcl.internal.base.UnpushedWrite;
import jcl.internal.binding.Binding;
import jcl.internal.binding.Column;
import jcl.internal.guard.ObjectOrder;
import jcl.internal.guard.ObjectRun;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.Residency;
import jcl.internal.translation.Signature;

/** Has one launch use the columns that its device keeps of its objects, in place of packing them. */
public final class KeptObjects {
    public static final ObjectOrder ORDER = PackedObjects::runFor;

    private final Binding binding;
    private final PackedObjects scopes;
    private final Map<ObjectRun, Share> shares = new IdentityHashMap<>(2);
    private final List<Column> unpacked = new ArrayList<>();

    /** How much of some objects the scopes of a device keep. */
    enum Share { NONE, SOME, ALL }

    KeptObjects(Binding binding, Residency device) {
        this.binding = binding;
        scopes = PackedObjects.of(device);
    }

    /**
     * A field that a kernel only reads, of an object that a fixed path leads to, is a parameter and in no column. This
     * brings those up to date that another kernel has written.
     *
     * @param own a batch's residency, to look there as well as in the scopes; or null
     */
    public static void pullParameters(Binding binding, Residency own) {
        Signature.Parameter[] parameters = binding.specialization().signature.parameters;
        for (int i = 0; i < parameters.length; i++) {
            Signature.Origin origin = parameters[i].origin();
            if (parameters[i].kind() != Signature.ParameterKind.FIELD || origin.single() < 0) {
                continue;
            }
            Object holder = binding.singles()[origin.single()];
            for (PackedObjects packed : PackedObjects.ACTIVE) {
                if (packed.scopes == null || packed.residency == own) {
                    packed.pull(origin.field(), holder);
                }
            }
            binding.parameters()[i] = origin.field().bits(holder);
        }
    }

    /** Whether any scope or batch has packed objects. */
    public static boolean areAny() {
        return !PackedObjects.ACTIVE.isEmpty();
    }

    /** Whether a device may have a newer value than Java of some field with one of those names. */
    public static boolean mayHaveNewer(Collection<String> fieldNames) {
        return areAny() && PackedObjects.ACTIVE.stream().anyMatch(packed -> packed.hasWritten(fieldNames));
    }

    /** Brings the primitive fields of one object up to date, if a scope keeps it. */
    public static void pullFieldsOf(Object holder) {
        PackedObjects.transferInScopes(List.of(holder), false);
    }

    /** Whether a batch's residency holds anything of objects. */
    public static boolean areIn(Residency own) {
        return !PackedObjects.of(own).isEmpty();
    }

    /**
     * Whether to call {@link #attach}.
     *
     * @param own a batch's residency, or null
     */
    public static boolean mayServe(Binding binding, Residency device, Residency own, LaunchRequest request) {
        if (!binding.hasReferences() || request.usesOtherThan(device)) {
            return false;
        }
        return own != null || ResidentScope.isAnyOpen()
            && ResidentScope.allOpen().stream().anyMatch(scope -> scope.residency() == device && scope.meets(binding));
    }

    /**
     * The caller holds the lock of the device's residency from now until it has written the other columns back.
     *
     * @return null, or why the launch cannot run
     */
    public static Refusal attach(Binding binding, Residency device, Residency own, LaunchRequest request, Loan loan) {
        KeptObjects launch = new KeptObjects(binding, device);
        PackedObjects batch = own == null ? null : PackedObjects.of(own);
        if (batch != null) {
            batch.scopes = launch.scopes;
        }
        boolean isKept = launch.freeze(batch);
        try {
            for (int i = 0; i < binding.memories().length; i++) {
                isKept |= binding.column(i) != null && launch.substitute(i, batch);
            }
        } catch (OutOfMemoryError e) {
            return Binding.NO_MEMORY;
        } finally {
            Column.forAll(launch.unpacked, Column::pack);
        }
        launch.lendColumns(loan);
        if (isKept) {
            request.residency(device);
        }
        return null;
    }

    private boolean freeze(PackedObjects batch) {
        boolean isFrozen = false;
        for (ResidentScope scope : ResidentScope.allOpen()) {
            if (scope.residency() == scopes.residency && scope.meets(binding) && scopes.loans == 0) {
                isFrozen |= scope.frozen().add(binding, scope::freezes);
            }
        }
        if (batch != null) {
            batch.frozen.add(binding, holder -> true);
        }
        return isFrozen;
    }

    /** Gives whether the memory is now a kept column. */
    private boolean substitute(int memory, PackedObjects batch) {
        Column column = binding.column(memory);
        List<ObjectRun> holders = column.runs();
        Share share = shareOf(holders);
        PackedObjects keeper = batch;
        // A launch that is handed back whole is undone by not writing its columns back.
        boolean mayBeUndone = column.isWritten() && binding.specialization().handBacks().mayTakeLaunch();
        if (batch != null && (share != Share.NONE || mayBeUndone || isKeptElsewhere(holders))) {
            batch.yieldTo(column.field(), holders, true);
            keeper = null;
        }
        keeper = share == Share.ALL ? scopes : keeper;
        if (keeper == null || mayBeUndone || holders.isEmpty()) {
            return false;
        }
        KeptColumn kept = keeper.find(column, holders);
        if (kept == null && keeper.loans == 0) {
            kept = keeper.add(column, holders);
            unpacked.add(kept.column);
        } else if (kept == null) {
            return false;
        } else if (keeper == scopes && Settings.isChecking() && column.hasChangedSince(kept.column)) {
            // It matters even if the kernel only writes the field, since a pull stores only values that have changed.
            throw UnpushedWrite.to("the field " + column.field().describe());
        }
        if (column.isWritten()) {
            keeper.noteWritten(kept);
        }
        binding.substitute(memory, kept.column.values());
        return true;
    }

    private boolean isKeptElsewhere(List<ObjectRun> holders) {
        return ResidentScope.allOpen().stream().anyMatch(scope -> scope.residency() != scopes.residency
            && holders.stream().anyMatch(run -> shareOf(run, scope.residency()) != Share.NONE));
    }

    /** Lends the kept objects whose fields the launch will pack, or use in Java. The caller holds the lock. */
    void lendColumns(Loan loan) {
        for (int i = 0; i < binding.memories().length; i++) {
            Column column = binding.column(i);
            if (column != null && binding.memories()[i] == null && shareOf(column.runs()) != Share.NONE) {
                loan.addBytesDown(scopes.yieldTo(column.field(), column.runs(), column.isWritten()));
                if (column.isWritten()) {
                    loan.holdObjects(scopes);
                }
            }
        }
    }

    private Share shareOf(List<ObjectRun> holders) {
        Share whole = null;
        for (ObjectRun run : holders) {
            Share share = scopes.has(run) ? Share.ALL
                : shares.computeIfAbsent(run, unknown -> shareOf(run, scopes.residency));
            whole = whole == null || whole == share ? share : Share.SOME;
        }
        return whole == null ? Share.NONE : whole;
    }

    static Share shareOf(ObjectRun run, Residency device) {
        BitSet kept = new BitSet();
        for (ResidentScope scope : ResidentScope.allOpen()) {
            if (scope.residency() == device) {
                scope.members().mark(run, kept);
            }
        }
        return kept.isEmpty() ? Share.NONE : kept.cardinality() == run.size() ? Share.ALL : Share.SOME;
    }
}
