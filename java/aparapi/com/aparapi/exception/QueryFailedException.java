package com.aparapi.exception;

import com.aparapi.internal.exception.AparapiException;

/** A device could not say what a kernel needs. */
public class QueryFailedException extends AparapiException {
    private static final long serialVersionUID = 1;

    public QueryFailedException(String message) {
        super(message);
    }

    public QueryFailedException(String message, Throwable cause) {
        super(message, cause);
    }

    public QueryFailedException(Throwable cause) {
        super(cause);
    }
}
