package randomkernels;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a point of a program may use. Labels count as variables, of the kinds Loop and Label. */
final class Scope {
    enum Access { FINAL, READ_ONLY, ASSIGNABLE }

    record Variable(String name, String kind, Access access) { }

    final List<Variable> variables = new ArrayList<>();
    final Set<Feature> features = EnumSet.noneOf(Feature.class);
    /** What {@code return} takes, or null where it is not allowed. */
    String resultKind;

    Scope(Set<Feature> features, String resultKind) {
        this.features.addAll(features);
        this.resultKind = resultKind;
    }

    Scope nested() {
        Scope inner = new Scope(features, resultKind);
        inner.variables.addAll(variables);
        return inner;
    }

    Scope withoutJumps() {
        Scope inner = nested();
        inner.variables.removeIf(variable -> variable.kind.equals("Loop") || variable.kind.equals("Label"));
        inner.resultKind = null;
        return inner;
    }

    /** What a lambda or an anonymous class sees. */
    Scope captured() {
        Scope inner = withoutJumps();
        inner.variables.removeIf(variable -> variable.access != Access.FINAL || variable.kind.equals("Digest"));
        return inner;
    }

    void declare(String name, String kind, Access access) {
        variables.add(new Variable(name, kind, access));
    }

    List<String> names(String kind, boolean toAssign) {
        return variables.stream()
            .filter(variable -> variable.kind.equals(kind) && (!toAssign || variable.access == Access.ASSIGNABLE))
            .map(Variable::name)
            .toList();
    }
}
