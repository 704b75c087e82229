import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcl.Device;
import jcl.Parallel;

/** Prints, sorted, the system properties of jcl's and Aparapi's that a launch and Aparapi's Config look up. */
public final class PropertySurface extends Properties {
    private static final long serialVersionUID = 1;
    private static final Set<String> NAMES = ConcurrentHashMap.newKeySet();

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Properties watched = new PropertySurface();
        watched.putAll(System.getProperties());
        System.setProperties(watched);
        int[] ids = new int[4];
        Parallel.forEach(ids.length, i -> ids[i] = i);
        Device.best().forEach(ids.length, i -> ids[i] = i);
        for (String root : List.of("com.aparapi", "com.amd.aparapi")) {
            Class.forName(root + ".Config").getMethod("getLoggerName").invoke(null);
        }
        NAMES.stream().filter(name -> name.matches("(jcl|com(\\.amd)?\\.aparapi)\\.(?!internal).*")).sorted()
            .forEach(name -> System.out.println("-D" + name));
    }

    @Override
    public String getProperty(String name) {
        NAMES.add(name);
        return super.getProperty(name);
    }
}
