/** For jcl-translate, which has to start a JVM for such a class. */
final class Offloaded {
    private Offloaded() {
    }

    @jcl.Offload
    static void scale(float[] values, float factor) {
        for (int i = 0; i < values.length; i++) {
            values[i] = values[i] * factor + 0.1f;
        }
    }
}
