import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClasspathRoots;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs the JUnit tests of a folder, but for the classes and methods that a file lists. JUnit's own launcher cannot
 * leave out a method. The arguments are the folder, the file, and a pattern that is sought in the classes' names.
 */
public final class OldTests {
    private static final int STACK_LINES = 6;

    private OldTests() {
    }

    public static void main(String[] arguments) throws IOException {
        List<String> leftOut = Files.readAllLines(Path.of(arguments[1]));
        String[] leftOutClasses = leftOut.stream().map(Pattern::quote).toArray(String[]::new);
        PostDiscoveryFilter methods = test -> FilterResult.includedIf(!leftOut.contains(nameOf(test)));
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
            .selectors(selectClasspathRoots(Set.of(Path.of(arguments[0]))))
            .filters(ClassNameFilter.includeClassNamePatterns("(?=.*(" + arguments[2] + ")).*Test"),
                ClassNameFilter.excludeClassNamePatterns(leftOutClasses), methods).build(), listener);
        TestExecutionSummary summary = listener.getSummary();
        summary.printFailuresTo(new PrintWriter(System.out), STACK_LINES);
        System.out.printf("%d passed, %d failed, %d skipped%n", summary.getTestsSucceededCount(),
            summary.getTotalFailureCount(), summary.getTestsSkippedCount() + summary.getTestsAbortedCount());
        System.exit(summary.getTotalFailureCount() == 0 && summary.getTestsSucceededCount() > 0 ? 0 : 1);
    }

    private static String nameOf(TestDescriptor test) {
        return test.getSource().orElse(null) instanceof MethodSource method
            ? method.getClassName() + "#" + method.getMethodName() : test.getDisplayName();
    }
}
