package offload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import support.Strict;

@ExtendWith(Strict.class)
class KeptBoundsTest {
    @TempDir
    Path folder;

    private Class<?> rewrite() throws Exception {
        return Builds.of(Builds.sourceOf(KeptBounds.class), Builds.Compiler.JAVAC, folder).rewritten();
    }

    @Test
    void aRangeSeesWhatTheDeviceWrote() throws Exception {
        Method run = rewrite().getMethod("run", boolean.class);
        assertEquals(List.of(3000, true), run.invoke(null, false));
        assertEquals(List.of(1000, true), run.invoke(null, true));
        assertEquals(List.of(9000, true), run.getDeclaringClass().getMethod("runToField").invoke(null));
    }

    @Test
    void aLoopInTheFirstFormatRunsAsWrittenIfItsBoundMayBeStale() throws Exception {
        rewrite();
        Path file = folder.resolve("rewritten/offload/KeptBounds.class");
        Files.write(file, inFirstFormat(Files.readAllBytes(file)));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.resolve("rewritten").toUri().toURL()}) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                return name.equals(KeptBounds.class.getName()) && findLoadedClass(name) == null ? findClass(name)
                    : super.loadClass(name);
            }
        }) {
            Method run = loader.loadClass(KeptBounds.class.getName()).getMethod("run", boolean.class);
            assertEquals(List.of(3000, false), run.invoke(null, false));
            assertEquals(List.of(9000, false), run.getDeclaringClass().getMethod("runToField").invoke(null));
        }
    }

    private static byte[] inFirstFormat(byte[] classFile) {
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, 0);
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode node : method.instructions.toArray()) {
                if (node instanceof InvokeDynamicInsnNode call && call.bsm.getOwner().equals("jcl/OffloadLinker")) {
                    method.instructions.insert(node, inFirstFormat(call));
                    method.instructions.remove(node);
                }
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    /** That has no hooks. A loop's call takes nothing from them, and has two constants fewer. */
    private static InsnList inFirstFormat(InvokeDynamicInsnNode call) {
        InsnList code = new InsnList();
        if (call.name.equals("loop3")) {
            code.add(new InvokeDynamicInsnNode("loop1", call.desc.replaceFirst("Ljava/lang/Object;", ""), call.bsm,
                Arrays.copyOf(call.bsmArgs, call.bsmArgs.length - 2)));
            code.add(new InsnNode(Opcodes.SWAP));
            code.add(new InsnNode(Opcodes.POP));
        } else if (call.name.equals("enter3")) {
            code.add(new InsnNode(Opcodes.ACONST_NULL));
        } else {
            Arrays.stream(Type.getArgumentTypes(call.desc)).forEach(argument -> code.add(new InsnNode(Opcodes.POP)));
        }
        return code;
    }
}
