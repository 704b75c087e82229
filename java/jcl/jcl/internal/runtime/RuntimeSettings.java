package jcl.internal.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The properties that the native runtime takes. They are read once, when devices are first looked for. */
final class RuntimeSettings {
    private static final String UNITS = "kmgt";

    private RuntimeSettings() {
    }

    /** The folder of the disk cache, or null if {@code jcl.cache} is {@code off}. */
    static byte[] cacheFolder() {
        String folder = Property.read("jcl.cache");
        if (folder == null) {
            String caches = System.getenv("XDG_CACHE_HOME");
            if (caches == null || !caches.startsWith("/")) {
                caches = System.getProperty("user.home").concat("/.cache");
            }
            // The home folder is "?" for a user who has no account, as in many containers.
            folder = caches.startsWith("/") ? caches.concat("/jcl") : "off";
        }
        return "off".equals(folder) ? null : folder.getBytes(StandardCharsets.UTF_8);
    }

    /** The most bytes that jcl may hold on each device, from {@code jcl.memory}; 0 for no cap. */
    static long memoryCap() {
        String value = Property.read("jcl.memory");
        return value == null ? 0 : parseSize(value);
    }

    static long parseSize(String value) {
        int unit = UNITS.indexOf(value.toLowerCase(Locale.ROOT).charAt(value.length() - 1)) + 1;
        String digits = unit == 0 ? value : value.substring(0, value.length() - 1);
        if (digits.matches("[1-9][0-9]{0,17}") && Long.parseLong(digits) <= Long.MAX_VALUE >> 10 * unit) {
            return Long.parseLong(digits) << 10 * unit;
        }
        throw new IllegalArgumentException("jcl.memory is \"" + value + "\", but must be a size such as 512m or 2g");
    }
}
