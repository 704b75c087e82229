package com.aparapi.exception;

import com.aparapi.internal.exception.AparapiException;

/** Declared by methods that Aparapi had withdrawn; never thrown. */
public class DeprecatedException extends AparapiException {
    private static final long serialVersionUID = 1;

    public DeprecatedException(String message) {
        super(message);
    }
}
