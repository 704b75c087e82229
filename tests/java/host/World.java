package host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jcl.Kernel;
import jcl.Launch;

/** A kernel with data of its own. One copy runs on the device and another as a plain loop, and they must agree. */
abstract class World extends Kernel {
    static final int ITEMS = 24;

    final long[] out = new long[ITEMS];

    abstract void item(int i);

    /** What the items write, apart from {@link #out}: values, arrays, or arrays of those. */
    Object state() {
        return null;
    }

    @Override
    public final void run() {
        item(getGlobalId());
    }

    static <W extends World> void agrees(Supplier<W> maker) {
        agreesAfterEach(maker, List.of());
    }

    /** Launches once, and again after each change. */
    static <W extends World> void agreesAfterEach(Supplier<W> maker, List<Consumer<W>> changes) {
        W subject = maker.get();
        W twin = maker.get();
        compare(subject, twin, "at first");
        for (int i = 0; i < changes.size(); i++) {
            changes.get(i).accept(subject);
            changes.get(i).accept(twin);
            compare(subject, twin, "after change " + i);
        }
    }

    private static void compare(World subject, World twin, String when) {
        for (int i = 0; i < ITEMS; i++) {
            twin.item(i);
        }
        Launch launch = subject.execute(ITEMS);
        assertTrue(launch.onDevice(), launch::reason);
        assertArrayEquals(new Object[] {twin.out, twin.state()}, new Object[] {subject.out, subject.state()},
            () -> when + "\n" + launch.source());
    }
}
