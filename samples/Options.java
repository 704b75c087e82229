package samples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The command line that all samples share.
 *
 * @param folder where pictures go
 * @param small whether to do a fraction of the work, for a quick check
 * @param window whether a window may be opened
 */
record Options(Path folder, boolean small, boolean window) {
    static Options parse(String[] args) throws IOException {
        Path folder = Path.of("");
        boolean small = false;
        boolean window = true;
        for (int i = 0; i < args.length; i++) {
            if (args[i].equals("--out") && i + 1 < args.length) {
                folder = Files.createDirectories(Path.of(args[++i]));
            } else if (args[i].equals("--small")) {
                small = true;
            } else if (args[i].equals("--no-window")) {
                window = false;
            } else {
                System.err.println("cannot use " + args[i] + "; the options are --out FOLDER, --small and --no-window");
                System.exit(2);
            }
        }
        return new Options(folder, small, window);
    }
}
