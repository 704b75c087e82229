package soak;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.Collections;
import jcl.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SoakTest {
    private static final int KINDS_OF_CHORE = 9;
    private static final int TIMES_EACH = 40;

    @Test
    @Timeout(180)
    void sixteenThreadsGetRightAnswersWhileCollectionsRun() throws Exception {
        Soak soak = new Soak(Device.best(), 16);
        do {
            soak.run(Duration.ofSeconds(1));
        } while (Collections.min(soak.counts().values()) < TIMES_EACH);
        assertEquals(KINDS_OF_CHORE, soak.counts().size());
    }
}
