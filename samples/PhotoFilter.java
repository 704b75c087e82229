package samples;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import jcl.Batch;
import jcl.Device;
import jcl.Launch;
import jcl.ops.BufferedImages;
import jcl.ops.Images;
import jcl.ops.Picture;

/** Turns a photo into a cartoon: ready filters and a lambda of its own, as one batch. */
public final class PhotoFilter {
    private static final int MAX_SIDE = 1600;

    private PhotoFilter() {
    }

    /** Only the photo goes to the device, and only the result comes back. */
    private static List<Launch> draw(Device device, Picture photo, Picture cartoon) {
        Picture smooth = new Picture(cartoon.width(), cartoon.height());
        Picture edges = new Picture(cartoon.width(), cartoon.height());
        Batch batch = device.batch().scratch(smooth.argb(), edges.argb());
        Images.in(batch).resize(photo, smooth).blur(smooth, 1.6f, smooth).sobel(smooth, edges);
        batch.forEach(cartoon.argb().length, i -> cartoon.argb()[i] = inked(smooth.argb()[i], edges.argb()[i] & 255));
        return batch.submit().join();
    }

    /** Keeps eight levels of each colour, and darkens where the edge is strong. */
    private static int inked(int pixel, int edge) {
        int light = Math.max(0, Math.min(255, 400 - 4 * edge));
        int result = pixel & 0xff000000;
        for (int shift = 0; shift < 24; shift += 8) {
            result |= (pixel >> shift + 5 & 7) * light / 7 << shift;
        }
        return result;
    }

    private static Picture read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            BufferedImage image = ImageIO.read(in);
            if (image == null) {
                throw new IOException("it is not a PNG, a JPEG or another picture that Java knows");
            }
            return BufferedImages.toPicture(image);
        } catch (IOException e) {
            System.err.println("cannot read " + file + ": " + (Files.exists(file) ? e.getMessage() : "no such file"));
            System.exit(2);
            return null;
        }
    }

    public static void main(String[] args) throws IOException {
        if (args.length != 2) {
            System.err.println("usage: PhotoFilter PHOTO RESULT.png");
            System.exit(2);
        }
        Picture photo = read(Path.of(args[0]));
        double scale = Math.min(1, (double) MAX_SIDE / Math.max(photo.width(), photo.height()));
        Picture cartoon = new Picture((int) Math.ceil(photo.width() * scale), (int) Math.ceil(photo.height() * scale));
        System.out.println("Photo filter: a " + photo + " to a " + cartoon);

        List<Launch> steps = draw(Device.best(), photo, cartoon);
        Report.line("device", "%s", steps.get(0).device().name());
        Report.line("batch", "%d steps, %d KiB up, %d KiB down", steps.size(),
            steps.stream().mapToLong(Launch::bytesUp).sum() >> 10,
                steps.stream().mapToLong(Launch::bytesDown).sum() >> 10);
        Picture expected = new Picture(cartoon.width(), cartoon.height());
        draw(Device.java(), photo, expected);
        Report.check(Arrays.equals(cartoon.argb(), expected.argb()), "every pixel equals plain Java's");
        Pictures.writePng(BufferedImages.toImage(cartoon), Path.of(args[1]));
    }
}
