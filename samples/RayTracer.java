package samples;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import jcl.Device;

/**
 * A ray tracer written with no thought for the GPU: records, an interface and an array of objects. The vectors and
 * rays that it makes become plain numbers on the device.
 */
public final class RayTracer {
    private static final int BOUNCES = 5;
    private static final int SAMPLES_PER_SIDE = 3;
    /** Rays ignore what is nearer than this, so that they do not hit the surface that they leave. */
    private static final float NEAREST = 1e-3f;
    private static final float MISS = Float.POSITIVE_INFINITY;
    private static final Vec3 EYE = new Vec3(0, 1.7f, -6.5f);
    private static final Vec3 SUN = new Vec3(-0.6f, 0.75f, -0.45f).unit();
    private static final Vec3 WHITE = new Vec3(1, 1, 1);

    record Vec3(float x, float y, float z) {
        Vec3 plus(Vec3 other) {
            return new Vec3(x + other.x, y + other.y, z + other.z);
        }

        Vec3 minus(Vec3 other) {
            return new Vec3(x - other.x, y - other.y, z - other.z);
        }

        Vec3 times(float factor) {
            return new Vec3(x * factor, y * factor, z * factor);
        }

        float dot(Vec3 other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vec3 unit() {
            return times(1 / (float) Math.sqrt(dot(this)));
        }

        Vec3 mixedWith(Vec3 other, float share) {
            return times(1 - share).plus(other.times(share));
        }
    }

    record Ray(Vec3 origin, Vec3 direction) {
        Vec3 at(float distance) {
            return origin.plus(direction.times(distance));
        }

        Ray reflected(Vec3 point, Vec3 normal) {
            return new Ray(point, direction.minus(normal.times(2 * direction.dot(normal))).unit());
        }
    }

    record Material(Vec3 color, float shine) {
    }

    interface Shape {
        /** How far along the ray the shape is, or {@link #MISS}. */
        float distanceAlong(Ray ray);

        Vec3 normalAt(Vec3 point);

        Material materialAt(Vec3 point);
    }

    record Sphere(Vec3 center, float radius, Material material) implements Shape {
        @Override
        public float distanceAlong(Ray ray) {
            Vec3 toCenter = center.minus(ray.origin());
            float middle = toCenter.dot(ray.direction());
            float halfChordSquared = radius * radius - toCenter.dot(toCenter) + middle * middle;
            if (halfChordSquared < 0) {
                return MISS;
            }
            float distance = middle - (float) Math.sqrt(halfChordSquared);
            return distance > NEAREST ? distance : MISS;
        }

        @Override
        public Vec3 normalAt(Vec3 point) {
            return point.minus(center).unit();
        }

        @Override
        public Material materialAt(Vec3 point) {
            return material;
        }
    }

    record Floor(Material light, Material dark) implements Shape {
        @Override
        public float distanceAlong(Ray ray) {
            float distance = -ray.origin().y() / ray.direction().y();
            return distance > NEAREST ? distance : MISS;
        }

        @Override
        public Vec3 normalAt(Vec3 point) {
            return new Vec3(0, 1, 0);
        }

        @Override
        public Material materialAt(Vec3 point) {
            return (Math.round(point.x()) + Math.round(point.z())) % 2 == 0 ? light : dark;
        }
    }

    record Hit(Shape shape, float distance) {
    }

    private final Shape[] shapes = {
        new Floor(new Material(new Vec3(0.8f, 0.8f, 0.78f), 0.12f), new Material(new Vec3(0.1f, 0.12f, 0.16f), 0.12f)),
        ball(0, 1.2f, 1.2f, new Material(new Vec3(0.6f, 0.6f, 0.65f), 0.8f)),
        ball(-2.3f, 0.3f, 0.8f, new Material(new Vec3(0.85f, 0.08f, 0.05f), 0.12f)),
        ball(2.3f, 0.1f, 0.8f, new Material(new Vec3(0.04f, 0.22f, 0.85f), 0.12f)),
        ball(-0.9f, -1.5f, 0.4f, new Material(new Vec3(1, 0.62f, 0.04f), 0.15f)),
        ball(0.95f, -1.7f, 0.3f, new Material(new Vec3(0.06f, 0.62f, 0.2f), 0.12f)),
    };
    private final int width;
    private final int height;

    private RayTracer(int width, int height) {
        this.width = width;
        this.height = height;
    }

    private static Sphere ball(float x, float z, float radius, Material material) {
        return new Sphere(new Vec3(x, radius, z), radius, material);
    }

    /** Its shape is null if the ray leaves for the sky. */
    private Hit firstHit(Ray ray) {
        Hit first = new Hit(null, MISS);
        for (Shape shape : shapes) {
            float distance = shape.distanceAlong(ray);
            if (distance < first.distance()) {
                first = new Hit(shape, distance);
            }
        }
        return first;
    }

    private static Vec3 sky(Vec3 direction) {
        Vec3 blue = new Vec3(0.8f, 0.86f, 0.95f).mixedWith(new Vec3(0.1f, 0.28f, 0.75f),
                Math.min(1, 2.5f * Math.abs(direction.y())));
        return blue.plus(WHITE.times(Math.max(0, direction.dot(SUN) - 0.99f) * 900));
    }

    private Vec3 trace(Ray start) {
        Ray ray = start;
        Vec3 color = new Vec3(0, 0, 0);
        float weight = 1;
        for (int bounce = 0; bounce < BOUNCES; bounce++) {
            Hit hit = firstHit(ray);
            if (hit.shape() == null) {
                return color.plus(sky(ray.direction()).times(weight));
            }
            Vec3 point = ray.at(hit.distance());
            Vec3 normal = hit.shape().normalAt(point);
            Material material = hit.shape().materialAt(point);
            boolean isSunlit = firstHit(new Ray(point, SUN)).shape() == null;
            float light = 0.18f + (isSunlit ? Math.max(0, normal.dot(SUN)) : 0);
            float haze = 1 - 1 / (1 + hit.distance() * hit.distance() / 900);
            Vec3 own = material.color().times(light).mixedWith(sky(new Vec3(0, 0, 1)), haze);
            color = color.plus(own.times(weight * (1 - material.shine())));
            weight *= material.shine();
            ray = ray.reflected(point, normal);
        }
        return color;
    }

    private int pixel(int x, int y) {
        Vec3 sum = new Vec3(0, 0, 0);
        for (int sample = 0; sample < SAMPLES_PER_SIDE * SAMPLES_PER_SIDE; sample++) {
            float across = x + (sample % SAMPLES_PER_SIDE + 0.5f) / SAMPLES_PER_SIDE;
            float down = y + (sample / SAMPLES_PER_SIDE + 0.5f) / SAMPLES_PER_SIDE;
            Vec3 direction = new Vec3(across - 0.5f * width, 0.26f * height - down, 0.85f * width);
            sum = sum.plus(trace(new Ray(EYE, direction.unit())));
        }
        Vec3 mean = sum.times(1f / (SAMPLES_PER_SIDE * SAMPLES_PER_SIDE));
        return channel(mean.x()) << 16 | channel(mean.y()) << 8 | channel(mean.z());
    }

    private static int channel(float brightness) {
        return (int) (255 * (float) Math.sqrt(Math.min(1, brightness)));
    }

    public static void main(String[] args) throws IOException {
        Options options = Options.parse(args);
        int width = options.small() ? 160 : 960;
        int height = width / 2;
        System.out.printf("Ray tracer: %d by %d pixels, up to %d bounces%n", width, height, BOUNCES);
        RayTracer scene = new RayTracer(width, height);
        int[] pixels = new int[width * height];
        int[] expected = new int[width * height];

        Report.compare(() -> Device.best().forEach(width, height, (x, y) -> pixels[y * width + x] = scene.pixel(x, y)),
                () -> IntStream.range(0, expected.length).parallel()
                        .forEach(i -> expected[i] = scene.pixel(i % width, i / width)));
        Report.check(Arrays.equals(pixels, expected), "every pixel equals plain Java's");
        Pictures.writePng(Pictures.of(pixels, width), options.folder().resolve("raytracer.png"));
    }
}
