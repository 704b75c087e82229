package jcl.internal.offload.site;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * The contract between the rewriter and {@link OffloadSite}: what stands before a loop of an {@code Offload} method.
 * Classes keep their rewritten form, so any change to it needs a new {@link #VERSION}.
 *
 * <p>The call takes what {@link Hook#ENTER} gave, the first value and the bound of each counter, outermost first, and
 * then the variables that the body reads. It gives null if the loop has not run. Otherwise it gives the outermost
 * counter's final value, and then the total of each reduction, as a long or the bits of a double.
 *
 * <p>The body is a static method that runs one iteration. It takes those variables, the outermost counter's first
 * value, and the number of the iteration at each level, innermost first. With reductions, it takes in place of those
 * numbers the count of iterations at each inner level, the reduction wanted, and one number for the whole nest; and it
 * returns what that iteration adds.
 *
 * @param method the annotated method's name
 * @param file its source file; may be empty
 * @param line the loop's; 0 if unknown
 * @param role what to do if the loop cannot run as a kernel
 * @param hasSmallerLoops whether all loops directly inside this one are tried in their turn, if it runs in order
 * @param isLast whether the method runs no loop after this one
 * @param iterates whether it is a loop over an {@link Iterable}. The call then takes 0 for the bound, and the iterable
 *     as the last variable. The body takes a {@link List} of the elements in its place.
 * @param levels the counters, outermost first; none if there is no body
 * @param totals the reductions
 * @param obstacle why there is no body; null if there is one
 * @param body may be null
 * @param straggler why a loop inside this one is not tried, where others are; else null
 * @param <H> how the body is named: a {@link MethodHandle} in a running program
 */
public record OffloadForm<H>(String method, String file, int line, Role role, boolean hasSmallerLoops, boolean isLast,
    boolean iterates, List<Level> levels, List<Total> totals, Obstacle obstacle, H body, Obstacle straggler) {

    public static final String VERSION = "loop3";
    /** The same with an obstacle, where only the running program finds it. */
    public static final String DOUBT = "doubt3";
    /**
     * What jcl 0.1 wrote. The method has no {@link Hook}s and no {@link #ELEMENT} calls, and the call has neither the
     * hooks' argument nor the constants after the body. No release wrote a version 2.
     */
    public static final String VERSION_1 = "loop1";
    /**
     * The name of a call that stands before each read of an element or a primitive field in a bound. It takes the array
     * and the index, or the object.
     */
    public static final String ELEMENT = "element3";

    /** Where a call stands among those that are tried for a nest of loops. */
    public enum Role {
        /** The last try for an outermost loop, which reports a failure. */
        OUTERMOST,
        /** Several levels as one range. If it fails, fewer are tried. */
        COLLAPSED,
        /** Within another loop, which is running in order. */
        INNER
    }

    /** The condition that keeps a loop going, with the counter on its left. */
    public enum Test { LT, LE, GT, GE, NE }

    public enum Total { SUM, MIN, MAX, REAL_SUM, REAL_MIN, REAL_MAX }

    public record Obstacle(int line, String reason, String advice) {
    }

    public record Level(Test test, int step) {
        /** How many iterations there are; -1 if the counter would wrap. */
        long count(int first, int bound) {
            long distance = step > 0 ? (long) bound - first : (long) first - bound;
            long size = Math.abs((long) step);
            if (test == Test.NE && (distance < 0 || distance % size != 0)) {
                return -1;
            }
            distance += test == Test.LE || test == Test.GE ? 1 : 0;
            long count = distance <= 0 ? 0 : (distance + size - 1) / size;
            long last = first + count * step;
            return last == (int) last ? count : -1;
        }
    }

    /** As the constants of a bootstrap method. */
    public Object[] encode() {
        List<Object> parts = new ArrayList<>(List.of(method, file, line, role.name(), hasSmallerLoops ? 1 : 0,
            levels.size(), totals.size()));
        levels.forEach(level -> parts.addAll(List.of(level.test.name(), level.step)));
        totals.forEach(total -> parts.add(total.name()));
        parts.addAll(obstacle == null ? List.of(body) : List.of(obstacle.line, obstacle.reason, obstacle.advice));
        parts.addAll(List.of(isLast ? 1 : 0, iterates ? 1 : 0));
        if (straggler != null) {
            parts.addAll(List.of(straggler.line, straggler.reason, straggler.advice));
        }
        return parts.toArray();
    }

    /** The same loop, with no body. */
    public OffloadForm<H> blockedBy(Obstacle found) {
        return new OffloadForm<>(method, file, line, role, hasSmallerLoops, isLast, false, List.of(), List.of(), found,
            null, straggler);
    }

    public static <H> OffloadForm<H> decode(Object[] encoded, Class<H> bodyType) {
        Iterator<Object> parts = List.of(encoded).iterator();
        String method = (String) parts.next();
        String file = (String) parts.next();
        int line = (int) parts.next();
        Role role = Role.valueOf((String) parts.next());
        boolean hasSmallerLoops = (int) parts.next() != 0;
        Level[] levels = new Level[(int) parts.next()];
        Total[] totals = new Total[(int) parts.next()];
        Arrays.setAll(levels, i -> new Level(Test.valueOf((String) parts.next()), (int) parts.next()));
        Arrays.setAll(totals, i -> Total.valueOf((String) parts.next()));
        Obstacle obstacle = levels.length > 0 ? null : decodeObstacle(parts);
        H body = obstacle == null ? bodyType.cast(parts.next()) : null;
        boolean isLast = !parts.hasNext() || (int) parts.next() != 0;
        boolean iterates = parts.hasNext() && (int) parts.next() != 0;
        return new OffloadForm<>(method, file, line, role, hasSmallerLoops, isLast, iterates, List.of(levels),
            List.of(totals), obstacle, body, parts.hasNext() ? decodeObstacle(parts) : null);
    }

    private static Obstacle decodeObstacle(Iterator<Object> parts) {
        return new Obstacle((int) parts.next(), (String) parts.next(), (String) parts.next());
    }
}
