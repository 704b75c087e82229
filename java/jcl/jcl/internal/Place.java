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
import jcl.internal.Reduction.Dealing;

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
        return runAndRelease(Range.of(size), ForEach.spare().of(body));
    }

    @Override
    public final Launch forEach(int width, int height, Body2D body) {
        return runAndRelease(Range.of(width, height), ForEach.spare().of(body));
    }

    @Override
    public final Launch forEach(int width, int height, int depth, Body3D body) {
        return runAndRelease(Range.of(width, height, depth), ForEach.spare().of(body));
    }

    @Override
    public final long sumLong(int size, LongTerm term) {
        return reduceLong(size, INTERLEAVED, 0, term, Long::sum);
    }

    @Override
    public final long minLong(int size, LongTerm term) {
        return reduceLong(size, INTERLEAVED, Long.MAX_VALUE, term, Math::min);
    }

    @Override
    public final long maxLong(int size, LongTerm term) {
        return reduceLong(size, INTERLEAVED, Long.MIN_VALUE, term, Math::max);
    }

    @Override
    public final long reduceLong(int size, long identity, LongTerm term, LongCombiner combiner) {
        return reduceLong(size, CONSECUTIVE, identity, term, combiner);
    }

    @Override
    public final double sumDouble(int size, DoubleTerm term) {
        return reduceDouble(size, INTERLEAVED, 0, term, Double::sum);
    }

    @Override
    public final double minDouble(int size, DoubleTerm term) {
        return reduceDouble(size, INTERLEAVED, Double.POSITIVE_INFINITY, term, Math::min);
    }

    @Override
    public final double maxDouble(int size, DoubleTerm term) {
        return reduceDouble(size, INTERLEAVED, Double.NEGATIVE_INFINITY, term, Math::max);
    }

    @Override
    public final double reduceDouble(int size, double identity, DoubleTerm term, DoubleCombiner combiner) {
        return reduceDouble(size, CONSECUTIVE, identity, term, combiner);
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

    private long reduceLong(int size, Dealing dealing, long identity, LongTerm term, LongCombiner combiner) {
        return new Reduction(size, dealing, identity, new Series.OfLongs(term, combiner)).runOn(this);
    }

    private double reduceDouble(int size, Dealing dealing, double identity, DoubleTerm term, DoubleCombiner combiner) {
        Series series = new Series.OfDoubles(term, combiner);
        return Double.longBitsToDouble(
            new Reduction(size, dealing, Double.doubleToRawLongBits(identity), series).runOn(this));
    }

    private Launch runAndRelease(Range range, ForEach loop) {
        try (loop) {
            return execute(loop, range);
        }
    }
}
