package jcl.internal.engine;

import java.util.Arrays;
import jcl.internal.binding.Binding;
import jcl.internal.fallback.ItemFault;
import jcl.internal.resident.Loan;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.Fault;
import jcl.internal.translation.FaultSite;
import jcl.internal.translation.Specialization;

/**
 * What the numbers in one launch's fault record stand for. It outlasts the binding, since a queued step's fault comes
 * later, when binding the kernel again might number its objects in another order.
 */
record FaultSource(Specialization specialization, Object[] singles, Object[] objectsByHandle) {
    static FaultSource of(Binding binding) {
        return new FaultSource(binding.specialization(), Arrays.copyOf(binding.singles(), binding.singleCount()),
            binding.table().objects);
    }

    ItemFault exceptionFor(Fault fault) {
        FaultSite site = specialization.faultSite(fault.site());
        FaultSite.Values values = new FaultSite.Values(fault.operands(), singles, objectsByHandle);
        Loan loan = ResidentScope.isAnyOpen() ? Loan.toException(site.inputs(values)) : Loan.NONE;
        try {
            return new ItemFault(site.exception(values), fault.pass(), fault.globalId()[0], fault.globalId()[1],
                fault.globalId()[2]);
        } finally {
            loan.repay();
        }
    }
}
