package com.aparapi;

/**
 * Explicit transfers. In explicit mode an array goes to the device at its first launch and at the first launch after
 * a {@code put}, and comes back only at a {@code get}. Otherwise both do nothing.
 */
abstract class KernelTransfers extends KernelIds {
    abstract Dispatcher dispatcher();

    public void setExplicit(boolean explicit) {
        dispatcher().explicitMode().set(explicit);
    }

    public boolean isExplicit() {
        return dispatcher().explicitMode().isOn();
    }

    public Kernel put(boolean[] array) {
        return putArray(array);
    }

    public Kernel put(boolean[][] array) {
        return putArray(array);
    }

    public Kernel put(boolean[][][] array) {
        return putArray(array);
    }

    public Kernel put(byte[] array) {
        return putArray(array);
    }

    public Kernel put(byte[][] array) {
        return putArray(array);
    }

    public Kernel put(byte[][][] array) {
        return putArray(array);
    }

    public Kernel put(char[] array) {
        return putArray(array);
    }

    public Kernel put(char[][] array) {
        return putArray(array);
    }

    public Kernel put(char[][][] array) {
        return putArray(array);
    }

    public Kernel put(int[] array) {
        return putArray(array);
    }

    public Kernel put(int[][] array) {
        return putArray(array);
    }

    public Kernel put(int[][][] array) {
        return putArray(array);
    }

    public Kernel put(long[] array) {
        return putArray(array);
    }

    public Kernel put(long[][] array) {
        return putArray(array);
    }

    public Kernel put(long[][][] array) {
        return putArray(array);
    }

    public Kernel put(float[] array) {
        return putArray(array);
    }

    public Kernel put(float[][] array) {
        return putArray(array);
    }

    public Kernel put(float[][][] array) {
        return putArray(array);
    }

    public Kernel put(double[] array) {
        return putArray(array);
    }

    public Kernel put(double[][] array) {
        return putArray(array);
    }

    public Kernel put(double[][][] array) {
        return putArray(array);
    }

    public Kernel get(boolean[] array) {
        return getArray(array);
    }

    public Kernel get(boolean[][] array) {
        return getArray(array);
    }

    public Kernel get(boolean[][][] array) {
        return getArray(array);
    }

    public Kernel get(byte[] array) {
        return getArray(array);
    }

    public Kernel get(byte[][] array) {
        return getArray(array);
    }

    public Kernel get(byte[][][] array) {
        return getArray(array);
    }

    public Kernel get(char[] array) {
        return getArray(array);
    }

    public Kernel get(char[][] array) {
        return getArray(array);
    }

    public Kernel get(char[][][] array) {
        return getArray(array);
    }

    public Kernel get(int[] array) {
        return getArray(array);
    }

    public Kernel get(int[][] array) {
        return getArray(array);
    }

    public Kernel get(int[][][] array) {
        return getArray(array);
    }

    public Kernel get(long[] array) {
        return getArray(array);
    }

    public Kernel get(long[][] array) {
        return getArray(array);
    }

    public Kernel get(long[][][] array) {
        return getArray(array);
    }

    public Kernel get(float[] array) {
        return getArray(array);
    }

    public Kernel get(float[][] array) {
        return getArray(array);
    }

    public Kernel get(float[][][] array) {
        return getArray(array);
    }

    public Kernel get(double[] array) {
        return getArray(array);
    }

    public Kernel get(double[][] array) {
        return getArray(array);
    }

    public Kernel get(double[][][] array) {
        return getArray(array);
    }

    private Kernel putArray(Object array) {
        dispatcher().explicitMode().put(array);
        return (Kernel) this;
    }

    private Kernel getArray(Object array) {
        dispatcher().explicitMode().get(array);
        return (Kernel) this;
    }
}
