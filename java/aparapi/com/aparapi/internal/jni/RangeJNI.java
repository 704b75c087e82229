package com.aparapi.internal.jni;

/** The fields of a range, which its subclasses may use. */
public abstract class RangeJNI {
    protected int globalSize_0 = 1;
    protected int localSize_0 = 1;
    protected int globalSize_1 = 1;
    protected int localSize_1 = 1;
    protected int globalSize_2 = 1;
    protected int localSize_2 = 1;
    protected int dims;
    protected boolean valid = true;
    protected boolean localIsDerived;

    public RangeJNI() {
    }
}
