package jcl.internal.offload.site;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jcl.internal.engine.LoopRun;
import jcl.internal.resident.HeldArrays;

/**
 * One call of an {@code Offload} method, and the targets of its {@link Hook}s. A method that another calls directly
 * joins that one's run of loops. Any other starts its own, and brings all arrays back however it ends.
 */
final class OffloadCall {
    /** The call that has last said that it is about to call a method with hooks. */
    private static final ThreadLocal<OffloadCall> CALLER = new ThreadLocal<>();

    final LoopRun run;
    private final boolean ownsRun;
    /** Cleared before any other code can run, so that a method that is reached through such code does not join. */
    private boolean expectsCallee;

    private OffloadCall(LoopRun run, boolean ownsRun) {
        this.run = run;
        this.ownsRun = ownsRun;
    }

    static MethodHandle link(Class<?> caller, Hook hook, Object[] constants) throws ReflectiveOperationException {
        MethodHandles.Lookup own = MethodHandles.lookup();
        MethodType onCall = MethodType.methodType(void.class, OffloadCall.class);
        MethodType onObject = onCall.insertParameterTypes(0, Object.class);
        MethodType onElement = onObject.insertParameterTypes(1, int.class);
        return switch (hook) {
            case ENTER -> {
                for (Object key : constants) {
                    MemberHook.noteHooked(caller, (String) key);
                }
                yield own.findStatic(OffloadCall.class, "enter",
                    MethodType.methodType(OffloadCall.class, LoopRun.History.class)).bindTo(new LoopRun.History());
            }
            case LEAVE, UNWIND -> own.findStatic(OffloadCall.class, "leave", onCall);
            case READ_ELEMENT -> own.findStatic(OffloadCall.class, "read", onElement);
            case WRITE_ELEMENT -> own.findStatic(OffloadCall.class, "write", onElement);
            case READ_ARRAY -> own.findStatic(OffloadCall.class, "read", onObject);
            case WRITE_ARRAY -> own.findStatic(OffloadCall.class, "write", onObject);
            case COPY -> own.findStatic(BulkWrites.class, "copy", MethodType.methodType(int.class, Object.class,
                int.class, Object.class, int.class, int.class, OffloadCall.class));
            case FILL_RANGE -> own.findStatic(BulkWrites.class, "fill",
                onObject.insertParameterTypes(0, Object.class, int.class, int.class).changeReturnType(int.class));
            case FILL -> own.findStatic(BulkWrites.class, "fill",
                onObject.insertParameterTypes(0, Object.class).changeReturnType(Object.class));
            case READ_ALL -> own.findStatic(OffloadCall.class, "readAll", onCall);
            case RELEASE -> own.findStatic(OffloadCall.class, "release", onCall);
            case ALLOCATED -> own.findStatic(OffloadCall.class, "allocated", onObject);
            case FIELD -> own.bind(new MemberHook(caller, constants), "field", onCall);
            case CALL -> own.bind(new MemberHook(caller, constants), "call", onObject);
            case FORMAT ->
                own.findStatic(OffloadCall.class, "format", onObject.insertParameterTypes(1, Object[].class));
            case IS_PURE ->
                own.bind(new MemberHook(caller, constants), "isPure", onObject.changeReturnType(boolean.class));
        };
    }

    /** Whether it is the call that started the run. */
    boolean ownsRun() {
        return ownsRun;
    }

    boolean isHolding() {
        return run.arrays() != null;
    }

    void expectCallee(boolean expects) {
        expectsCallee = expects;
        if (expects) {
            CALLER.set(this);
        }
    }

    static OffloadCall enter(LoopRun.History history) {
        OffloadCall caller = CALLER.get();
        if (caller == null || !caller.expectsCallee) {
            return new OffloadCall(new LoopRun(history), true);
        }
        caller.expectsCallee = false;
        return new OffloadCall(caller.run, false);
    }

    static void leave(OffloadCall call) {
        call.expectsCallee = false;
        if (call.ownsRun) {
            call.run.end();
        }
    }

    static void read(Object array, int index, OffloadCall call) {
        HeldArrays held = call.run.arrays();
        if (held != null) {
            held.touch(array, index, index + 1, false);
        }
    }

    static void read(Object array, OffloadCall call) {
        if (call.isHolding()) {
            call.run.arrays().touch(array, false);
        }
    }

    static void write(Object array, int index, OffloadCall call) {
        HeldArrays held = call.run.arrays();
        if (held != null) {
            held.touch(array, index, index + 1, true);
        }
    }

    static void write(Object array, OffloadCall call) {
        if (call.isHolding()) {
            call.run.arrays().touch(array, true);
        }
    }

    static void readAll(OffloadCall call) {
        if (call.isHolding()) {
            call.run.arrays().touchAll(false);
        }
    }

    static void release(OffloadCall call) {
        call.expectsCallee = false;
        call.run.release();
    }

    static void format(Object stream, Object[] arguments, OffloadCall call) {
        if (!call.isHolding() || !Harmless.isFormat(stream, arguments)) {
            release(call);
        }
    }

    static void allocated(Object array, OffloadCall call) {
        if (call.isHolding()) {
            call.run.arrays().noteAllocation(array);
        }
    }
}
