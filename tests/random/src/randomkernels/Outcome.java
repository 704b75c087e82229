package randomkernels;

import java.util.List;

/**
 * What became of one program, as a worker reports it on one line.
 *
 * @param traits what the launch showed: its rewrites, and whether it faulted
 */
record Outcome(int program, Verdict verdict, List<String> traits, String detail) {
    /** The trait of a program that may fall back, and that no device ran. */
    static final String LEFT_TO_JAVA = "left to Java";

    enum Verdict {
        AGREED,
        WRONG_VALUE,
        WRONG_EXCEPTION,
        /** It did not run on the device. */
        FELL_BACK,
        /** The worker died, or hung. */
        CRASHED
    }

    static Outcome parse(String line) {
        String[] fields = line.split("\t", 4);
        List<String> traits = fields[2].isEmpty() ? List.of() : List.of(fields[2].split(","));
        return new Outcome(Integer.parseInt(fields[0]), Verdict.valueOf(fields[1]), traits, fields[3]);
    }

    String toLine() {
        return program + "\t" + verdict + "\t" + String.join(",", traits) + "\t" + detail.replaceAll("\\s+", " ");
    }

    boolean failed() {
        return verdict != Verdict.AGREED;
    }

    /** Two failures with the same symptom probably have the same cause. */
    String symptom() {
        if (verdict != Verdict.FELL_BACK) {
            return verdict.toString();
        }
        String reason =
            detail.replaceAll("\\(.*?\\)|\\S*[0-9.]\\S*|\\b(at|from|called)\\b|[ ,]+", " ").replaceAll(" +", " ");
        return verdict + reason.substring(0, Math.min(reason.length(), 90));
    }
}
