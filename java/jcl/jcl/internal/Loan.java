package jcl.internal;

import java.util.ArrayList;
import java.util.List;
import jcl.internal.host.Binding;
import jcl.internal.host.Memory;
import jcl.internal.runtime.Job;
import jcl.internal.runtime.Residency;

/**
 * Resident arrays, lent to code that runs somewhere else: in Java, or on another device. They are pulled before it
 * runs, and what it may have written goes up again at its next use.
 */
public final class Loan {
    static final Loan NONE = new Loan();

    private final List<Written> written = new ArrayList<>();
    private long bytesDown;

    private record Written(Residency residency, Object array) {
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

    /** For code that is not translated, and so may touch anything that its thread knows of. */
    public static Loan toUnknownCode() {
        if (!Scope.isAnyOpen()) {
            return NONE;
        }
        Loan loan = new Loan();
        for (Scope scope : Scope.usedByThisThread()) {
            loan.borrow(scope, scope.leaves().toArray(), true);
        }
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
                    loan.borrow(scope, memory, memories.get(i).isWritten());
                }
            }
        }
        return loan;
    }

    /** Call it when the code has ended, also after an exception. */
    public void repay() {
        for (int i = 0; i < written.size(); i++) {
            written.get(i).residency.markChanged(written.get(i).array);
        }
    }

    long bytesDown() {
        return bytesDown;
    }

    private void borrow(Scope scope, Object array, boolean mayWrite) {
        bytesDown += scope.residency().pull(array);
        if (mayWrite) {
            written.add(new Written(scope.residency(), array));
        }
    }
}
