package jcl.internal.runtime;

/**
 * A driver or a device could not do what was asked. The message is written for the user, who cannot name this class and
 * catches its superclass.
 */
public final class DeviceException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    DeviceException(String message) {
        super(message);
    }
}
