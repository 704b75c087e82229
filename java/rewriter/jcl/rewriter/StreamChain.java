package jcl.rewriter;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The calls that a stream passes through from its source on, for as long as nothing else can get hold of it. */
final class StreamChain {
    static final String ARRAYS = "java/util/Arrays";

    private static final String PACKAGE = "java/util/stream/";
    private static final Set<String> STREAMS =
        Set.of(PACKAGE + "IntStream", PACKAGE + "LongStream", PACKAGE + "DoubleStream", PACKAGE + "Stream");
    private static final Set<String> STAGES = Set.of("map", "mapToInt", "mapToLong", "mapToDouble", "mapToObj",
        "filter", "boxed", "asLongStream", "asDoubleStream");
    private static final Set<String> ENDS = Set.of("forEach", "sum", "min", "max", "count", "average", "reduce",
        "anyMatch", "allMatch", "noneMatch", "toArray", "toList");

    /** The source, the stages and the end. */
    final List<MethodInsnNode> calls = new ArrayList<>();
    /** The calls that make it parallel. */
    final List<MethodInsnNode> switches = new ArrayList<>();
    /** Whether it is so where the chain stops. */
    boolean isParallel;
    /** Null if it reaches an end. */
    String obstacle;

    StreamChain(MethodInsnNode source, Uses uses) {
        calls.add(source);
        note(source);
        AbstractInsnNode holder = source;
        while (obstacle == null && !source.name.equals("parallelSetAll")) {
            holder = uses.onlyTaker(holder);
            if (holder instanceof MethodInsnNode call && isOnStream(call)) {
                if (call.name.equals("parallel") || call.name.equals("sequential")) {
                    note(call);
                } else if (STAGES.contains(call.name) || ENDS.contains(call.name)) {
                    calls.add(call);
                } else {
                    obstacle = "it calls ".concat(call.name);
                }
                if (ENDS.contains(call.name)) {
                    return;
                }
            } else if (holder == null || holder instanceof MethodInsnNode) {
                obstacle = "its stream is passed on, or used in more than one way";
            }
        }
    }

    private void note(MethodInsnNode call) {
        isParallel = makesParallel(call);
        if (isParallel) {
            switches.add(call);
        }
    }

    static boolean isSource(MethodInsnNode call) {
        if (call.getOpcode() != Opcodes.INVOKESTATIC) {
            return call.getOpcode() != Opcodes.INVOKESPECIAL && call.desc.equals("()Ljava/util/stream/Stream;")
                && (call.name.equals("stream") || call.name.equals("parallelStream"));
        }
        return call.owner.equals(ARRAYS) ? call.name.equals("stream") || call.name.equals("parallelSetAll")
            : STREAMS.contains(call.owner) && (call.name.equals("range") || call.name.equals("rangeClosed"));
    }

    static boolean makesParallel(MethodInsnNode call) {
        return call.name.equals("parallel") ? isOnStream(call) : call.name.startsWith("parallel") && isSource(call);
    }

    private static boolean isOnStream(MethodInsnNode call) {
        return call.getOpcode() == Opcodes.INVOKEINTERFACE && (STREAMS.contains(call.owner)
            || call.owner.equals(PACKAGE + "BaseStream"));
    }
}
