package jcl.internal;

import java.util.Objects;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;
import jcl.Range;
import jcl.internal.fallback.Pool;
import jcl.internal.fallback.Rows;

/** A lambda that runs for each item. */
abstract class ForEach extends Work {
    abstract void runRow(Loops loops, int first, int end, int y, int z);

    @Override
    final void runInJava(Range range, int threads) {
        Loops loops = Loops.COPIES.get(code());
        Rows rows = new Rows(range) {
            @Override
            protected void runRow(int first, int end, int y, int z) {
                ForEach.this.runRow(loops, first, end, y, z);
            }
        };
        Pool.run(range.items(), threads, () -> rows);
    }

    static final class Line extends ForEach {
        private final Body body;

        Line(Body body) {
            this.body = Objects.requireNonNull(body, "body");
        }

        @Override
        public void run() {
            body.run(getGlobalId(0));
        }

        @Override
        Class<?> code() {
            return body.getClass();
        }

        @Override
        void runRow(Loops loops, int first, int end, int y, int z) {
            loops.run(body, first, end);
        }
    }

    static final class Plane extends ForEach {
        private final Body2D body;

        Plane(Body2D body) {
            this.body = Objects.requireNonNull(body, "body");
        }

        @Override
        public void run() {
            body.run(getGlobalId(0), getGlobalId(1));
        }

        @Override
        Class<?> code() {
            return body.getClass();
        }

        @Override
        void runRow(Loops loops, int first, int end, int y, int z) {
            loops.run(body, first, end, y);
        }
    }

    static final class Box extends ForEach {
        private final Body3D body;

        Box(Body3D body) {
            this.body = Objects.requireNonNull(body, "body");
        }

        @Override
        public void run() {
            body.run(getGlobalId(0), getGlobalId(1), getGlobalId(2));
        }

        @Override
        Class<?> code() {
            return body.getClass();
        }

        @Override
        void runRow(Loops loops, int first, int end, int y, int z) {
            loops.run(body, first, end, y, z);
        }
    }
}
