package jcl.rewriter;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import jcl.internal.offload.site.Hook;
import jcl.internal.offload.site.OffloadForm;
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

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private Preview() {
    }

    /** The rewritten class, and then each attempt to run an outermost loop. */
    static byte[] of(ClassNode owner, byte[] classFile) {
        Preview preview = new Preview();
        preview.write(classFile);
        for (MethodNode method : owner.methods) {
            for (InvokeDynamicInsnNode call : Rewriter.stubCalls(method)) {
                if (call.name.equals(OffloadForm.ELEMENT) || call.name.equals(OffloadForm.DOUBT)
                    || Hook.named(call.name) != null) {
                    continue;
                }
                if (!List.of(OffloadForm.VERSION, OffloadForm.VERSION_1).contains(call.name)) {
                    throw new IllegalArgumentException("another version of jcl has rewritten it");
                }
                OffloadForm<Handle> form = OffloadForm.decode(call.bsmArgs, Handle.class);
                if (form.role() != OffloadForm.Role.INNER) {
                    preview.write(form);
                }
            }
        }
        return preview.out.toByteArray();
    }

    private void write(OffloadForm<Handle> form) {
        OffloadForm.Obstacle obstacle = Objects.requireNonNullElse(form.obstacle(),
            new OffloadForm.Obstacle(form.line(), "", ""));
        write(dimensions(form));
        write(form.role() == OffloadForm.Role.OUTERMOST ? 1 : 0);
        write(form.method());
        write(form.file());
        write(obstacle.line());
        write(obstacle.reason());
        write(obstacle.advice());
        write(form.body() == null ? new byte[0] : kernel(form.body().getOwner() + "$" + form.body().getName(), form));
    }

    private void write(int number) {
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
    }

    /** A method's name goes into a comment, which it must not end. */
    private void write(String text) {
        write(text.replaceAll("\\p{Cntrl}", "?").getBytes(StandardCharsets.UTF_8));
    }

    private void write(byte[] bytes) {
        write(bytes.length);
        out.writeBytes(bytes);
    }

    private static int dimensions(OffloadForm<Handle> form) {
        return form.totals().isEmpty() ? form.levels().size() : 1;
    }

    private static byte[] kernel(String name, OffloadForm<Handle> form) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_FINAL, name, null, KERNEL, null);
        // By this src/api/loop_preview.c knows that the items must be independent.
        writer.visitField(Opcodes.ACC_STATIC | Opcodes.ACC_FINAL, "jcl$loopDimensions", "I", null, dimensions(form));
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
