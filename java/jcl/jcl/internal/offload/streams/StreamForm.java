package jcl.internal.offload.streams;

/**
 * The contract between the rewriter and {@link StreamSite}. Classes keep their rewritten form, so any change to it
 * needs a new {@link #VERSION}.
 *
 * <p>All calls of a pipeline stay where they were, so the JDK's stream is always built. Their arguments are also put in
 * an array of <em>parts</em>, in order, from element 1 on; a list counts as the argument of its {@code stream} call.
 * The first operand of the last call passes through {@code OffloadLinker.enterPipeline}, which gives it back, or gives
 * a stand-in if a device has done the work. {@code leavePipeline} follows the call.
 *
 * <p>The description is a list of lines: the version; a name that no other pipeline has; the place in the source; why
 * the pipeline always runs as written, or nothing; and the calls but for {@code parallel} and {@code sequential}, each
 * like {@code IntStream.map/1} with its number of parts. If there is such a reason, the operand and parts are null.
 */
public final class StreamForm {
    public static final String VERSION = "stream1";
    public static final String SEPARATOR = "\n";
    public static final String SET_ALL = "Arrays.parallelSetAll";

    private static final int FIRST_CALL = 4;

    final String place;
    /** Null if there is none. */
    final String obstacle;
    private final String[] calls;
    /** By call, and then one past the last. */
    private final int[] firstParts;

    StreamForm(String description) {
        boolean isKnown = description.startsWith(VERSION + SEPARATOR);
        String[] lines = description.split(SEPARATOR, -1);
        place = isKnown ? lines[2] : "an unknown place";
        obstacle = !isKnown ? "another version of jcl has rewritten it; build it again"
            : lines[3].isEmpty() ? null : lines[3];
        calls = new String[isKnown ? lines.length - FIRST_CALL : 0];
        firstParts = new int[calls.length + 1];
        firstParts[0] = 1;
        for (int i = 0; i < calls.length; i++) {
            String line = lines[FIRST_CALL + i];
            int slash = line.indexOf('/');
            calls[i] = line.substring(0, slash);
            firstParts[i + 1] = firstParts[i] + Integer.parseInt(line.substring(slash + 1));
        }
    }

    /** The index of the last call. The source's is 0. */
    int end() {
        return calls.length - 1;
    }

    /** Such as {@code IntStream.map}. */
    String call(int index) {
        return calls[index];
    }

    int partCount(int call) {
        return firstParts[call + 1] - firstParts[call];
    }

    /** The call's last argument, or null if it has none. */
    Object function(int call, Object[] parts) {
        return partCount(call) == 0 ? null : parts[firstParts[call + 1] - 1];
    }

    boolean filters() {
        for (String call : calls) {
            if (call.endsWith(".filter")) {
                return true;
            }
        }
        return false;
    }
}
