package jcl.internal.host;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;

/** Finds the class file that a loaded class was defined from. */
final class ClassFiles {
    private ClassFiles() {
    }

    /** Null if its loader cannot supply one. */
    static byte[] read(Class<?> type) {
        byte[] rewritten = RewrittenClasses.find(type);
        if (rewritten != null) {
            return rewritten;
        }
        try (InputStream in = open(type, type.getName().replace('.', '/') + ".class")) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException unreadable) {
            return null;
        }
    }

    private static InputStream open(Class<?> type, String path) throws IOException {
        // A loader that prefers its own classes often still prefers its parent's resources.
        if (type.getClassLoader() instanceof URLClassLoader loader) {
            URL own = loader.findResource(path);
            if (own != null) {
                URLConnection connection = own.openConnection();
                connection.setUseCaches(false);
                return connection.getInputStream();
            }
        }
        return type.getResourceAsStream("/" + path);
    }
}
