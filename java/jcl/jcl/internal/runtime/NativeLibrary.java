package jcl.internal.runtime;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import jcl.internal.base.Platform;
import jcl.internal.base.Settings;

/**
 * Loads the native library, once for each class loader. It is taken from the property {@code jcl.library}, or else
 * unpacked from the jar into a fresh folder that only this user can enter, and deleted once it is mapped or, on
 * Windows, by a later JVM.
 */
public final class NativeLibrary {
    private static final String FILE_NAME = System.mapLibraryName("jcljni");
    private static final String PROBLEM = load();

    private NativeLibrary() {
    }

    /** Null if the library is loaded; otherwise why not, and what to do. No native method works before this call. */
    public static String problem() {
        return PROBLEM;
    }

    private static String load() {
        try {
            String override = Settings.LIBRARY.path();
            String problem = null;
            if (override == null) {
                problem = loadFromJar();
            } else {
                System.load(new File(override).getAbsolutePath());
            }
            return problem == null ? setUp() : problem;
        } catch (IllegalCallerException denied) {
            Module module = NativeLibrary.class.getModule();
            return "the JVM denies jcl native access; start it with --enable-native-access="
                + (module.isNamed() ? module.getName() : "ALL-UNNAMED");
        } catch (UnsatisfiedLinkError | SecurityException | IllegalArgumentException failure) {
            return "jcl's native library could not be loaded: " + failure.getMessage();
        }
    }

    private static String setUp() {
        String mismatch = findMismatch();
        if (mismatch != null) {
            return "jcl's native library and its classes disagree about " + mismatch
                + "; use the library that was built with this jar";
        }
        studyJvm();
        return null;
    }

    /** Null if the library gives every shared enum constant and offset the number that Java does. */
    private static native String findMismatch();

    private static native void studyJvm();

    private static String loadFromJar() {
        String platform = Platform.name();
        String resource = String.join("/", "native", platform, FILE_NAME);
        Throwable first = null;
        for (String folder : Platform.temporaryFolders()) {
            try (InputStream bytes = NativeLibrary.class.getResourceAsStream(resource)) {
                if (bytes == null) {
                    return "this jar has no native library for " + platform
                        + "; build the jar there or with --all-platforms, or name a library in jcl.library";
                }
                if (folder != null) {
                    loadCopy(bytes, Path.of(folder).toAbsolutePath());
                    return null;
                }
            } catch (IOException | InvalidPathException | UnsatisfiedLinkError failure) {
                // The folder may be missing, full, unsafe or mounted noexec.
                first = first == null ? failure : first;
            }
        }
        return "jcl's native library could not be unpacked and loaded (" + first
            + "); point java.io.tmpdir at a folder that allows execution, or jcl.library at a copy of " + FILE_NAME;
    }

    private static void loadCopy(InputStream bytes, Path parent) throws IOException {
        if (Platform.IS_WINDOWS) {
            LibraryFolder.deleteLeftovers(parent.toFile(), FILE_NAME);
        }
        Path folder = LibraryFolder.create(parent);
        Path file = folder.resolve(FILE_NAME);
        try {
            // Unlike a channel, this stream works on an interrupted thread.
            try (OutputStream out = new FileOutputStream(file.toFile())) {
                bytes.transferTo(out);
            }
            System.load(file.toString());
        } finally {
            file.toFile().delete();
            folder.toFile().delete();
        }
    }
}
