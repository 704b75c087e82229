/** Aparapi's two APIs on jcl's engine. Most of {@code com.amd.aparapi} is derived from {@code com.aparapi}. */
module jcl.aparapi {
    requires java.logging;
    requires transitive jcl;
    requires static transitive java.desktop;

    exports com.aparapi;
    exports com.aparapi.annotation;
    exports com.aparapi.device;
    exports com.aparapi.exception;
    exports com.aparapi.internal.exception;
    exports com.aparapi.internal.jni;
    exports com.aparapi.internal.kernel;
    exports com.aparapi.internal.opencl;
    exports com.aparapi.internal.util;
    exports com.aparapi.natives;
    exports com.aparapi.opencl;
    exports com.aparapi.util.swing;

    exports com.amd.aparapi;
    exports com.amd.aparapi.annotation;
    exports com.amd.aparapi.device;
    exports com.amd.aparapi.exception;
    exports com.amd.aparapi.internal.exception;
    exports com.amd.aparapi.internal.jni;
    exports com.amd.aparapi.internal.kernel;
    exports com.amd.aparapi.internal.opencl;
    exports com.amd.aparapi.internal.util;
    exports com.amd.aparapi.opencl;
    exports com.amd.aparapi.util.swing;
}
