package measure;

import java.util.List;
import java.util.stream.Stream;

/** The options of bench/run, which reach each measuring JVM as properties. */
public final class Settings {
    /** Divides the work. It is a power of four. */
    public static final int SHRINK = Integer.getInteger("bench.shrink", 1);
    /** Divides each side of a square problem. */
    public static final int SIDE_SHRINK = (int) Math.sqrt(SHRINK);
    public static final int WINDOW_MILLIS = Integer.getInteger("bench.window", 200);
    /** Null leaves it to each measurement. */
    static final Integer WARM_MILLIS = Integer.getInteger("bench.warm");
    /** The columns that were asked for by name. */
    public static final List<String> ONLY =
        Stream.of(System.getProperty("bench.only", "").split(",")).filter(name -> !name.isEmpty()).toList();

    private Settings() {
    }

    public static boolean wants(String column) {
        return ONLY.isEmpty() || ONLY.contains(column);
    }
}
