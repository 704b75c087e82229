package api;

import jcl.Launch;
import measure.Clock;
import measure.Figures;

/** Times two forms of the same work. */
final class Forms {
    private static final Clock CLOCK = Clock.warming(200);

    private Forms() {
    }

    static void compare(String row, Runnable base, Runnable form) {
        compare(CLOCK, row, base, form);
    }

    static void compare(Clock clock, String row, Runnable base, Runnable form) {
        double[] times = clock.sideBySide(base, form);
        print(row, times[0], times[1]);
    }

    /** Each call ends with a wait for its last launch, which on kept data may only be queued. */
    static void compareKept(String row, Runnable base, Runnable form) {
        compare(row, waiting(base), waiting(form));
    }

    static void print(String row, double base, double time) {
        new Figures(row).put("base", base).put("time", time).put("ratio", time / base).print();
    }

    static Runnable waiting(Runnable call) {
        return () -> {
            call.run();
            Launch.last().totalTime();
        };
    }

    static void require(boolean isRight) {
        if (!isRight) {
            throw new AssertionError("the answer is wrong");
        }
    }
}
