package jcl.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import jcl.internal.host.Binding;
import jcl.internal.host.Memory;
import jcl.internal.host.Reach;
import jcl.internal.runtime.Job;
import jcl.internal.runtime.Residency;

/**
 * Resident arrays, lent to code that runs somewhere else: in Java, or on another device. They are pulled before it
 * runs. Those that it may write are ordinary arrays until it ends, so launches that it starts, or that other threads
 * start meanwhile, copy them both ways and lose nothing.
 */
public final class Loan {
    static final Loan NONE = new Loan();

    private final List<Lent> lent = new ArrayList<>();
    private long bytesDown;

    private record Lent(Scope scope, Object leaf) {
    }

    private Loan() {
    }

    /** The device that keeps an array of the bound kernel, or null. */
    static OpenClPlace keeperOf(Binding binding) {
        if (!Scope.isAnyOpen()) {
            return null;
        }
        for (Scope scope : Scope.allOpen()) {
            for (Object memory : binding.memories()) {
                if (scope.keeps(memory)) {
                    return scope.place();
                }
            }
        }
        return null;
    }

    /**
     * For code that is not translated. It gets the scopes that its thread knows of, and whatever else it may
     * reach, but for the scratch arrays of other threads' batches. It must not simply get everything: a loan would
     * overwrite what an unrelated thread has written to an array and is about to push.
     */
    public static Loan toUnknownCode(Object code) {
        if (!Scope.isAnyOpen()) {
            return NONE;
        }
        List<Scope> scopes = Scope.allOpen().stream().filter(scope -> scope.isKnownHere() || !scope.isScratch())
            .toList();
        Set<Object> wanted = Scope.newIdentitySet();
        Set<Object> foreign = Scope.newIdentitySet();
        scopes.forEach(scope -> (scope.isKnownHere() ? wanted : foreign).addAll(scope.leaves()));
        if (!foreign.isEmpty()) {
            wanted.addAll(Reach.among(code, foreign));
        }
        Loan loan = new Loan();
        scopes.forEach(scope -> loan.borrow(scope, wanted, true));
        return loan;
    }

    static Loan toJava(Binding binding) {
        return Scope.isAnyOpen() ? toDevice(binding, null, null) : NONE;
    }

    /** Borrows from the other devices, and has the job use the arrays that its own device keeps. */
    static Loan toDevice(Binding binding, OpenClPlace place, Job job) {
        Loan loan = NONE;
        List<Memory> memories = binding.specialization().memories();
        for (Scope scope : Scope.allOpen()) {
            for (int i = 0; i < memories.size(); i++) {
                Object memory = binding.memories()[i];
                if (!scope.keeps(memory)) {
                    continue;
                }
                scope.users().add(Thread.currentThread());
                if (place != null && place.residency() == scope.residency()) {
                    job.residency(scope.residency());
                } else {
                    loan = loan == NONE ? new Loan() : loan;
                    loan.borrow(scope, Residency.leaves(memory), memories.get(i).isWritten());
                }
            }
        }
        return loan;
    }

    /** Call it when the code has ended, also after an exception. */
    public void repay() {
        for (int i = 0; i < lent.size(); i++) {
            lent.get(i).scope.takeBack(lent.get(i).leaf);
        }
    }

    long bytesDown() {
        return bytesDown;
    }

    private void borrow(Scope scope, Collection<Object> wanted, boolean mayWrite) {
        Object[] leaves = wanted.stream().filter(scope.leaves()::contains).toArray();
        bytesDown += scope.residency().pull(leaves);
        for (int i = 0; mayWrite && i < leaves.length; i++) {
            bytesDown += scope.lend(leaves[i]);
            lent.add(new Lent(scope, leaves[i]));
        }
    }
}
