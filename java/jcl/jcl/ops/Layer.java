package jcl.ops;

/** A step of a {@link Network}. Its arrays hold samples end to end; a sample is channels of rows of values. */
interface Layer {
    /** The extent of one sample. */
    record Shape(int channels, int height, int width) {
        public Shape {
            Sizes.require(channels > 0 && height > 0 && width > 0, "%d x %d x %d is no shape for a sample", channels,
                height, width);
            Sizes.length((long) channels * Sizes.length((long) height * width));
        }

        int size() {
            return channels * height * width;
        }

        @Override
        public String toString() {
            return channels + " x " + height + " x " + width;
        }
    }

    Shape output();

    void record(Target target, int samples, float[] from, float[] to);

    /** Connects every input to every output. */
    record Dense(Shape output, Matrix weights, float[] biases) implements Layer {
        @Override
        public void record(Target target, int samples, float[] from, float[] to) {
            int outputs = biases.length;
            new Matrices(target).multiply(new Matrix(from, samples, weights.rows()), weights,
                new Matrix(to, samples, outputs));
            target.batch()
                .forEach(outputs, samples, (output, sample) -> to[sample * outputs + output] += biases[output]);
        }
    }

    /** Slides square filters over the input, which is padded with zeros. */
    record Convolution(Shape input, Shape output, Window window, float[] weights, float[] biases) implements Layer {
        @Override
        public void record(Target target, int samples, float[] from, float[] to) {
            int width = output.width;
            int area = output.height * width;
            target.batch().forEach(area, output.channels, samples, (point, filter, sample) ->
                to[(sample * output.channels + filter) * area + point] = biases[filter]
                    + apply(filter, from, sample, window.start(point / width), window.start(point % width)));
        }

        private float apply(int filter, float[] from, int sample, int top, int left) {
            int size = window.size;
            float sum = 0;
            for (int channel = 0; channel < input.channels; channel++) {
                int plane = (sample * input.channels + channel) * input.height;
                int filterPlane = (filter * input.channels + channel) * size;
                for (int dy = 0; dy < size; dy++) {
                    for (int dx = 0; dx < size; dx++) {
                        int y = top + dy;
                        int x = left + dx;
                        if (y >= 0 && y < input.height && x >= 0 && x < input.width) {
                            float weight = weights[(filterPlane + dy) * size + dx];
                            sum = Math.fma(weight, from[(plane + y) * input.width + x], sum);
                        }
                    }
                }
            }
            return sum;
        }
    }

    /** Takes the greatest value, or the mean, of each window. */
    record Pooling(Shape input, Shape output, Window window, boolean takesMean) implements Layer {
        @Override
        public void record(Target target, int samples, float[] from, float[] to) {
            int size = window.size;
            target.batch().forEach(output.width, output.height, samples * output.channels, (x, y, plane) -> {
                float pooled = takesMean ? 0 : Float.NEGATIVE_INFINITY;
                for (int dy = 0; dy < size; dy++) {
                    int row = plane * input.height + window.start(y) + dy;
                    for (int dx = 0; dx < size; dx++) {
                        float value = from[row * input.width + window.start(x) + dx];
                        pooled = takesMean ? pooled + value : Math.max(pooled, value);
                    }
                }
                to[(plane * output.height + y) * output.width + x] = takesMean ? pooled / (size * size) : pooled;
            });
        }
    }

    /** Replaces negative values by zero. */
    record Relu(Shape output) implements Layer {
        @Override
        public void record(Target target, int samples, float[] from, float[] to) {
            target.batch().forEach(to.length, i -> to[i] = Math.max(from[i], 0));
        }
    }

    /** Turns a sample's values into probabilities. */
    record Softmax(Shape output) implements Layer {
        @Override
        public void record(Target target, int samples, float[] from, float[] to) {
            int size = output.size();
            target.batch().forEach(samples, sample -> {
                int first = sample * size;
                float greatest = Float.NEGATIVE_INFINITY;
                for (int i = 0; i < size; i++) {
                    greatest = Math.max(greatest, from[first + i]);
                }
                float total = 0;
                for (int i = 0; i < size; i++) {
                    to[first + i] = (float) Math.exp(from[first + i] - greatest);
                    total += to[first + i];
                }
                for (int i = 0; i < size; i++) {
                    to[first + i] /= total;
                }
            });
        }
    }

    /** How a square window moves over a plane. */
    record Window(int size, int stride, int padding) {
        public Window {
            Sizes.require(size > 0 && stride > 0 && padding >= 0 && padding < size,
                "a window cannot have size %d, stride %d and padding %d", size, stride, padding);
        }

        Shape over(Shape input, int channels) {
            Sizes.require(Math.min(input.height, input.width) + 2L * padding >= size,
                "a window of %d with padding %d does not fit samples of %s", size, padding, input);
            return new Shape(channels, positions(input.height), positions(input.width));
        }

        private int positions(int extent) {
            return Sizes.length((extent + 2L * padding - size) / stride + 1);
        }

        int start(int position) {
            return position * stride - padding;
        }
    }
}
