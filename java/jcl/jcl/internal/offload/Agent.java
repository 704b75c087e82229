package jcl.internal.offload;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import jcl.OffloadLinker;
import jcl.internal.base.Settings;
import jcl.internal.bytecode.RewrittenClasses;
import jcl.internal.observe.Log;
import jcl.internal.observe.Profile;

/** {@code -javaagent:jcl.jar}: rewrites {@code Offload} methods and parallel streams as their classes load. */
public final class Agent implements ClassFileTransformer {
    private static final int BAD_INPUT = 2;

    private final Instrumentation instrumentation;
    private final StreamPackages streams;

    private Agent(Instrumentation instrumentation, StreamPackages streams) {
        this.instrumentation = instrumentation;
        this.streams = streams;
    }

    public static void premain(String options, Instrumentation instrumentation) {
        // The transformer's own classes must not be loaded from within it.
        RewriterLoader.mentionsOffload(new byte[0]);
        try {
            instrumentation.addTransformer(new Agent(instrumentation, StreamPackages.of(options)));
            if (Settings.isProfiling()) {
                Profile.start();
            }
        } catch (IllegalArgumentException mistyped) {
            // An exception would make the JVM abort, with a core dump.
            System.err.println("jcl: " + mistyped.getMessage());
            System.exit(BAD_INPUT);
        }
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined,
        ProtectionDomain domain, byte[] classFile) {
        if (loader == null || name == null || loader instanceof RewriterLoader) {
            return null;
        }
        boolean isAnnotated = RewriterLoader.mentionsOffload(classFile);
        if (!isAnnotated && !(streams.hold(name) && RewriterLoader.mentionsParallel(classFile))) {
            return null;
        }
        Class<?> linker = linkerOf(loader);
        if (!isAnnotated && linker != OffloadLinker.class) {
            return null;
        }
        if (linker == null) {
            warn(name, "its class loader cannot see jcl");
            return null;
        }
        byte[] rewritten = null;
        try {
            rewritten = RewriterLoader.rewriter().rewrite(classFile, streams);
        } catch (RuntimeException e) {
            // Even a message for debugging would set up logging before the program could configure it.
            if (isAnnotated) {
                warn(name, e.getMessage());
            } else if (Settings.isProfiling()) {
                Profile.runsAsWritten("pipelines of " + name.replace('/', '.'), String.valueOf(e.getMessage()));
            }
        }
        Module jcl = Agent.class.getModule();
        // The JVM itself lets a changed class read the class path, but no named module.
        if (rewritten != null && jcl.isNamed()) {
            instrumentation.redefineModule(module, Set.of(jcl), Map.of(), Map.of(), Set.of(), Map.of());
        }
        RewrittenClasses.record(loader, name, rewritten);
        return rewritten;
    }

    private static void warn(String name, String reason) {
        Log.warn("Running the @Offload methods of " + name.replace('/', '.') + " in Java: " + reason);
    }

    /** A plug-in's loader may hide the class path, which gives null, or have another version of jcl. */
    private static Class<?> linkerOf(ClassLoader loader) {
        try {
            return Class.forName(OffloadLinker.class.getName(), false, loader);
        } catch (ClassNotFoundException | LinkageError hidden) {
            return null;
        }
    }
}
