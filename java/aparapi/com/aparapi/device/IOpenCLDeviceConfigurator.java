package com.aparapi.device;

/** Adjusts each OpenCL device as it is found. */
public interface IOpenCLDeviceConfigurator {
    void configure(OpenCLDevice device);
}
