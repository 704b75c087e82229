package kernels;

import java.util.List;
import java.util.Locale;
import kernels.workloads.BlackScholes;
import kernels.workloads.Blur;
import kernels.workloads.Convolution;
import kernels.workloads.Hash;
import kernels.workloads.Heat;
import kernels.workloads.Histogram;
import kernels.workloads.KMeans;
import kernels.workloads.Mandelbrot;
import kernels.workloads.MatMul;
import kernels.workloads.NBody;
import kernels.workloads.SparseProduct;
import kernels.workloads.Squares;
import kernels.workloads.Workload;

/** The workloads, at their sizes for a GPU. */
public enum Entry {
    SQUARES, PRIME, TINY, MANDELBROT, NBODY, BLACKSCHOLES, MATMUL, BLUR,
    HEAT, HISTOGRAM, SPARSE, KMEANS, CONVOLUTION, HASH,
    MANDELBROT_RECORD(MANDELBROT), NBODY_FAST(NBODY), BLACKSCHOLES_FAST(BLACKSCHOLES);

    private final Entry plain;

    Entry() {
        plain = this;
    }

    /** A form that only jcl runs. It has the answers of the plain workload, and its peers. */
    Entry(Entry plain) {
        this.plain = plain;
    }

    public static Entry named(String label) {
        for (Entry entry : values()) {
            if (entry.toString().equals(label)) {
                return entry;
            }
        }
        throw new IllegalArgumentException("no workload is named " + label + "; there are " + List.of(values()));
    }

    public Entry plain() {
        return plain;
    }

    /** The number of items is divided by {@code shrink}; for nbody, the number of pairs. */
    Workload create(double shrink) {
        double root = Math.sqrt(shrink);
        return switch (this) {
            case SQUARES -> new Squares(count(25, shrink));
            case PRIME -> new Squares(shrink == 1 ? 33_554_393 : 1_048_573);
            case TINY -> new Squares(1024);
            case MANDELBROT -> new Mandelbrot(count(12, root));
            case MANDELBROT_RECORD -> new Mandelbrot.WithRecord(count(12, root));
            case NBODY -> new NBody(count(16, root));
            case NBODY_FAST -> new NBody.Fast(count(16, root));
            case BLACKSCHOLES -> new BlackScholes(count(24, shrink));
            case BLACKSCHOLES_FAST -> new BlackScholes.Fast(count(24, shrink));
            case MATMUL -> new MatMul(count(11, root));
            case BLUR -> new Blur(count(12, root));
            case HEAT -> new Heat(count(12, root));
            case HISTOGRAM -> new Histogram(count(24, shrink));
            case SPARSE -> new SparseProduct(count(20, shrink));
            case KMEANS -> new KMeans(count(21, shrink));
            case CONVOLUTION -> new Convolution(count(12, root));
            case HASH -> new Hash(count(22, shrink));
        };
    }

    /** The name of its kernel in by_hand.cl. */
    String kernelName() {
        return this == PRIME || this == TINY ? SQUARES.toString() : toString();
    }

    /** How many items a work-item of its tuned kernel does; 0 if it has none. */
    int itemsPerTunedItem() {
        return switch (this) {
            case NBODY, KMEANS -> 1;
            case SQUARES, BLUR, CONVOLUTION -> 4;
            case MATMUL -> 16;
            case HISTOGRAM -> 64;
            default -> 0;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static int count(int powerOfTwo, double divisor) {
        return (int) ((1 << powerOfTwo) / divisor);
    }
}
