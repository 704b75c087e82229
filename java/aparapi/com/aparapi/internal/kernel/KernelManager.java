package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.shell.Bookkeeper;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import jcl.internal.aparapi.PerClass;

/** Decides which devices kernels try, and keeps their profiles. A program may install a subclass. */
public class KernelManager {
    private static volatile KernelManager current = new KernelManager();

    private final PerClass<Kernel, KernelPreferences> preferences = new PerClass<>(Kernel.class) {
        @Override
        protected KernelPreferences create(Class<? extends Kernel> kernelClass) {
            return new KernelPreferences(KernelManager.this, kernelClass);
        }
    };
    private final PerClass<Kernel, KernelProfile> profiles = new PerClass<>(Kernel.class) {
        @Override
        protected KernelProfile create(Class<? extends Kernel> kernelClass) {
            return new KernelProfile(kernelClass);
        }
    };
    private final PerClass<Kernel, Kernel> sharedKernels = new PerClass<>(Kernel.class) {
        @Override
        protected Kernel create(Class<? extends Kernel> kernelClass) {
            return construct(kernelClass);
        }
    };
    private KernelPreferences defaultPreferences;

    static {
        Bookkeeper.install(new PackageBookkeeper());
        if (Config.dumpProfilesOnExit) {
            Runtime.getRuntime().addShutdownHook(new Thread(KernelManager::printProfiles));
        }
    }

    /** The lookups behind the static methods of {@link Device}. Each gives null if there is no such device. */
    public static class DeprecatedMethods {
        public DeprecatedMethods() {
        }

        public static Device firstDevice(Device.TYPE type) {
            for (Device device : instance().getDefaultPreferences().getPreferredDevices(null)) {
                if (device.getType() == type) {
                    return device;
                }
            }
            return null;
        }

        public static Device bestGPU() {
            return firstDevice(Device.TYPE.GPU);
        }

        public static Device bestACC() {
            return firstDevice(Device.TYPE.ACC);
        }
    }

    @SuppressWarnings("this-escape")
    protected KernelManager() {
        setup();
    }

    /** Called by the constructor. No device is looked for until one is needed. */
    protected void setup() {
        defaultPreferences = createDefaultPreferences();
    }

    public static KernelManager instance() {
        return current;
    }

    public static void setKernelManager(KernelManager manager) {
        current = manager;
    }

    /** The one instance of a class that the current manager has made with its constructor without parameters. */
    public static <T extends Kernel> T sharedKernelInstance(Class<T> kernelClass) {
        return kernelClass.cast(current.sharedKernels.get(kernelClass));
    }

    public Device bestDevice() {
        return getDefaultPreferences().getPreferredDevice(null);
    }

    /** Shared by all instances of the kernel's class. */
    public KernelPreferences getPreferences(Kernel kernel) {
        return preferences.get(kernel.getClass());
    }

    public KernelPreferences getDefaultPreferences() {
        if (defaultPreferences == null) {
            defaultPreferences = createDefaultPreferences();
        }
        return defaultPreferences;
    }

    /** Applies to all instances of the kernel's class. */
    public void setPreferredDevices(Kernel kernel, LinkedHashSet<Device> devices) {
        getPreferences(kernel).setPreferredDevices(devices);
    }

    public void setDefaultPreferredDevices(LinkedHashSet<Device> devices) {
        getDefaultPreferences().setPreferredDevices(devices);
    }

    public KernelProfile getProfile(Class<? extends Kernel> kernelClass) {
        return profiles.get(kernelClass);
    }

    public void reportDeviceUsage(StringBuilder report, boolean withProfiles) {
        report.append("Device Usage by Kernel Subclass")
                .append(withProfiles ? " (showing mean elapsed times in milliseconds)" : "").append("\n\n");
        for (KernelPreferences entry : preferences.values()) {
            report.append(entry.getKernelClass().getName()).append(":\n\t").append(entry.usage()).append('\n');
            if (withProfiles) {
                report.append(KernelDeviceProfile.getTableHeader()).append('\n');
                appendAverages(report, entry.getKernelClass());
            }
            report.append('\n');
        }
    }

    public void reportProfilingSummary(StringBuilder report) {
        report.append("\nProfiles by Kernel Subclass (mean elapsed times in milliseconds)\n\n")
                .append(KernelDeviceProfile.getTableHeader()).append('\n');
        for (Class<? extends Kernel> kernelClass : profiles.classes()) {
            report.append("----------------- [[ ").append(PerClass.shortName(kernelClass)).append(" ]]\n");
            appendAverages(report, kernelClass);
        }
    }

    protected KernelPreferences createDefaultPreferences() {
        return new KernelPreferences(this, null);
    }

    protected LinkedHashSet<Device> createDefaultPreferredDevices() {
        LinkedHashSet<Device> devices = new LinkedHashSet<>();
        for (Device.TYPE type : getPreferredDeviceTypes()) {
            devices.addAll(switch (type) {
                case ACC -> sorted(type, getDefaultAcceleratorComparator());
                case GPU -> sorted(type, getDefaultGPUComparator());
                case CPU, UNKNOWN -> OpenCLDevice.listDevices(type);
                case ALT -> List.of(JavaDevice.ALTERNATIVE_ALGORITHM);
                case JTP -> List.of(JavaDevice.THREAD_POOL);
                case SEQ -> List.of(JavaDevice.SEQUENTIAL);
            });
        }
        return devices;
    }

    protected List<Device.TYPE> getPreferredDeviceTypes() {
        return List.of(Device.TYPE.ACC, Device.TYPE.GPU, Device.TYPE.CPU, Device.TYPE.ALT, Device.TYPE.JTP);
    }

    protected Comparator<OpenCLDevice> getDefaultAcceleratorComparator() {
        return new BestFirst();
    }

    protected Comparator<OpenCLDevice> getDefaultGPUComparator() {
        return new BestFirst();
    }

    /** Whether the left device is the better one. */
    protected static boolean selectLhs(OpenCLDevice left, OpenCLDevice right) {
        return isNvidia(left) || isNvidia(right)
                ? selectLhsIfCUDA(left, right) : left.getMaxComputeUnits() > right.getMaxComputeUnits();
    }

    /** NVIDIA's compute units are not comparable with those of other makers. */
    protected static boolean selectLhsIfCUDA(OpenCLDevice left, OpenCLDevice right) {
        return left.getMaxWorkGroupSize() == right.getMaxWorkGroupSize()
                ? left.getGlobalMemSize() > right.getGlobalMemSize()
                : left.getMaxWorkGroupSize() > right.getMaxWorkGroupSize();
    }

    private static boolean isNvidia(OpenCLDevice device) {
        return device.getOpenCLPlatform().getVendor().toLowerCase(Locale.ROOT).contains("nvidia");
    }

    private static List<OpenCLDevice> sorted(Device.TYPE type, Comparator<OpenCLDevice> order) {
        List<OpenCLDevice> devices = new ArrayList<>(OpenCLDevice.listDevices(type));
        devices.sort(order);
        return devices;
    }

    private void appendAverages(StringBuilder report, Class<? extends Kernel> kernelClass) {
        for (KernelDeviceProfile profile : getProfile(kernelClass).getDeviceProfiles()) {
            report.append(profile.getAverageAsTableRow()).append('\n');
        }
    }

    private static void printProfiles() {
        StringBuilder report = new StringBuilder();
        instance().reportProfilingSummary(report);
        System.out.println(report);
    }

    private static Kernel construct(Class<? extends Kernel> kernelClass) {
        try {
            Constructor<? extends Kernel> constructor = kernelClass.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot make a shared instance of " + kernelClass.getName(), e);
        }
    }

    private static final class BestFirst implements Comparator<OpenCLDevice> {
        @Override
        public int compare(OpenCLDevice left, OpenCLDevice right) {
            return Boolean.compare(selectLhs(right, left), selectLhs(left, right));
        }
    }
}
