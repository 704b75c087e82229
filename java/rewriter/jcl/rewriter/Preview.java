package jcl.rewriter;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcl.internal.OffloadForm;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Wraps each outlined body in a kernel class, so that jcl-translate can show it. These classes are never loaded. */
final class Preview {
    private static final String KERNEL = "jcl/Kernel";

    private Preview() {
    }

    /** The lines of the index are those that src/cli/offload.c reads. */
    static Map<String, byte[]> kernels(ClassNode owner, List<String> index) {
        Map<String, byte[]> kernels = new LinkedHashMap<>();
        for (MethodNode method : owner.methods) {
            for (InvokeDynamicInsnNode call : Rewriter.stubCalls(method)) {
                OffloadForm<Handle> form = OffloadForm.decode(call.bsmArgs, Handle.class);
                if (form.role() == OffloadForm.Role.INNER) {
                    continue;
                }
                OffloadForm.Obstacle obstacle = form.obstacle();
                String file = "kernel" + kernels.size();
                if (obstacle == null) {
                    kernels.put(file, kernel(owner.name + "$" + form.method() + "$" + kernels.size(), form));
                }
                int dimensions = obstacle != null ? 0 : form.totals().isEmpty() ? form.levels().size() : 1;
                index.add(String.join("\t", String.valueOf(dimensions), form.role().name(), printable(form.method()),
                    printable(form.file()), String.valueOf(obstacle == null ? form.line() : obstacle.line()),
                    obstacle == null ? file : printable(obstacle.reason()), obstacle == null ? "" : obstacle.advice()));
            }
        }
        return kernels;
    }

    private static String printable(String text) {
        return text.replaceAll("\\p{Cntrl}", "?");
    }

    private static byte[] kernel(String name, OffloadForm<Handle> form) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_FINAL, name, null, KERNEL, null);
        MethodVisitor run = writer.visitMethod(Opcodes.ACC_PUBLIC, "run", "()V", null, null);
        boolean reduces = !form.totals().isEmpty();
        if (reduces) {
            pushField(writer, run, name, "terms", "[J");
            pushId(run, 0);
        }
        Handle body = form.body();
        Type[] parameters = Type.getArgumentTypes(body.getDesc());
        int captured = parameters.length - (reduces ? 1 : form.levels().size());
        for (int i = 0; i < parameters.length; i++) {
            if (i < captured) {
                pushField(writer, run, name, "arg$" + (i + 1), parameters[i].getDescriptor());
            } else {
                pushId(run, i - captured);
            }
        }
        run.visitMethodInsn(Opcodes.INVOKESTATIC, body.getOwner(), body.getName(), body.getDesc(), body.isInterface());
        run.visitInsn(reduces ? Opcodes.LASTORE : Opcodes.NOP);
        run.visitInsn(Opcodes.RETURN);
        run.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    private static void pushField(ClassWriter writer, MethodVisitor run, String owner, String name, String type) {
        writer.visitField(Opcodes.ACC_FINAL, name, type, null, null);
        run.visitVarInsn(Opcodes.ALOAD, 0);
        run.visitFieldInsn(Opcodes.GETFIELD, owner, name, type);
    }

    private static void pushId(MethodVisitor run, int dimension) {
        run.visitVarInsn(Opcodes.ALOAD, 0);
        run.visitInsn(Opcodes.ICONST_0 + dimension);
        run.visitMethodInsn(Opcodes.INVOKEVIRTUAL, KERNEL, "getGlobalId", "(I)I", false);
    }
}
