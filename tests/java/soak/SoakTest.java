package soak;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import jcl.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SoakTest {
    /** The others need the agent, or take long to build. MishapTest runs them. */
    private static final List<String> CHORES = List.of("lambda", "automatic", "groups", "objects", "sum", "resident",
        "batch", "fault", "buffer", "queued", "kept objects");
    private static final int TIMES_EACH = 40;

    @Test
    @Timeout(180)
    void sixteenThreadsGetRightAnswersWhileCollectionsRun() throws Exception {
        Soak soak = new Soak(Device.best(), 16);
        do {
            soak.run(CHORES, Duration.ofSeconds(1));
        } while (Collections.min(soak.counts().values()) < TIMES_EACH);
        assertEquals(CHORES.size(), soak.counts().size());
    }
}
