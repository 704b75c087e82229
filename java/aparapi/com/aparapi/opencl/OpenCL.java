package com.aparapi.opencl;

import com.aparapi.ProfileInfo;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/**
 * The base of an interface whose methods are hand-written OpenCL kernels: see {@code OpenCLDevice.bind}. Each call
 * moves its own arrays, so {@code put}, {@code get}, {@code begin} and {@code end} have nothing to do.
 *
 * @param <T> the interface itself
 */
public interface OpenCL<T> {
    String CL_KHR_FP64 = "cl_khr_fp64";
    String CL_KHR_FP16 = "cl_khr_fp16";
    String CL_KHR_SELECT_FPROUNDING_MODE = "cl_khr_select_fprounding_mode";
    String CL_KHR_GLOBAL_INT32_BASE_ATOMICS = "cl_khr_global_int32_base_atomics";
    String CL_KHR_GLOBAL_INT32_EXTENDED_ATOMICS = "cl_khr_global_int32_extended_atomics";
    String CL_KHR_LOCAL_INT32_BASE_ATOMICS = "cl_khr_local_int32_base_atomics";
    String CL_KHR_LOCAL_INT32_EXTENDED_ATOMICS = "cl_khr_local_int32_extended_atomics";
    String CL_KHR_INT64_BASE_ATOMICS = "cl_khr_int64_base_atomics";
    String CL_KHR_INT64_EXTENDED_ATOMICS = "cl_khr_int64_extended_atomics";
    String CL_KHR_3D_IMAGE_WRITES = "cl_khr_3d_image_writes";
    String CL_KHR_GL_SHARING = "cl_khr_gl_sharing";
    String CL_KHR_BYTE_ADDRESSABLE_SUPPORT = "cl_khr_byte_addressable_store";

    /** The text of the program. */
    @Target(ElementType.TYPE)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Source {
        String value();
    }

    /** The class path resource that holds the text of the program. */
    @Target(ElementType.TYPE)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Resource {
        String value();
    }

    /** The body of this kernel. Its heading is made from the parameters. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Kernel {
        String value();
    }

    /** A scalar of this name. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Arg {
        String value();
    }

    /** An array of this name, which goes to the device and comes back. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface GlobalReadWrite {
        String value();
    }

    /** An array of this name, which only goes to the device. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface GlobalReadOnly {
        String value();
    }

    /** An array of this name, which the kernel fills. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface GlobalWriteOnly {
        String value();
    }

    /** Local memory of this name, as large as the array. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Local {
        String value();
    }

    /** An array of this name in constant memory. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Constant {
        String value();
    }

    /** Has no effect. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Put {
    }

    /** Has no effect. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Get {
    }

    T put(boolean[] array);

    T put(byte[] array);

    T put(char[] array);

    T put(short[] array);

    T put(int[] array);

    T put(float[] array);

    T put(double[] array);

    T get(boolean[] array);

    T get(byte[] array);

    T get(char[] array);

    T get(short[] array);

    T get(int[] array);

    T get(float[] array);

    T get(double[] array);

    T begin();

    T end();

    /** Frees the program. Calling a kernel afterwards throws {@link IllegalStateException}. */
    T dispose();

    List<ProfileInfo> getProfileInfo();
}
