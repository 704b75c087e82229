package jcl.internal.runtime;

/**
 * A driver or a device could not do what was asked. The message is written for the user, who cannot name this class and
 * catches its superclass.
 */
public final class DeviceException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    public DeviceException(String message) {
        super(message);
    }

    /** Whether that came from a device's failure, and not from an item. */
    public static boolean isBehind(Throwable thrown) {
        return thrown instanceof DeviceException || thrown.getCause() instanceof DeviceException;
    }
}
