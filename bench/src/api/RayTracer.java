package api;

import java.util.Random;
import java.util.stream.Stream;

/** Mirrors that a ray bounces between until its light is spent, as a recursion and as a loop. */
final class RayTracer {
    private static final float FAINT = 0.02f;

    private final Sphere[] spheres;
    private final int side;

    private record Vec(float x, float y, float z) {
        Vec plus(Vec other, float factor) {
            return new Vec(x + factor * other.x, y + factor * other.y, z + factor * other.z);
        }

        float dot(Vec other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vec unit() {
            return new Vec(0, 0, 0).plus(this, 1 / (float) Math.sqrt(dot(this)));
        }
    }

    private record Ray(Vec origin, Vec direction) {
    }

    private record Sphere(Vec centre, float radius, float glow, float mirror) {
        float distance(Ray ray) {
            Vec offset = ray.origin.plus(centre, -1);
            float along = offset.dot(ray.direction);
            float square = along * along - offset.dot(offset) + radius * radius;
            return square < 0 ? -1 : -along - (float) Math.sqrt(square);
        }

        Ray reflect(Ray ray) {
            Vec point = ray.origin.plus(ray.direction, distance(ray));
            Vec normal = point.plus(centre, -1).unit();
            return new Ray(point, ray.direction.plus(normal, -2 * normal.dot(ray.direction)));
        }
    }

    RayTracer(int side) {
        this.side = side;
        Random random = new Random(1);
        spheres = Stream.generate(() -> new Sphere(
            new Vec(random.nextFloat(-6, 6), random.nextFloat(-6, 6), random.nextFloat(8, 14)), random.nextFloat(1, 2),
            random.nextFloat(), random.nextFloat(0.4f, 0.8f))).limit(32).toArray(Sphere[]::new);
    }

    float byRecursion(int pixel) {
        return trace(rayThrough(pixel), 1);
    }

    private float trace(Ray ray, float weight) {
        Sphere hit = weight < FAINT ? null : nearest(ray);
        return hit == null ? 0 : hit.glow + hit.mirror * trace(hit.reflect(ray), weight * hit.mirror);
    }

    float byLoop(int pixel) {
        Ray ray = rayThrough(pixel);
        float light = 0;
        for (float weight = 1; weight >= FAINT;) {
            Sphere hit = nearest(ray);
            if (hit == null) {
                break;
            }
            light += weight * hit.glow;
            weight *= hit.mirror;
            ray = hit.reflect(ray);
        }
        return light;
    }

    private Ray rayThrough(int pixel) {
        Vec direction = new Vec(pixel % side - side / 2f, pixel / side - side / 2f, side);
        return new Ray(new Vec(0, 0, 0), direction.unit());
    }

    private Sphere nearest(Ray ray) {
        Sphere nearest = null;
        float least = Float.POSITIVE_INFINITY;
        for (Sphere sphere : spheres) {
            float distance = sphere.distance(ray);
            if (distance > 1e-3f && distance < least) {
                least = distance;
                nearest = sphere;
            }
        }
        return nearest;
    }
}
