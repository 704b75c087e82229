package programs;

import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jcl.Batch;
import jcl.Device;
import jcl.Launch;

/** Learns which rewrites a program's launches get, by running it on a device that notes each launch. */
final class Rewrites {
    private final Set<String> lists = new LinkedHashSet<>();

    private Rewrites() {
    }

    /** Each distinct list of rewrites, in the words of {@link Launch#toString} and the order of the launches. */
    static String of(Program program, Device device) {
        Rewrites rewrites = new Rewrites();
        program.run(rewrites.watched(Device.class, device));
        return String.join("; ", rewrites.lists);
    }

    private <T> T watched(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            Object result = method.invoke(target, args);
            if (result instanceof Batch batch) {
                return watched(Batch.class, batch);
            }
            (result instanceof List<?> steps ? steps : List.of(Launch.last())).forEach(step -> note((Launch) step));
            return result;
        }));
    }

    /** The rewrites stand between the bytes that were copied and the reason. */
    private void note(Launch launch) {
        String list = launch.toString().replace(" (" + launch.reason() + ")", "").replaceFirst(".* down(, )?", "");
        lists.add(list.isEmpty() ? "none" : list);
    }
}
