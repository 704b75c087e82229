package measure;

import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * What a measuring process tells bench/run about one row of a table. It is a line of {@code figures}, the row's name
 * and pairs such as {@code whole=1.5}, with tabs between them. Times are in milliseconds.
 */
public final class Figures {
    public static final String MARK = "figures\t";
    public static final String READY = "awaiting its turn";

    private final StringBuilder line = new StringBuilder(MARK);

    public Figures(Object row) {
        line.append(row);
    }

    /** Ends the preparation, which other processes may do at the same time, and waits until the machine is quiet. */
    public static void awaitTurn() {
        System.out.println(READY);
        try {
            System.in.read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Figures put(String name, Object value) {
        line.append('\t').append(name).append('=').append(value instanceof Double time ? time.floatValue() : value);
        return this;
    }

    public void print() {
        System.out.println(line);
    }
}
