package jcl.internal;

import java.util.List;
import java.util.stream.Collectors;
import jcl.internal.runtime.ComputeDevice;
import jcl.internal.runtime.Residency;

/** An OpenCL device, or several that share each launch. {@link Devices} makes one instance for each. */
public final class OpenClPlace extends Place {
    private final List<ComputeDevice> devices;
    private final Residency residency;
    private final boolean isGpu;

    OpenClPlace(ComputeDevice device) {
        super(device.name());
        devices = List.of(device);
        residency = new Residency(device);
        isGpu = device.type() == ComputeDevice.Type.GPU;
    }

    OpenClPlace(OpenClPlace first, List<ComputeDevice> devices) {
        super(devices.stream().map(ComputeDevice::name).collect(Collectors.joining(" + ")));
        this.devices = devices;
        residency = first.residency;
        isGpu = first.isGpu;
    }

    @Override
    public boolean isGpu() {
        return isGpu;
    }

    /** The one that takes what cannot be shared. */
    public ComputeDevice first() {
        return devices.get(0);
    }

    List<ComputeDevice> devices() {
        return devices;
    }

    /** The arrays of all scopes and batches on the first device. */
    Residency residency() {
        return residency;
    }
}
