package jcl.internal.offload.site;

import java.lang.reflect.Method;
import jcl.internal.resident.KeptObjects;

/** What a call is about to do, with the objects that it has now. The native library must have been loaded. */
final class Effects {
    /** It changes something other than an element of a primitive array, or gives another result each time. */
    static final int STORES = 1;
    static final int READS_ELEMENTS = 2;
    /** It uses a field that a kernel may have written within a user's scope. */
    static final int USES_KEPT_FIELDS = 4;
    /** It may write elements, synchronise, initialise a class, or do anything else. */
    static final int UNKNOWN = 8;

    private static final int MAX_METHODS = 32;

    private int found;
    private int methods;
    private boolean followsFields;

    private Effects() {
    }

    /** Either argument may be null, for not known. */
    static int of(Method method, Object receiver) {
        Effects effects = new Effects();
        effects.add(method, receiver);
        // A store might replace the object that a later call goes to.
        return effects.found | (effects.followsFields && (effects.found & STORES) != 0 ? UNKNOWN : 0);
    }

    private void add(Method method, Object receiver) {
        if (method == null || ++methods > MAX_METHODS || !ClassMembers.of(method.getDeclaringClass()).isInitialized()) {
            found |= UNKNOWN;
            return;
        }
        if (Harmless.isCallOn(receiver, method)) {
            found |= STORES;
            return;
        }
        MethodSummary summary = MethodSummary.of(method);
        found |= summary.effects | (KeptObjects.mayHaveNewer(summary.fields) ? USES_KEPT_FIELDS : 0);
        for (Class<?> used : summary.classes) {
            found |= ClassMembers.of(used).isInitialized() ? 0 : UNKNOWN;
        }
        for (int i = 0; i < summary.calls.size() && (found & UNKNOWN) == 0; i++) {
            MethodSummary.Call call = summary.calls.get(i);
            Object next = receiver == null || !call.isOnThis() ? null
                : call.field() == null ? receiver : call.field().reference(receiver);
            followsFields |= next != null && call.field() != null;
            add(ClassMembers.target(call.named(), call.key(), call.isVirtual(), next), next);
        }
    }
}
