package jcl.internal.offload.site;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import jcl.internal.bytecode.ClassNames;
import jcl.internal.resident.Loan;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.NativeLibrary;

/** The target of a {@link Hook} that names a method or a field. It looks at the member only when that matters. */
final class MemberHook {
    /** By a method's key: whether any class has such a method with hooks. Most calls need look no further. */
    private static final Map<String, AtomicBoolean> MAY_BE_HOOKED = new ConcurrentHashMap<>();

    private final Class<?> caller;
    private final String owner;
    private final String name;
    private final String descriptor;
    private final String key;
    private final boolean isVirtual;
    private final AtomicBoolean mayBeHooked;
    /** Threads may race on these two, and find the same. */
    private Class<?> named;
    private boolean isPlainField;

    MemberHook(Class<?> caller, Object[] constants) {
        this.caller = caller;
        owner = (String) constants[0];
        name = (String) constants[1];
        descriptor = (String) constants[2];
        key = name.concat(descriptor);
        isVirtual = constants.length > 3 && (int) constants[3] == 0;
        mayBeHooked = flagOf(key);
    }

    private static AtomicBoolean flagOf(String key) {
        return MAY_BE_HOOKED.computeIfAbsent(key, unknown -> new AtomicBoolean());
    }

    static void noteHooked(Class<?> type, String key) {
        ClassMembers.of(type).hooked.add(key);
        flagOf(key).set(true);
    }

    private Class<?> named() {
        if (named == null) {
            named = ClassNames.load(owner, caller.getClassLoader());
        }
        return named;
    }

    private Method target(Object receiver) {
        return ClassMembers.target(named(), key, isVirtual, receiver);
    }

    /** See {@link Hook#FIELD}. */
    void field(OffloadCall call) {
        if (!isPlainField && call.isHolding()) {
            Field field = ClassMembers.field(named(), name, descriptor);
            isPlainField = field != null && !Modifier.isVolatile(field.getModifiers())
                && (!Modifier.isStatic(field.getModifiers())
                    || ClassMembers.of(field.getDeclaringClass()).isInitialized());
        }
        if (!isPlainField) {
            OffloadCall.release(call);
        }
    }

    /** See {@link Hook#CALL}. */
    void call(Object receiver, OffloadCall call) {
        call.expectCallee(false);
        if (mayBeHooked.getPlain() || call.isHolding()) {
            examineCall(receiver, call);
        }
    }

    private void examineCall(Object receiver, OffloadCall call) {
        Method target = target(receiver);
        if (target != null && ClassMembers.of(target.getDeclaringClass()).hooked.contains(key)) {
            call.expectCallee(true);
        } else if (call.isHolding() && !(key.equals("iterator()Ljava/util/Iterator;") && Iterables.isKnown(receiver))) {
            int effects = Effects.of(target, receiver);
            if ((effects & Effects.UNKNOWN) != 0) {
                OffloadCall.release(call);
            } else if ((effects & Effects.READS_ELEMENTS) != 0) {
                OffloadCall.readAll(call);
            }
        }
    }

    /** See {@link Hook#IS_PURE}. If so, the call will see current data. */
    boolean isPure(Object receiver, OffloadCall call) throws ClassNotFoundException {
        Method target = NativeLibrary.problem() == null ? target(receiver) : null;
        if (target != null && Modifier.isStatic(target.getModifiers())
            && !ClassMembers.of(target.getDeclaringClass()).isInitialized()) {
            // The call would do this next.
            OffloadCall.release(call);
            Class.forName(target.getDeclaringClass().getName(), true, target.getDeclaringClass().getClassLoader());
        }
        int effects = Effects.of(target, receiver);
        if ((effects & (Effects.UNKNOWN | Effects.STORES)) != 0) {
            return false;
        }
        if ((effects & Effects.READS_ELEMENTS) != 0) {
            OffloadCall.readAll(call);
        }
        if (effects != 0 && ResidentScope.isAnyOpen()) {
            Loan.toUnknownCode(new Object[] {receiver, caller}).repay();
        }
        return true;
    }
}
