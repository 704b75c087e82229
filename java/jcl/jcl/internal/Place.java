package jcl.internal;

import static jcl.internal.Reduction.Dealing.CONSECUTIVE;
import static jcl.internal.Reduction.Dealing.INTERLEAVED;

import jcl.Batch;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;
import jcl.Parallel.DoubleCombiner;
import jcl.Parallel.DoubleTerm;
import jcl.Parallel.LongCombiner;
import jcl.Parallel.LongTerm;
import jcl.Range;
import jcl.Resident;

/** What all devices share: each call becomes a kernel and a range for the {@link Engine}. */
public class Place implements Device {
    static final Place JAVA = new Place("Java");
    static final Place AUTOMATIC = new Place("automatic");

    private final String name;

    Place(String name) {
        this.name = name;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public boolean isGpu() {
        return false;
    }

    @Override
    public final Launch execute(Kernel kernel, Range range) {
        return Engine.run(kernel, range, this);
    }

    @Override
    public final Launch forEach(int size, Body body) {
        return execute(new ForEach.Line(body), Range.of(size));
    }

    @Override
    public final Launch forEach(int width, int height, Body2D body) {
        return execute(new ForEach.Plane(body), Range.of(width, height));
    }

    @Override
    public final Launch forEach(int width, int height, int depth, Body3D body) {
        return execute(new ForEach.Box(body), Range.of(width, height, depth));
    }

    @Override
    public final long sumLong(int size, LongTerm term) {
        return reduce(new Reduction.OfLongs(size, INTERLEAVED, 0, term, Long::sum)).result();
    }

    @Override
    public final long minLong(int size, LongTerm term) {
        return reduce(new Reduction.OfLongs(size, INTERLEAVED, Long.MAX_VALUE, term, Math::min)).result();
    }

    @Override
    public final long maxLong(int size, LongTerm term) {
        return reduce(new Reduction.OfLongs(size, INTERLEAVED, Long.MIN_VALUE, term, Math::max)).result();
    }

    @Override
    public final long reduceLong(int size, long identity, LongTerm term, LongCombiner combiner) {
        return reduce(new Reduction.OfLongs(size, CONSECUTIVE, identity, term, combiner)).result();
    }

    @Override
    public final double sumDouble(int size, DoubleTerm term) {
        return reduce(new Reduction.OfDoubles(size, INTERLEAVED, 0, term, Double::sum)).result();
    }

    @Override
    public final double minDouble(int size, DoubleTerm term) {
        return reduce(new Reduction.OfDoubles(size, INTERLEAVED, Double.POSITIVE_INFINITY, term, Math::min))
            .result();
    }

    @Override
    public final double maxDouble(int size, DoubleTerm term) {
        return reduce(new Reduction.OfDoubles(size, INTERLEAVED, Double.NEGATIVE_INFINITY, term, Math::max))
            .result();
    }

    @Override
    public final double reduceDouble(int size, double identity, DoubleTerm term, DoubleCombiner combiner) {
        return reduce(new Reduction.OfDoubles(size, CONSECUTIVE, identity, term, combiner)).result();
    }

    @Override
    public final Resident keep(Object first, Object... more) {
        return Scope.open(fixed(), Scope.leavesOf(first, more));
    }

    @Override
    public final Batch batch() {
        return new Steps(fixed());
    }

    @Override
    public final String toString() {
        return name;
    }

    private Place fixed() {
        return this == AUTOMATIC ? Devices.best() : this;
    }

    private <R extends Reduction<?>> R reduce(R reduction) {
        execute(reduction, reduction.range());
        return reduction;
    }
}
