package com.aparapi.annotation;

/** Marks something that may still change. */
public @interface Experimental {
}
