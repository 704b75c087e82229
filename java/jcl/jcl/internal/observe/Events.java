package jcl.internal.observe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import jcl.Device;
import jcl.internal.base.Refusal;
import jcl.internal.base.Settings;
import jcl.internal.runtime.Build;
import jcl.internal.runtime.LaunchRequest;

/**
 * Tells whoever is watching what happened: the flight recorder, the debug log, the profile and the
 * {@code jcl.dump} folder.
 */
public final class Events {
    private static final int MAX_FILE_STEM = 120;
    private static final boolean HAS_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private Events() {
    }

    public static void translated(Class<?> code, long nanos, Refusal refusal) {
        if (isRecording()) {
            FlightEvents.translated(Log.nameOf(code), nanos, refusal == null ? null : Log.describe(refusal));
        }
    }

    public static void built(Class<?> code, Device device, Build build, long nanos) {
        if (isRecording()) {
            FlightEvents.built(Log.nameOf(code), device.name(), nanos);
        }
        Log.debug(() -> "Built " + Log.nameOf(code) + " for " + device + " in " + nanos / 1_000_000 + " ms");
        String folder = Settings.dumpFolder();
        if (folder != null) {
            dump(folder, code, build.source());
        }
    }

    public static void transferred(Class<?> code, Device device, LaunchRequest request) {
        if (isRecording() && FlightEvents.wantsTransfers() && request.bytesUp() + request.bytesDown() > 0) {
            FlightEvents.transferred(Log.nameOf(code), device.name(), request);
        }
    }

    public static void launched(Class<?> code, long items, Profile.Details report) {
        if (Settings.isProfiling()) {
            Profile.launched(code, items, report);
        }
        if (isRecording() && FlightEvents.wantsLaunches()) {
            FlightEvents.launched(Log.nameOf(code), items, report);
        }
    }

    /** The same for a stream pipeline, which has a name in place of a class. */
    public static void launched(String site, long items, Profile.Details report) {
        if (Settings.isProfiling()) {
            Profile.launched(site, items, report);
        }
        if (isRecording() && FlightEvents.wantsLaunches()) {
            FlightEvents.launched(site, items, report);
        }
    }

    private static boolean isRecording() {
        return HAS_RECORDER && FlightEvents.isOn();
    }

    /** The hash tells apart the variants of a kernel, and the lambdas of a class. */
    private static void dump(String folder, Class<?> code, String source) {
        String stem = code.getName().replaceFirst("\\$\\$Lambda.*", "-lambda").replaceAll("[^\\w.-]", "_");
        stem = stem.substring(Math.max(0, stem.length() - MAX_FILE_STEM));
        try {
            Path directory = Files.createDirectories(Path.of(folder));
            Files.writeString(directory.resolve(String.format("%s-%08x.cl", stem, source.hashCode())), source);
        } catch (IOException | InvalidPathException problem) {
            if (Log.isNews(Events.class, folder)) {
                Log.warn("Cannot write to the jcl.dump folder " + folder + ": " + problem);
            }
        }
    }
}
