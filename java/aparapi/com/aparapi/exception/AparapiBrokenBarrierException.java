package com.aparapi.exception;

/** A barrier could not be passed. */
public class AparapiBrokenBarrierException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AparapiBrokenBarrierException(String message) {
        super(message);
    }

    public AparapiBrokenBarrierException(Throwable cause) {
        super(cause);
    }

    public AparapiBrokenBarrierException(String message, Throwable cause) {
        super(message, cause);
    }

    public AparapiBrokenBarrierException(String message, Throwable cause, boolean suppression,
            boolean writableStackTrace) {
        super(message, cause, suppression, writableStackTrace);
    }
}
