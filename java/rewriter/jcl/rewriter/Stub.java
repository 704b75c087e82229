package jcl.rewriter;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import jcl.internal.offload.site.Hook;
import jcl.internal.offload.site.OffloadForm;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The code that runs on entry to a loop. If one of its calls has run the loop, it sets the counter to its final value,
 * or empties the iterator, so that the loop as written ends at its first test.
 */
final class Stub {
    static final Handle LINKER = new Handle(Opcodes.H_INVOKESTATIC, "jcl/OffloadLinker", "link",
        "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)"
            + "Ljava/lang/invoke/CallSite;", false);
    private static final Type RESULTS = Type.getType(long[].class);
    private static final Type OBJECT = Type.getType(Object.class);

    private final Code code;
    private final Hooks hooks;
    private final Flow.Cycle cycle;
    private final InsnList out = new InsnList();
    private final LabelNode loopStart = new LabelNode();
    private Stretch start = new Stretch(0, 0);
    private int iteratorStore = -1;

    Stub(Code code, Hooks hooks, Flow.Cycle cycle) {
        this.code = code;
        this.hooks = hooks;
        this.cycle = cycle;
    }

    boolean isEmpty() {
        return out.size() == 0;
    }

    void addRefusal(OffloadForm<Handle> form) {
        refuse(OffloadForm.VERSION, form);
    }

    private void refuse(String name, OffloadForm<Handle> form) {
        out.add(new VarInsnNode(Opcodes.ALOAD, code.callSlot()));
        call(name, form, List.of());
        out.add(new InsnNode(Opcodes.POP));
    }

    void addAttempt(Nest nest, OffloadForm<Handle> form) {
        LabelNode next = new LabelNode();
        int depth = nest.loops().size();
        boolean isDoubtful = depth == 1 && hasDoubtfulBound(nest.outer());
        LabelNode impure = isDoubtful ? new LabelNode() : next;
        // An inner range is only computed where the loop as written would compute it, since that may throw.
        for (int level = 0; level < depth; level++) {
            if (level > 0 && hasDoubtfulBound(nest.loops().get(level))) {
                // Asking about the calls computes some of the bound, and the first value must throw before that does.
                pushFirst(nest, level);
                out.add(new InsnNode(Opcodes.POP));
            }
            requirePureCalls(nest.loops().get(level), impure);
            if (level < depth - 1) {
                pushRange(nest, level);
                out.add(new JumpInsnNode(nest.loops().get(level).exitOpcode(), next));
            }
        }
        out.add(new VarInsnNode(Opcodes.ALOAD, code.callSlot()));
        List<Type> types = new ArrayList<>();
        for (int level = 0; level < depth; level++) {
            pushRange(nest, level);
            types.addAll(List.of(Type.INT_TYPE, Type.INT_TYPE));
        }
        List<Type> captureTypes = nest.captureTypes(code);
        for (int i = 0; i < captureTypes.size(); i++) {
            out.add(new VarInsnNode(captureTypes.get(i).getOpcode(Opcodes.ILOAD), nest.captures().get(i)));
            types.add(nest.captures().get(i) == code.iterableSlot() ? OBJECT : captureTypes.get(i));
        }
        iteratorStore = nest.outer().iteratorStore();
        out.add(code.lineMark(cycle.header()));
        call(OffloadForm.VERSION, form, types);
        takeResults(nest);
        if (isDoubtful) {
            out.add(new JumpInsnNode(Opcodes.GOTO, next));
            out.add(impure);
            out.add(locals().toFrame());
            refuse(OffloadForm.DOUBT, form.blockedBy(new OffloadForm.Obstacle(form.line(), "the loop's bound calls a "
                + "method that may do more than give a value", "put the bound in a local variable before the loop")));
        }
        out.add(next);
        out.add(locals().toFrame());
    }

    /** Adds code for when the loop is about to run as written. */
    void addLast(InsnList last) {
        out.add(last);
    }

    private boolean hasDoubtfulBound(CountedLoop loop) {
        return loop.bound().numbers().mapToObj(code::at).anyMatch(Expressions::isDoubtful);
    }

    /** Each call's receiver is computed as the bound would, up to the call. */
    private void requirePureCalls(CountedLoop loop, LabelNode impure) {
        for (int number : loop.bound().numbers().filter(at -> Expressions.isDoubtful(code.at(at))).toArray()) {
            MethodInsnNode call = (MethodInsnNode) code.at(number);
            out.add(code.lineMark(number));
            out.add(withCurrentElements(code.copy(new Stretch(loop.bound().first(), number))));
            int operands = code.stackSize(number) - code.stackSize(loop.bound().first());
            int arguments = Type.getArgumentTypes(call.desc).length;
            boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
            pop(number, 0, arguments);
            if (isStatic) {
                out.add(new InsnNode(Opcodes.ACONST_NULL));
            }
            out.add(hooks.onCall(Hook.IS_PURE, call));
            out.add(new VarInsnNode(Opcodes.ISTORE, code.spareSlot()));
            pop(number, arguments + (isStatic ? 0 : 1), operands);
            out.add(new VarInsnNode(Opcodes.ILOAD, code.spareSlot()));
            out.add(new JumpInsnNode(Opcodes.IFEQ, impure));
        }
    }

    private void pop(int number, int firstDepth, int endDepth) {
        for (int depth = firstDepth; depth < endDepth; depth++) {
            out.add(new InsnNode(code.operand(number, depth).size == 2 ? Opcodes.POP2 : Opcodes.POP));
        }
    }

    /** Gives the code that computes the counter's first value, which stands before the stub. */
    void setStart(Stretch expression) {
        start = expression;
    }

    /** Call it once every body of the method has been copied. */
    void insert() {
        InsnList instructions = code.method().instructions;
        start.numbers().forEach(number -> pullBefore(instructions, code.at(number)));
        FrameNode ending = out.getLast() instanceof FrameNode frame ? frame : locals().toFrame();
        if (out.getLast() != ending) {
            out.add(ending);
        }
        out.insertBefore(ending, loopStart);
        if (iteratorStore >= 0) {
            instructions.insertBefore(code.at(iteratorStore - 1), new InsnNode(Opcodes.DUP));
            instructions.insertBefore(code.at(iteratorStore - 1), new VarInsnNode(Opcodes.ASTORE, code.iterableSlot()));
            code.frame(cycle.header()).local =
                locals().set(code.iterableSlot(), OBJECT.getInternalName()).toFrame().local;
        }
        instructions.insertBefore(code.at(cycle.header()), out);
        for (int latch : cycle.latches()) {
            retarget(code.at(latch));
            if (latch + 1 == cycle.header() && code.fallsThrough(latch)) {
                instructions.insert(code.at(latch), new JumpInsnNode(Opcodes.GOTO, loopStart));
            }
        }
    }

    private Locals locals() {
        return Locals.of(code.frame(cycle.header()));
    }

    private void pushFirst(Nest nest, int level) {
        CountedLoop loop = nest.loops().get(level);
        if (level == 0) {
            out.add(loop.iterates() ? new InsnNode(Opcodes.ICONST_0) : new VarInsnNode(Opcodes.ILOAD, loop.counter()));
        } else {
            out.add(code.lineMark(nest.firsts().get(level).first()));
            out.add(withCurrentElements(code.copy(nest.firsts().get(level))));
        }
    }

    private void pushRange(Nest nest, int level) {
        CountedLoop loop = nest.loops().get(level);
        pushFirst(nest, level);
        out.add(code.lineMark(loop.header()));
        out.add(withCurrentElements(loop.pushBound(code)));
    }

    private InsnList withCurrentElements(InsnList expression) {
        for (AbstractInsnNode node : expression.toArray()) {
            pullBefore(expression, node);
            if (!(node instanceof MethodInsnNode)) {
                hooks.watch(node);
            }
        }
        return expression;
    }

    /** An element or a field that decides a loop's range may be newer on a device than in Java. */
    private static void pullBefore(InsnList list, AbstractInsnNode node) {
        if (Expressions.readsElement(node)) {
            list.insertBefore(node, new InsnNode(Opcodes.DUP2));
            list.insertBefore(node, new InvokeDynamicInsnNode(OffloadForm.ELEMENT, "(Ljava/lang/Object;I)V", LINKER));
        } else if (node.getOpcode() == Opcodes.GETFIELD && ((FieldInsnNode) node).desc.length() == 1) {
            list.insertBefore(node, new InsnNode(Opcodes.DUP));
            list.insertBefore(node, new InvokeDynamicInsnNode(OffloadForm.ELEMENT, "(Ljava/lang/Object;)V", LINKER));
        }
    }

    private void call(String name, OffloadForm<Handle> form, List<Type> types) {
        Type[] parameters = Stream.concat(Stream.of(OBJECT), types.stream()).toArray(Type[]::new);
        out.add(new InvokeDynamicInsnNode(name, Type.getMethodDescriptor(RESULTS, parameters), LINKER, form.encode()));
    }

    private void takeResults(Nest nest) {
        LabelNode declined = new LabelNode();
        out.add(new InsnNode(Opcodes.DUP));
        out.add(new JumpInsnNode(Opcodes.IFNULL, declined));
        for (int i = 0; i < nest.accumulators().size(); i++) {
            out.add(new InsnNode(Opcodes.DUP));
            out.add(new LdcInsnNode(1 + i));
            out.add(new InsnNode(Opcodes.LALOAD));
            out.add(nest.accumulators().get(i).takeTotal());
        }
        if (nest.outer().iterates()) {
            out.add(new InsnNode(Opcodes.POP));
            out.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "java/util/Collections", "emptyIterator",
                "()Ljava/util/Iterator;"));
            out.add(new VarInsnNode(Opcodes.ASTORE, code.slotRead(cycle.header())));
        } else {
            out.add(new InsnNode(Opcodes.ICONST_0));
            out.add(new InsnNode(Opcodes.LALOAD));
            out.add(new InsnNode(Opcodes.L2I));
            out.add(new VarInsnNode(Opcodes.ISTORE, nest.outer().counter()));
        }
        out.add(new JumpInsnNode(Opcodes.GOTO, loopStart));
        out.add(declined);
        out.add(locals().toFrame(RESULTS.getInternalName()));
        out.add(new InsnNode(Opcodes.POP));
    }

    private void retarget(AbstractInsnNode latch) {
        UnaryOperator<LabelNode> moved = label -> code.leadsTo(label, cycle.header()) ? loopStart : label;
        if (latch instanceof JumpInsnNode jump) {
            jump.label = moved.apply(jump.label);
        } else if (latch instanceof TableSwitchInsnNode table) {
            table.labels.replaceAll(moved);
            table.dflt = moved.apply(table.dflt);
        } else if (latch instanceof LookupSwitchInsnNode lookup) {
            lookup.labels.replaceAll(moved);
            lookup.dflt = moved.apply(lookup.dflt);
        }
    }
}
