package jcl.internal;

import java.util.Locale;

/** The engine's properties. They are read at each launch, so the environment behind them is looked up only once. */
public enum Settings {
    DEVICE, PLACEMENT, STRICT, DUMP;

    private final String property = "jcl.".concat(name().toLowerCase(Locale.ROOT)).intern();
    private final String fromEnvironment = System.getenv("JCL_".concat(name()));

    /** Null if it is unset or empty. */
    public String value() {
        String value = System.getProperty(property, fromEnvironment);
        return value == null || value.isBlank() ? null : value.strip();
    }

    public static boolean isStrict() {
        return STRICT.isOneOf("true", "false");
    }

    /** Whether the user has overruled automatic placement. */
    static boolean isPlacementFixed() {
        return PLACEMENT.isOneOf("device", "auto") | isStrict() || DEVICE.value() != null;
    }

    private IllegalArgumentException invalid(String expected) {
        return new IllegalArgumentException(
            property + " (or JCL_" + name() + ") is \"" + value() + "\", but must be " + expected);
    }

    /** True for the first word; false for the second, which is the default. */
    private boolean isOneOf(String yes, String no) {
        String value = value();
        if (value == null || value.equalsIgnoreCase(no)) {
            return false;
        }
        if (value.equalsIgnoreCase(yes)) {
            return true;
        }
        throw invalid(yes + " or " + no);
    }
}
