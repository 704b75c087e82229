package harness;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What bench/run can run. */
enum Part {
    KERNELS("workloads beside Aparapi, hand-written OpenCL and parallel streams"),
    TORCH("the programs, and some of the workloads, in PyTorch"),
    CUDA("some of the programs in hand-written CUDA, through CuPy"),
    PROGRAMS("whole programs: kept, with copies, placed automatically and in Java"),
    LLAMA("a transformer; it takes [tiny|15m|110m|1b] [TOKENS] [f32,q8] [calls,batch,columns,groups,chain]"),
    OPS("jcl.ops beside CLBlast, a copy and Arrays.parallelSort"),
    FIRST("a workload's first call in a new JVM"),
    MEMORY("a workload's time and memory at ten times the items"),
    PLACEMENT("automatic placement beside every fixed choice, from 10 items up", "Placement"),
    STREAMS("parallel streams under the agent beside their lambda forms", "Streams"),
    SOLVERS("two solvers under @Offload beside kept lambdas plus the copies", "Solvers"),
    OFFLOAD("textbook loops under @Offload beside their lambda forms", "Offloaded"),
    RESIDENT("a resident sum beside a copy, and the cost of a batch's step", "ResidentData"),
    AGENT("programs with streams, with and without the agent; it takes [SIZE [ROUNDS [NUMBER...]]]", "WithAgent"),
    LANGUAGE("map, lists, hand-backs and recursion beside doing without them", "Language"),
    OBJECTS("steps over objects beside the same over ten times as many", "ManyObjects"),
    LAMBDAS("lambdas beside Kernel subclasses", "Lambdas"),
    SPARK("a Spark job as a UDF and as a kernel; it takes [ROWS]"),
    TRANSLATION("the translator's time and memory; it takes [FILE.class...]");

    final String purpose;
    /** Null unless the part is one class of the package api. */
    final String apiClass;

    Part(String purpose) {
        this(purpose, null);
    }

    Part(String purpose, String apiClass) {
        this.purpose = purpose;
        this.apiClass = apiClass;
    }

    /** Throws {@link IllegalArgumentException} for an unknown name. */
    static List<Part> named(String name) {
        List<Part> parts = Stream.of(values()).filter(part -> switch (name) {
            case "all" -> !part.needsCheckout();
            case "api" -> part.apiClass != null;
            default -> part.toString().equals(name);
        }).toList();
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("no part is named " + name);
        }
        return parts;
    }

    boolean needsCheckout() {
        return this == SPARK || this == TRANSLATION;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
