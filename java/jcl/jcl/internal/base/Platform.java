package jcl.internal.base;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The system that the JVM runs on, and where that keeps things. */
public final class Platform {
    private static final String OS_NAME = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    public static final boolean IS_WINDOWS = OS_NAME.startsWith("windows");
    private static final boolean IS_MACOS = OS_NAME.startsWith("mac") || OS_NAME.equals("darwin");

    private Platform() {
    }

    /** Such as {@code linux-x86_64}: the folder of the jar that has its library. The build uses the same names. */
    public static String name() {
        String processor = System.getProperty("os.arch").replace("amd64", "x86_64").replace("arm64", "aarch64");
        String system = IS_WINDOWS ? "windows" : IS_MACOS ? "macos" : usesMusl(processor) ? "linux-musl" : OS_NAME;
        return String.join("-", system, processor);
    }

    /** The usual folder of compiled kernels, or null. */
    public static String cacheFolder() {
        String caches = absolute(System.getenv(IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME"));
        if (caches == null && home() != null) {
            caches = new File(home(), IS_WINDOWS ? "AppData/Local" : IS_MACOS ? "Library/Caches" : ".cache").getPath();
        }
        return caches == null ? null : new File(caches, "jcl").getPath();
    }

    /**
     * Where a library might be unpacked, the best first. Some may be null. On Windows the JVM cannot load from a path
     * with a letter outside the system's code page, and only the last two are free of the user's name.
     */
    public static String[] temporaryFolders() {
        String usual = System.getProperty("java.io.tmpdir");
        String home = System.getProperty("user.home");
        return IS_WINDOWS
            ? new String[] {usual, System.getenv("LOCALAPPDATA"), home, System.getenv("ProgramData"),
                System.getenv("PUBLIC")}
            : new String[] {usual, System.getenv("XDG_RUNTIME_DIR"), home, "/var/tmp", "/dev/shm"};
    }

    /** The user's home folder, or null. Java gives "?" for a user who has no account, as in many containers. */
    static String home() {
        String home = absolute(System.getProperty("user.home"));
        return home != null ? home : absolute(System.getenv("HOME"));
    }

    private static String absolute(String path) {
        return path != null && new File(path).isAbsolute() ? path : null;
    }

    /** A machine may have both C libraries, so it is this process that counts. */
    private static boolean usesMusl(String processor) {
        if (!new File(String.join("", "/lib/ld-musl-", processor, ".so.1")).exists()) {
            return false;
        }
        try (InputStream maps = new FileInputStream("/proc/self/maps")) {
            return !showsGlibc(new String(maps.readAllBytes(), StandardCharsets.ISO_8859_1));
        } catch (IOException hidden) {
            return true;
        }
    }

    /** Before glibc 2.34, libc.so.6 was a link to a file with the version in its name, and the maps show that one. */
    static boolean showsGlibc(String maps) {
        return maps.contains("/libc.so.6") || maps.contains("/libc-2.");
    }
}
