package jcl;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jcl.internal.offload.site.OffloadSite;
import jcl.internal.offload.streams.StreamSite;

/**
 * What the rewritten form of an {@link Offload} method or of a parallel stream calls. It is of no use in source code,
 * and public only because the JVM lets a class in another module link to nothing else.
 */
public final class OffloadLinker {
    private OffloadLinker() {
    }

    /**
     * Links the {@code invokedynamic} that stands before a loop.
     *
     * @param caller the rewritten class
     * @param name the version of the rewritten form
     * @param type of the call
     * @param description of the loop, in a form that the version decides
     * @return the call's target
     */
    public static CallSite link(MethodHandles.Lookup caller, String name, MethodType type, Object... description) {
        return OffloadSite.link(caller, name, type, description);
    }

    /**
     * Stands before the last call of a stream pipeline.
     *
     * @param operand the stream or array that the call is about to get
     * @param parts the arguments of the pipeline's calls
     * @param description of the pipeline, which starts with the version of the rewritten form
     * @return what the call gets instead
     */
    public static Object enterPipeline(Object operand, Object[] parts, String description) {
        return StreamSite.enter(operand, parts, description);
    }

    /**
     * Stands after that call.
     *
     * @param parts as given to {@link #enterPipeline}
     */
    public static void leavePipeline(Object[] parts) {
        StreamSite.leave(parts);
    }
}
