package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcl.Device;
import jcl.Half;

class HalfTest {
    private static final int HALVES = 1 << 16;
    private static final int INFINITY = 0x7c00;

    /** By the definition of the format. The pattern of infinity gives 65536, the value that it rounds like. */
    private static float magnitudeOf(int bits) {
        int exponent = bits >> 10;
        return Math.scalb((float) (bits & 0x3ff) + (exponent == 0 ? 0 : 1024), Math.max(exponent, 1) - 25);
    }

    @OnDeviceAndInJava
    void everyHalfHasItsValue(Device device) {
        float[] values = new float[HALVES];
        device.forEach(HALVES, i -> values[i] = Half.toFloat((short) i));
        for (int i = 0; i < HALVES; i++) {
            int bits = i & 0x7fff;
            float magnitude =
                bits < INFINITY ? magnitudeOf(bits) : bits == INFINITY ? Float.POSITIVE_INFINITY : Float.NaN;
            assertEquals(i == bits ? magnitude : -magnitude, values[i]);
        }
    }

    @OnDeviceAndInJava
    void floatsRoundToTheNearestAndTiesToEven(Device device) {
        float[] floats = new float[4 * INFINITY + 4];
        short[] expected = new short[floats.length];
        for (int below = 0; below < INFINITY; below++) {
            float tie = (magnitudeOf(below) + magnitudeOf(below + 1)) / 2;
            System.arraycopy(new float[] {-magnitudeOf(below), Math.nextDown(tie), tie, Math.nextUp(tie)}, 0, floats,
                4 * below, 4);
            System.arraycopy(new short[] {(short) (below | 0x8000), (short) below, (short) (below + below % 2),
                (short) (below + 1)}, 0, expected, 4 * below, 4);
        }
        System.arraycopy(new float[] {Float.MAX_VALUE, Float.NEGATIVE_INFINITY, Float.MIN_VALUE,
            Float.intBitsToFloat(0xff80_3fff)}, 0, floats, 4 * INFINITY, 4);
        System.arraycopy(new short[] {INFINITY, (short) 0xfc00, 0, (short) 0xfe01}, 0, expected, 4 * INFINITY, 4);
        short[] halves = new short[floats.length];
        device.forEach(floats.length, i -> halves[i] = Half.fromFloat(floats[i]));
        assertArrayEquals(expected, halves);
    }
}
