package streams.plain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Thirty programs that know nothing of jcl. Each of their pipelines must run on a device if it is told to. */
public final class Programs {
    public static final int COUNT = 30;

    private Programs() {
    }

    record Point(double x, double y) {
        double norm() {
            return Math.sqrt(x * x + y * y);
        }
    }

    static final class Particle {
        double position;
        double speed;
    }

    enum Tariff { DAY, NIGHT, PEAK }

    /** Takes a size, how often to run, and the number of a program. Without them it runs each once. */
    public static void main(String[] arguments) {
        int size = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5000;
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1;
        for (int number = 0; number < COUNT; number++) {
            for (int i = 0; i < rounds && (arguments.length < 3 || number == Integer.parseInt(arguments[2])); i++) {
                System.out.println(run(number, size));
            }
        }
    }

    private static Object run(int number, int n) {
        return switch (number) {
            case 0 -> mandelbrot(n);
            case 1 -> gravity(n);
            case 2 -> product((int) Math.cbrt(8 * n));
            case 3 -> blur(n);
            case 4 -> particles(n);
            case 5 -> normalizeRows(n);
            case 6 -> primes(n);
            case 7 -> collatz(n);
            case 8 -> pi(n);
            case 9 -> squares(n);
            case 10 -> digitSums(n);
            case 11 -> variance(n);
            case 12 -> coldest(n);
            case 13 -> checksum(n);
            case 14 -> affine(n);
            case 15 -> isSorted(n);
            case 16 -> hasFactor(n);
            case 17 -> noneIsFar(n);
            case 18 -> roots(n);
            case 19 -> multiples(n);
            case 20 -> circle(n);
            case 21 -> nearPoints(n);
            case 22 -> farthest(n);
            case 23 -> centre(n);
            case 24 -> letters(n);
            case 25 -> bill(n);
            case 26 -> hashes(n);
            case 27 -> grid(n);
            case 28 -> darts(n);
            default -> rounded(n);
        };
    }

    static int mandelbrot(int n) {
        int side = (int) Math.sqrt(n);
        int[] counts = new int[side * side];
        IntStream.range(0, counts.length).parallel().forEach(i -> {
            double cx = i % side * 3.0 / side - 2.25;
            double cy = i / side * 3.0 / side - 1.5;
            int count = 0;
            for (double x = 0, y = 0; count < 200 && x * x + y * y < 4; count++) {
                double next = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next;
            }
            counts[i] = count;
        });
        return Arrays.hashCode(counts);
    }

    static int gravity(int n) {
        double[] position = doubles(8 * (int) Math.sqrt(n));
        double[] speed = doubles(position.length);
        IntStream.range(0, position.length).parallel().forEach(i -> {
            double pull = 0;
            for (double other : position) {
                double distance = other - position[i];
                pull += distance / Math.sqrt(distance * distance + 0.01);
            }
            speed[i] += 0.1 * pull;
        });
        return Arrays.hashCode(speed);
    }

    static int product(int side) {
        double[][] a = matrix(side, side);
        double[][] c = new double[side][side];
        IntStream.range(0, side).parallel().forEach(i -> {
            for (int j = 0; j < side; j++) {
                for (int k = 0; k < side; k++) {
                    c[i][j] += a[i][k] * a[k][j];
                }
            }
        });
        return Arrays.deepHashCode(c);
    }

    static int blur(int n) {
        int[] in = ints(n);
        int[] out = new int[n];
        IntStream.rangeClosed(1, n - 2).parallel().forEach(i -> out[i] = (in[i - 1] + 2 * in[i] + in[i + 1]) / 4);
        return Arrays.hashCode(out);
    }

    static double particles(int n) {
        List<Particle> all = new ArrayList<>();
        for (double speed : doubles(n)) {
            all.add(new Particle());
            all.get(all.size() - 1).speed = speed;
        }
        all.parallelStream().forEach(each -> each.position += 0.5 * each.speed);
        return all.stream().mapToDouble(each -> each.position).sum();
    }

    static int normalizeRows(int n) {
        double[][] rows = matrix(n / 16, 16);
        Arrays.stream(rows).parallel().forEach(row -> {
            double sum = Arrays.stream(row).reduce(0, Double::sum);
            for (int k = 0; k < row.length; k++) {
                row[k] /= sum;
            }
        });
        return Arrays.deepHashCode(rows);
    }

    static long primes(int n) {
        return IntStream.rangeClosed(2, n).parallel().filter(Programs::isPrime).count();
    }

    static Object collatz(int n) {
        return LongStream.rangeClosed(1, n).parallel().mapToInt(start -> {
            int steps = 0;
            for (long x = start; x != 1; x = x % 2 == 0 ? x / 2 : 3 * x + 1) {
                steps++;
            }
            return steps;
        }).max();
    }

    static double pi(int n) {
        return IntStream.range(0, n).parallel().mapToDouble(i -> (i + 0.5) / n).map(x -> 4 / (1 + x * x)).sum() / n;
    }

    static int squares(int n) {
        return Arrays.stream(ints(n)).parallel().map(x -> x * x).sum();
    }

    static Object digitSums(int n) {
        return LongStream.range(1L << 40, (1L << 40) + n).parallel().map(number -> {
            long sum = 0;
            for (long rest = number; rest > 0; rest /= 10) {
                sum += rest % 10;
            }
            return sum;
        }).average();
    }

    static Object variance(int n) {
        return Arrays.stream(doubles(n)).parallel().map(x -> (x - 0.5) * (x - 0.5)).average();
    }

    static Object coldest(int n) {
        return Arrays.stream(doubles(n), 7, n - 3).parallel().filter(x -> x > 0.25).map(x -> 40 * x - 32).min();
    }

    static long checksum(int n) {
        return Arrays.stream(new SplittableRandom(n).longs(n).toArray()).parallel().map(Long::reverse)
            .reduce(0, (a, b) -> a ^ b);
    }

    /** Composing maps of the form {@code a x + b} is associative, but does not commute. */
    static Object affine(int n) {
        return IntStream.range(0, n).parallel().mapToLong(i -> (2L * i + 1) << 32 | i % 7)
            .reduce((f, g) -> (f >>> 32) * (g >>> 32) << 32 | (g >>> 32) * f + g & 0xffffffffL);
    }

    static boolean isSorted(int n) {
        int[] numbers = ints(n);
        Arrays.sort(numbers);
        return IntStream.range(1, n).parallel().allMatch(i -> numbers[i - 1] <= numbers[i]);
    }

    static boolean hasFactor(int n) {
        long number = 1_000_000_007L * (n - 1);
        return LongStream.range(n / 2, n).parallel().anyMatch(divisor -> number % divisor == 0);
    }

    static boolean noneIsFar(int n) {
        return points(n).parallelStream().noneMatch(point -> point.norm() > 2);
    }

    static int roots(int n) {
        return Arrays.hashCode(IntStream.range(0, n).parallel().mapToDouble(Math::sqrt).toArray());
    }

    static int multiples(int n) {
        return Arrays.hashCode(IntStream.range(-n, n).filter(i -> i % 3 == 0 || i % 5 == 0).parallel().toArray());
    }

    static int circle(int n) {
        return IntStream.range(0, n).parallel().mapToDouble(i -> (double) i / n)
            .mapToObj(t -> new Point((1 - t * t) / (1 + t * t), 2 * t / (1 + t * t))).toList().hashCode();
    }

    static int nearPoints(int n) {
        return Arrays.hashCode(points(n).parallelStream().filter(point -> point.norm() < 0.5).toArray(Point[]::new));
    }

    static Object farthest(int n) {
        return points(n).stream().parallel().map(point -> new Point(point.x() - 0.3, point.y() - 0.6))
            .max(Comparator.comparingDouble(Point::norm));
    }

    static Point centre(int n) {
        return new LinkedList<>(points(n)).parallelStream().map(point -> new Point(point.x() / n, point.y() / n))
            .reduce(new Point(0, 0), (a, b) -> new Point(a.x() + b.x(), a.y() + b.y()));
    }

    static int letters(int n) {
        List<String> words = Arrays.stream(ints(n)).mapToObj(Integer::toHexString).toList();
        return words.parallelStream().filter(word -> word.charAt(0) > '9').mapToInt(String::length).sum();
    }

    static long bill(int n) {
        Tariff[] hours = new Tariff[n];
        Arrays.setAll(hours, i -> Tariff.values()[(int) ((long) i * i % 7 % 3)]);
        return Arrays.stream(hours).parallel().mapToLong(hour -> switch (hour) {
            case DAY -> 30;
            case NIGHT -> 12;
            case PEAK -> 55;
        }).sum();
    }

    static int hashes(int n) {
        long[] hashes = new long[n];
        Arrays.parallelSetAll(hashes, i -> Long.rotateLeft(i * 0x9e3779b97f4a7c15L, 31) * 5);
        return Arrays.hashCode(hashes);
    }

    static int grid(int n) {
        Point[] grid = new Point[n];
        Arrays.parallelSetAll(grid, i -> new Point(i % 100, i / 100));
        return Arrays.hashCode(grid);
    }

    static Object darts(int n) {
        IntStream throwers = IntStream.range(0, n).parallel();
        return throwers.mapToObj(seed -> new SplittableRandom(seed))
            .mapToDouble(random -> new Point(random.nextDouble(), random.nextDouble()).norm())
            .filter(distance -> distance < 1).mapToInt(distance -> (int) (100 * distance)).average();
    }

    static Object rounded(int n) {
        return Arrays.stream(doubles(n)).parallel().mapToLong(x -> Math.round(1e12 * x)).mapToObj(x -> x - 5)
            .mapToLong(x -> x).min();
    }

    private static boolean isPrime(int number) {
        for (int divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return true;
    }

    private static int[] ints(int n) {
        return new SplittableRandom(n).ints(n, 0, 1 << 20).toArray();
    }

    private static double[] doubles(int n) {
        return new SplittableRandom(n).doubles(n).toArray();
    }

    private static double[][] matrix(int rows, int columns) {
        SplittableRandom random = new SplittableRandom(rows);
        return IntStream.range(0, rows).mapToObj(i -> random.doubles(columns).toArray()).toArray(double[][]::new);
    }

    private static List<Point> points(int n) {
        double[] coordinates = doubles(2 * n);
        return IntStream.range(0, n).mapToObj(i -> new Point(coordinates[2 * i], coordinates[2 * i + 1])).toList();
    }
}
