package offload;

/** An object with fields for loops to write. */
@SuppressWarnings("checkstyle:VisibilityModifier")
public final class Particle {
    public int position;
    public int speed;

    @Override
    public boolean equals(Object other) {
        return other instanceof Particle that && position == that.position && speed == that.speed;
    }

    @Override
    public int hashCode() {
        return 31 * position + speed;
    }
}
