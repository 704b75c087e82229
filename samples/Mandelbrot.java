package samples;

import java.awt.Color;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Range;

/** Draws the Mandelbrot set with a kernel whose fields are its arguments. Where there is a display, it zooms. */
public final class Mandelbrot extends Kernel {
    private static final int MAX_ITERATIONS = 1000;
    private static final int[] PALETTE = IntStream.range(0, 256).map(Mandelbrot::shade).toArray();

    final int width;
    final int height;
    final int[] pixels;
    double centerX = -0.7453;
    double centerY = 0.1127;
    double pixelSize;

    Mandelbrot(int width, int height) {
        this.width = width;
        this.height = height;
        pixels = new int[width * height];
        pixelSize = 0.012 / width;
    }

    @Override
    public void run() {
        int x = getGlobalId(0);
        int y = getGlobalId(1);
        pixels[y * width + x] = colorAt(x, y);
    }

    int colorAt(int x, int y) {
        double startRe = centerX + (x - width / 2) * pixelSize;
        double startIm = centerY + (y - height / 2) * pixelSize;
        double re = 0;
        double im = 0;
        int count = 0;
        while (count < MAX_ITERATIONS && re * re + im * im <= 4) {
            double nextRe = re * re - im * im + startRe;
            im = 2 * re * im + startIm;
            re = nextRe;
            count++;
        }
        return count == MAX_ITERATIONS ? 0 : PALETTE[count & 255];
    }

    Launch render() {
        return Device.best().execute(this, Range.of(width, height));
    }

    private static int shade(int step) {
        float glow = (float) Math.sin(Math.PI * step / 256);
        return Color.HSBtoRGB(0.66f + step / 256f, 1 - 0.6f * glow * glow, 0.15f + 0.85f * glow) & 0xffffff;
    }

    public static void main(String[] args) throws IOException {
        Options options = Options.parse(args);
        Mandelbrot set = options.small() ? new Mandelbrot(320, 180) : new Mandelbrot(1600, 900);
        System.out.printf("Mandelbrot: %d by %d pixels, up to %d iterations%n", set.width, set.height, MAX_ITERATIONS);

        int[] expected = new int[set.pixels.length];
        Report.compare(set::render, () -> IntStream.range(0, expected.length).parallel()
                .forEach(i -> expected[i] = set.colorAt(i % set.width, i / set.width)));
        Report.check(Arrays.equals(set.pixels, expected), "every pixel equals plain Java's");
        Pictures.writePng(Pictures.of(set.pixels, set.width), options.folder().resolve("mandelbrot.png"));
        if (options.window()) {
            ZoomWindow.openIfPossible(new Mandelbrot(960, 540));
        }
    }
}
