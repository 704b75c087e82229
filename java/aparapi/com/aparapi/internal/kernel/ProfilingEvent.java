package com.aparapi.internal.kernel;

/** The stages of a launch. Translation counts as OPENCL_GENERATED; the two stages before it take no time. */
public enum ProfilingEvent {
    START, CLASS_MODEL_BUILT, INIT_JNI, OPENCL_GENERATED, OPENCL_COMPILED, PREPARE_EXECUTE, EXECUTED;

    public static String[] getStagesNames() {
        String[] names = new String[values().length];
        for (ProfilingEvent event : values()) {
            names[event.ordinal()] = event.name();
        }
        return names;
    }
}
