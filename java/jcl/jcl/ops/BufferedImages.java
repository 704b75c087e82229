package jcl.ops;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;

/** Converts between pictures and {@link BufferedImage}. It is the only class of jcl that needs {@code java.desktop}. */
public final class BufferedImages {
    private BufferedImages() {
    }

    /**
     * {@return a copy of an image of any type: BGR, ABGR, grey, indexed or another}
     *
     * @param image as {@code ImageIO.read} gives it, for example
     */
    public static Picture toPicture(BufferedImage image) {
        Picture picture = new Picture(image.getWidth(), image.getHeight());
        if (isGray(image.getColorModel())) {
            copyGray(image, picture);
        } else {
            image.getRGB(0, 0, picture.width(), picture.height(), picture.argb(), 0, picture.width());
        }
        return picture;
    }

    /**
     * {@return a copy of a picture} It has an alpha channel only if a pixel needs one, so that JPEG can take the rest.
     *
     * @param picture one that is not empty
     */
    public static BufferedImage toImage(Picture picture) {
        boolean isOpaque = true;
        for (int pixel : picture.argb()) {
            isOpaque &= pixel >>> 24 == 255;
        }
        BufferedImage image = new BufferedImage(picture.width(), picture.height(),
            isOpaque ? BufferedImage.TYPE_INT_RGB : BufferedImage.TYPE_INT_ARGB);
        image.getRaster().setDataElements(0, 0, picture.width(), picture.height(), picture.argb());
        return image;
    }

    private static boolean isGray(ColorModel model) {
        return model instanceof ComponentColorModel && model.getColorSpace().getType() == ColorSpace.TYPE_GRAY
            && model.getTransferType() <= DataBuffer.TYPE_USHORT && !model.isAlphaPremultiplied();
    }

    /** {@code getRGB} takes a file's grey levels to be linear light, and so brightens them. */
    private static void copyGray(BufferedImage image, Picture picture) {
        Raster raster = image.getRaster();
        ColorModel model = image.getColorModel();
        for (int y = 0; y < picture.height(); y++) {
            for (int x = 0; x < picture.width(); x++) {
                int alpha = model.hasAlpha() ? toByte(raster.getSample(x, y, 1), model.getComponentSize(1)) : 255;
                picture.set(x, y,
                    alpha << 24 | Color.gray(toByte(raster.getSample(x, y, 0), model.getComponentSize(0))));
            }
        }
    }

    private static int toByte(int sample, int bits) {
        return Math.round(sample * 255f / ((1 << bits) - 1));
    }
}
