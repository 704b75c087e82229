package programs;

import java.util.Arrays;
import jcl.Device;

/** Ten steps over an array of objects. */
final class Particles extends Program {
    static final class Particle {
        float x, y, vx, vy;

        void advance(float dt) {
            vy -= 9.81f * dt;
            x += vx * dt;
            y += vy * dt;
            if (y < 0) {
                y = -y;
                vy = -vy;
            }
        }
    }

    final int n = (1 << 22) / SHRINK / SHRINK;
    final Particle[] particles = new Particle[n];
    final float[] height = floats(n, 11);

    Particles() {
        Arrays.setAll(particles, i -> new Particle());
        for (int i = 0; i < n; i++) {
            particles[i].y = height[i] + 1;
            particles[i].vx = height[n - 1 - i];
        }
    }

    @Override
    Object[] arrays() {
        return new Object[] {height, particles};
    }

    @Override
    void run(Device device) {
        for (int step = 0; step < 10; step++) {
            device.forEach(n, i -> particles[i].advance(0.05f));
        }
        device.forEach(n, i -> height[i] = particles[i].y);
    }
}
