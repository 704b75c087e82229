package jcl.internal.fallback;

/** The suppressed exception that says which item threw. It is never thrown, and has no stack trace. */
final class FailingItem extends RuntimeException {
    private static final long serialVersionUID = 1;

    FailingItem(String item) {
        super("thrown by " + item, null, false, false);
    }
}
