package jcl.internal.runtime;

import java.util.Locale;
import jcl.internal.base.Settings;

/**
 * Switches for tests, which make the runtime take a path that it would not choose. They start from the property
 * {@code jcl.internal.force}, a list with commas such as {@code copies,audit}.
 */
public enum Forced {
    /** Treats a CPU device like a GPU: every array is copied, and short queued launches go to a submitter. */
    COPIES,
    /** Keeps all checks, poisons what is not uploaded, and fails a launch in which a proven check fires. */
    AUDIT,
    /** Uses lanes wherever they are legal. */
    LANES,
    /** Uses tiles or bins wherever they are legal. */
    TILES,
    /** Slices wherever that is legal. */
    SLICES,
    /** Uses no rewrite, and fuses no steps. */
    PLAIN,
    /** Takes the shortcut of short launches: a GPU reaches small arrays over the bus, and a CPU's host stays awake. */
    SHORTCUT,
    /** Uses teams wherever they are legal, and each kind in turn from launch to launch. */
    TEAMS,
    /** Likewise uses product tiles, or else just the best order of the ids. */
    PRODUCTS,
    /** Does without doubles, atomics on long and exact float division, and flushes denormals. */
    WEAK,
    /**
     * Takes every driver for one that must pass the self-test, and that {@link #WEAK} cannot ask to flush. For the
     * self-test, this and the next count only from the JVM's start.
     */
    UNTESTED,
    /** Makes the self-test compute a wrong answer. */
    MISCOMPUTE,
    /** Cuts every kernel into functions, of a few statements each. */
    FUNCTIONS,
    /** Enqueues each kernel in pieces wherever that is legal, as for a long one on a GPU with a display. */
    PIECES;

    private static volatile int mask = parse(Settings.INTERNAL_FORCE.value());

    /** Replaces the switches of all later launches. */
    public static void set(Forced... switches) {
        int bits = 0;
        for (Forced each : switches) {
            bits |= 1 << each.ordinal();
        }
        mask = bits;
    }

    public boolean isSet() {
        return (mask & 1 << ordinal()) != 0;
    }

    /** The bits are those of src/runtime/device/forced.h. */
    static int mask() {
        return mask;
    }

    private static int parse(String list) {
        int bits = 0;
        for (String name : list == null ? new String[0] : list.split(",")) {
            bits |= 1 << valueOf(name.strip().toUpperCase(Locale.ROOT)).ordinal();
        }
        return bits;
    }
}
