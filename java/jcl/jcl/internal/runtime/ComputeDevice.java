package jcl.internal.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** An OpenCL device. There is one instance for each, and it lives as long as jcl's classes do. */
public final class ComputeDevice {
    /** In order of preference. */
    public enum Type { GPU, ACCELERATOR, CPU }

    /** The indices of {@link #texts} and {@link #numbers}. */
    private enum TextFact { NAME, PLATFORM_NAME, PLATFORM_VENDOR, PLATFORM_VERSION, DRIVER_VERSION, LIBRARY }

    private enum NumberFact {
        TYPE, PLATFORM, COMPUTE_UNITS, GLOBAL_BYTES, LARGEST_BUFFER_BYTES, LOCAL_BYTES, MAX_GROUP_SIZE,
        MAX_GROUP_WIDTH, MAX_GROUP_HEIGHT, MAX_GROUP_DEPTH, USUAL_BUILD_NANOS, HAS_DOUBLES, HAS_FLOAT_DENORMALS
    }

    private static final Map<Long, ComputeDevice> KNOWN = new HashMap<>();
    /**
     * Held while drivers load: PoCL crashes if two threads start it at once. A literal is one object in the whole JVM,
     * so this also holds off the copies of jcl in other class loaders.
     */
    private static final Object LOADING = "jcl is loading OpenCL drivers";
    private static boolean isSetUp;
    /** While this interned text is reachable, no other copy of jcl gets the same number. */
    private static String claim;

    private final long address;
    private final String[] texts = new String[TextFact.values().length];
    private final long[] numbers;
    private final AtomicBoolean isOpening = new AtomicBoolean();
    private volatile boolean isOpen;

    private ComputeDevice(long address) {
        this.address = address;
        for (int i = 0; i < texts.length; i++) {
            texts[i] = text(address, i);
        }
        numbers = numbers(address);
    }

    /** Every device, the best first. This loads every driver. Empty if there is none; {@link #absence} says why. */
    public static synchronized List<ComputeDevice> all() {
        List<ComputeDevice> devices = new ArrayList<>();
        if (isAvailable()) {
            synchronized (LOADING) {
                for (long address : list()) {
                    devices.add(at(address));
                }
            }
        }
        return List.copyOf(devices);
    }

    /**
     * The best device that fits a wish, or null. This loads no more drivers than it must.
     *
     * @param wish null for any; {@code gpu}, {@code cpu}, or part of a device's or platform's name, in any case
     */
    public static synchronized ComputeDevice find(String wish) {
        synchronized (LOADING) {
            long address = isAvailable() ? best(wish) : 0;
            return address == 0 ? null : at(address);
        }
    }

    /** Why there is no device at all, and what to install. */
    public static String absence() {
        if (NativeLibrary.problem() != null) {
            return NativeLibrary.problem();
        }
        String omissions = omissions();
        return "no OpenCL device was found; " + (omissions.isEmpty() ? installationAdvice() : omissions);
    }

    /** What gives this system a device. It needs the native library. */
    public static native String installationAdvice();

    /** One line on the drivers that have failed to load so far, and on the devices that are left out. May be empty. */
    public static synchronized String omissions() {
        return isSetUp ? describeOmissions() : "";
    }

    /**
     * Creates the driver's context now, which can take most of a second; otherwise the first launch does.
     *
     * @throws DeviceException if the driver refuses
     */
    public void open() {
        if (!isOpen) {
            open(address);
            isOpen = true;
        }
    }

    private static native void open(long device);

    /** Starts {@link #open} on another thread, so that the caller can translate meanwhile. Cheap to repeat. */
    public void openInBackground() {
        if (!isOpen && isOpening.compareAndSet(false, true)) {
            Thread opener = new Thread("jcl-open") {
                @Override
                public void run() {
                    try {
                        open();
                    } catch (DeviceException refused) {
                        // The launch tries again, and reports it.
                        return;
                    }
                }
            };
            opener.start();
        }
    }

    /** Whether a launch would start without waiting for the driver. Never blocks. */
    public boolean isOpen() {
        return isOpen;
    }

    /** One line on its self-test, such as "it passed jcl's self-test". This runs the test if that is still due. */
    public String verdict() {
        return verdict(address);
    }

    private static native String verdict(long device);

    public String name() {
        return texts[TextFact.NAME.ordinal()];
    }

    public String platformName() {
        return texts[TextFact.PLATFORM_NAME.ordinal()];
    }

    public String platformVendor() {
        return texts[TextFact.PLATFORM_VENDOR.ordinal()];
    }

    public String platformVersion() {
        return texts[TextFact.PLATFORM_VERSION.ordinal()];
    }

    public String driverVersion() {
        return texts[TextFact.DRIVER_VERSION.ordinal()];
    }

    /** The library that jcl calls for this device: the system's loader, or else the driver itself. */
    public String library() {
        return texts[TextFact.LIBRARY.ordinal()];
    }

    public Type type() {
        return Type.values()[(int) numbers[NumberFact.TYPE.ordinal()]];
    }

    /** The same for the devices of one platform, within this process. */
    public long platformId() {
        return numbers[NumberFact.PLATFORM.ordinal()];
    }

    /** Positive, and different for each device, within this process. */
    public long id() {
        return address;
    }

    public int computeUnits() {
        return (int) numbers[NumberFact.COMPUTE_UNITS.ordinal()];
    }

    public long globalMemoryBytes() {
        return numbers[NumberFact.GLOBAL_BYTES.ordinal()];
    }

    public long largestBufferBytes() {
        return numbers[NumberFact.LARGEST_BUFFER_BYTES.ordinal()];
    }

    public long localMemoryBytes() {
        return numbers[NumberFact.LOCAL_BYTES.ordinal()];
    }

    /** The most items in a group. */
    public int maxGroupSize() {
        return (int) numbers[NumberFact.MAX_GROUP_SIZE.ordinal()];
    }

    /** The most items along one dimension of a group. */
    public int maxGroupSize(int dimension) {
        return (int) numbers[NumberFact.MAX_GROUP_WIDTH.ordinal() + dimension];
    }

    /** What the runtime expects the driver to take to build a kernel that is not in its cache. */
    public long usualBuildNanos() {
        return numbers[NumberFact.USUAL_BUILD_NANOS.ordinal()];
    }

    /** Without them, it computes doubles in software. */
    public boolean hasDoubles() {
        return numbers[NumberFact.HAS_DOUBLES.ordinal()] != 0 && !Forced.WEAK.isSet();
    }

    /** Without them, its floats need guards. */
    public boolean hasFloatDenormals() {
        return numbers[NumberFact.HAS_FLOAT_DENORMALS.ordinal()] != 0 && !Forced.WEAK.isSet();
    }

    /** The device memory that jcl holds now, idle buffers included. */
    public long allocatedBytes() {
        return allocatedBytes(address);
    }

    private static native long allocatedBytes(long device);

    @Override
    public String toString() {
        return name();
    }

    private static boolean isAvailable() {
        if (!isSetUp && NativeLibrary.problem() == null) {
            PageLocks.configure();
            setUp(RuntimeSettings.cacheFolder(), RuntimeSettings.memoryCap(), claimNumber(), Forced.mask());
            isSetUp = true;
        }
        return isSetUp;
    }

    /** The least that is free, so that a lone copy finds its kernels in the disk cache on every run. */
    private static int claimNumber() {
        for (int number = 0;; number++) {
            claim = "jcl copy ".concat(Integer.toString(number));
            Object first = claim.intern();
            if (first == claim) {
                return number;
            }
        }
    }

    private static ComputeDevice at(long address) {
        ComputeDevice device = KNOWN.get(address);
        if (device == null) {
            device = new ComputeDevice(address);
            KNOWN.put(address, device);
        }
        return device;
    }

    private static native void setUp(byte[] cacheFolder, long memoryCap, int copy, int forced);

    private static native long[] list();

    private static native long best(String wish);

    private static native String describeOmissions();

    private static native String text(long device, int index);

    private static native long[] numbers(long device);
}
