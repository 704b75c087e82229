package jcl.ops;

import java.util.ArrayList;
import java.util.List;
import jcl.Batch;
import jcl.Device;
import jcl.ops.Layer.Shape;
import jcl.ops.Layer.Window;

/**
 * A neural network for inference: a chain of layers that runs as one batch.
 *
 * <pre>{@code
 * Network digits = Network.input(1, 28, 28)
 *     .convolution(5, 1, 0, filters, filterBiases).relu().maxPool(2, 2)
 *     .dense(weights, biases).softmax();
 * digits.run(gpu, images, probabilities);
 * }</pre>
 *
 * <p>A sample is laid out by channel, then row, then column. A network is immutable: adding a layer checks its shapes
 * and gives a new network. Weights are not copied, so they can be trained in place, or kept on a device.
 */
public final class Network {
    private final Shape input;
    private final List<Layer> layers;

    private Network(Shape input, List<Layer> layers) {
        this.input = input;
        this.layers = layers;
    }

    /**
     * {@return a network without layers}
     *
     * @param channels the planes of a sample
     * @param height the rows of a plane
     * @param width the values of a row
     */
    public static Network input(int channels, int height, int width) {
        return new Network(new Shape(channels, height, width), List.of());
    }

    /**
     * {@return this network followed by a fully connected layer}
     *
     * @param weights a row for each input and a column for each output
     * @param biases one for each output
     */
    public Network dense(Matrix weights, float[] biases) {
        Sizes.require(weights.rows() == outputSize() && weights.columns() == biases.length,
            "samples of %s and %d biases need a %d x %d matrix, not a %s", output(), biases.length, outputSize(),
            biases.length, weights);
        return then(new Layer.Dense(new Shape(biases.length, 1, 1), weights, biases));
    }

    /**
     * {@return this network followed by a 2-D convolution, whose filters are not mirrored}
     *
     * @param size the side of a filter
     * @param stride the distance between its positions
     * @param padding the zeros added on each side of the input; fewer than {@code size}
     * @param weights by filter, then input channel, then row, then column
     * @param biases one for each filter
     */
    public Network convolution(int size, int stride, int padding, float[] weights, float[] biases) {
        Window window = new Window(size, stride, padding);
        Shape result = window.over(output(), biases.length);
        Sizes.require((double) biases.length * output().channels() * size * size == weights.length,
            "%d filters of %d x %d x %d do not have %d weights", biases.length, output().channels(), size, size,
            weights.length);
        return then(new Layer.Convolution(output(), result, window, weights, biases));
    }

    /** {@return this network with its negative outputs replaced by zero} */
    public Network relu() {
        return then(new Layer.Relu(output()));
    }

    /**
     * {@return this network followed by the greatest value of each window that fits}
     *
     * @param size the side of a window
     * @param stride the distance between windows
     */
    public Network maxPool(int size, int stride) {
        return pool(new Window(size, stride, 0), false);
    }

    /**
     * {@return this network followed by the mean of each window that fits}
     *
     * @param size the side of a window
     * @param stride the distance between windows
     */
    public Network averagePool(int size, int stride) {
        return pool(new Window(size, stride, 0), true);
    }

    /** {@return this network with all outputs of a sample turned into probabilities} */
    public Network softmax() {
        return then(new Layer.Softmax(output()));
    }

    /** {@return the number of values that a sample gives} */
    public int outputSize() {
        return output().size();
    }

    /**
     * Runs samples through the network, and waits.
     *
     * @param device where it runs
     * @param inputs any number of samples, end to end
     * @param outputs {@link #outputSize} elements for each
     */
    public void run(Device device, float[] inputs, float[] outputs) {
        perform(Target.on(device), inputs, outputs);
    }

    /**
     * Adds the steps of {@link #run} to a batch.
     *
     * @param batch the batch
     * @param inputs any number of samples, end to end
     * @param outputs {@link #outputSize} elements for each
     */
    public void addTo(Batch batch, float[] inputs, float[] outputs) {
        perform(Target.in(batch), inputs, outputs);
    }

    void perform(Target target, float[] inputs, float[] outputs) {
        int samples = inputs.length / input.size();
        Sizes.require(!layers.isEmpty(), "the network has no layers");
        Sizes.require(inputs.length % input.size() == 0, "%d inputs are not whole samples of %s", inputs.length, input);
        Sizes.require((long) samples * outputSize() == outputs.length, "%d samples of %s do not fill %d outputs",
            samples, output(), outputs.length);
        Sizes.requireDistinct(inputs, outputs);
        List<float[]> values = new ArrayList<>(List.of(inputs));
        for (Layer layer : layers.subList(0, layers.size() - 1)) {
            values.add(new float[Sizes.length((long) samples * layer.output().size())]);
        }
        values.add(outputs);
        target.perform(batch -> {
            values.subList(1, layers.size()).forEach(batch::scratch);
            Target steps = new Target(target.device(), batch, target.favoursGroups());
            for (int i = 0; i < layers.size(); i++) {
                layers.get(i).record(steps, samples, values.get(i), values.get(i + 1));
            }
        });
    }

    private Network pool(Window window, boolean takesMean) {
        return then(new Layer.Pooling(output(), window.over(output(), output().channels()), window, takesMean));
    }

    private Shape output() {
        return layers.isEmpty() ? input : layers.get(layers.size() - 1).output();
    }

    private Network then(Layer layer) {
        List<Layer> longer = new ArrayList<>(layers);
        longer.add(layer);
        return new Network(input, longer);
    }
}
