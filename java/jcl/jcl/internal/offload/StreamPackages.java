package jcl.internal.offload;

/** The classes whose parallel streams are rewritten, as {@code streams=com.acme,org.other} names them. */
public final class StreamPackages {
    static final String OPTION = "streams=";
    private static final String ALL = "*";

    /** Internal names of packages and classes. */
    private final String[] names;

    private StreamPackages(String... names) {
        this.names = names;
    }

    /**
     * Reads the option. Null, or an empty one, names no class.
     *
     * @throws IllegalArgumentException if it is mistyped
     */
    public static StreamPackages of(String option) {
        if (option == null || option.isEmpty()) {
            return new StreamPackages();
        }
        String[] names = (option.startsWith(OPTION) ? option.substring(OPTION.length()) : "").split(",", -1);
        for (int i = 0; i < names.length; i++) {
            if (!names[i].equals(ALL) && !isName(names[i])) {
                throw new IllegalArgumentException("the option is \"" + option
                    + "\", but must be streams= and the names of packages or classes with commas, or streams=*");
            }
            names[i] = names[i].replace('.', '/');
        }
        return new StreamPackages(names);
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
        return names.length == 0;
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
