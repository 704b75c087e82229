package jcl.ops;

import jcl.Batch;

/**
 * A filter along one axis: output {@code i} is a weighted sum of the {@code count} inputs from {@code starts[i]} on.
 *
 * @param pitch the distance between the weights of neighbouring outputs; 0 if all have the same
 */
record Taps(int[] starts, int count, float[] weights, int pitch) {
    /** Beyond three standard deviations lies a quarter of a percent of the weight. */
    static Taps gaussian(int size, float sigma) {
        int radius = (int) Math.ceil(3.0 * sigma);
        double[] shape = new double[2 * radius + 1];
        for (int k = -radius; k <= radius; k++) {
            shape[k + radius] = k == 0 ? 1 : StrictMath.exp(-0.5 * k * k / sigma / sigma);
        }
        Taps taps = new Taps(new int[size], shape.length, new float[shape.length], 0);
        taps.setWeights(0, shape);
        for (int i = 0; i < size; i++) {
            taps.starts[i] = i - radius;
        }
        return taps;
    }

    /** Linear interpolation, widened when shrinking so that every input counts. */
    static Taps triangle(int inputs, int outputs) {
        double scale = (double) inputs / outputs;
        double radius = Math.max(1, scale);
        int count = Sizes.length((long) Math.ceil(2 * radius));
        Taps taps = new Taps(new int[outputs], count, new float[Sizes.length((long) outputs * count)], count);
        double[] shape = new double[count];
        for (int i = 0; i < outputs; i++) {
            double centre = (i + 0.5) * scale - 0.5;
            taps.starts[i] = (int) Math.floor(centre - radius) + 1;
            for (int k = 0; k < count; k++) {
                int input = taps.starts[i] + k;
                shape[k] = input < 0 || input >= inputs ? 0 : Math.max(0, radius - Math.abs(input - centre));
            }
            taps.setWeights(i, shape);
        }
        return taps;
    }

    private void setWeights(int output, double[] shape) {
        double total = 0;
        for (double weight : shape) {
            total += weight;
        }
        for (int k = 0; k < count; k++) {
            weights[output * pitch + k] = (float) (shape[k] / total);
        }
    }

    /** Filters the rows, then the columns. The pictures may be the same. */
    static void record(Batch batch, Picture source, Taps across, Taps down, Picture result) {
        int width = result.width();
        int height = source.height();
        float[] between = new float[Sizes.length((long) width * height * Color.CHANNELS)];
        batch.scratch(between)
            .forEach(width, height, (x, y) -> {
                Color sum = new Color();
                for (int k = 0; k < across.count; k++) {
                    sum = sum.plus(across.weight(x, k), Color.of(source.at(across.starts[x] + k, y)).premultiplied());
                }
                sum.write(between, y * width + x);
            })
            .forEach(width, result.height(), (x, y) -> {
                Color sum = new Color();
                for (int k = 0; k < down.count; k++) {
                    int row = Picture.clamp(down.starts[y] + k, height);
                    sum = sum.plus(down.weight(y, k), Color.read(between, row * width + x));
                }
                result.set(x, y, sum.unpremultiplied().pixel());
            });
    }

    private float weight(int output, int k) {
        return weights[output * pitch + k];
    }
}
