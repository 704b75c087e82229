package com.aparapi.natives;

import com.aparapi.internal.opencl.OpenCLLoader;
import java.io.IOException;

/** Loads the native library, which also happens by itself at first use. */
public class NativeLoader {
    public NativeLoader() {
    }

    /** Never fails: without the library, kernels run in Java. */
    public static void load() throws IOException {
        OpenCLLoader.isOpenCLAvailable();
    }
}
