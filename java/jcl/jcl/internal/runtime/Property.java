package jcl.internal.runtime;

import java.util.Locale;

/** Reads a setting from a system property such as {@code jcl.device}, or else from {@code JCL_DEVICE}. */
public final class Property {
    private Property() {
    }

    /** The value without surrounding blanks, or null if it is unset or blank. */
    public static String read(String name) {
        String value = System.getProperty(name);
        if (value == null) {
            value = System.getenv(name.toUpperCase(Locale.ROOT).replace('.', '_'));
        }
        return value == null || value.isBlank() ? null : value.strip();
    }
}
