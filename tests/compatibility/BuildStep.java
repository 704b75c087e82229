package jcl.internal.offload;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Hides today's build step from the old release's tests, so that the old one rewrites their classes. */
public final class BuildStep {
    private BuildStep() {
    }

    public static void main(String[] paths) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin/java").toString(),
            "-XX:TieredStopAtLevel=1", "-jar", System.getProperty("old.jar")));
        command.addAll(List.of(paths));
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IOException("the old build step failed on " + List.of(paths));
        }
    }
}
