package programs;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The programs, by name. */
public enum Entry {
    MATVEC(MatVec::new), MATVEC_FAST(FastMatVec::new), SOFTMAX(Softmax::new), TRANSPOSE(Transpose::new),
    MATMUL(MatMul::new), ROWS_MATMUL(RowsMatMul::new), FLAT_MATMUL(FlatMatMul::new), PAGERANK(PageRank::new),
    JACOBI(Jacobi::new), CHAIN(Chain::new), GRADIENT(Gradient::new), PARTICLES(Particles::new), DECODE(Decode::new),
    LAYERNORM(LayerNorm::new), Q8_MATVEC(Q8MatVec::new), ATTENTION(Attention::new), COVARIANCE(Covariance::new),
    STENCIL(Stencil::new), TOTALS(() -> new Totals(10_000)), COUNTERS(() -> new Totals(64)),
    STATISTICS(Statistics::new), NEAREST(Nearest::new), COLUMN_SUMS(ColumnSums::new);

    private final Supplier<Program> maker;

    Entry(Supplier<Program> maker) {
        this.maker = maker;
    }

    public static Entry named(String label) {
        for (Entry entry : values()) {
            if (entry.toString().equals(label)) {
                return entry;
            }
        }
        throw new IllegalArgumentException("no program is named " + label + "; there are " + List.of(values()));
    }

    /** Each has the same data. */
    Program create() {
        return maker.get();
    }

    /** Whether it is also timed without {@code keep} by default. That takes long, so only twelve are. */
    boolean isTimedWithCopies() {
        return compareTo(DECODE) <= 0 && this != FLAT_MATMUL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
