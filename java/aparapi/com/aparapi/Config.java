package com.aparapi;

import com.aparapi.internal.jni.ConfigJNI;
import java.lang.reflect.Field;

/** The {@code com.aparapi.*} system properties, as they were at first use. */
public class Config extends ConfigJNI {
    /** The execution modes of every kernel, with commas between; null if not set. */
    public static final String executionMode = System.getProperty(propPkgName + ".executionMode");
    public static final boolean enableExecutionModeReporting = flag("enableExecutionModeReporting");
    public static final boolean enableShowGeneratedOpenCL = flag("enableShowGeneratedOpenCL");
    public static final boolean dumpProfileOnExecution = flag("dumpProfileOnExecution");
    public static final boolean dumpProfilesOnExit = flag("dumpProfilesOnExit");
    public static final boolean dumpFlags = flag("dumpFlags");

    // The rest steered Aparapi's own translator, and have no effect.
    public static final boolean useAgent = flag("useAgent");
    public static final boolean disableUnsafe = flag("disableUnsafe");
    public static final boolean verboseComparitor = flag("verboseComparitor");
    public static final boolean enableInstructionDecodeViewer = flag("enableInstructionDecodeViewer");
    public static final boolean enableAtomic32 = flag("enableAtomic32");
    public static final boolean enableAtomic64 = flag("enableAtomic64");
    public static final boolean enableByteWrites = flag("enableByteWrites");
    public static final boolean enableDoubles = flag("enableDoubles");
    public static final boolean enablePUTFIELD = flag("enable.PUTFIELD");
    public static final boolean enablePUTSTATIC = flag("enable.PUTSTATIC");
    public static final boolean enableINVOKEINTERFACE = flag("enable.INVOKEINTERFACE");
    public static final boolean enableMONITOR = flag("enable.MONITOR");
    public static final boolean enableNEW = flag("enable.NEW");
    public static final boolean enableATHROW = flag("enable.ATHROW");
    public static final boolean enableARRAYLENGTH = flag("enable.ARRAYLENGTH");
    public static final boolean enableSWITCH = flag("enable.SWITCH");
    public static final boolean enableARETURN = !flag("disable.ARETURN");
    public static final boolean enableARRAY = !flag("disable.ARRAY");
    public static final boolean enableMETHODARRAYPASSING = !flag("disable.METHODARRAYPASSING");
    public static final boolean enableGETSTATIC = true;
    public static boolean enableShowFakeLocalVariableTable = flag("enableShowFakeLocalVariableTable");
    public static String instructionListenerClassName = System.getProperty(propPkgName + ".instructionListenerClass");
    public static InstructionListener instructionListener;

    /** Never called: its one method took types of Aparapi's translator. */
    public interface InstructionListener {
    }

    static {
        if (dumpFlags) {
            printFlags();
        }
    }

    public Config() {
    }

    /** The name of the logger, and of the property that sets its level. */
    public static String getLoggerName() {
        return Logging.LOGGER.getName();
    }

    private static boolean flag(String name) {
        return Boolean.getBoolean(propPkgName + "." + name);
    }

    private static void printFlags() {
        for (Field field : Config.class.getFields()) {
            try {
                System.out.println(propPkgName + "." + field.getName() + "=" + field.get(null));
            } catch (IllegalAccessException e) {
                throw new AssertionError("a public field of this class", e);
            }
        }
    }
}
