package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertOnDevice;
import static aparapi.Kernels.device;
import static aparapi.Kernels.inMode;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import aparapi.Kernels.Accumulator;
import aparapi.Kernels.UsesStrings;
import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.exception.QueryFailedException;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelManagers;
import com.aparapi.internal.opencl.OpenCLPlatform;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcl.FallbackException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import support.Properties;

/** Managers, execution modes and falling back. */
class DeviceChoiceTest {
    private final KernelManager original = KernelManager.instance();

    @AfterEach
    void restoreTheManager() {
        KernelManager.setKernelManager(original);
    }

    private static List<Device.TYPE> types(List<? extends Device> devices) {
        return devices.stream().map(Device::getType).toList();
    }

    @Test
    void openClComesFirstThenTheAlgorithmThenThePool() {
        List<Device> devices = original.getDefaultPreferences().getPreferredDevices(null);
        assertEquals(types(devices).stream().sorted(Comparator.comparing(type -> type.rank)).toList(), types(devices));
        assertEquals(List.of(JavaDevice.ALTERNATIVE_ALGORITHM, JavaDevice.THREAD_POOL),
                devices.subList(devices.size() - 2, devices.size()));
        assertSame(devices.get(0), new Accumulator().getTargetDevice());
        assertEquals(OpenCLDevice.listDevices(Device.TYPE.GPU).isEmpty(), Device.bestGPU() == null);
    }

    @Test
    void aSubclassOfTheManagerChangesTheList() {
        KernelManager.setKernelManager(new KernelManager() {
            private final List<Device.TYPE> wanted = List.of(Device.TYPE.SEQ, Device.TYPE.JTP);

            @Override
            protected List<Device.TYPE> getPreferredDeviceTypes() {
                return wanted;
            }
        });
        Accumulator kernel = new Accumulator();
        kernel.execute(N);
        assertArrayEquals(kernel.in, kernel.total);
        assertSame(JavaDevice.SEQUENTIAL, kernel.getTargetDevice());
        assertFalse(kernel.isRunningCL());
    }

    @Test
    void aRangesDeviceOverrulesThePreferences() {
        Range range = device().createRange(N);
        KernelManager.setKernelManager(KernelManagers.JTP_ONLY);
        assertFalse(new Accumulator().execute(N).isRunningCL());
        assertOnDevice(new Accumulator().execute(range));
    }

    @Test
    void preferencesBelongToTheClassAndTheKernelFiltersThem() {
        class Choosy extends Accumulator {
            @Override
            public boolean isAllowDevice(Device device) {
                return device != JavaDevice.THREAD_POOL;
            }
        }
        original.setPreferredDevices(new Choosy(),
                new LinkedHashSet<>(List.of(JavaDevice.THREAD_POOL, JavaDevice.SEQUENTIAL)));
        assertSame(JavaDevice.SEQUENTIAL, new Choosy().getTargetDevice());
        assertEquals("Choosy, devices={Java Sequential}", new Choosy().toString());
    }

    @Test
    void gpusAreOrderedByComputeUnitsUnlessOneIsNvidias() {
        class Comparing extends KernelManager {
            OpenCLDevice better(OpenCLDevice left, OpenCLDevice right) {
                return Stream.of(left, right).min(getDefaultGPUComparator()).orElseThrow();
            }
        }
        OpenCLDevice manyUnits = gpu("AMD", 60, 256, 8);
        OpenCLDevice nvidia = gpu("NVIDIA Corporation", 20, 1024, 4);
        OpenCLDevice largerNvidia = gpu("NVIDIA Corporation", 10, 1024, 6);
        assertSame(manyUnits, new Comparing().better(gpu("Intel", 24, 512, 8), manyUnits));
        assertSame(nvidia, new Comparing().better(manyUnits, nvidia));
        assertSame(largerNvidia, new Comparing().better(nvidia, largerNvidia));
        assertEquals("NVIDIA<GPU>", nvidia.getShortDescription());
    }

    private static OpenCLDevice gpu(String vendor, int units, int groupSize, long memory) {
        OpenCLDevice device = new OpenCLDevice(new OpenCLPlatform(1, "1.2", vendor, vendor), units, Device.TYPE.GPU);
        device.setMaxComputeUnits(units);
        device.setMaxWorkGroupSize(groupSize);
        device.setGlobalMemSize(memory);
        return device;
    }

    @Test
    void theConfiguratorSeesEachDeviceThatIsFound() {
        List<OpenCLDevice> known = OpenCLDevice.listDevices(null);
        List<OpenCLDevice> seen = new ArrayList<>();
        OpenCLDevice.setConfigurator(seen::add);
        try {
            OpenCLPlatform.getUncachedOpenCLPlatforms();
        } finally {
            OpenCLDevice.setConfigurator(null);
        }
        assertEquals(known, seen);
    }

    @Test
    void aRefusedClassRunsInJavaAndAllItsInstancesSaySo() {
        class Refused extends UsesStrings {
        }
        Refused kernel = new Refused();
        kernel.execute(device().createRange(1009));
        assertArrayEquals(ints(1009, i -> String.valueOf(i).length()), kernel.lengths);
        assertEquals(EXECUTION_MODE.AUTO, kernel.getExecutionMode());
        assertSame(JavaDevice.THREAD_POOL, new Refused().getTargetDevice());
        assertTrue(original.getPreferences(kernel).getFailedDevices().contains(device()));
        Properties.with("jcl.strict", "true", () -> assertThrows(FallbackException.class, () -> kernel.execute(N)));
    }

    @Test
    void aRefusalDoesNotCostTheClassItsDeviceForGood() {
        class Flexible extends Kernel {
            final int[] out = new int[N];
            IntUnaryOperator function = i -> String.valueOf(i).length();

            @Override
            public void run() {
                out[getGlobalId()] = function.applyAsInt(getGlobalId());
            }
        }
        Flexible kernel = new Flexible();
        assertFalse(kernel.execute(N).isRunningCL());
        kernel.function = i -> -i;
        assertOnDevice(kernel.execute(N));
        assertSame(device(), kernel.getTargetDevice());
    }

    @Test
    void theFallbackAlgorithmIsCalledOnceForEachPass() {
        List<Integer> passes = new ArrayList<>();
        Kernel kernel = new UsesStrings() {
            @Override
            public boolean hasFallbackAlgorithm() {
                return true;
            }

            @Override
            public void executeFallbackAlgorithm(Range range, int passId) {
                passes.add(range.getGlobalSize(0) + passId);
            }
        };
        kernel.execute(10, 3);
        assertEquals(List.of(10, 11, 12), passes);
        assertSame(JavaDevice.ALTERNATIVE_ALGORITHM, kernel.getTargetDevice());
    }

    @Test
    void theFallbackAlgorithmStandsInOnlyForRun() {
        class TwoEntries extends UsesStrings {
            void negate() {
                lengths[getGlobalId()] = -String.valueOf(getGlobalId()).length();
            }

            @Override
            public boolean hasFallbackAlgorithm() {
                return true;
            }

            @Override
            public void executeFallbackAlgorithm(Range range, int passId) {
                lengths[0] = 1;
            }
        }
        TwoEntries kernel = new TwoEntries();
        kernel.execute("negate", Range.create(kernel.lengths.length));
        assertArrayEquals(Kernels.ints(kernel.lengths.length, i -> -String.valueOf(i).length()), kernel.lengths);
    }

    @Test
    void compileBuildsOrThrowsAndRunsNothing() throws CompileFailedException, QueryFailedException {
        Accumulator kernel = new Accumulator();
        assertSame(kernel, kernel.compile(device()));
        assertArrayEquals(new int[N], kernel.total);
        int multiple = kernel.getKernelPreferredWorkGroupSizeMultiple(device());
        assertTrue(multiple >= 1 && multiple <= kernel.getKernelMaxWorkGroupSize(device()));

        Throwable refused = assertThrows(CompileFailedException.class, () -> new UsesStrings().compile(device()));
        assertTrue(refused.getMessage().matches("(?s).*Kernels.java:[0-9]+.*"), refused.getMessage());
        assertThrows(QueryFailedException.class, () -> new UsesStrings().getKernelLocalMemSizeInUse(device()));
    }

    @Test
    void aModeStaysIfItWorksAndBecomesJtpIfNot() {
        EXECUTION_MODE present = EXECUTION_MODE.valueOf(device().getType().name());
        assertEquals(EXECUTION_MODE.AUTO, new Accumulator().execute(N).getExecutionMode());
        Kernel working = inMode(new Accumulator(), present).execute(N);
        assertEquals(present, working.getExecutionMode());
        assertOnDevice(working);
        assertEquals(EXECUTION_MODE.JTP, inMode(new UsesStrings(), present).execute(N).getExecutionMode());

        Accumulator missing = inMode(new Accumulator(), EXECUTION_MODE.ACC);
        assertEquals(EXECUTION_MODE.JTP, missing.execute(N).getExecutionMode());
        assertArrayEquals(missing.in, missing.total);
        assertSame(JavaDevice.THREAD_POOL, missing.getTargetDevice());
        assertFalse(missing.isRunningCL());
    }

    @Test
    void addedModesAreTriedInOrder() {
        Accumulator kernel = new Accumulator();
        kernel.addExecutionModes(EXECUTION_MODE.ACC, EXECUTION_MODE.SEQ, EXECUTION_MODE.JTP);
        assertEquals(EXECUTION_MODE.SEQ, kernel.execute(N).getExecutionMode());
        assertTrue(kernel.hasNextExecutionMode());
        kernel.tryNextExecutionMode();
        assertEquals(EXECUTION_MODE.JTP, kernel.getExecutionMode());
        assertFalse(kernel.hasNextExecutionMode());
    }

    @Test
    void sequentialModeRunsOneCloneInOrderOnTheCallingThread() {
        List<Object> expected = new ArrayList<>();
        List<Object> seen = new ArrayList<>();
        IntStream.range(0, N).forEach(i -> expected.add(List.of(i, i, Thread.currentThread())));
        Kernel kernel = new Kernel() {
            private int count;

            @Override
            public void run() {
                seen.add(List.of(getGlobalId(), count++, Thread.currentThread()));
            }
        };
        inMode(kernel, EXECUTION_MODE.SEQ).execute(Range.create(N, 4));
        assertEquals(expected, seen);
        assertSame(JavaDevice.SEQUENTIAL, kernel.getTargetDevice());
    }

    @Test
    void aSharedInstanceIsMadeOnce() {
        assertSame(KernelManager.sharedKernelInstance(Accumulator.class),
                KernelManager.sharedKernelInstance(Accumulator.class));
    }
}
