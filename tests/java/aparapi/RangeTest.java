package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertOnDevice;
import static aparapi.Kernels.device;
import static aparapi.Kernels.inMode;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.opencl.OpenCLPlatform;
import org.junit.jupiter.api.Test;

/** What a range reports. */
class RangeTest {
    private static OpenCLDevice deviceWithLimit(int limit) {
        OpenCLDevice device = new OpenCLDevice(new OpenCLPlatform(), 1, Device.TYPE.GPU);
        device.setMaxWorkGroupSize(limit);
        device.setMaxWorkItemSize(new int[] {limit, limit, 64});
        return device;
    }

    @Test
    void oneDimensionTakesTheLargestDivisorWithinTheLimit() {
        Device device = deviceWithLimit(256);
        assertEquals("global:1000 local:(derived)250", device.createRange(1000).toString());
        assertEquals(1, device.createRange(1009).getLocalSize(0));
        assertEquals(1, device.createRange(0).getLocalSize(0));
        assertEquals(2500, deviceWithLimit(4096).createRange(10000).getLocalSize(0));
    }

    @Test
    void moreDimensionsTakeTheLargestProductAndThenTheSmallestSum() {
        Device device = deviceWithLimit(256);
        assertEquals("2D(global:640x480 local:(derived)16x16)", device.createRange2D(640, 480).toString());
        assertEquals("2D(global:100x100 local:(derived)10x25)", device.createRange2D(100, 100).toString());
        assertEquals("3D(global:1x1x128 local:(derived)1x1x64)", device.createRange3D(1, 1, 128).toString());
    }

    @Test
    void everyDerivedShapeOfThreeDimensionsIsValid() {
        for (int shape = 0; shape < 32 * 32 * 32; shape++) {
            Range range = Range.create3D(shape % 32 + 1, shape / 32 % 32 + 1, shape / 1024 + 1);
            assertTrue(range.isValid(), range::toString);
        }
    }

    @Test
    void withoutAnOpenClDeviceTheLimitFollowsTheProcessors() {
        int limit = Math.max(256, 16 * Runtime.getRuntime().availableProcessors());
        assertEquals(limit, Range.create(3 * limit).getLocalSize(0));
        assertNull(JavaDevice.THREAD_POOL.createRange(N).getDevice());
        assertSame(device(), device().createRange(N).getDevice());
    }

    @Test
    void aGivenGroupNeverThrowsButMayBeInvalid() {
        assertEquals("global:100 local:10", Range.create(100, 10).toString());
        assertTrue(Range.create(100, 10).isValid());
        assertFalse(Range.create(100, 7).isValid());
        assertFalse(Range.create(100, 0).isValid());
        assertFalse(deviceWithLimit(256).createRange2D(64, 64, 32, 16).isValid());
    }

    static final class LocalSize extends Kernel {
        final int[] size = new int[1];

        @Override
        public void run() {
            if (getGlobalId() == 0) {
                size[0] = getLocalSize();
            }
        }

        void executeInPairs(int items) {
            Range range = createRange(items);
            range.setLocalSize_0(2);
            execute(range);
        }
    }

    @Test
    void executeOfASizeDoesNotTakeUpARangeThatTheProgramChanged() {
        LocalSize kernel = new LocalSize();
        kernel.executeInPairs(64);
        assertEquals(2, kernel.size[0]);
        assertOnDevice(kernel.execute(64));
        assertEquals(64, kernel.size[0]);
    }

    @Test
    void executeOfASizeFollowsAChangedLimit() {
        LocalSize kernel = new LocalSize();
        Device target = kernel.execute(64).getTargetDevice();
        int limit = target.getMaxWorkGroupSize();
        target.setMaxWorkGroupSize(16);
        try {
            assertOnDevice(kernel.execute(64));
        } finally {
            target.setMaxWorkGroupSize(limit);
        }
        assertEquals(16, kernel.size[0]);
    }

    @Test
    void executeOfASizeTakesTheLimitOfTheDeviceOnlyInAutoMode() {
        int items = 1 << 14;
        LocalSize kernel = new LocalSize();
        assertOnDevice(kernel.execute(items));
        assertEquals(device().createRange(items).getLocalSize(0), kernel.size[0]);
        inMode(kernel, EXECUTION_MODE.JTP).execute(items);
        assertEquals(Range.create(items).getLocalSize(0), kernel.size[0]);
    }

    @Test
    void aLocalSizeThatTheProgramSetsIsNeverLowered() {
        class GroupSizes extends Kernel {
            final int[] sizes = new int[1 << 13];

            @Override
            public void run() {
                sizes[getGlobalId()] = getLocalSize();
            }
        }
        GroupSizes kernel = new GroupSizes();
        Range range = Range.create(kernel.sizes.length);
        range.setLocalSize_0(kernel.sizes.length);
        kernel.execute(range);
        assertArrayEquals(ints(1 << 13, i -> 1 << 13), kernel.sizes);
    }

    @Test
    void aDerivedGroupGivesWayToWhatTheKernelCanTake() {
        class Groups extends Kernel {
            final int[] sizes = new int[1 << 13];

            @Override
            public void run() {
                sizes[getGlobalId()] = getLocalSize() * getNumGroups();
            }
        }
        Groups kernel = new Groups();
        Range range = Range.create(kernel.sizes.length);
        range.setLocalSize_0(kernel.sizes.length);
        range.setLocalIsDerived(true);
        assertOnDevice(kernel.execute(range));
        assertArrayEquals(ints(1 << 13, i -> 1 << 13), kernel.sizes);
    }
}
