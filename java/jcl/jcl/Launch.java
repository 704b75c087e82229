package jcl;

import java.time.Duration;
import jcl.internal.engine.Engine;
import jcl.internal.offload.site.Unrewritten;

/**
 * What happened in one call: where it ran, why, and at what cost. Its {@code toString} says so in a line, and names
 * the rewrites that were applied, such as lanes, teams and tiles.
 */
public interface Launch {
    /** {@return the calling thread's latest launch, a reduction's and one that threw included; null if none} */
    static Launch last() {
        Launch last = Engine.lastLaunch();
        if (last == null) {
            StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.skip(1).findFirst())
                .ifPresent(caller -> Unrewritten.warnOf(caller.getDeclaringClass()));
        }
        return last;
    }

    /** {@return whether the items ran on an OpenCL device, and not in Java} */
    boolean onDevice();

    /** {@return how many items reached code that the device cannot run, and were handed back; 0 if not on a device} */
    default long itemsInJava() {
        return 0;
    }

    /** {@return where the items ran} */
    Device device();

    /** {@return why they ran there, in words} */
    String reason();

    /** {@return the bytes of data copied to the device} */
    long bytesUp();

    /** {@return the bytes of data copied from the device} */
    long bytesDown();

    /**
     * {@return the time from the call to its return} For a launch that was {@link Resident queued}, this waits until it
     * has run, and adds the time that its kernel took on the device. So does {@code toString}.
     *
     * @throws IllegalStateException if the device fails meanwhile
     */
    Duration totalTime();

    /** {@return the part of it spent translating and building the kernel; zero once that is done} */
    Duration compileTime();

    /** {@return the part of it spent moving data, or waiting for it to move} */
    Duration transferTime();

    /** {@return the OpenCL C that ran; empty if the items ran in Java} */
    String source();

    /** {@return how many OpenCL devices shared the items; 0 if they ran in Java} */
    int deviceCount();
}
