package jcl.internal.offload.site;

import java.util.Arrays;
import jcl.Offload;
import jcl.internal.bytecode.ConstantPool;
import jcl.internal.observe.Log;
import jcl.internal.runtime.NativeLibrary;

/**
 * Notices {@code Offload} methods that neither the agent nor the build step has seen. They run no code of jcl's, so the
 * only occasion is that their class asks for a launch that never was.
 */
public final class Unrewritten {
    private Unrewritten() {
    }

    /** Looks at each class once. */
    public static void warnOf(Class<?> type) {
        if (Log.isNews(type, Unrewritten.class.getName()) && isAnnotated(type) && NativeLibrary.problem() == null) {
            ConstantPool constants = ConstantPool.of(type);
            if (constants != null && !constants.memberOwners().contains("jcl/OffloadLinker")) {
                Log.warn("The @Offload methods of " + type.getName() + " are plain Java; run with "
                    + "-javaagent:jcl.jar, or rewrite the classes with java -jar jcl.jar CLASSES");
            }
        }
    }

    private static boolean isAnnotated(Class<?> type) {
        try {
            return Arrays.stream(type.getDeclaredMethods()).anyMatch(each -> each.isAnnotationPresent(Offload.class));
        } catch (LinkageError missingType) {
            return false;
        }
    }
}
