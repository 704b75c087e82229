package jcl.internal.command;

import java.util.List;
import jcl.internal.offload.BuildStep;

/** {@code java -jar jcl.jar}: checks the machine, prints the version, or is the build step. */
public final class Main {
    private Main() {
    }

    public static void main(String[] args) {
        if (List.of(args).equals(List.of("--doctor"))) {
            System.exit(Doctor.examine() ? 0 : 1);
        }
        if (List.of(args).equals(List.of("--version"))) {
            System.out.println("jcl " + Main.class.getPackage().getImplementationVersion());
        } else {
            BuildStep.main(args);
        }
    }
}
