package jcl.internal.runtime;

/**
 * Makes a residency keep exactly the arrays of its latest launch, as Aparapi's explicit mode does. An array that a
 * field gets anew goes up, unless the device has newer contents for it; one that the launch does not use is dropped
 * without being pulled. The residency's lock guards this object.
 */
final class LatestArrays {
    private final Residency residency;
    private Program lastProgram;
    private Object[] lastMemories = {};

    LatestArrays(Residency residency) {
        this.residency = residency;
    }

    /** Keeps the arrays of the launch that is about to run, and lets go of those of the one before. */
    void follow(Program program, Object[] memories, LaunchRequest request) {
        boolean isSame = program == lastProgram;
        for (int i = 0; isSame && i < program.memoryCount(); i++) {
            isSame = !program.holdsUserData(i) || Elements.isSame(memories[i], lastMemories[i]);
        }
        if (isSame) {
            return;
        }
        Object[] current = new Object[program.memoryCount()];
        for (int i = 0; i < current.length; i++) {
            if (program.holdsUserData(i)) {
                current[i] = memories[i] instanceof Object[] rows ? rows.clone() : memories[i];
                if (program == lastProgram && current[i] != lastMemories[i] && residency.isCleanArray(current[i])) {
                    residency.markChanged(current[i]);
                }
            }
        }
        residency.keep(current);
        try {
            if (program == lastProgram) {
                residency.abandon(lastMemories);
            } else {
                // Fields may still hold the arrays that only the earlier program uses.
                residency.release(lastMemories);
            }
        } catch (DeviceException lost) {
            // What earlier launches wrote went with the copy, so Java cannot take over.
            request.block[LaunchRequest.HAS_CHANGED] = 1;
            throw lost;
        } finally {
            lastProgram = program;
            lastMemories = current;
        }
    }

    void forget() {
        lastProgram = null;
        lastMemories = new Object[0];
    }
}
