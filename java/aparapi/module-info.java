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

}
