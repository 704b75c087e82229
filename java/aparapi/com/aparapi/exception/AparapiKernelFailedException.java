package com.aparapi.exception;

/** A work-item threw the cause of this exception, on a device or in Java. */
public class AparapiKernelFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AparapiKernelFailedException(String message) {
        super(message);
    }

    public AparapiKernelFailedException(String message, Throwable cause) {
        super(message, cause);
    }

    public AparapiKernelFailedException(String message, Throwable cause, boolean suppression,
            boolean writableStackTrace) {
        super(message, cause, suppression, writableStackTrace);
    }
}
