package support;

/** Sets a system property for a while. */
public final class Properties {
    private Properties() {
    }

    public static void with(String name, String value, Runnable action) {
        String before = System.setProperty(name, value);
        try {
            action.run();
        } finally {
            if (before == null) {
                System.clearProperty(name);
            } else {
                System.setProperty(name, before);
            }
        }
    }
}
