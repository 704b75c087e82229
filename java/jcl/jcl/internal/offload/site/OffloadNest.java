package jcl.internal.offload.site;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import jcl.Kernel;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;
import jcl.Parallel.LongCombiner;
import jcl.Parallel.LongTerm;
import jcl.Range;
import jcl.internal.kernels.Fold;
import jcl.internal.kernels.ForEach;
import jcl.internal.offload.site.OffloadForm.Total;

/** One execution of a nest of counted loops, as kernels. */
final class OffloadNest {
    private final OffloadForm<?> form;
    private final Object[] arguments;
    private final int depth;
    /** Innermost first, as the dimensions of a range are. */
    private final int[] counts = {1, 1, 1};
    /** Negative if they cannot be counted. */
    private long iterations = 1;

    /** Has an item for each term of a reduction, whose own items take several. It is examined but never run. */
    private static final class OneTermPerItem extends Kernel {
        private final LongTerm term;

        OneTermPerItem(LongTerm term) {
            this.term = term;
        }

        @Override
        public void run() {
            // Without the store, the loads that the term needs would be dead code.
            long[] kept = new long[1];
            kept[0] = term.at(getGlobalId(0));
        }
    }

    OffloadNest(OffloadForm<?> form, Object[] arguments) {
        this.form = form;
        this.arguments = arguments;
        depth = form.levels().size();
        for (int level = 0; level < depth && iterations > 0; level++) {
            long count = form.levels().get(level).count((int) arguments[2 * level], (int) arguments[2 * level + 1]);
            counts[depth - 1 - level] = (int) count;
            iterations = iterations * count > Integer.MAX_VALUE ? -1 : iterations * count;
        }
    }

    boolean isCountable() {
        return iterations >= 0;
    }

    long iterations() {
        return iterations;
    }

    /** A kernel with one item for each iteration. */
    Kernel oneItemEach(OffloadBody body) {
        Object lambda = lambda(body, 0);
        if (lambda instanceof LongTerm term) {
            return new OneTermPerItem(term);
        }
        return switch (depth) {
            case 1 -> new ForEach().of((Body) lambda);
            case 2 -> new ForEach().of((Body2D) lambda);
            default -> new ForEach().of((Body3D) lambda);
        };
    }

    /** The range of that kernel. */
    int[] itemSizes() {
        return form.totals().isEmpty() ? counts : new int[] {(int) iterations, 1, 1};
    }

    /** Runs it, with what runs a kernel for each iteration and what runs a reduction. Gives the call's results. */
    long[] launch(OffloadBody body, Consumer<Range> each, ToLongFunction<Fold> reduce) {
        long[] results = new long[1 + form.totals().size()];
        results[0] = (int) arguments[0] + (long) counts[depth - 1] * form.levels().get(0).step();
        if (form.totals().isEmpty()) {
            each.accept(range());
        }
        for (int i = 0; i < form.totals().size(); i++) {
            Total total = form.totals().get(i);
            Fold fold =
                Fold.reduceLong((int) iterations, identity(total), (LongTerm) lambda(body, i), combiner(total));
            results[1 + i] = reduce.applyAsLong(fold.interleaved());
        }
        return results;
    }

    private Range range() {
        return switch (depth) {
            case 1 -> Range.of(counts[0]);
            case 2 -> Range.of(counts[0], counts[1]);
            default -> Range.of(counts[0], counts[1], counts[2]);
        };
    }

    private Object lambda(OffloadBody body, int total) {
        int next = arguments.length - 2 * depth;
        boolean reduces = !form.totals().isEmpty();
        Object[] captured = Arrays.copyOfRange(arguments, 2 * depth, arguments.length + 1 + (reduces ? depth : 0));
        captured[next++] = arguments[0];
        for (int i = 0; reduces && i < depth; i++) {
            captured[next++] = i < depth - 1 ? counts[i] : total;
        }
        return body.capturing(captured);
    }

    private static long identity(Total total) {
        return switch (total) {
            case SUM -> 0;
            case MIN -> Long.MAX_VALUE;
            case MAX -> Long.MIN_VALUE;
            case REAL_SUM -> bits(-0.0);
            case REAL_MIN -> bits(Double.POSITIVE_INFINITY);
            case REAL_MAX -> bits(Double.NEGATIVE_INFINITY);
        };
    }

    @SuppressWarnings("serial") // Combiners are serializable only so that they can describe themselves.
    private static LongCombiner combiner(Total total) {
        return switch (total) {
            case SUM -> Long::sum;
            case MIN -> Math::min;
            case MAX -> Math::max;
            case REAL_SUM -> (a, b) -> bits(real(a) + real(b));
            case REAL_MIN -> (a, b) -> bits(Math.min(real(a), real(b)));
            case REAL_MAX -> (a, b) -> bits(Math.max(real(a), real(b)));
        };
    }

    private static long bits(double real) {
        return Double.doubleToRawLongBits(real);
    }

    private static double real(long bits) {
        return Double.longBitsToDouble(bits);
    }
}
