package randomkernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A piece of a program: text, and the smaller pieces in it. The shrinker edits these in place. */
final class Node {
    /** The kind of whatever may be left out, or replaced by a statement inside it. */
    static final String STATEMENT = "statement";

    final String kind;
    /** Strings and nodes. */
    List<Object> parts = new ArrayList<>();
    /** The method that this piece calls, or null. */
    Node callee;

    Node(String kind, Object... parts) {
        this.kind = kind;
        add(parts);
    }

    Node add(Object... more) {
        parts.addAll(List.of(more));
        return this;
    }

    List<Node> children() {
        return parts.stream().filter(Node.class::isInstance).map(Node.class::cast).toList();
    }

    /** Adds the methods that this piece needs, directly or not. */
    void collectCallees(Set<Node> methods) {
        if (callee != null && methods.add(callee)) {
            callee.collectCallees(methods);
        }
        children().forEach(child -> child.collectCallees(methods));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        parts.forEach(text::append);
        return text.toString();
    }
}
