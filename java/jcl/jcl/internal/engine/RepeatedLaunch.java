package jcl.internal.engine;

import java.util.List;
import jcl.Kernel;
import jcl.internal.binding.FixedArguments;
import jcl.internal.resident.KeptObjects;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.Program;
import jcl.internal.translation.Specialization;

/**
 * What a step of a batch was last launched with. Finding that anew takes a GPU's host longer than the launch itself.
 *
 * @param additions of all scopes, at that launch, which borrowed nothing from them
 * @param user stands for the thread that those scopes have noted as a user
 * @param unkept for the profile, the names of its data that nothing keeps; null without one
 */
record RepeatedLaunch(Class<?> code, Specialization specialization, Program program, FixedArguments arguments,
    NativeDevice device, int additions, Object user, List<String> unkept, FaultSource faults) {

    /** Whether the launch would be the same again. A kept object's field may be newer on a device than in Java. */
    boolean holds(Kernel kernel, AbstractDevice target, Object by) {
        return target == device && by == user && ResidentScope.additions() == additions && !KeptObjects.areAny()
            && arguments.areThoseOf(kernel);
    }
}
