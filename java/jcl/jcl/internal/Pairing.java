package jcl.internal;

import jcl.Launch;
import jcl.Range;
import jcl.internal.host.OwnFields;

/** The end of a reduction: combines its partial results in pairs, and leaves the total in the first. */
final class Pairing extends Work {
    private final Series series;
    private final long[] values;

    Pairing(Series series, long[] values) {
        this.series = series;
        this.values = values;
    }

    /** Java does it, unless the user's combiner may read arrays that a device keeps. */
    void runAfter(Launch terms, boolean hasUsersCombiner) {
        Place place = hasUsersCombiner && values.length > 1 && Scope.isAnyOpen() ? placeWithCurrentData(terms) : null;
        if (place == null) {
            pairUp();
            return;
        }
        try {
            place.execute(this, Range.of(1));
        } finally {
            Engine.setLastLaunch(terms);
        }
    }

    /** Null if it uses no kept array. */
    private Place placeWithCurrentData(Launch terms) {
        try (Launcher launcher = Launcher.acquire()) {
            if (launcher.bind(this, "run", OwnFields.RACE) && Loan.keeperOf(launcher.binding()) == null) {
                return null;
            }
            return (Place) terms.device();
        }
    }

    @Override
    public void run() {
        for (int width = 1; width < values.length; width *= 2) {
            for (int left = 0; left < values.length - width; left += 2 * width) {
                values[left] = series.combine(values[left], values[left + width]);
            }
        }
    }

    @Override
    Class<?> code() {
        return series.code();
    }

    @Override
    void runInJava(Range range, int threads) {
        pairUp();
    }

    private void pairUp() {
        Loops.COPIES.get(code()).pairUp(series, values, values.length);
    }
}
