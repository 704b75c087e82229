package kernels.workloads;

import jcl.FastMath;

/** Straight-line code with divisions, exponentials and a logarithm. */
public class BlackScholes extends Workload {
    final float[] spot;
    final float[] call;
    final float[] put;

    public BlackScholes(int n) {
        spot = floats(n, 10, 100);
        call = new float[n];
        put = new float[n];
    }

    @Override
    public int width() {
        return spot.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {spot};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {call, put};
    }

    @Override
    public double tolerance() {
        return 1e-3;
    }

    @Override
    public void item(int i) {
        float s = spot[i];
        float years = s * 0.02f;
        float spread = 0.3f * sqrt(years);
        float d1 = (log(s / 50f) + 0.065f * years) / spread;
        float d2 = d1 - spread;
        float discounted = 50f * exp(-0.02f * years);
        call[i] = s * normal(d1) - discounted * normal(d2);
        put[i] = discounted * normal(-d2) - s * normal(-d1);
    }

    @Override
    public int chunkSize() {
        return 1 << 12;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }

    float normal(float x) {
        float t = 1f / (1f + 0.2316419f * abs(x));
        float series = t * (0.31938153f
                + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
        float tail = 0.39894228f * exp(-0.5f * x * x) * series;
        return x < 0 ? tail : 1f - tail;
    }

    /** The same, with inexact floating point allowed. */
    @FastMath
    public static final class Fast extends BlackScholes {
        public Fast(int n) {
            super(n);
        }

        @Override
        public void run() {
            item(getGlobalId());
        }
    }
}
