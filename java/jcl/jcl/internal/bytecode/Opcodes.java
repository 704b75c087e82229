package jcl.internal.bytecode;

/** The JVM's opcodes, as far as jcl reads or writes code without ASM, which only the rewriter's loader sees. */
public final class Opcodes {
    public static final int NOP = 0x00;
    public static final int BIPUSH = 0x10;
    public static final int SIPUSH = 0x11;
    public static final int LDC = 0x12;
    public static final int LDC_W = 0x13;
    public static final int LDC2_W = 0x14;
    public static final int ILOAD = 0x15;
    public static final int ALOAD = 0x19;
    public static final int ALOAD_0 = 0x2a;
    public static final int IALOAD = 0x2e;
    public static final int AALOAD = 0x32;
    public static final int SALOAD = 0x35;
    public static final int ISTORE = 0x36;
    public static final int ASTORE = 0x3a;
    public static final int ASTORE_0 = 0x4b;
    public static final int IASTORE = 0x4f;
    public static final int AASTORE = 0x53;
    public static final int SASTORE = 0x56;
    public static final int POP = 0x57;
    public static final int DUP = 0x59;
    public static final int IADD = 0x60;
    public static final int INEG = 0x74;
    public static final int ISHL = 0x78;
    public static final int IINC = 0x84;
    public static final int I2L = 0x85;
    public static final int LCMP = 0x94;
    public static final int IFEQ = 0x99;
    public static final int GOTO = 0xa7;
    public static final int IRETURN = 0xac;
    public static final int RETURN = 0xb1;
    public static final int GETSTATIC = 0xb2;
    public static final int PUTSTATIC = 0xb3;
    public static final int GETFIELD = 0xb4;
    public static final int PUTFIELD = 0xb5;
    public static final int INVOKEVIRTUAL = 0xb6;
    public static final int INVOKESPECIAL = 0xb7;
    public static final int INVOKESTATIC = 0xb8;
    public static final int INVOKEINTERFACE = 0xb9;
    public static final int NEW = 0xbb;
    public static final int ARRAYLENGTH = 0xbe;
    public static final int CHECKCAST = 0xc0;
    public static final int INSTANCEOF = 0xc1;
    public static final int WIDE = 0xc4;
    public static final int IFNULL = 0xc6;
    public static final int IFNONNULL = 0xc7;

    private Opcodes() {
    }

    /**
     * The bytes of an instruction. It does not know switches, subroutines, allocations of arrays,
     * {@code invokedynamic}, {@code goto_w} or a wide {@code iinc}.
     */
    public static int lengthOf(int opcode) {
        if (opcode >= ILOAD && opcode <= ALOAD || opcode >= ISTORE && opcode <= ASTORE) {
            return 2;
        }
        return switch (opcode) {
            case BIPUSH, LDC -> 2;
            case SIPUSH, LDC_W, LDC2_W, IINC, NEW, CHECKCAST, INSTANCEOF, IFNULL, IFNONNULL -> 3;
            case WIDE -> 4;
            case INVOKEINTERFACE -> 5;
            default -> opcode >= IFEQ && opcode <= GOTO || opcode >= GETSTATIC && opcode <= INVOKESTATIC ? 3 : 1;
        };
    }
}
