package com.aparapi.internal.opencl;

import jcl.internal.aparapi.VisibleDevices;

/** Says whether OpenCL can be used. */
public class OpenCLLoader {
    public OpenCLLoader() {
    }

    public static boolean isOpenCLAvailable() {
        return !VisibleDevices.all().isEmpty();
    }
}
