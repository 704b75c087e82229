package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The devices that a kernel class tries, in order. A device counts as failed only until a launch succeeds on it, and
 * every launch tries it again: a kernel may be refused for what its fields hold just now.
 */
public class KernelPreferences {
    private final KernelManager manager;
    private final Class<? extends Kernel> kernelClass;
    /** Null while the manager's default applies. */
    private volatile List<Device> devices;
    private volatile List<Device> failed = List.of();

    /** With a null class, these are the manager's default preferences. */
    public KernelPreferences(KernelManager manager, Class<? extends Kernel> kernelClass) {
        this.manager = manager;
        this.kernelClass = kernelClass;
    }

    public Class<? extends Kernel> getKernelClass() {
        return kernelClass;
    }

    /** The devices that have not failed and that the kernel, which may be null, allows. */
    public List<Device> getPreferredDevices(Kernel kernel) {
        List<Device> preferred = new ArrayList<>();
        for (Device device : allDevices()) {
            if (!failed.contains(device) && (kernel == null || kernel.isAllowDevice(device))) {
                preferred.add(device);
            }
        }
        return preferred;
    }

    /** The first of the preferred devices that can run the kernel, or null. */
    public Device getPreferredDevice(Kernel kernel) {
        List<Device> all = allDevices();
        for (int i = 0; i < all.size(); i++) {
            Device device = all.get(i);
            if (!failed.contains(device) && suits(device, kernel)) {
                return device;
            }
        }
        return null;
    }

    public boolean isDeviceAmongPreferredDevices(Device device) {
        return getPreferredDevices(null).contains(device);
    }

    public List<Device> getFailedDevices() {
        return new ArrayList<>(failed);
    }

    Device candidate(Kernel kernel, int number) {
        List<Device> all = allDevices();
        int suitable = 0;
        for (int i = 0; i < all.size(); i++) {
            if (suits(all.get(i), kernel) && suitable++ == number) {
                return all.get(i);
            }
        }
        return null;
    }

    void noteOutcome(Device device, boolean hasFailed) {
        if (failed.contains(device) != hasFailed) {
            synchronized (this) {
                List<Device> changed = getFailedDevices();
                changed.remove(device);
                if (hasFailed) {
                    changed.add(device);
                }
                failed = changed;
            }
        }
    }

    synchronized void setPreferredDevices(Collection<Device> preferred) {
        devices = preferred == null ? null : List.copyOf(preferred);
        failed = List.of();
    }

    String usage() {
        Device device = getPreferredDevice(null);
        String failures = failed.stream().map(Device::getShortDescription).collect(Collectors.joining(" | "));
        return "using " + (device == null ? JavaDevice.THREAD_POOL : device).getShortDescription()
                + (failures.isEmpty() ? "" : ", failed devices = " + failures);
    }

    private static boolean suits(Device device, Kernel kernel) {
        if (device.getType() == Device.TYPE.ALT && (kernel == null || !kernel.hasFallbackAlgorithm())) {
            return false;
        }
        return kernel == null || kernel.isAllowDevice(device);
    }

    private List<Device> allDevices() {
        List<Device> own = devices;
        if (own != null) {
            return own;
        }
        return kernelClass == null ? findDefaults() : manager.getDefaultPreferences().allDevices();
    }

    private synchronized List<Device> findDefaults() {
        if (devices == null) {
            devices = List.copyOf(manager.createDefaultPreferredDevices());
        }
        return devices;
    }
}
