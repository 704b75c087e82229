package jcl.rewriter;

import java.util.ArrayList;
import java.util.List;
import jcl.internal.offload.streams.StreamForm;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * Gives the parallel streams of one method the form that {@link StreamForm} describes. It adds no branch and no member.
 * A program waits for it as it starts, so it links no lambda and no concatenation.
 */
final class StreamRewriter {
    private static final String LINKER = "jcl/OffloadLinker";
    private static final String ENTER = "enterPipeline";
    private static final String PARTS = "[Ljava/lang/Object;";
    /** Enough for the arguments of any call, and for what is pushed above them. */
    private static final int SPARE_SLOTS = 4;

    private final ClassNode owner;
    private final MethodNode method;
    private int described;

    private StreamRewriter(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
    }

    /** Returns whether anything changed. */
    static boolean rewrite(ClassNode owner, MethodNode method) throws AnalyzerException {
        List<MethodInsnNode> sources = new ArrayList<>();
        List<MethodInsnNode> switches = new ArrayList<>();
        for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
            if (node instanceof MethodInsnNode call) {
                if (call.owner.equals(LINKER) && call.name.equals(ENTER)) {
                    return false;
                }
                if (StreamChain.isSource(call)) {
                    sources.add(call);
                }
                if (StreamChain.makesParallel(call)) {
                    switches.add(call);
                }
            }
        }
        return !switches.isEmpty() && new StreamRewriter(owner, method).rewrite(sources, switches);
    }

    private boolean rewrite(List<MethodInsnNode> sources, List<MethodInsnNode> switches) throws AnalyzerException {
        Uses uses = new Uses();
        new Analyzer<>(uses).analyze(owner.name, method);
        List<StreamChain> pipelines = new ArrayList<>();
        for (MethodInsnNode source : sources) {
            StreamChain chain = new StreamChain(source, uses);
            switches.removeAll(chain.switches);
            if (chain.isParallel && chain.obstacle == null) {
                pipelines.add(chain);
            } else if (chain.isParallel) {
                addObstacle(chain.switches.get(0), chain.obstacle);
            }
        }
        for (MethodInsnNode call : switches) {
            addObstacle(call, "its source, or a stage before parallel(), is not one that jcl takes");
        }
        int firstVariable = method.maxLocals;
        for (int i = 0; i < pipelines.size(); i++) {
            addPipeline(pipelines.get(i), firstVariable + i, firstVariable + pipelines.size());
        }
        declare(firstVariable, pipelines.size());
        method.maxLocals += pipelines.size() + SPARE_SLOTS;
        method.maxStack += SPARE_SLOTS;
        return described > 0;
    }

    /** It only tells the profile. */
    private void addObstacle(MethodInsnNode call, String obstacle) {
        InsnList out = new InsnList();
        out.add(new InsnNode(Opcodes.ACONST_NULL));
        out.add(new InsnNode(Opcodes.ACONST_NULL));
        enter(out, describe(call, obstacle));
        out.add(new InsnNode(Opcodes.POP));
        method.instructions.insertBefore(call, out);
    }

    private void addPipeline(StreamChain chain, int parts, int firstSpare) {
        MethodInsnNode source = chain.calls.get(0);
        MethodInsnNode end = chain.calls.get(chain.calls.size() - 1);
        boolean isCollection = source.getOpcode() != Opcodes.INVOKESTATIC;
        List<String> description = describe(source, "");
        int length = 1;
        for (MethodInsnNode call : chain.calls) {
            boolean takesReceiver = call == source && isCollection;
            int count = takesReceiver ? 1 : Type.getArgumentTypes(call.desc).length;
            String type = takesReceiver ? "Collection" : call.owner.substring(call.owner.lastIndexOf('/') + 1);
            description.add(String.join("", type, ".", call.name, "/", Integer.toString(count)));
            length += count;
        }

        InsnList start = new InsnList();
        start.add(new LdcInsnNode(length));
        start.add(new TypeInsnNode(Opcodes.ANEWARRAY, "java/lang/Object"));
        start.add(new VarInsnNode(Opcodes.ASTORE, parts));
        if (isCollection) {
            // The receiver stays on the stack, so that the message for a null one still names it.
            start.add(new InsnNode(Opcodes.DUP));
            start.add(new VarInsnNode(Opcodes.ASTORE, firstSpare));
            storePart(start, parts, 1, Type.getObjectType(source.owner), firstSpare);
        }
        method.instructions.insertBefore(source, start);
        int next = isCollection ? 2 : 1;
        for (MethodInsnNode call : chain.calls) {
            next += recordArguments(call, parts, next, firstSpare, call == end ? description : null);
        }
        InsnList after = new InsnList();
        after.add(new VarInsnNode(Opcodes.ALOAD, parts));
        after.add(new MethodInsnNode(Opcodes.INVOKESTATIC, LINKER, "leavePipeline", "(" + PARTS + ")V", false));
        method.instructions.insert(end, after);
    }

    /** Gives their number. With a description, the call is the last, and its first operand may be replaced. */
    private int recordArguments(MethodInsnNode call, int parts, int firstPart, int firstSpare,
        List<String> description) {
        Type[] types = Type.getArgumentTypes(call.desc);
        InsnList spill = new InsnList();
        InsnList reload = new InsnList();
        for (int i = 0, slot = firstSpare; i < types.length; slot += types[i++].getSize()) {
            spill.insert(new VarInsnNode(types[i].getOpcode(Opcodes.ISTORE), slot));
            storePart(spill, parts, firstPart + i, types[i], slot);
            reload.add(new VarInsnNode(types[i].getOpcode(Opcodes.ILOAD), slot));
        }
        if (description != null) {
            boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
            if (isStatic) {
                reload.remove(reload.getFirst());
                spill.add(new VarInsnNode(Opcodes.ALOAD, firstSpare));
            }
            spill.add(new VarInsnNode(Opcodes.ALOAD, parts));
            enter(spill, description);
            spill.add(new TypeInsnNode(Opcodes.CHECKCAST, isStatic ? types[0].getInternalName() : call.owner));
        }
        spill.add(reload);
        method.instructions.insertBefore(call, spill);
        return types.length;
    }

    private static void storePart(InsnList out, int parts, int index, Type type, int slot) {
        out.add(new VarInsnNode(Opcodes.ALOAD, parts));
        out.add(new LdcInsnNode(index));
        out.add(new VarInsnNode(type.getOpcode(Opcodes.ILOAD), slot));
        if (type.getSort() < Type.ARRAY) {
            String box = type.getSort() == Type.INT ? "java/lang/Integer"
                : type.getSort() == Type.LONG ? "java/lang/Long" : "java/lang/Double";
            out.add(new MethodInsnNode(Opcodes.INVOKESTATIC, box, "valueOf",
                Type.getMethodDescriptor(Type.getObjectType(box), type), false));
        }
        out.add(new InsnNode(Opcodes.AASTORE));
    }

    private static void enter(InsnList out, List<String> description) {
        out.add(new LdcInsnNode(String.join(StreamForm.SEPARATOR, description)));
        out.add(new MethodInsnNode(Opcodes.INVOKESTATIC, LINKER, ENTER,
            "(Ljava/lang/Object;" + PARTS + "Ljava/lang/String;)Ljava/lang/Object;", false));
    }

    /** All but the calls. */
    private List<String> describe(AbstractInsnNode first, String obstacle) {
        AbstractInsnNode mark = first;
        while (mark != null && !(mark instanceof LineNumberNode)) {
            mark = mark.getPrevious();
        }
        String place = mark instanceof LineNumberNode line && owner.sourceFile != null
            ? String.join(":", owner.sourceFile, Integer.toString(line.line))
            : String.join(".", owner.name.replace('/', '.'), method.name);
        String name = String.join(" ", owner.name, Integer.toString(owner.methods.indexOf(method)),
            Integer.toString(described++));
        List<String> lines = new ArrayList<>();
        for (String line : List.of(StreamForm.VERSION, name, place, obstacle)) {
            lines.add(line.replace(StreamForm.SEPARATOR, "?"));
        }
        return lines;
    }

    /** Each pipeline's variable is null from the start, so that every frame can have it. */
    private void declare(int firstVariable, int count) {
        for (AbstractInsnNode node = method.instructions.getFirst(); count > 0 && node != null; node = node.getNext()) {
            if (node instanceof FrameNode frame) {
                Locals locals = Locals.of(frame);
                for (int i = 0; i < count; i++) {
                    locals.set(firstVariable + i, PARTS);
                }
                frame.local = locals.toFrame().local;
            }
        }
        for (int i = 0; i < count; i++) {
            method.instructions.insert(new VarInsnNode(Opcodes.ASTORE, firstVariable + i));
            method.instructions.insert(new InsnNode(Opcodes.ACONST_NULL));
        }
    }
}
