package com.aparapi.device;

/** The ways of running a kernel without OpenCL. */
public class JavaDevice extends Device implements Comparable<Device> {
    public static final JavaDevice THREAD_POOL = new JavaDevice(TYPE.JTP, "Java Thread Pool", -3);
    public static final JavaDevice ALTERNATIVE_ALGORITHM = new JavaDevice(TYPE.ALT, "Java Alternative Algorithm", -2);
    public static final JavaDevice SEQUENTIAL = new JavaDevice(TYPE.SEQ, "Java Sequential", -1);

    private final String name;
    private final long id;

    private JavaDevice(TYPE type, String name, long id) {
        this.type = type;
        this.name = name;
        this.id = id;
    }

    @Override
    public String getShortDescription() {
        return name;
    }

    @Override
    public long getDeviceId() {
        return id;
    }

    @Override
    public String toString() {
        return name;
    }
}
