package jcl.rewriter;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jcl.internal.offload.ClassRewriter;
import jcl.internal.offload.StreamPackages;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** The way in. It reads a class, has its streams and then its loops rewritten, and writes it again. */
public final class Rewriter implements ClassRewriter {
    private static final String OFFLOAD = "Ljcl/Offload;";
    private static final int MAGIC = 0xcafebabe;
    private static final int VERSION_OFFSET = 6;
    private static final int MINOR_VERSION_OFFSET = 4;
    /** A class file's version less the release of Java that it is for. */
    private static final int RELEASE_TO_VERSION = 44;
    private static final int OLDEST_RELEASE = 8;
    /** The format has not changed between Java 17, which any ASM 9.2 reads, and this. */
    private static final int NEWEST_KNOWN_RELEASE = 25;

    @Override
    public byte[] rewrite(byte[] classFile, StreamPackages streams) {
        try {
            ClassReader reader = readerOf(classFile);
            ClassNode owner = read(reader);
            boolean hasChanged = false;
            List<MethodNode> fresh = new ArrayList<>();
            for (MethodNode method : owner.methods) {
                if (has(method.visibleAnnotations, OFFLOAD) || streams.hold(owner.name)) {
                    hasChanged |= StreamRewriter.rewrite(owner, method);
                }
                if (isOffloaded(method) && stubCalls(method).isEmpty()) {
                    fresh.add(method);
                }
            }
            if (!hasChanged && fresh.isEmpty()) {
                return null;
            }
            if (!fresh.isEmpty()) {
                rewriteLoops(owner, fresh);
            }
            // Keeping the constants where they are keeps attributes that ASM does not know valid.
            ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            owner.accept(writer);
            return withVersion(writer.toByteArray(), versionOf(classFile));
        } catch (ClassTooLargeException | MethodTooLargeException e) {
            throw new IllegalArgumentException("the class would be too large; move some loops to another method", e);
        } catch (AnalyzerException | IndexOutOfBoundsException | NegativeArraySizeException | NullPointerException e) {
            throw new IllegalArgumentException("the class file is damaged (" + e + ")", e);
        }
    }

    @Override
    public byte[] preview(byte[] classFile) {
        byte[] rewritten = Objects.requireNonNullElse(rewrite(classFile, StreamPackages.of(null)), classFile);
        return Preview.of(read(readerOf(rewritten)), rewritten);
    }

    private static void rewriteLoops(ClassNode owner, List<MethodNode> methods) throws AnalyzerException {
        // A synchronized method lets other threads in at both ends, so the arrays must be in Java there.
        List<String> joinable = methods.stream().filter(method -> (method.access & Opcodes.ACC_SYNCHRONIZED) == 0)
            .map(method -> method.name + method.desc).toList();
        for (MethodNode method : methods) {
            new MethodRewriter(owner, method).rewrite(joinable);
        }
    }

    static boolean isOffloaded(MethodNode method) {
        return has(method.visibleAnnotations, OFFLOAD) && (method.access & Opcodes.ACC_BRIDGE) == 0
            && method.instructions.size() > 0;
    }

    static boolean has(List<AnnotationNode> annotations, String descriptor) {
        return annotations != null && annotations.stream().anyMatch(annotation -> annotation.desc.equals(descriptor));
    }

    static List<InvokeDynamicInsnNode> stubCalls(MethodNode method) {
        List<InvokeDynamicInsnNode> calls = new ArrayList<>();
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof InvokeDynamicInsnNode call && call.bsm.equals(Stub.LINKER)) {
                calls.add(call);
            }
        }
        return calls;
    }

    private static ClassNode read(ClassReader reader) {
        ClassNode owner = new ClassNode();
        reader.accept(owner, ClassReader.EXPAND_FRAMES);
        return owner;
    }

    private static ClassReader readerOf(byte[] classFile) {
        if (ByteBuffer.wrap(classFile).getInt(0) != MAGIC) {
            throw new IllegalArgumentException("it is not a class file");
        }
        int version = versionOf(classFile);
        int release = version - RELEASE_TO_VERSION;
        // A later JVM's own release is tried too, but without its preview features, which may change the format.
        boolean usesPreview = ByteBuffer.wrap(classFile).getChar(MINOR_VERSION_OFFSET) != 0;
        int newest = Math.max(NEWEST_KNOWN_RELEASE, usesPreview ? 0 : Runtime.version().feature());
        if (release < OLDEST_RELEASE || release > newest) {
            throw new UnsupportedVersionException("class files of version " + version + " are too "
                + (release > newest ? "new" : "old") + " to be rewritten; compile for a release from " + OLDEST_RELEASE
                + " to " + newest);
        }
        return new ClassReader(withVersion(classFile.clone(), Math.min(version, Opcodes.V17)));
    }

    private static int versionOf(byte[] classFile) {
        return ByteBuffer.wrap(classFile).getChar(VERSION_OFFSET);
    }

    private static byte[] withVersion(byte[] classFile, int version) {
        return ByteBuffer.wrap(classFile).putChar(VERSION_OFFSET, (char) version).array();
    }
}
