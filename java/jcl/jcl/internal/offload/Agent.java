package jcl.internal.offload;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import jcl.OffloadLinker;
import jcl.internal.bytecode.RewrittenClasses;

/** {@code -javaagent:jcl.jar}: rewrites {@code Offload} methods and parallel streams as their classes load. */
public final class Agent implements ClassFileTransformer {
    private static final int BAD_INPUT = 2;

    private final StreamPackages streams;

    private Agent(StreamPackages streams) {
        this.streams = streams;
    }

    public static void premain(String options, Instrumentation instrumentation) {
        // The transformer's own classes must not be loaded from within it.
        RewriterLoader.mentionsOffload(new byte[0]);
        try {
            instrumentation.addTransformer(new Agent(StreamPackages.of(options)));
        } catch (IllegalArgumentException mistyped) {
            // An exception would make the JVM abort, with a core dump.
            System.err.println("jcl: " + mistyped.getMessage());
            System.exit(BAD_INPUT);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
        byte[] classFile) {
        if (loader == null || name == null || loader instanceof RewriterLoader) {
            return null;
        }
        boolean isAnnotated = RewriterLoader.mentionsOffload(classFile);
        if (!isAnnotated && !(streams.hold(name) && RewriterLoader.mentionsParallel(classFile) && seesJcl(loader))) {
            return null;
        }
        byte[] rewritten = null;
        try {
            rewritten = RewriterLoader.rewriter().rewrite(classFile, streams);
        } catch (RuntimeException e) {
            System.getLogger("jcl").log(isAnnotated ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG,
                "Running the " + (isAnnotated ? "@Offload methods" : "streams") + " of " + name.replace('/', '.')
                    + " in Java: " + e.getMessage());
        }
        RewrittenClasses.record(loader, name, rewritten);
        return rewritten;
    }

    /** A plug-in's loader may hide the class path, or have another version of jcl. */
    private static boolean seesJcl(ClassLoader loader) {
        try {
            return Class.forName(OffloadLinker.class.getName(), false, loader) == OffloadLinker.class;
        } catch (ClassNotFoundException | LinkageError hidden) {
            return false;
        }
    }
}
