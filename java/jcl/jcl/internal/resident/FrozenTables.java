package jcl.internal.resident;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import jcl.internal.binding.Binding;
import jcl.internal.guard.Freeze;
import jcl.internal.runtime.Residency;
import jcl.internal.translation.Specialization;

/**
 * The object tables whose references a scope or a batch has frozen. Launches do not read those references again, and
 * the tables' handles stay on the device. The residency's lock guards it.
 */
final class FrozenTables {
    private final Residency residency;
    private final List<Frozen> tables = new ArrayList<>();

    /** It refers to the layout because translations do so only weakly. */
    private record Frozen(Specialization specialization, Object layout, Freeze freeze, Object[] handles) {
    }

    FrozenTables(Residency residency) {
        this.residency = residency;
    }

    boolean isEmpty() {
        return tables.isEmpty();
    }

    /** It needs no lock. */
    boolean has(Binding binding) {
        return binding.table().freezeBy(this, binding.singles()) != null;
    }

    /** Freezes the references whose holders pass the test. Gives whether any do. */
    boolean add(Binding binding, Predicate<Object> isKept) {
        if (has(binding)) {
            return true;
        }
        Object[] singles = Arrays.copyOf(binding.singles(), binding.singleCount());
        Freeze freeze = binding.table().freeze(this, singles, binding.flatArrays(), isKept);
        if (freeze == null) {
            return false;
        }
        // A reference that was not frozen has changed, and the earlier table would otherwise stay for nothing.
        thaw(table -> table.specialization == binding.specialization()
            && table.freeze.appliesTo(binding.singles()));
        List<Object> handles = new ArrayList<>();
        for (int i = 0; i < binding.memories().length; i++) {
            if (binding.specialization().memories().get(i).isTable()) {
                handles.add(binding.memories()[i]);
            }
        }
        residency.keep(handles.toArray());
        tables.add(new Frozen(binding.specialization(), binding.layout(), freeze, handles.toArray()));
        return true;
    }

    void thaw() {
        thaw(table -> true);
    }

    private void thaw(Predicate<Frozen> test) {
        List<Frozen> ended = tables.stream().filter(test).toList();
        tables.removeIf(test);
        ended.forEach(table -> table.freeze.end());
        ended.forEach(table -> residency.abandonOwn(table.handles));
    }
}
