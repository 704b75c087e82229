package jcl.internal.base;

/** Carries a {@link Refusal} that comes from Java, and not from the translator, up to the code that can fall back. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Refusal refusal;

    public RefusedException(String reason, String advice) {
        this(Refusal.of(reason, advice));
    }

    public RefusedException(Refusal refusal) {
        super(refusal.reason(), null, false, false);
        this.refusal = refusal;
    }

    public static RefusedException byChangingFields() {
        return new RefusedException("another thread keeps changing the kernel's fields",
            "leave them alone during a launch");
    }

    public Refusal refusal() {
        return refusal;
    }
}
