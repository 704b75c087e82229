package support;

import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test under {@code jcl.strict} and with real copies, since a CPU device's shared memory hides stale data. */
public final class Strict implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        System.setProperty("jcl.strict", "true");
        Forced.set(Forced.COPIES);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        System.clearProperty("jcl.strict");
        Forced.set();
    }
}
