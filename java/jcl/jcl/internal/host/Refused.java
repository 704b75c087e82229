package jcl.internal.host;

/** Unwinds to {@link Binding} when it is the JVM's side, and not the translator, that cannot go on. */
final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Refusal refusal;

    Refused(String reason, String advice) {
        this(Refusal.of(reason, advice));
    }

    Refused(Refusal refusal) {
        super(refusal.reason(), null, false, false);
        this.refusal = refusal;
    }

    static Refused byChangingFields() {
        return new Refused("another thread keeps changing the kernel's fields", "leave them alone during a launch");
    }

    Refusal refusal() {
        return refusal;
    }
}
