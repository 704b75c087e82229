package jcl.internal.offload;

import java.util.ArrayList;
import java.util.List;

/** The classes whose parallel streams are rewritten, as {@code streams=com.acme,org.other} names them. */
public final class StreamPackages {
    static final String OPTION = "streams=";
    private static final String ALL = "*";

    /** Internal names of packages and classes. */
    private final List<String> names = new ArrayList<>();

    private StreamPackages() {
    }

    /**
     * Reads the option. Null, or an empty one, names no class. Blanks, quotes and spare commas do not matter.
     *
     * @throws IllegalArgumentException if it is mistyped
     */
    public static StreamPackages of(String option) {
        StreamPackages packages = new StreamPackages();
        if (option == null || option.isBlank()) {
            return packages;
        }
        String list = option.replace('"', ' ').replace('\'', ' ').strip();
        boolean isSound = list.startsWith(OPTION);
        for (String word : list.replace(OPTION, ",").replace(' ', ',').replace('/', '.').split(",")) {
            if (!word.isEmpty()) {
                String name = withoutWildcard(word);
                isSound &= name.equals(ALL) || isName(name);
                packages.names.add(name.replace('.', '/'));
            }
        }
        if (!isSound || packages.isEmpty()) {
            throw new IllegalArgumentException("the option is \"" + option
                + "\", but must be streams= and the names of packages or classes with commas, or streams=*");
        }
        return packages;
    }

    /** Other tools spell a package and those below it as {@code com.acme.*} or {@code com.acme.**}. */
    private static String withoutWildcard(String word) {
        String name = word.replace("**", ALL);
        return name.endsWith(".*") || name.endsWith(".") ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    private static boolean isName(String name) {
        boolean startsPart = true;
        for (char letter : name.toCharArray()) {
            if (startsPart ? !Character.isJavaIdentifierStart(letter)
                : letter != '.' && !Character.isJavaIdentifierPart(letter)) {
                return false;
            }
            startsPart = letter == '.';
        }
        return !startsPart;
    }

    boolean isEmpty() {
        return names.isEmpty();
    }

    /** A package holds those below it, and a class its nested ones. */
    public boolean hold(String internalName) {
        for (String name : names) {
            if (name.equals(ALL) || internalName.startsWith(name)
                && (internalName.length() == name.length() || "/$".indexOf(internalName.charAt(name.length())) >= 0)) {
                return !internalName.startsWith("jcl/");
            }
        }
        return false;
    }
}
