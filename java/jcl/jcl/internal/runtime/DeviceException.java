package jcl.internal.runtime;

/** A driver or a device could not do what was asked. The message is written for the user. */
public final class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    DeviceException(String message) {
        super(message);
    }
}
