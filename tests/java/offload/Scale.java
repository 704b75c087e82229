package offload;

import jcl.Launch;
import jcl.Offload;

/** A whole program with one annotated method. */
public final class Scale {
    private Scale() {
    }

    @Offload
    static void scale(float[] values, float factor) {
        for (int i = 0; i < values.length; i++) {
            values[i] *= factor;
        }
    }

    public static void main(String[] args) {
        float[] values = {1, 2, 3};
        scale(values, 2);
        Launch launch = Launch.last();
        System.out.println(values[2] + " " + (launch == null ? "plain" : launch.onDevice() ? "device" : "java"));
    }
}
