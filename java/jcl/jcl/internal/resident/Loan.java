package jcl.internal.resident;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import jcl.Device;
import jcl.internal.base.IdentitySets;
import jcl.internal.binding.Binding;
import jcl.internal.reflect.OffHeap;
import jcl.internal.runtime.Elements;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.Residency;
import jcl.internal.translation.Memory;

/**
 * Resident data, lent to code that runs somewhere else: in Java, or on another device. It is pulled before the code
 * runs. What the code may write is ordinary data until it ends, so launches that it starts, or that other threads start
 * meanwhile, copy that both ways and lose nothing. Nor do the launches that it starts add to a scope that keeps all.
 */
public final class Loan {
    public static final Loan NONE = new Loan();

    private final List<Lent> lent = new ArrayList<>();
    private final List<PackedObjects> held = new ArrayList<>();
    private final List<ResidentScope> paused = new ArrayList<>();
    private long bytesDown;

    private record Lent(Residency residency, Object leaf) {
    }

    /** An empty one, for {@link KeptObjects#attach} to add to. */
    public Loan() {
    }

    /** The device that keeps data of the bound kernel, or else that keeps all of this thread's; or null. */
    public static Device keeperOf(Binding binding) {
        if (!ResidentScope.isAnyOpen()) {
            return null;
        }
        Device keeperOfAll = null;
        for (ResidentScope scope : ResidentScope.allOpen()) {
            for (Object memory : binding.memories()) {
                if (scope.members().hasPartOf(memory)) {
                    return scope.device();
                }
            }
            if (keepsObjects(scope, binding)) {
                return scope.device();
            }
            keeperOfAll = scope.growsHere() ? scope.device() : keeperOfAll;
        }
        return keeperOfAll;
    }

    /** It looks only at the first object of each class. */
    private static boolean keepsObjects(ResidentScope scope, Binding binding) {
        return scope.members().hasInstances() && !binding.table().isEmpty()
            && binding.table().runs().stream().anyMatch(run -> scope.members().hasObject(run.get(0)));
    }

    /**
     * For code that is not translated. It gets the scopes that its thread knows of, and whatever else it may reach.
     * It must not simply get everything: a loan would overwrite what an unrelated thread has written to an array and
     * is about to push.
     */
    public static Loan toUnknownCode(Object code) {
        return ResidentScope.isAnyOpen() ? toCode(code, true) : NONE;
    }

    /** A static initialiser has no arguments, so it gets only what static fields lead to. */
    public static Loan toInitializer(Class<?> type) {
        return ResidentScope.isAnyOpen() ? toCode(type, false) : NONE;
    }

    /** The code that builds an exception gets only what its classes and arguments lead to. */
    public static Loan toException(List<Object> inputs) {
        return inputs.isEmpty() ? NONE : toCode(inputs.toArray(), false);
    }

    private static Loan toCode(Object code, boolean getsOwnScopes) {
        List<ResidentScope> scopes = List.copyOf(ResidentScope.allOpen());
        Set<Object> wanted = IdentitySets.create();
        Set<Object> doubtful = IdentitySets.create();
        scopes.forEach(
            scope -> (getsOwnScopes && scope.isKnownHere() ? wanted : doubtful).addAll(scope.members().leaves()));
        if (!doubtful.isEmpty()) {
            wanted.addAll(Reachability.among(code, doubtful));
        }
        Loan loan = new Loan();
        for (ResidentScope scope : scopes) {
            loan.borrow(scope, wanted, true);
            if (scope.members().hasObjects() && (getsOwnScopes && scope.isKnownHere()
                || Reachability.reachesAny(code, scope.members()::hasObject))) {
                loan.borrowObjects(scope);
            }
        }
        return loan.pausingGrowth();
    }

    public static Loan toJava(Binding binding) {
        return ResidentScope.isAnyOpen() ? toDevice(binding, null, null, null).pausingGrowth() : NONE;
    }

    /** Gives this loan, or a new one in place of {@link #NONE}. */
    private Loan pausingGrowth() {
        Loan loan = this;
        for (ResidentScope scope : ResidentScope.allOpen()) {
            if (scope.growsHere()) {
                loan = loan == NONE ? new Loan() : loan;
                loan.paused.add(scope);
                scope.setGrowsHere(false);
            }
        }
        return loan;
    }

    /** For code that writes just those primitive arrays. */
    static Loan toWriterOf(Collection<Object> arrays) {
        Loan loan = new Loan();
        ResidentScope.allOpen().forEach(scope -> loan.borrow(scope, arrays, true));
        return loan;
    }

    /** Brings back the memories that need a backup, so that the launch copies them like any other array. */
    public static Loan toBackup(Binding binding) {
        Loan loan = new Loan();
        List<Memory> memories = binding.specialization().memories();
        for (ResidentScope scope : ResidentScope.allOpen()) {
            for (int i = 0; i < memories.size(); i++) {
                if (memories.get(i).needsBackup() && scope.members().hasPartOf(binding.memories()[i])) {
                    loan.borrow(scope, Elements.leaves(binding.memories()[i]), true);
                }
            }
        }
        return loan;
    }

    /**
     * Borrows from the other devices, and has the request use the arrays that the target keeps.
     *
     * @param own a batch's residency, or null
     */
    public static Loan toDevice(Binding binding, Residency target, Residency own, LaunchRequest request) {
        Loan loan = NONE;
        List<Memory> memories = binding.specialization().memories();
        for (ResidentScope scope : ResidentScope.allOpen()) {
            boolean isTarget = target == scope.residency() && !request.usesOtherThan(target);
            if (isTarget && scope.growsHere()) {
                scope.addUsedBy(binding, own);
            }
            boolean isUsed = keepsObjects(scope, binding);
            if (!isTarget && scope.members().hasInstances() && scope.meets(binding)) {
                loan = loan == NONE ? new Loan() : loan;
                loan.borrowColumns(scope.residency(), binding);
            }
            for (int i = 0; i < memories.size(); i++) {
                Object memory = binding.memories()[i];
                if (!scope.members().hasPartOf(memory)) {
                    continue;
                }
                isUsed = true;
                if (isTarget) {
                    request.residency(target);
                } else {
                    loan = loan == NONE ? new Loan() : loan;
                    loan.borrow(scope, Elements.leaves(memory), memories.get(i).isWritten());
                }
            }
            if (isUsed) {
                scope.noteUser();
            }
        }
        return loan;
    }

    /** Call it when the code has ended, also after an exception. */
    public void repay() {
        for (int i = 0; i < paused.size(); i++) {
            paused.get(i).setGrowsHere(true);
        }
        for (int i = 0; i < lent.size(); i++) {
            lent.get(i).residency.takeBack(lent.get(i).leaf);
        }
        for (int i = 0; i < held.size(); i++) {
            synchronized (held.get(i).residency) {
                held.get(i).loans--;
            }
        }
    }

    public long bytesDown() {
        return bytesDown;
    }

    void addBytesDown(long bytes) {
        bytesDown += bytes;
    }

    /** Stops new columns until the loan is repaid. The caller holds their residency's lock. */
    void holdObjects(PackedObjects packed) {
        packed.loans++;
        held.add(packed);
    }

    private void borrowColumns(Residency residency, Binding binding) {
        orRepay(() -> {
            synchronized (residency) {
                new KeptObjects(binding, residency).lendColumns(this);
            }
        });
    }

    /** The code may write any field of the scope's objects, references too. */
    private void borrowObjects(ResidentScope scope) {
        orRepay(() -> {
            synchronized (scope.residency()) {
                PackedObjects packed = PackedObjects.of(scope.residency());
                holdObjects(packed);
                ResidentScope.allOpen().stream().filter(other -> other.residency() == scope.residency())
                    .forEach(ResidentScope::thaw);
                bytesDown += packed.evictRuns(scope.members()::hasAnyOf);
            }
        });
    }

    private void orRepay(Runnable borrowing) {
        try {
            borrowing.run();
        } catch (RuntimeException failed) {
            repay();
            throw failed;
        }
    }

    private void borrow(ResidentScope scope, Collection<Object> wanted, boolean mayWrite) {
        Set<Object> leaves = IdentitySets.create();
        for (Object leaf : wanted) {
            if (OffHeap.isView(leaf)) {
                leaves.addAll(scope.members().viewsOf(leaf));
            } else if (scope.members().hasLeaf(leaf)) {
                leaves.add(leaf);
            }
        }
        Residency residency = scope.residency();
        orRepay(() -> {
            bytesDown += residency.pull(List.copyOf(leaves));
            for (Object leaf : mayWrite ? leaves : Set.of()) {
                lent.add(new Lent(residency, leaf));
                bytesDown += residency.lend(leaf);
            }
        });
    }
}
