package jcl.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BufferedImagesTest {
    private static final int[] OPAQUE = {0xffff0000, 0xff0033cc, 0xff000000, 0xff669900, 0xffffffff, 0xff00ff00};

    private static BufferedImage reread(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ImageIO.write(image, format, file);
        return ImageIO.read(new ByteArrayInputStream(file.toByteArray()));
    }

    @ParameterizedTest
    @ValueSource(ints = {BufferedImage.TYPE_3BYTE_BGR, BufferedImage.TYPE_4BYTE_ABGR, BufferedImage.TYPE_BYTE_INDEXED})
    void readsColours(int type) throws IOException {
        BufferedImage image = new BufferedImage(3, 2, type);
        image.setRGB(0, 0, 3, 2, OPAQUE, 0, 3);
        BufferedImage read = reread(image, "png");
        assertEquals(type, read.getType());
        assertArrayEquals(OPAQUE, BufferedImages.toPicture(read).argb());
        assertArrayEquals(new int[] {OPAQUE[4], OPAQUE[5]},
            BufferedImages.toPicture(read.getSubimage(1, 1, 2, 1)).argb());
    }

    @ParameterizedTest
    @ValueSource(ints = {BufferedImage.TYPE_BYTE_GRAY, BufferedImage.TYPE_USHORT_GRAY})
    void keepsGreyLevels(int type) throws IOException {
        BufferedImage image = new BufferedImage(2, 1, type);
        image.getRaster().setSample(1, 0, 0, type == BufferedImage.TYPE_BYTE_GRAY ? 0x40 : 0x4040);
        assertArrayEquals(new int[] {0xff000000, 0xff404040}, BufferedImages.toPicture(reread(image, "png")).argb());
    }

    @Test
    void writesAlphaOnlyWhereItIsNeeded() throws IOException {
        Picture translucent = new Picture(new int[] {0x80102030, 0xff405060}, 1, 2);
        assertArrayEquals(translucent.argb(),
            BufferedImages.toPicture(reread(BufferedImages.toImage(translucent), "png")).argb());
        assertEquals(3, reread(BufferedImages.toImage(new Picture(OPAQUE, 3, 2)), "jpeg").getWidth());
    }
}
