package jcl.internal.runtime;

import java.nio.charset.StandardCharsets;
import jcl.internal.base.Platform;
import jcl.internal.base.Settings;

/** The settings that the native runtime takes. They are read once, when devices are first looked for. */
final class RuntimeSettings {
    private RuntimeSettings() {
    }

    /** The folder of the disk cache, or null if there is to be none. */
    static byte[] cacheFolder() {
        String folder = Settings.CACHE.folder(Platform.cacheFolder());
        return folder == null ? null : folder.getBytes(StandardCharsets.UTF_8);
    }

    /** The most bytes that jcl may hold on each device; 0 for no cap. */
    static long memoryCap() {
        return Settings.MEMORY.size();
    }

    /** Whether the runtime may lock the pages of Java's arrays, to copy them faster. */
    static boolean locksPages() {
        return Settings.LOCKS.isOn(true);
    }
}
