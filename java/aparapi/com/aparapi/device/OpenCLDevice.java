package com.aparapi.device;

import com.aparapi.Range;
import com.aparapi.internal.opencl.OpenCLArgDescriptor;
import com.aparapi.internal.opencl.OpenCLKernel;
import com.aparapi.internal.opencl.OpenCLPlatform;
import com.aparapi.internal.opencl.OpenCLProgram;
import com.aparapi.internal.shell.BoundInterface;
import com.aparapi.internal.shell.KernelParameters;
import com.aparapi.internal.util.OpenCLUtil;
import com.aparapi.opencl.OpenCL;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A device of an OpenCL platform. */
public class OpenCLDevice extends Device implements Comparable<Device> {
    private static volatile IOpenCLDeviceConfigurator configurator;

    private final OpenCLPlatform platform;
    private final long id;
    private String name;
    private int maxComputeUnits;
    private long localMemSize;
    private long maxMemAllocSize;
    private long globalMemSize;
    private boolean sharedMemory = true;
    private boolean isBeingConfigured;

    /** Accepts a device by returning it, and passes it over by returning null. */
    public interface DeviceSelector {
        OpenCLDevice select(OpenCLDevice device);
    }

    /** Returns the better of two devices. */
    public interface DeviceComparitor {
        OpenCLDevice select(OpenCLDevice left, OpenCLDevice right);
    }

    /**
     * Receives the calls to a bound interface.
     *
     * @param <T> the interface
     */
    public static class OpenCLInvocationHandler<T extends OpenCL<T>> implements InvocationHandler {
        private final OpenCLProgram program;
        private final Map<String, OpenCLKernel> kernels;

        public OpenCLInvocationHandler(OpenCLProgram program, Map<String, OpenCLKernel> kernels) {
            this.program = program;
            this.kernels = kernels;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            String called = method.getName();
            if (method.getDeclaringClass() == Object.class) {
                return switch (called) {
                    case "equals" -> proxy == arguments[0];
                    case "hashCode" -> System.identityHashCode(proxy);
                    default -> "OpenCL kernels " + kernels.keySet();
                };
            } else if (arguments != null && Range.class.isAssignableFrom(method.getParameterTypes()[0])) {
                kernels.get(kernels.containsKey(called) ? called : method.toString()).invoke(arguments);
            } else if (called.equals("getProfileInfo")) {
                return program.getProfileInfo();
            } else if (called.equals("dispose")) {
                program.dispose();
            }
            return proxy;
        }
    }

    public OpenCLDevice(OpenCLPlatform platform, long id, TYPE type) {
        this.platform = platform;
        this.id = id;
        this.type = type;
    }

    /** The configurator sees the devices that are found from now on. */
    public static void setConfigurator(IOpenCLDeviceConfigurator newConfigurator) {
        configurator = newConfigurator;
    }

    /** The devices of a type, or with null all of them. */
    public static List<OpenCLDevice> listDevices(TYPE type) {
        List<OpenCLDevice> devices = new ArrayList<>();
        for (OpenCLPlatform platform : OpenCLUtil.getOpenCLPlatforms()) {
            for (OpenCLDevice device : platform.getOpenCLDevices()) {
                if (type == null || device.getType() == type) {
                    devices.add(device);
                }
            }
        }
        return devices;
    }

    /** The first device that the selector accepts, or null. */
    public static OpenCLDevice select(DeviceSelector selector) {
        for (OpenCLDevice device : listDevices(null)) {
            OpenCLDevice selected = selector.select(device);
            if (selected != null) {
                return selected;
            }
        }
        return null;
    }

    public static OpenCLDevice select(DeviceComparitor comparitor) {
        return select(comparitor, null);
    }

    /** The best device of a type, or null. */
    public static OpenCLDevice select(DeviceComparitor comparitor, TYPE type) {
        OpenCLDevice best = null;
        for (OpenCLDevice device : listDevices(type)) {
            best = best == null ? device : comparitor.select(best, device);
        }
        return best;
    }

    /** Shows this device to the configurator, if there is one. */
    public void configure() {
        IOpenCLDeviceConfigurator current = configurator;
        if (current != null && !isBeingConfigured) {
            isBeingConfigured = true;
            try {
                current.configure(this);
            } finally {
                isBeingConfigured = false;
            }
        }
    }

    /** Implements the interface with the OpenCL C that its annotations give. */
    public <T extends OpenCL<T>> T bind(Class<T> kernels) {
        return bind(kernels, (String) null);
    }

    public <T extends OpenCL<T>> T bind(Class<T> kernels, InputStream source) {
        return bind(kernels, BoundInterface.read(source));
    }

    public <T extends OpenCL<T>> T bind(Class<T> kernels, String source) {
        return BoundInterface.create(this, kernels, source);
    }

    public List<OpenCLArgDescriptor> getArgs(Method method) {
        return KernelParameters.of(method);
    }

    public OpenCLPlatform getOpenCLPlatform() {
        return platform;
    }

    @Override
    public long getDeviceId() {
        return id;
    }

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    public int getMaxComputeUnits() {
        return maxComputeUnits;
    }

    public void setMaxComputeUnits(int maxComputeUnits) {
        this.maxComputeUnits = maxComputeUnits;
    }

    public long getLocalMemSize() {
        return localMemSize;
    }

    public void setLocalMemSize(long localMemSize) {
        this.localMemSize = localMemSize;
    }

    public long getMaxMemAllocSize() {
        return maxMemAllocSize;
    }

    public void setMaxMemAllocSize(long maxMemAllocSize) {
        this.maxMemAllocSize = maxMemAllocSize;
    }

    public long getGlobalMemSize() {
        return globalMemSize;
    }

    public void setGlobalMemSize(long globalMemSize) {
        this.globalMemSize = globalMemSize;
    }

    public boolean isSharedMemory() {
        return sharedMemory;
    }

    /** Is only remembered: results never depend on whether a device shares the host's memory. */
    public void setSharedMemory(boolean sharedMemory) {
        this.sharedMemory = sharedMemory;
    }

    public void setMaxWorkItemSize(int dimension, int size) {
        maxWorkItemSize[dimension] = size;
    }

    /** The first word of the platform's name and the type, such as {@code NVIDIA<GPU>}. */
    @Override
    public String getShortDescription() {
        return platform.getName().strip().split("[\\s(]", 2)[0] + "<" + type + ">";
    }

    @Override
    public String toString() {
        return "Device " + id + "\n  vendor = " + platform.getVendor() + "\n  type:" + type
                + "\n  maxComputeUnits=" + maxComputeUnits + "\n  maxWorkItemDimensions=" + maxWorkItemDimensions
                + "\n  maxWorkItemSizes={" + maxWorkItemSize[0] + ", " + maxWorkItemSize[1] + ", " + maxWorkItemSize[2]
                + "}\n  maxWorkWorkGroupSize=" + maxWorkGroupSize + "\n  globalMemSize=" + globalMemSize
                + "\n  localMemSize=" + localMemSize;
    }
}
