package jcl.spark;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** A local cluster of two executor processes, each with two task threads. They get jcl as a job's jar. */
final class Cluster {
    static final int EXECUTORS = 2;
    static final int THREADS = 2;

    private Cluster() {
    }

    /** Waits for both executors. */
    static SparkSession start(Map<String, Object> settings) {
        // The tests' lambdas run in the executors, which must therefore be able to link the tests' classes.
        String jars = System.getProperty("jars") + "," + Test.class.getProtectionDomain().getCodeSource().getLocation();
        return SparkSession.builder().master("local-cluster[" + EXECUTORS + "," + THREADS + ",1024]")
            .config("spark.executorEnv.JCL_STRICT", "true").config("spark.sql.shuffle.partitions", THREADS)
            .config("spark.cores.max", EXECUTORS * THREADS).config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
            .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min")
            .config("spark.sql.warehouse.dir", "target/warehouse").config("spark.jars", jars).config(settings)
            .getOrCreate();
    }
}
