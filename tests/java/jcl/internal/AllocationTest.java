package jcl.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

@ExtendWith(Strict.class)
class AllocationTest {
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    /** Keeps the JIT from removing the allocation. */
    private Launch latest;

    @Test
    void aWarmLaunchAllocatesOnlyItsLaunch() {
        Device device = Device.best();
        int[] out = new int[64];
        Parallel.Body body = i -> out[i] = i;
        assertEquals(leastBytes(() -> new Report("")), leastBytes(() -> device.forEach(out.length, body)));
        assertEquals(device, latest.device());
    }

    private long leastBytes(Supplier<Launch> call) {
        long bytes = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 50; attempt++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            latest = call.get();
            bytes = Math.min(bytes, threads.getCurrentThreadAllocatedBytes() - before);
        }
        return bytes;
    }
}
