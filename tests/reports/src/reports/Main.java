package reports;

import java.util.List;

/** Runs every report. Each is modelled on a kind of fault that users of Aparapi have met. */
public final class Main {
    private static final List<Runnable> REPORTS = List.of(
            new AtomicHistogram(), new DerivedGroupSize(), new DisposeAndReuse(), new EdgeArithmetic(),
            new EmptyLaunch(), new GpuModeAnywhere(), new GroupScan(), new IndexPastEnd(), new JaggedRows(),
            new LibraryCalls(), new LoopBreak(), new OddSizeInJava(), new OuterSettings(), new ScratchArray(),
            new SequentialMode(), new ThreadsAfterDispose(), new WideArithmetic(), new WriteViaParameter());

    private Main() {
    }

    public static void main(String[] args) {
        int passed = 0;
        for (Runnable report : REPORTS) {
            try {
                report.run();
                passed++;
            } catch (RuntimeException | AssertionError e) {
                System.out.println("FAILED " + report.getClass().getSimpleName() + ": " + e);
            }
        }
        System.out.println("passed " + passed + " of " + REPORTS.size());
        System.exit(passed == REPORTS.size() ? 0 : 1);
    }
}
