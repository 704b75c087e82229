package com.aparapi.exception;

/** The OpenCL driver reported an error. */
public class AparapiJNIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AparapiJNIException(String message) {
        super(message);
    }

    public AparapiJNIException(String message, Throwable cause) {
        super(message, cause);
    }

    public AparapiJNIException(String message, Throwable cause, boolean suppression,
            boolean writableStackTrace) {
        super(message, cause, suppression, writableStackTrace);
    }
}
