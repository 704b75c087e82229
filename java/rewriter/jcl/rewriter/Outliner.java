package jcl.rewriter;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Copies the body of a nest into a method that runs one iteration. The method first moves its parameters to the slots
 * that the loop has them in. The body and its frames then fit unchanged, so no class has to be loaded to infer types.
 */
final class Outliner {
    private final Code code;
    private final Nest nest;
    private final boolean reduces;
    private final MethodNode method;
    private final InsnList out;
    private final Map<LabelNode, LabelNode> labels = new HashMap<>();
    private final LabelNode end = new LabelNode();
    /** Where the number of the wanted reduction is kept. */
    private final int choiceSlot;

    private Outliner(Code code, Nest nest, String name) {
        this.code = code;
        this.nest = nest;
        reduces = !nest.accumulators().isEmpty();
        List<Type> parameters = new ArrayList<>(nest.captureTypes(code));
        parameters.addAll(Collections.nCopies(1 + nest.loops().size() + (reduces ? 1 : 0), Type.INT_TYPE));
        method = new MethodNode(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC, name,
            Type.getMethodDescriptor(reduces ? Type.LONG_TYPE : Type.VOID_TYPE, parameters.toArray(Type[]::new)),
            null, null);
        out = method.instructions;
        choiceSlot = code.method().maxLocals;
    }

    static MethodNode outline(Code code, Nest nest, String name) {
        Outliner outliner = new Outliner(code, nest, name);
        outliner.out.add(code.lineMark(nest.outer().header()));
        outliner.moveParameters();
        outliner.startVariables();
        outliner.copyBody();
        outliner.copyTables();
        outliner.finish();
        return outliner.method;
    }

    private void loadInt(int slot) {
        out.add(new VarInsnNode(Opcodes.ILOAD, slot));
    }

    /** Everything is pushed before anything is stored, since the two sets of slots overlap. */
    private void moveParameters() {
        List<AbstractInsnNode> stores = new ArrayList<>();
        List<Type> types = nest.captureTypes(code);
        LabelNode start = new LabelNode();
        LabelNode moved = new LabelNode();
        out.add(start);
        int slot = 0;
        for (int i = 0; i < types.size(); slot += types.get(i++).getSize()) {
            int parameter = slot;
            code.variable(nest.captures().get(i), nest.outer().header()).ifPresent(variable -> method.localVariables
                .add(new LocalVariableNode(variable.name, variable.desc, null, start, moved, parameter)));
            out.add(new VarInsnNode(types.get(i).getOpcode(Opcodes.ILOAD), slot));
            stores.add(new VarInsnNode(types.get(i).getOpcode(Opcodes.ISTORE), nest.captures().get(i)));
        }
        int depth = nest.loops().size();
        for (int level = 0; level < depth; level++) {
            CountedLoop loop = nest.loops().get(level);
            pushIteration(slot + 1, depth - 1 - level);
            out.add(new LdcInsnNode(loop.level().step()));
            out.add(new InsnNode(Opcodes.IMUL));
            if (nest.firsts().get(level) == null) {
                loadInt(slot);
                out.add(new InsnNode(Opcodes.IADD));
            }
            stores.add(new VarInsnNode(Opcodes.ISTORE, loop.counter()));
        }
        if (reduces) {
            loadInt(slot + depth);
            stores.add(new VarInsnNode(Opcodes.ISTORE, choiceSlot));
        }
        out.add(moved);
        Collections.reverse(stores);
        stores.forEach(out::add);
    }

    /** A reduction has one number for the whole nest, of which each dimension is a digit. */
    private void pushIteration(int firstSlot, int dimension) {
        int depth = nest.loops().size();
        loadInt(firstSlot + (reduces ? depth : dimension));
        for (int inner = 0; reduces && inner <= dimension && inner < depth - 1; inner++) {
            loadInt(firstSlot + inner);
            out.add(new InsnNode(inner < dimension ? Opcodes.IDIV : Opcodes.IREM));
        }
    }

    private void startVariables() {
        Locals locals = Locals.of(code.frame(nest.inner().header()));
        for (int slot = 0; slot < locals.size(); slot++) {
            if (!Opcodes.TOP.equals(locals.entry(slot)) && !nest.captures().contains(slot) && !isCounter(slot)) {
                clear(slot, locals.type(slot));
            }
        }
        nest.accumulators().forEach(accumulator -> out.add(accumulator.reset()));
        for (int level = 0; level < nest.loops().size(); level++) {
            startCounter(nest.loops().get(level), nest.firsts().get(level));
        }
    }

    private boolean isCounter(int slot) {
        return nest.loops().stream().anyMatch(loop -> loop.counter() == slot);
    }

    /** The body never reads it, but its frames say that it holds something. */
    private void clear(int slot, Type type) {
        boolean isReference = type == null || type.getSort() >= Type.ARRAY;
        out.add(new InsnNode(isReference ? Opcodes.ACONST_NULL : switch (type.getSort()) {
            case Type.LONG -> Opcodes.LCONST_0;
            case Type.FLOAT -> Opcodes.FCONST_0;
            case Type.DOUBLE -> Opcodes.DCONST_0;
            default -> Opcodes.ICONST_0;
        }));
        out.add(new VarInsnNode(isReference ? Opcodes.ASTORE : type.getOpcode(Opcodes.ISTORE), slot));
    }

    private void startCounter(CountedLoop loop, Stretch first) {
        if (first != null) {
            loadInt(loop.counter());
            out.add(code.copy(first));
            out.add(new InsnNode(Opcodes.IADD));
            out.add(new VarInsnNode(Opcodes.ISTORE, loop.counter()));
        }
        // This test always passes. It shows the proof of independence what the range reads, even if the body has no use
        // for the counter.
        if (Expressions.readsHeap(code, loop.bound()) || first != null && Expressions.readsHeap(code, first)) {
            loadInt(loop.counter());
            out.add(loop.pushBound(code));
            out.add(new JumpInsnNode(loop.exitOpcode(), end));
        }
    }

    private void addFrame(FrameNode original, boolean isEntry) {
        FrameNode copy = (FrameNode) original.clone(labels);
        Locals locals = Locals.of(copy);
        if (isEntry && nest.inner().iterates()) {
            locals.set(code.positionSlot(), Opcodes.INTEGER).set(code.iterableSlot(), "java/util/List");
        }
        out.add((reduces ? locals.set(choiceSlot, Opcodes.INTEGER) : locals).toFrame(copy.stack.toArray()));
    }

    /** The list's {@code get} takes the place of the iterator's {@code next}. */
    private void copyInstruction(int number) {
        CountedLoop loop = nest.inner();
        if (loop.iterates() && number == loop.entry()) {
            out.add(new VarInsnNode(Opcodes.ALOAD, code.iterableSlot()));
            loadInt(code.positionSlot());
        } else if (loop.iterates() && number == loop.entry() + 1) {
            out.add(new MethodInsnNode(Opcodes.INVOKEINTERFACE, "java/util/List", "get", "(I)Ljava/lang/Object;"));
        } else {
            out.add(number == loop.increment().first() ? new JumpInsnNode(Opcodes.GOTO, end)
                : code.at(number).clone(labels));
        }
    }

    private void copyBody() {
        CountedLoop loop = nest.inner();
        for (AbstractInsnNode node : code.method().instructions) {
            if (node instanceof LabelNode label) {
                labels.put(label, new LabelNode());
            }
        }
        LabelNode entry = new LabelNode();
        out.add(new JumpInsnNode(Opcodes.GOTO, entry));
        int line = 0;
        for (AbstractInsnNode node : code.method().instructions) {
            int number = code.numberOf(node);
            boolean ends = number == loop.increment().first();
            if (node instanceof LabelNode label) {
                out.add(labels.get(label));
            } else if (node.getOpcode() >= 0 && (ends || loop.body().get(number))) {
                if (number == loop.entry()) {
                    out.add(entry);
                }
                if (code.line(number) != line) {
                    line = code.line(number);
                    out.add(code.lineMark(number));
                }
                if (code.frame(number) != null || number == loop.entry()) {
                    addFrame(code.frame(code.frame(number) != null ? number : loop.header()), number == loop.entry());
                }
                copyInstruction(number);
            }
        }
    }

    private boolean touchesBody(LabelNode start, LabelNode stop) {
        int next = nest.inner().body().nextSetBit(code.numberOf(start));
        return next >= 0 && next < code.numberOf(stop);
    }

    private void copyTables() {
        for (TryCatchBlockNode block : code.method().tryCatchBlocks) {
            if (touchesBody(block.start, block.end) && !code.covers(block.start, block.end, nest.inner().header())) {
                method.tryCatchBlocks.add(new TryCatchBlockNode(labels.get(block.start), labels.get(block.end),
                    labels.get(block.handler), block.type));
            }
        }
        for (LocalVariableNode variable : code.method().localVariables) {
            if (touchesBody(variable.start, variable.end)) {
                method.localVariables.add(new LocalVariableNode(variable.name, variable.desc, null,
                    labels.get(variable.start), labels.get(variable.end), variable.index));
            }
        }
    }

    private void finish() {
        out.add(end);
        if (!reduces) {
            out.add(new Locals().toFrame());
            out.add(new InsnNode(Opcodes.RETURN));
            return;
        }
        Locals kept = new Locals().set(choiceSlot, Opcodes.INTEGER);
        Locals all = Locals.of(code.frame(nest.inner().header()));
        nest.accumulators().forEach(accumulator -> kept.set(accumulator.slot(), all.entry(accumulator.slot())));
        for (int i = nest.accumulators().size() - 1; i >= 0; i--) {
            LabelNode next = new LabelNode();
            out.add(kept.toFrame());
            if (i > 0) {
                loadInt(choiceSlot);
                out.add(new LdcInsnNode(i));
                out.add(new JumpInsnNode(Opcodes.IF_ICMPNE, next));
            }
            out.add(nest.accumulators().get(i).pushTerm());
            out.add(new InsnNode(Opcodes.LRETURN));
            out.add(next);
        }
    }
}
