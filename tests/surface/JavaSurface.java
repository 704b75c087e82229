import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleReader;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints, one to a line and sorted, what code outside the modules named can use of them. */
public final class JavaSurface {
    private final SortedSet<String> lines = new TreeSet<>();

    private JavaSurface() {
    }

    public static void main(String[] modules) throws Exception {
        JavaSurface surface = new JavaSurface();
        for (String name : modules) {
            surface.addModule(ModuleLayer.boot().findModule(name).orElseThrow());
        }
        surface.lines.forEach(System.out::println);
    }

    private void addModule(Module module) throws Exception {
        Set<String> packages = module.getDescriptor().exports().stream().filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source).collect(Collectors.toSet());
        try (ModuleReader reader = ModuleLayer.boot().configuration().findModule(module.getName()).orElseThrow()
                .reference().open()) {
            for (String file : reader.list().filter(name -> name.matches("[^-]*\\.class")).toList()) {
                Class<?> type = Class.forName(module, file.replace(".class", "").replace('/', '.'));
                if (packages.contains(type.getPackageName()) && isReachable(type)) {
                    addClass(type);
                }
            }
        }
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static boolean isReachable(Class<?> type) {
        return type == null || isVisible(type.getModifiers()) && isReachable(type.getEnclosingClass());
    }

    /** What a class inherits from hidden superclasses counts as its own. */
    private void addClass(Class<?> type) {
        add(type, Modifier.toString(type.getModifiers()) + (type.isAnnotation() ? " annotation" : "")
                + (type.isSealed() ? " sealed" : ""));
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && method.getDeclaringClass() != type
                    && !type.isAnnotation()) {
                add(type, "inherits " + method.toGenericString());
            }
        }
        Class<?> declarer = type;
        do {
            addDeclarations(type, declarer);
            declarer = declarer.getSuperclass();
        } while (!isReachable(declarer));
        if (declarer != null && declarer != Object.class) {
            add(type, "extends " + declarer.getName());
        }
    }

    private void addDeclarations(Class<?> type, Class<?> declarer) {
        for (Type implemented : declarer.getGenericInterfaces()) {
            add(type, "implements " + implemented.getTypeName());
        }
        List<Member> members = Stream.<Member[]>of(declarer.getDeclaredFields(), declarer.getDeclaredMethods(),
                declarer == type ? type.getDeclaredConstructors() : new Member[0]).flatMap(Stream::of).toList();
        for (Member member : members) {
            if (isVisible(member.getModifiers()) && !(member instanceof Method method && method.isBridge())) {
                String text = member instanceof Field field ? field.toGenericString()
                        : ((Executable) member).toGenericString();
                add(type, text.replace(declarer.getName() + ".", "").replaceAll("synchronized |native ", ""));
            }
        }
    }

    private void add(Class<?> type, String fact) {
        lines.add(type.getName() + ": " + fact.replaceAll("java\\.lang\\.(?=[A-Z])", ""));
    }
}
