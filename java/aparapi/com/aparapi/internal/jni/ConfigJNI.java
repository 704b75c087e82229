package com.aparapi.internal.jni;

/** The part of {@code Config} that Aparapi declared here. Only {@link #enableProfiling} has an effect. */
public abstract class ConfigJNI {
    protected static final String propPkgName = "com.aparapi";

    public static final boolean enableProfiling = Boolean.getBoolean(propPkgName + ".enableProfiling");
    public static final boolean enableProfilingCSV = Boolean.getBoolean(propPkgName + ".enableProfilingCSV");
    public static final boolean enableVerboseJNI = Boolean.getBoolean(propPkgName + ".enableVerboseJNI");
    public static final boolean enableVerboseJNIOpenCLResourceTracking =
            Boolean.getBoolean(propPkgName + ".enableVerboseJNIOpenCLResourceTracking");

    public ConfigJNI() {
    }
}
