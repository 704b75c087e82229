package bench;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import jcl.Launch;
import jcl.spark.ColumnBatch;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/**
 * One compute-heavy Spark job, the escape times of points around the Mandelbrot set, with the same Java method as a UDF
 * and as a kernel. The two take turns in one session, on a number of rows and on ten times as many.
 */
public final class SparkBenchmark {
    private static final int MAX_STEPS = 4096;
    private static final int WIDTH = 1000;
    private static final int DEFAULT_ROWS = 400_000;
    private static final int ROUNDS = 3;

    private SparkBenchmark() {
    }

    private record Timing(double seconds, double cpuSeconds) {
    }

    private record Pair(Timing udf, Timing kernel) {
    }

    public static void main(String[] args) throws IOException {
        long rows = args.length > 0 ? Long.parseLong(args[0]) : DEFAULT_ROWS;
        try (SparkSession spark = SparkSession.builder().appName("SparkBenchmark").getOrCreate()) {
            compare(points(spark, rows), 1);
            System.out.printf("%12s %26s %26s%n", "", "elapsed, s", "executors' CPU, s");
            System.out.printf("%12s%s%n", "rows", String.format(" %8s %8s %8s", "UDF", "jcl", "ratio").repeat(2));
            Pair small = report(spark, rows);
            Pair large = report(spark, 10 * rows);
            System.out.printf("Ten times the rows took the UDF %.1f times as long, and jcl %.1f times.%n",
                large.udf().seconds() / small.udf().seconds(), large.kernel().seconds() / small.kernel().seconds());
        }
    }

    private static Pair report(SparkSession spark, long rows) {
        Pair pair = compare(points(spark, rows), ROUNDS);
        System.out.printf("%,12d%s%s%n", rows, columns(pair.udf().seconds(), pair.kernel().seconds()),
            columns(pair.udf().cpuSeconds(), pair.kernel().cpuSeconds()));
        return pair;
    }

    private static String columns(double udf, double kernel) {
        return String.format(" %8.2f %8.2f %8.2f", udf, kernel, udf / kernel);
    }

    /** The executors of a local cluster are the driver's children. Other load on the machine leaves this alone. */
    private static double executorCpuSeconds() {
        return ProcessHandle.current().children()
            .mapToLong(child -> child.info().totalCpuDuration().orElse(Duration.ZERO).toNanos()).sum() / 1e9;
    }

    /** A grid over the same region whatever its size, so that the work for a row stays the same. */
    private static Dataset<Row> points(SparkSession spark, long rows) {
        return spark.range(0, rows, 1, spark.sparkContext().defaultParallelism()).select(
            col("id").mod(WIDTH).multiply(2.5 / WIDTH).minus(2).cast("float").as("x"),
            col("id").multiply(2.5 / rows).minus(1.25).cast("float").as("y"));
    }

    /** The medians. */
    private static Pair compare(Dataset<Row> points, int rounds) {
        List<UnaryOperator<Dataset<Row>>> jobs = List.of(SparkBenchmark::withUdf, SparkBenchmark::withKernel);
        double[][] seconds = new double[jobs.size()][rounds];
        double[][] cpuSeconds = new double[jobs.size()][rounds];
        long[] totals = new long[jobs.size()];
        for (int round = 0; round < rounds; round++) {
            for (int job = 0; job < jobs.size(); job++) {
                double cpuBefore = executorCpuSeconds();
                long start = System.nanoTime();
                totals[job] = jobs.get(job).apply(points).agg(sum("steps")).first().getLong(0);
                seconds[job][round] = (System.nanoTime() - start) / 1e9;
                cpuSeconds[job][round] = executorCpuSeconds() - cpuBefore;
            }
            if (totals[0] != totals[1]) {
                throw new IllegalStateException("the two jobs disagree: " + Arrays.toString(totals));
            }
        }
        return new Pair(new Timing(median(seconds[0]), median(cpuSeconds[0])),
            new Timing(median(seconds[1]), median(cpuSeconds[1])));
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    private static Dataset<Row> withUdf(Dataset<Row> points) {
        UDF2<Float, Float, Integer> function = SparkBenchmark::escapeTime;
        return points.withColumn("steps", udf(function, DataTypes.IntegerType).apply(col("x"), col("y")));
    }

    private static Dataset<Row> withKernel(Dataset<Row> points) {
        return ColumnBatch.map(points, List.of("x", "y"), "steps INT", batch -> {
            float[] x = batch.floats("x");
            float[] y = batch.floats("y");
            int[] steps = batch.ints("steps");
            Launch launch = batch.device().forEach(batch.size(), i -> steps[i] = escapeTime(x[i], y[i]));
            if (!launch.onDevice()) {
                throw new IllegalStateException("the kernel ran in Java: " + launch.reason());
            }
        });
    }

    private static int escapeTime(float x, float y) {
        float real = 0;
        float imaginary = 0;
        int steps = 0;
        while (steps < MAX_STEPS && real * real + imaginary * imaginary <= 4) {
            float next = real * real - imaginary * imaginary + x;
            imaginary = 2 * real * imaginary + y;
            real = next;
            steps++;
        }
        return steps;
    }
}
