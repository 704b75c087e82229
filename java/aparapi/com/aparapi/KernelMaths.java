package com.aparapi;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The built-in functions that every release of Aparapi gave a kernel. These bodies run in Java; the translator knows
 * the functions by name, unless a kernel overrides them.
 */
abstract class KernelMaths {
    private static final VarHandle INT_ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    protected float acos(float x) {
        return (float) Math.acos(x);
    }

    protected double acos(double x) {
        return Math.acos(x);
    }

    protected float asin(float x) {
        return (float) Math.asin(x);
    }

    protected double asin(double x) {
        return Math.asin(x);
    }

    protected float atan(float x) {
        return (float) Math.atan(x);
    }

    protected double atan(double x) {
        return Math.atan(x);
    }

    protected float ceil(float x) {
        return (float) Math.ceil(x);
    }

    protected double ceil(double x) {
        return Math.ceil(x);
    }

    protected float cos(float x) {
        return (float) Math.cos(x);
    }

    protected double cos(double x) {
        return Math.cos(x);
    }

    protected float exp(float x) {
        return (float) Math.exp(x);
    }

    protected double exp(double x) {
        return Math.exp(x);
    }

    protected float floor(float x) {
        return (float) Math.floor(x);
    }

    protected double floor(double x) {
        return Math.floor(x);
    }

    protected float log(float x) {
        return (float) Math.log(x);
    }

    protected double log(double x) {
        return Math.log(x);
    }

    protected float rint(float x) {
        return (float) Math.rint(x);
    }

    protected double rint(double x) {
        return Math.rint(x);
    }

    protected float sin(float x) {
        return (float) Math.sin(x);
    }

    protected double sin(double x) {
        return Math.sin(x);
    }

    protected float sqrt(float x) {
        return (float) Math.sqrt(x);
    }

    protected double sqrt(double x) {
        return Math.sqrt(x);
    }

    protected float tan(float x) {
        return (float) Math.tan(x);
    }

    protected double tan(double x) {
        return Math.tan(x);
    }

    protected float toDegrees(float x) {
        return (float) Math.toDegrees(x);
    }

    protected double toDegrees(double x) {
        return Math.toDegrees(x);
    }

    protected float toRadians(float x) {
        return (float) Math.toRadians(x);
    }

    protected double toRadians(double x) {
        return Math.toRadians(x);
    }

    protected float rsqrt(float x) {
        return 1 / (float) Math.sqrt(x);
    }

    protected double rsqrt(double x) {
        return 1 / Math.sqrt(x);
    }

    protected float atan2(float y, float x) {
        return (float) Math.atan2(y, x);
    }

    protected double atan2(double y, double x) {
        return Math.atan2(y, x);
    }

    protected float pow(float x, float y) {
        return (float) Math.pow(x, y);
    }

    protected double pow(double x, double y) {
        return Math.pow(x, y);
    }

    protected float IEEEremainder(float x, float y) {
        return (float) Math.IEEEremainder(x, y);
    }

    protected double IEEEremainder(double x, double y) {
        return Math.IEEEremainder(x, y);
    }

    protected float hypot(float x, float y) {
        return (float) Math.hypot(x, y);
    }

    protected double hypot(double x, double y) {
        return Math.hypot(x, y);
    }

    protected int round(float x) {
        return Math.round(x);
    }

    protected long round(double x) {
        return Math.round(x);
    }

    protected int abs(int x) {
        return Math.abs(x);
    }

    protected long abs(long x) {
        return Math.abs(x);
    }

    protected float abs(float x) {
        return Math.abs(x);
    }

    protected double abs(double x) {
        return Math.abs(x);
    }

    protected int min(int x, int y) {
        return Math.min(x, y);
    }

    protected long min(long x, long y) {
        return Math.min(x, y);
    }

    protected float min(float x, float y) {
        return Math.min(x, y);
    }

    protected double min(double x, double y) {
        return Math.min(x, y);
    }

    protected int max(int x, int y) {
        return Math.max(x, y);
    }

    protected long max(long x, long y) {
        return Math.max(x, y);
    }

    protected float max(float x, float y) {
        return Math.max(x, y);
    }

    protected double max(double x, double y) {
        return Math.max(x, y);
    }

    /** Adds to an element in one step, and returns what it held before. */
    protected int atomicAdd(int[] array, int index, int delta) {
        return (int) INT_ELEMENT.getAndAdd(array, index, delta);
    }
}
