package cases;

import static conformance.Inputs.ints;
import static conformance.Inputs.leftLongs;

import conformance.Case;
import conformance.IntCase;

/** Control flow, evaluation order and the operand stack shapes that compilers emit for them. */
public final class Control {
    public static class NestedLoops extends IntCase {
        @Override protected void item(int i) {
            int sum = 0;
            for (int p = 0; p < i % 7; p++) {
                for (int q = p; q < 6; q++) {
                    if ((p + q) % 2 == 0) {
                        sum += p * q;
                    } else {
                        sum -= q;
                    }
                }
            }
            out[i] = sum;
        }
    }

    public static class BreakAndContinue extends IntCase {
        @Override protected void item(int i) {
            int sum = 0;
            for (int k = 0; k < 32; k++) {
                if ((a[i] >> k & 1) == 0) {
                    continue;
                }
                sum += k;
                if (sum > 100) {
                    break;
                }
            }
            out[i] = sum;
        }
    }

    public static class LabelledJumps extends IntCase {
        @Override protected void item(int i) {
            int sum = 0;
            rows:
            for (int p = 0; p < 8; p++) {
                for (int q = 0; q < 8; q++) {
                    if ((p * q + i) % 11 == 0) {
                        continue rows;
                    }
                    if (sum > i) {
                        break rows;
                    }
                    sum += p + q;
                }
                sum ^= 1;
            }
            out[i] = sum;
        }
    }

    public static class DoWhile extends IntCase {
        @Override protected void item(int i) {
            int rest = a[i];
            int digits = 0;
            do {
                rest /= 10;
                digits++;
            } while (rest != 0);
            out[i] = digits;
        }
    }

    public static class WhileTrue extends IntCase {
        @Override protected void item(int i) {
            int x = i + 1;
            int steps = 0;
            while (true) {
                if (x == 1) {
                    break;
                }
                x = x % 2 == 0 ? x / 2 : 3 * x + 1;
                steps++;
            }
            out[i] = steps;
        }
    }

    public static class EarlyReturn extends IntCase {
        @Override protected void item(int i) {
            if (a[i] == 0) {
                return;
            }
            for (int k = 2; k < 20; k++) {
                if (a[i] % k == 0) {
                    out[i] = k;
                    return;
                }
            }
            out[i] = -1;
        }
    }

    public static class DenseSwitchFallsThrough extends IntCase {
        @Override protected void item(int i) {
            int x = 0;
            switch (i % 7) {
                case 0: x += 1;
                case 1:
                    x += 10;
                    break;
                default: x += 100;
                case 3:
                    x += 1000;
                    break;
                case 4: case 5: x = -1;
            }
            out[i] = x;
        }
    }

    public static class SparseSwitch extends IntCase {
        @Override protected void item(int i) {
            switch (a[i]) {
                case Integer.MIN_VALUE:
                    out[i] = 1;
                    break;
                case -7:
                    out[i] = 2;
                    break;
                case 65536:
                    out[i] = 3;
                    break;
                case Integer.MAX_VALUE:
                    out[i] = 4;
                    break;
                default: out[i] = 5;
            }
        }
    }

    public static class SwitchExpression extends IntCase {
        @Override protected void item(int i) {
            out[i] = 7 + switch ((char) ('a' + i % 6)) {
                case 'a', 'e' -> a[i];
                case 'b' -> {
                    int twice = b[i] * 2;
                    yield twice > 0 ? twice : -1;
                }
                default -> i;
            };
        }
    }

    public static class ShortCircuitSideEffects extends IntCase {
        @Override protected void item(int i) {
            int calls = 0;
            if ((a[i] > 0 && ++calls > 0 && b[i] > 0) || (calls += 10) > 10) {
                calls += 100;
            }
            out[i] = calls;
        }
    }

    public static class BooleanAlgebra extends IntCase {
        @Override protected void item(int i) {
            boolean p = a[i] > 0;
            boolean q = b[i] > 0;
            boolean r = i % 3 == 0;
            out[i] = (p || q) && !(q && r) ? 1 : 0;
            out[N + i] = (p ^ q) | (r & p) ? 1 : 0;
            out[2 * N + i] = p == (q != r) ? 1 : 0;
        }
    }

    public static class TernaryChain extends IntCase {
        @Override protected void item(int i) {
            int x = a[i];
            int y = b[i];
            out[i] = x < -100 ? -2 : x < 0 ? -1 : x == 0 ? 0 : x < 100 ? 1 : 2;
            out[N + i] = 3 * (x > y ? (y > 0 ? 1 : 2) : (x > 0 ? 3 : 4)) + 1;
        }
    }

    public static class ForEach extends IntCase {
        final int[] weights = {3, -1, 4, 1, -5};

        @Override protected void item(int i) {
            int sum = 0;
            for (int weight : weights) {
                sum = sum * 31 + weight * i;
            }
            out[i] = sum;
        }
    }

    public static class ArrayElementUpdates extends Case {
        final int[] x = ints(1, -99, 99), seen = new int[N];
        final long[] y = leftLongs(), copy = new long[N];

        @Override protected void item(int i) {
            seen[i] = x[i]++ + --x[i];
            copy[i] = y[i] += 5;
            y[i] ^= copy[i]--;
        }
    }

    public static class LeftToRightEvaluation extends IntCase {
        @Override protected void item(int i) {
            int k = i;
            out[i] = k++ * 3 + k++ * 5 + k;
            k = k++;
            out[N + i] = k;
            out[2 * N + i] = k + (k = 7) + k;
        }
    }

    public static class LocalSlotsChangeType extends IntCase {
        @Override protected void item(int i) {
            if (i % 2 == 0) {
                float t = i * 0.25f;
                out[i] = (int) (t * 8);
            } else {
                long t = (long) i << 33;
                out[i] = (int) (t >> 30);
            }
            int t = i * 5;
            out[N + i] = t;
        }
    }
}
