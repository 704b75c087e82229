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
import measure.Clock;
import measure.Figures;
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

    private record Timing(double millis, double cpuMillis) {
    }

    private record Pair(Timing udf, Timing kernel) {
    }

    public static void main(String[] args) throws IOException {
        long rows = args.length > 0 ? Long.parseLong(args[0]) : DEFAULT_ROWS;
        try (SparkSession spark = SparkSession.builder().appName("SparkBenchmark").getOrCreate()) {
            compare(points(spark, rows), 1);
            report(spark, rows);
            report(spark, 10 * rows);
        }
    }

    private static void report(SparkSession spark, long rows) {
        Pair pair = compare(points(spark, rows), ROUNDS);
        new Figures(rows + " rows").put("UDF", pair.udf().millis()).put("jcl", pair.kernel().millis())
            .put("UDF's CPU", pair.udf().cpuMillis()).put("jcl's CPU", pair.kernel().cpuMillis()).print();
    }

    /** The executors of a local cluster are the driver's children. Other load on the machine leaves this alone. */
    private static double executorCpuMillis() {
        return ProcessHandle.current().children()
            .mapToLong(child -> child.info().totalCpuDuration().orElse(Duration.ZERO).toNanos()).sum() / 1e6;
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
        double[][] millis = new double[jobs.size()][rounds];
        double[][] cpuMillis = new double[jobs.size()][rounds];
        long[] totals = new long[jobs.size()];
        for (int round = 0; round < rounds; round++) {
            for (int job = 0; job < jobs.size(); job++) {
                double cpuBefore = executorCpuMillis();
                int turn = job;
                millis[job][round] = Clock.once(
                    () -> totals[turn] = jobs.get(turn).apply(points).agg(sum("steps")).first().getLong(0));
                cpuMillis[job][round] = executorCpuMillis() - cpuBefore;
            }
            if (totals[0] != totals[1]) {
                throw new IllegalStateException("the two jobs disagree: " + Arrays.toString(totals));
            }
        }
        return new Pair(new Timing(median(millis[0]), median(cpuMillis[0])),
            new Timing(median(millis[1]), median(cpuMillis[1])));
    }

    private static double median(double[] values) {
        return Clock.medianOf(values, values.length);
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
