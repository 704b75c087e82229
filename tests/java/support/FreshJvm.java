package support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcl.internal.runtime.ComputeDevice;

/** Runs a main class of the tests in a JVM of its own, for what a process decides only once. */
public final class FreshJvm {
    private static final int LIMIT_SECONDS = 120;
    private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"([0-9]+)");

    private FreshJvm() {
    }

    /** Intel's CPU runtime keeps a process from ending until its kernels have. */
    public static void assumeDriverLetsItExit() {
        ComputeDevice cpu = ComputeDevice.find("cpu");
        assumeFalse(cpu != null && cpu.platformName().contains("Intel"), "the driver waits for its kernels");
    }

    /** The home of a JDK of that release or later: the running one, or one that is installed beside it; else null. */
    public static Path jdkFrom(int feature) throws IOException {
        Path own = Path.of(System.getProperty("java.home"));
        try (Stream<Path> neighbours = Files.list(own.getParent())) {
            for (Path home : Stream.concat(Stream.of(own), neighbours).toList()) {
                Path release = home.resolve("release");
                Matcher version = VERSION.matcher(Files.isReadable(release) ? Files.readString(release) : "");
                if (Files.isExecutable(home.resolve("bin/java")) && version.find()
                    && Integer.parseInt(version.group(1)) >= feature) {
                    return home;
                }
            }
        }
        return null;
    }

    /** Gives its output and errors together, and fails unless it exits with 0. */
    public static String run(Class<?> main, Map<String, String> environment, String... options)
        throws IOException, InterruptedException {
        return run(List.of(), 0, main, environment, options);
    }

    /** The same under a wrapper, which gets the java command as further arguments, and with any exit status. */
    public static String run(List<String> wrapper, int status, Class<?> main, Map<String, String> environment,
        String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-ea",
            "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(options));
        command.add(main.getName());
        Path log = Files.createTempFile("jcl-test", ".log");
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeAll(List.of("JCL_DEVICE", "JCL_PLACEMENT", "JCL_STRICT"));
        if (environment.containsKey("OCL_ICD_VENDORS")) {
            builder.environment().remove("OCL_ICD_FILENAMES");
        }
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            boolean hasEnded = process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertTrue(hasEnded, () -> "it did not end:\n" + output);
            assertEquals(status, process.exitValue(), output);
            return output;
        } finally {
            process.destroyForcibly();
            // On Windows, the console of a process that has ended may still hold the file.
            if (!log.toFile().delete()) {
                log.toFile().deleteOnExit();
            }
        }
    }
}
