package jcl.internal.base;

import java.io.File;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Every setting, and how its value is read: from a system property such as {@code jcl.device}, or else from
 * {@code JCL_DEVICE}. A value that makes no sense gives an IllegalArgumentException that names the setting.
 */
public enum Settings {
    DEVICE, PLACEMENT, STRICT, CHECK, PROFILE, DUMP, CACHE, MEMORY, LOCKS, LIBRARY, INTERNAL_FORCE;

    private static final List<String> ON = List.of("on", "true", "yes", "1");
    private static final List<String> OFF = List.of("off", "false", "no", "0");
    private static volatile boolean isChecked;

    private final String property = "jcl.".concat(name().toLowerCase(Locale.ROOT).replace('_', '.')).intern();
    /** Some settings are read at each launch, so the environment is looked up only once. */
    private final String fromEnvironment = System.getenv("JCL_".concat(name()));

    public static boolean isStrict() {
        return STRICT.isOn(false);
    }

    /** Whether launches look for writes to kept data that were not pushed. */
    public static boolean isChecking() {
        return CHECK.isOn(false);
    }

    public static boolean isProfiling() {
        return PROFILE.isOn(false);
    }

    /** Whether the user has overruled automatic placement. */
    public static boolean isPlacementFixed() {
        // Both settings are always read, so that a mistyped one is reported.
        return PLACEMENT.isOneOf("device", "auto") | isStrict() || DEVICE.value() != null;
    }

    /** The folder that gets each kernel's source, or null. */
    public static String dumpFolder() {
        return DUMP.value() == null ? null : DUMP.folder("jcl-dump");
    }

    /**
     * Refuses a mistyped value at the first call, which may have no need of that setting. A mistyped name only gets a
     * warning, since another library may share the prefix.
     */
    public static void check(Consumer<String> warn) {
        if (!isChecked) {
            isPlacementFixed();
            isChecking();
            isProfiling();
            dumpFolder();
            CACHE.path();
            MEMORY.size();
            LOCKS.isOn(true);
            isChecked = true;
            warnOfUnknownNames(warn);
        }
    }

    private static void warnOfUnknownNames(Consumer<String> warn) {
        List<String> known = new ArrayList<>();
        for (Settings setting : values()) {
            known.add(setting.property);
        }
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("jcl.") && !known.contains(name)) {
                warn.accept("Ignoring the property " + name + "; jcl's settings are "
                    + String.join(", ", known.subList(0, INTERNAL_FORCE.ordinal())));
            }
        }
    }

    /** The value without the blanks and quotes around it, which files of variables leave in. Null if it is empty. */
    public String value() {
        String value = System.getProperty(property, fromEnvironment);
        if (value == null) {
            return null;
        }
        value = value.strip();
        if (value.length() > 1 && (isBetween("\"", value) || isBetween("'", value))) {
            value = value.substring(1, value.length() - 1).strip();
        }
        return value.isEmpty() ? null : value;
    }

    /** Reads a switch. A property without a value is on, but an empty variable is unset, as in a shell. */
    public boolean isOn(boolean byDefault) {
        String given = System.getProperty(property);
        String value = given == null && fromEnvironment == null ? null : value();
        if (value == null) {
            return byDefault || given != null;
        }
        if (isIn(ON, value)) {
            return true;
        }
        if (isIn(OFF, value)) {
            return false;
        }
        throw invalid("on or off (or true or false)");
    }

    /** Reads the name of a file, or gives null. A shell leaves the {@code ~} of {@code -Dname=~/file} to us. */
    public String path() {
        String value = value();
        if (value == null || !value.equals("~") && !value.replace(File.separatorChar, '/').startsWith("~/")) {
            return value;
        }
        String home = Platform.home();
        if (home == null) {
            throw invalid("a path without ~, since this user has no home folder");
        }
        return home.concat(value.substring(1));
    }

    /** Reads the name of a folder. It gives the usual one if the setting is unset or on, and null if it is off. */
    public String folder(String usual) {
        String value = value();
        if (value == null || isIn(ON, value)) {
            return usual;
        }
        return isIn(OFF, value) ? null : path();
    }

    /** Reads a number of bytes, whose units are powers of 1024. It is 0 if the setting is unset or off. */
    public long size() {
        String value = value();
        if (value == null || isIn(OFF, value)) {
            return 0;
        }
        Matcher size = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(?:([kmgt])i?)?b?")
            .matcher(value.toLowerCase(Locale.ROOT));
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
            BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1024).pow(power));
            if (bytes.toBigInteger().bitLength() < Long.SIZE && bytes.longValue() > 0) {
                return bytes.longValue();
            }
        }
        throw invalid("a size such as 512m or 2g, or off");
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

    private IllegalArgumentException invalid(String expected) {
        return new IllegalArgumentException(
            property + " (or JCL_" + name() + ") is \"" + value() + "\", but must be " + expected);
    }

    private static boolean isIn(List<String> words, String value) {
        return words.contains(value.toLowerCase(Locale.ROOT));
    }

    private static boolean isBetween(String quote, String value) {
        return value.startsWith(quote) && value.endsWith(quote);
    }
}
