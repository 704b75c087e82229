package api;

/** An object with little work to do, so that the cost of objects shows. */
final class Particle {
    float position;
    float velocity = 1;

    void move() {
        velocity -= 0.01f * position;
        position += 0.01f * velocity;
    }
}
