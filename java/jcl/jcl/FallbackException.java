package jcl;

/**
 * Thrown under {@code jcl.strict} where a call would fall back to Java. No item has had any effect, unless the reason
 * is that too many were {@link Launch#itemsInJava handed back}, in which case all have run.
 */
public final class FallbackException extends RuntimeException {
    private static final long serialVersionUID = 1;

    // jcl.internal.observe.Log makes them.
    private FallbackException(String message) {
        super(message);
    }
}
