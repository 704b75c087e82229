package api;

import java.util.List;
import java.util.function.Supplier;
import jcl.Device;
import jcl.Parallel;
import jcl.Resident;
import measure.Settings;

/** Times each workload as a lambda and as a kernel, with its copies and with resident arrays. */
public final class Lambdas {
    private Lambdas() {
    }

    public static void main(String[] arguments) {
        System.setProperty("jcl.strict", "true");
        int shrink = Settings.SHRINK;
        int root = Settings.SIDE_SHRINK;
        List.<Supplier<Workload>>of(() -> new Workload.Squares((1 << 25) / shrink), () -> new Workload.Squares(1024),
            () -> new Workload.Mandelbrot((1 << 24) / shrink), () -> new Workload.NBody(65_536 / root),
            () -> new Workload.BlackScholes((1 << 24) / shrink), () -> new Workload.MatMul(2048 / root),
            () -> new Workload.Blur(4096 / root)).forEach(workload -> compare(workload.get()));
    }

    private static void compare(Workload workload) {
        Parallel.Body lambda = workload.lambda();
        Runnable asKernel = () -> workload.execute(workload.items());
        Runnable asLambda = () -> Parallel.forEach(workload.items(), lambda);
        String name = workload.name() + " " + workload.items();
        Forms.compare(name, asKernel, asLambda);
        Resident data = Device.best().keep(workload.arrays());
        try (data) {
            Forms.compareKept(name + " kept", asKernel, asLambda);
        }
    }
}
