import jcl.Kernel;

/** Kernels whose OpenCL is kept beside this file. */
final class Readable {
    private Readable() {
    }

    static class Escape extends Kernel {
        float[] real;
        int limit;

        @Override
        public void run() {
            int i = getGlobalId();
            float c = real[i];
            float x = 0;
            float y = 0;
            for (int count = 0; count < limit; count++) {
                float next = x * x - y * y + c;
                y = 2 * x * y + 0.1f;
                x = next;
                if (Math.abs(x) > 2 || Math.abs(y) > 2) {
                    break;
                }
            }
            real[i] = x;
        }
    }

    static class Branches extends Kernel {
        double[] values;

        @Override
        public void run() {
            int i = getGlobalId();
            double value = values[i];
            if (value > 0 && Math.sqrt(value) < 3) {
                values[i] = Math.floor(value);
            } else if (value < -1 || Math.cbrt(value) > 5) {
                values[i] = Math.max(value, -100);
            } else {
                values[i] = i;
            }
        }
    }

    static class Search extends Kernel {
        long[] targets;
        int side;

        @Override
        public void run() {
            int i = getGlobalId();
            long target = targets[i];
            search:
            for (int a = 0; a < side; a++) {
                for (int b = 0; b < a; b++) {
                    if ((long) a * b == target) {
                        targets[i] = a;
                        break search;
                    }
                }
            }
        }
    }
}
