package aparapi.programs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.internal.kernel.KernelRunner;
import com.aparapi.util.swing.MultiPassKernelSwingWorker;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import javax.swing.SwingUtilities;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An interactive simulation: an explicit kernel on the halves of an image, driven by a Swing worker. */
@Timeout(60)
class ViewerTest {
    private static final int WIDTH = 30;
    private static final int HEIGHT = 20;
    private static final int ALIVE = 0xffffff;

    static final class Life extends Kernel {
        private final int[] pixels = new int[2 * WIDTH * HEIGHT];

        private int cell(int half, int x, int y) {
            return (half * HEIGHT + (y + HEIGHT) % HEIGHT) * WIDTH + (x + WIDTH) % WIDTH;
        }

        @Override
        public void run() {
            int from = getPassId() & 1;
            int x = getGlobalId() % WIDTH;
            int y = getGlobalId() / WIDTH;
            int neighbours = 0;
            for (int k = 0; k < 9; k++) {
                if (k == 4) {
                    continue;
                }
                neighbours += pixels[cell(from, x + k % 3 - 1, y + k / 3 - 1)] & 1;
            }
            boolean lives = neighbours == 3 || neighbours == 2 && pixels[cell(from, x, y)] == ALIVE;
            pixels[cell(1 - from, x, y)] = lives ? ALIVE : 0;
        }

        int[] glider(int shift) {
            int[] image = new int[WIDTH * HEIGHT];
            for (int[] at : new int[][] {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}) {
                image[cell(0, at[0] + shift, at[1] + shift)] = ALIVE;
            }
            return image;
        }
    }

    @Test
    void aGliderCrossesTheEdgesWhileAWorkerWatches() throws Exception {
        Life life = new Life();
        System.arraycopy(life.glider(0), 0, life.pixels, 0, WIDTH * HEIGHT);
        life.setExplicit(true);
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        MultiPassKernelSwingWorker worker = new MultiPassKernelSwingWorker(life) {
            private volatile boolean hasRun;

            @Override
            protected void executeKernel(Kernel kernel) {
                kernel.put(life.pixels).execute(WIDTH * HEIGHT, 4 * 45).get(life.pixels);
                hasRun = true;
            }

            @Override
            protected void updatePassId(int passId) {
                if (hasRun && passId == KernelRunner.PASS_ID_COMPLETED_EXECUTION) {
                    ended.complete(SwingUtilities.isEventDispatchThread());
                }
            }
        };
        worker.run();
        worker.get();
        assertTrue(ended.get());
        assertArrayEquals(life.glider(45), Arrays.copyOf(life.pixels, WIDTH * HEIGHT));
        assertTrue(life.isRunningCL());
    }
}
