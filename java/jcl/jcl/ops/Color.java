package jcl.ops;

/** A pixel, or a weighted sum of pixels, with channels from 0 to 255. */
record Color(float alpha, float red, float green, float blue) {
    static final int CHANNELS = 4;

    Color() {
        this(0, 0, 0, 0);
    }

    static Color of(int pixel) {
        return new Color(pixel >>> 24, pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255);
    }

    /** Brightness by the weights of ITU-R BT.601. */
    static int luma(int pixel) {
        return (299 * (pixel >> 16 & 255) + 587 * (pixel >> 8 & 255) + 114 * (pixel & 255) + 500) / 1000;
    }

    static int gray(int level) {
        return level * 0x010101;
    }

    static int withAlphaOf(int original, int pixel) {
        return original & 0xff000000 | pixel & 0xffffff;
    }

    static Color read(float[] channels, int index) {
        int at = index * CHANNELS;
        return new Color(channels[at], channels[at + 1], channels[at + 2], channels[at + 3]);
    }

    void write(float[] channels, int index) {
        int at = index * CHANNELS;
        channels[at] = alpha;
        channels[at + 1] = red;
        channels[at + 2] = green;
        channels[at + 3] = blue;
    }

    Color plus(float weight, Color other) {
        return new Color(alpha + weight * other.alpha, red + weight * other.red, green + weight * other.green,
            blue + weight * other.blue);
    }

    /** Averaging in this form keeps the colour of transparent pixels from showing. */
    Color premultiplied() {
        return new Color(alpha, red * alpha, green * alpha, blue * alpha);
    }

    Color unpremultiplied() {
        return alpha > 0 ? new Color(alpha, red / alpha, green / alpha, blue / alpha) : new Color();
    }

    int pixel() {
        return level(alpha) << 24 | level(red) << 16 | level(green) << 8 | level(blue);
    }

    static int level(float value) {
        return Picture.clamp(Math.round(value), 256);
    }
}
