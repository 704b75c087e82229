package api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcl.Parallel;
import measure.Clock;
import streams.plain.Programs;

/** Times whole programs that know nothing of jcl, from the JVM's start to its exit, with and without the agent. */
public final class WithAgent {
    /** By default only every third program is run. */
    private static final int STRIDE = 3;
    /** A program is run again, up to three times, until it has had this long. */
    private static final double ENOUGH_MILLIS = 300;

    private WithAgent() {
    }

    private record Run(double millis, String output) {
    }

    public static void main(String[] arguments) throws URISyntaxException {
        String size = arguments.length > 0 ? arguments[0] : "100000";
        String rounds = arguments.length > 1 ? arguments[1] : "1";
        int[] numbers = arguments.length > 2 ? Arrays.stream(arguments).skip(2).mapToInt(Integer::parseInt).toArray()
            : IntStream.iterate(0, number -> number < Programs.COUNT, number -> number + STRIDE).toArray();
        Path jar = Path.of(Parallel.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        for (int number : numbers) {
            double plain = Double.POSITIVE_INFINITY;
            double withAgent = Double.POSITIVE_INFINITY;
            for (int turn = 0; turn == 0 || turn < 3 && turn * plain < ENOUGH_MILLIS; turn++) {
                Run first = run("-Dplain", size, rounds, number);
                Run second = run("-javaagent:" + jar + "=streams=streams.plain", size, rounds, number);
                if (!first.output.equals(second.output)) {
                    throw new IllegalStateException("program " + number + " prints something else with the agent");
                }
                plain = Math.min(plain, first.millis);
                withAgent = Math.min(withAgent, second.millis);
            }
            Forms.print("program " + number, plain, withAgent);
        }
    }

    private static Run run(String option, String size, String rounds, int number) {
        List<String> command = List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), option,
            "-cp", System.getProperty("java.class.path"), Programs.class.getName(), size, rounds,
            Integer.toString(number));
        StringBuilder output = new StringBuilder();
        return new Run(Clock.once(() -> output.append(outputOf(command))), output.toString());
    }

    private static String outputOf(List<String> command) {
        try {
            Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed");
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
