package runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jcl.Device;
import jcl.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.FreshJvm;
import support.Pocl;

/** What a process decides only once: signals, drivers, the library and the cap on memory. */
class ProcessTest {
    private static final String COPIES = "-Djcl.internal.force=copies";

    @TempDir
    Path folder;

    /** Prints where a small kernel ran. */
    public static final class OneLaunch {
        private OneLaunch() {
        }

        public static void main(String[] arguments) {
            int[] ids = new int[64];
            Launch launch = Device.best().forEach(ids.length, i -> ids[i] = i);
            OnDevice.requireEach(ids, i -> i);
            System.out.println(launch.onDevice() ? "on the device" : "in Java: " + launch.reason());
        }
    }

    /** Launches with its interrupt flag set, which must survive. */
    public static final class Interrupted {
        private Interrupted() {
        }

        public static void main(String[] arguments) {
            Thread.currentThread().interrupt();
            OnDevice.square(new int[64], new int[64]);
            OnDevice.require(Thread.interrupted(), "the interrupt was lost");
        }
    }

    /** Is interrupted again and again while it loads the library, builds, launches and waits. */
    public static final class Pestered {
        private static final int ROUNDS = 100;

        private Pestered() {
        }

        public static void main(String[] arguments) {
            Thread caller = Thread.currentThread();
            Thread pest = new Thread(() -> {
                while (caller.isAlive()) {
                    caller.interrupt();
                    LockSupport.parkNanos(100_000);
                }
            });
            pest.start();
            int[] counts = new int[1 << 16];
            Count count = new Count(counts);
            for (int round = 0; round < ROUNDS; round++) {
                OnDevice.checked(Device.best().execute(count, counts.length));
                Device.best().batch().execute(count, counts.length).submit().join().forEach(OnDevice::checked);
                Device.java().execute(count, counts.length);
                Thread.interrupted();
            }
            OnDevice.requireEach(counts, i -> 3 * ROUNDS);
        }
    }

    /** Exits while one thread is in an endless kernel and another is building. */
    public static final class EarlyExit {
        private EarlyExit() {
        }

        public static void main(String[] arguments) throws InterruptedException {
            // This builds the kernel, so that the next launch is under way at once.
            spinUnlessZero(new int[] {0, 0});
            Thread spinner = new Thread(() -> spinUnlessZero(new int[] {1, 0}));
            spinner.start();
            new Thread(() -> OnDevice.smear(8, OnDevice.randomInts(64), new int[64])).start();
            Thread.sleep(Long.getLong("delay"));
            System.exit(spinner.isAlive() ? 0 : 1);
        }

        private static void spinUnlessZero(int[] cells) {
            OnDevice.forEach(1, i -> {
                while (cells[0] != 0) {
                    cells[1] = cells[1] * 3 + 1;
                }
            });
        }
    }

    /** Runs a kernel from each of two class loaders that both have jcl. */
    public static final class TwoLoaders {
        private TwoLoaders() {
        }

        public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
            for (int i = 0; i < 2; i++) {
                try (URLClassLoader loader = ManyCopiesTest.newCopy()) {
                    loader.loadClass(OneLaunch.class.getName()).getMethod("main", String[].class)
                        .invoke(null, (Object) arguments);
                }
            }
        }
    }

    @Test
    void theJvmKeepsItsSignals() throws Exception {
        FreshJvm.run(SignalStress.class, Map.of("JCL_CACHE", "off"));
    }

    @Test
    void aWiderLaunchMayStartWhileNarrowerOnesRun() throws Exception {
        FreshJvm.run(Overlap.class, Map.of("POCL_MAX_PTHREAD_COUNT", "8"), "-Djcl.internal.force=plain");
    }

    @Test
    void aCheckingJvmFindsNothingWrong() throws Exception {
        String output = FreshJvm.run(HeapChurn.class, Map.of(), "-Xcheck:jni", COPIES);
        assertFalse(output.contains("in native method") || output.contains("handler modified"), output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC", "-XX:+UseZGC"})
    void answersSurviveAChangingHeap(String collector) throws Exception {
        FreshJvm.run(HeapChurn.class, Map.of(), collector, "-Xms16m", "-Xmx512m", COPIES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "copies,lanes"})
    void dataLargerThanTheCapIsStreamed(String forced) throws Exception {
        FreshJvm.run(LargeData.class, Map.of(), "-Djcl.memory=2m", "-Djcl.internal.force=" + forced);
    }

    @Test
    void twoDevicesShareALaunch() throws Exception {
        Pocl.assumeInstalled();
        FreshJvm.run(TwoDevices.class, Map.of("POCL_DEVICES", "pthread pthread"), "-Djcl.device=all");
    }

    @Test
    void twoClassLoadersEachLoadTheLibrary() throws Exception {
        assertEquals(2, FreshJvm.run(TwoLoaders.class, Map.of()).lines().filter("on the device"::equals).count());
    }

    @Test
    void anInterruptedThreadCanLaunch() throws Exception {
        FreshJvm.run(Interrupted.class, Map.of());
    }

    @Test
    void interruptsDuringLaunchesChangeNothing() throws Exception {
        FreshJvm.run(Pestered.class, Map.of());
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 700})
    void theJvmCanExitDuringALaunch(int delay) throws Exception {
        FreshJvm.assumeDriverLetsItExit();
        FreshJvm.run(EarlyExit.class, Map.of("JCL_CACHE", "off", "JCL_DEVICE", "cpu", "POCL_KERNEL_CACHE", "0",
            "POCL_CACHE_DIR", folder.toString()), "-Ddelay=" + delay);
    }

    @Test
    void anUnusableTemporaryFolderIsPassedOver() throws Exception {
        assertOnDevice(FreshJvm.run(OneLaunch.class, Map.of("XDG_RUNTIME_DIR", folder.toString()),
            "-Djava.io.tmpdir=" + folder.resolve("missing")));
        assertEquals(List.of(), files());
    }

    @Test
    void aMissingLibraryIsNamed() throws Exception {
        String output = FreshJvm.run(OneLaunch.class, Map.of(), "-Djcl.library=" + folder.resolve("none.so"));
        assertTrue(output.contains("in Java") && output.contains("none.so"), output);
    }

    @Test
    void withNoDriverTheMessageSaysWhatToInstall() throws Exception {
        String output = FreshJvm.run(OneLaunch.class, Map.of("OCL_ICD_VENDORS", folder.toString()));
        assertTrue(output.contains("in Java") && output.contains("install"), output);
    }

    @Test
    void aDriverThatDoesNotLoadIsNamed() throws Exception {
        Path broken = Files.writeString(folder.resolve("libbroken.so"), "This is no library.".repeat(10));
        Files.writeString(folder.resolve("broken.icd"), broken + "\n");
        String output = FreshJvm.run(OneLaunch.class, Map.of("OCL_ICD_VENDORS", folder.toString()));
        assertTrue(output.contains("in Java") && output.contains(broken + ": invalid ELF header"), output);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static void assertOnDevice(String output) {
        assertTrue(output.contains("on the device"), output);
    }
}
