package jcl.internal.command;

import java.util.List;
import java.util.Locale;
import jcl.Device;
import jcl.FallbackException;
import jcl.internal.base.Platform;
import jcl.internal.base.Settings;
import jcl.internal.engine.Devices;
import jcl.internal.observe.Log;
import jcl.internal.runtime.ComputeDevice;
import jcl.internal.runtime.NativeLibrary;

/** {@code --doctor}: prints what jcl finds on this machine, and what to install if something is missing. */
final class Doctor {
    private Doctor() {
    }

    /** Returns whether all is well. */
    static boolean examine() {
        print("JVM", String.join(" ", System.getProperty("java.vm.name"), System.getProperty("java.runtime.version")));
        print("System", System.getProperty("os.name") + " " + System.getProperty("os.version") + ", "
            + Runtime.getRuntime().availableProcessors() + " cores");
        String problem;
        try {
            Settings.check(Doctor::printNote);
            problem = NativeLibrary.problem() != null ? NativeLibrary.problem() : examineDevices();
        } catch (IllegalArgumentException badSetting) {
            problem = badSetting.getMessage();
        }
        System.out.println();
        System.out.println(problem == null ? "jcl is ready." : "Problem: " + Log.oneLine(problem));
        return problem == null;
    }

    /** Returns what is wrong, or null. */
    private static String examineDevices() {
        String library = Settings.LIBRARY.path();
        print("Library", library != null ? library
            : "jcl " + Doctor.class.getPackage().getImplementationVersion() + " for " + Platform.name());
        String cache = Settings.CACHE.folder(Platform.cacheFolder());
        print("Cache", cache == null ? "off" : cache);
        List<ComputeDevice> devices = ComputeDevice.all();
        String omissions = ComputeDevice.omissions();
        if (devices.isEmpty()) {
            return omissions.isEmpty() ? ComputeDevice.absence()
                : ComputeDevice.absence() + "; " + ComputeDevice.installationAdvice();
        }
        SpeedCheck check = new SpeedCheck();
        print("Speed", String.format(Locale.ROOT, "%.1f ms in a parallel stream", check.javaMillis()));
        String problem = examineChoice();
        for (ComputeDevice device : devices) {
            System.out.println();
            String failure = examine(device, check);
            problem = problem == null ? failure : problem;
        }
        if (devices.get(0).type() == ComputeDevice.Type.GPU) {
            printNote(omissions);
            return problem;
        }
        printNote("no GPU was found; for another device, " + ComputeDevice.installationAdvice());
        // What was left out may be the machine's GPU.
        return problem == null && !omissions.isEmpty() ? omissions : problem;
    }

    /** Devices that work are of no use if {@code jcl.device} asks for another. */
    private static String examineChoice() {
        String wish = Settings.DEVICE.value();
        try {
            return wish == null || wish.equalsIgnoreCase("java") || Device.best() != Device.java() ? null
                : "jcl.device (or JCL_DEVICE) is \"" + wish + "\", which names no device above, so kernels run in Java";
        } catch (FallbackException underStrict) {
            return underStrict.getMessage();
        }
    }

    private static String examine(ComputeDevice device, SpeedCheck check) {
        print("Device", String.format(Locale.ROOT, "%s (%s, %d compute units, %d MiB)", device.name(), device.type(),
            device.computeUnits(), device.globalMemoryBytes() >> 20));
        print("Driver", device.platformName() + " " + device.driverVersion() + ", through " + device.library());
        print("Self-test", device.verdict());
        String failure = check.run(Devices.of(device));
        print("Speed", failure != null ? failure : String.format(Locale.ROOT, "%.1f ms, copies included: %.1f times "
            + "as fast as the stream", check.deviceMillis(), check.javaMillis() / check.deviceMillis()));
        return failure == null ? null : "on " + device.name() + ", " + failure;
    }

    private static void printNote(String note) {
        if (!note.isEmpty()) {
            System.out.println();
            print("Note", note);
        }
    }

    private static void print(String label, String text) {
        System.out.printf("%-11s%s%n", label + ":", Log.oneLine(text));
    }
}
