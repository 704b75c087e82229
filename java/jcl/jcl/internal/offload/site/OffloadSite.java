package jcl.internal.offload.site;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.internal.base.Refusal;
import jcl.internal.base.RefusedException;
import jcl.internal.base.Settings;
import jcl.internal.binding.Backup;
import jcl.internal.binding.Binding;
import jcl.internal.binding.Independence;
import jcl.internal.engine.Devices;
import jcl.internal.engine.EarlyInitializer;
import jcl.internal.engine.Engine;
import jcl.internal.engine.LaunchReport;
import jcl.internal.engine.Launcher;
import jcl.internal.engine.LoopRun;
import jcl.internal.engine.LoopRun.Route;
import jcl.internal.engine.Reductions;
import jcl.internal.engine.Transaction;
import jcl.internal.guard.OwnFields;
import jcl.internal.observe.Log;
import jcl.internal.observe.Profile;
import jcl.internal.offload.site.OffloadForm.Role;
import jcl.internal.reflect.Arenas;
import jcl.internal.resident.HeldArrays;
import jcl.internal.resident.KeptObjects;
import jcl.internal.resident.Loan;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.DeviceException;
import jcl.internal.runtime.Elements;
import jcl.internal.runtime.NativeLibrary;
import jcl.internal.translation.HandBacks;
import jcl.internal.translation.Memory;

/**
 * Decides, each time a loop of an {@code Offload} method is reached, whether it runs as a kernel. If it does not, or if
 * an iteration throws, everything is left as it was, and the method goes on to run the loop as written.
 */
public final class OffloadSite {
    /** Fewer operations than this are over before a launch has begun. */
    private static final long SMALL_WORK = 20_000;
    /** The work of an iteration can change with the arguments, so a small loop is looked at again now and then. */
    private static final int MAX_SKIPS = 256;

    /** So many proofs are remembered, since one loop may serve arrays of several sizes in turn. */
    private static final int PROOFS = 16;
    private static final List<String> NAMES =
        List.of(OffloadForm.VERSION, OffloadForm.DOUBT, OffloadForm.ELEMENT, OffloadForm.VERSION_1);

    /** Under {@code jcl.strict}: the methods whose outermost loop has left it to the loops inside to be offloaded. */
    private static final ThreadLocal<Set<String>> DELEGATING = ThreadLocal.withInitial(HashSet::new);

    private final MethodHandles.Lookup caller;
    private final String methodName;
    private final OffloadForm<MethodHandle> form;
    private final boolean hasHooks;
    private volatile OutlinedBounds bounds;
    private volatile OffloadBody body;
    private final AtomicReferenceArray<Independence> proofs = new AtomicReferenceArray<>(PROOFS);
    private volatile Independence latest;
    /** Null unless the latest translation stopped there. */
    private volatile EarlyInitializer awaited;
    private volatile boolean hasWarned;
    /** For the profile: what has kept the loop from running as a kernel since it last did; null if only its cost. */
    private Refusal hindrance;
    /** Threads may race on these, which only moves the next look, or forgets a proof early. */
    private int skips;
    private int nextProof;

    private OffloadSite(MethodHandles.Lookup caller, OffloadForm<MethodHandle> form, String version) {
        this.caller = caller;
        hasHooks = !version.equals(OffloadForm.VERSION_1);
        this.form = form;
        methodName = caller.lookupClass().getName() + "." + form.method();
    }

    public static CallSite link(MethodHandles.Lookup caller, String version, MethodType type, Object[] description) {
        Hook hook = Hook.named(version);
        if (hook == null && !NAMES.contains(version)) {
            Log.fallingBack(caller.lookupClass(), new Refusal(Refusal.Kind.BAD_INPUT,
                "its @Offload methods were rewritten by another version of jcl", "build it again", "", 0, ""));
            return new ConstantCallSite(MethodHandles.empty(type));
        }
        try {
            if (hook != null) {
                return new ConstantCallSite(OffloadCall.link(caller.lookupClass(), hook, description).asType(type));
            } else if (version.equals(OffloadForm.ELEMENT)) {
                return new ConstantCallSite(MethodHandles.lookup().findStatic(OffloadSite.class, "pull", type));
            }
            OffloadSite site = new OffloadSite(caller, OffloadForm.decode(description, MethodHandle.class), version);
            MethodHandle run = MethodHandles.lookup().bind(site, "run", MethodType.methodType(long[].class,
                OffloadCall.class, Object[].class));
            run = site.hasHooks ? run : MethodHandles.insertArguments(run, 0, (Object) null);
            return new ConstantCallSite(
                run.asCollector(Object[].class, type.parameterCount() - (site.hasHooks ? 1 : 0)).asType(type));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The target of {@link OffloadForm#ELEMENT}. A bound is part of the loop, so it sees what the device has. */
    static void pull(Object array, int index) {
        if (ResidentScope.isAnyOpen() && Elements.isLeaf(array) && index >= 0 && index < Elements.intLength(array)) {
            ResidentScope.allOpen().forEach(scope -> scope.residency().pull(array, index, index + 1));
        }
    }

    /** The same for a field. */
    static void pull(Object holder) {
        if (holder != null && KeptObjects.areAny()) {
            KeptObjects.pullFieldsOf(holder);
        }
    }

    /** The target of the call that {@link OffloadForm} describes. The call is null in version 1. */
    long[] run(OffloadCall call, Object[] arguments) {
        long[] results = null;
        if (form.role() != Role.INNER) {
            DELEGATING.get().remove(methodName);
        }
        if (form.obstacle() != null) {
            refuse(refusalFor(form.obstacle()));
        } else if (form.iterates() && !Iterables.isKnown(arguments[arguments.length - 1])) {
            refuse(refusalHere("the loop goes through a " + arguments[arguments.length - 1].getClass().getName()
                + ", whose iterator may do anything", "use an ArrayList or an array"));
        } else if (!mayHaveStaleBounds() && !awaitsInitializer()) {
            results = runIfWorthIt(call, arguments);
        }
        if (Settings.isProfiling()) {
            profile(results != null);
        }
        if (results == null && form.role() == Role.OUTERMOST) {
            lendToJava(arguments);
            if (call != null) {
                call.run.noteLoopInOrder();
            }
        }
        return results;
    }

    /** A launch adds itself to the profile. After a nest of several levels, its outermost loop is tried alone. */
    private void profile(boolean wasLaunched) {
        Refusal why = hindrance;
        if (wasLaunched) {
            hindrance = null;
        } else if (form.levels().size() <= 1) {
            Profile.runsAsWritten(nameInProfile(),
                why == null ? "a launch was not expected to pay" : Log.describe(why));
        }
    }

    private String nameInProfile() {
        return "loop at " + (form.line() == 0 || form.file().isEmpty() ? methodName
            : form.file().substring(form.file().lastIndexOf('/') + 1) + ":" + form.line());
    }

    private boolean awaitsInitializer() {
        EarlyInitializer early = awaited;
        if (early != null && !early.hasRun()) {
            refuseUntilRun(early);
            return true;
        } else if (early != null) {
            awaited = null;
            skips = MAX_SKIPS;
        }
        return false;
    }

    private void refuseUntilRun(EarlyInitializer early) {
        refuse(refusalHere(early.getMessage(), "use the class once before the loop"));
    }

    private long[] runIfWorthIt(OffloadCall call, Object[] arguments) {
        Collection<?> elements = form.iterates() ? (Collection<?>) arguments[arguments.length - 1] : null;
        if (elements != null) {
            arguments[1] = elements.size();
        }
        OffloadNest nest = new OffloadNest(form, arguments);
        if (!nest.isCountable()) {
            refuse(refusalHere("the loop's counter overflows, or it has more than 2^31 iterations", ""));
            return null;
        }
        boolean isWorthIt = isWorthTrying(nest.iterations());
        if (!isWorthIt && (nest.iterations() == 0 || latest == null || call == null || !call.run.takesSmallLoop())) {
            return null;
        }
        if (elements != null) {
            arguments[arguments.length - 1] = Iterables.indexed(elements);
        }
        return attempt(nest, call, !isWorthIt);
    }

    /** If so, the loop runs as written, which reads them again once the arrays are back. */
    private boolean mayHaveStaleBounds() {
        if (hasHooks || !ResidentScope.isAnyOpen() || NativeLibrary.problem() != null) {
            return false;
        }
        return bounds().readElements() || bounds().readFields() && KeptObjects.areAny();
    }

    /** Needs the native library. */
    private OutlinedBounds bounds() {
        if (bounds == null) {
            bounds = OutlinedBounds.of(MethodHandles.reflectAs(Method.class, form.body()));
        }
        return bounds;
    }

    /** The loop as written, like any Java code, cannot see arrays that a device keeps. */
    private void lendToJava(Object captured) {
        Loan.toUnknownCode(new Object[] {captured, caller.lookupClass()}).repay();
    }

    private boolean isWorthTrying(long iterations) {
        boolean isInner = form.role() == Role.INNER;
        if (iterations == 0 || ResidentScope.isAnyOpen() && !(isInner && hasHooks)) {
            return iterations > 0 && !isInner;
        }
        Independence known = latest;
        boolean isSmall = iterations * (known == null ? 0 : known.work()) < SMALL_WORK;
        boolean isKnown = body != null;
        if (isSmall && isKnown && !(isInner ? isDelegated() : Settings.isPlacementFixed()) && ++skips < MAX_SKIPS) {
            return false;
        }
        skips = 0;
        return true;
    }

    private boolean isDelegated() {
        return DELEGATING.get().contains(methodName);
    }

    /** A small loop is launched only if that saves bringing held arrays back. */
    private long[] attempt(OffloadNest nest, OffloadCall call, boolean isSmall) {
        if (body == null) {
            body = new OffloadBody(caller, form, nameInProfile());
        }
        try (Launcher launcher = Launcher.acquire()) {
            launcher.beforeInitializers(type -> beforeInitializer(type, call));
            Kernel kernel = nest.oneItemEach(body);
            Refusal refusal = bindWhole(launcher, kernel);
            if (isSmall && (refusal != null || !call.run.holdsArrayOf(launcher.binding()))) {
                return null;
            }
            Independence proof = refusal == null ? prove(launcher.binding(), nest.itemSizes()) : null;
            refusal = proof == null ? refusal : objectionTo(proof, launcher.binding());
            if (refusal != null) {
                refuse(refusal);
                return null;
            }
            // The proof sees a write to a bound as a clash with another iteration's test, and one alone has none.
            if (nest.iterations() == 1 && bounds().mayChange()) {
                return null;
            }
            try (Arenas arenas = Arenas.tryToHold(launcher.binding().memories())) {
                if (arenas == null) {
                    // As when an iteration throws, the loop as written decides, even under jcl.strict.
                    hindrance = Arenas.INACCESSIBLE;
                    return null;
                }
                return routeAndLaunch(nest, launcher, kernel, proof, call, isSmall);
            }
        } catch (EarlyInitializer early) {
            awaited = early;
            refuseUntilRun(early);
            return null;
        } catch (RefusedException noRoom) {
            Log.debug(() -> "Holding no arrays from " + subject() + " on: " + noRoom.getMessage());
            call.run.giveUpHolding();
        }
        return attempt(nest, call, isSmall);
    }

    private long[] routeAndLaunch(OffloadNest nest, Launcher launcher, Kernel kernel, Independence proof,
        OffloadCall call, boolean isSmall) {
        Route route = call == null ? Route.ALONE : call.run.route(launcher, nest.iterations(),
            (double) nest.iterations() * proof.work(), proof.canFault(), form.isLast() && call.ownsRun());
        if (route == Route.IN_ORDER || isSmall && route == Route.ALONE) {
            return null;
        }
        if (!isSmall && call != null) {
            call.run.noteLargeLoop();
        }
        return launch(nest, launcher, kernel, proof, call == null ? null : call.run, route == Route.HELD);
    }

    private void beforeInitializer(Class<?> type, OffloadCall call) {
        if (form.hasSmallerLoops()) {
            EarlyInitializer.preventIfNoticeable(type);
        }
        if (call != null) {
            OffloadCall.release(call);
        }
    }

    /** Gives null, or the refusal. Nothing proves that code which is handed back may run out of order. */
    private Refusal bindWhole(Launcher launcher, Kernel kernel) {
        if (!launcher.bind(kernel, "run", OwnFields.RACE)) {
            return launcher.refusal();
        }
        if (launcher.binding().journal() != null) {
            return refusalHere("the loop stores references, and nothing proves that their order does not matter",
                "use Parallel.map or Parallel.forEach");
        }
        HandBacks handBacks = launcher.binding().specialization().handBacks();
        return handBacks.exist() ? handBacks.refusal(0) : null;
    }

    private Independence prove(Binding binding, int[] sizes) {
        Independence proof = latest;
        if (proof != null && proof.holdsFor(binding, sizes)) {
            return proof;
        }
        proof = null;
        for (int i = 0; i < PROOFS && proof == null; i++) {
            Independence earlier = proofs.get(i);
            proof = earlier != null && earlier.holdsFor(binding, sizes) ? earlier : null;
        }
        if (proof == null) {
            proof = Independence.of(binding, sizes, null);
            proofs.set(Math.floorMod(nextProof++, PROOFS), proof);
        }
        latest = proof;
        return proof;
    }

    private Refusal objectionTo(Independence proof, Binding binding) {
        List<Memory> memories = binding.specialization().memories();
        for (int i = 0; i < memories.size() && proof.refusal() == null; i++) {
            if (proof.countWritten(i) > 0 && form.totals().size() > 1) {
                return refusalHere("the loop has several reductions, and also writes '" + memories.get(i).name() + "'",
                    "do the writing in a loop of its own");
            }
            if (proof.countWritten(i) > 0 && proof.canFault() && !memories.get(i).isRows()
                && memories.get(i).kind() != Memory.Kind.ARRAY) {
                return refusalHere("an iteration might throw, and writes to '" + memories.get(i).name()
                    + "' could not be undone", "write to arrays of primitives");
            }
        }
        Refusal shared = Transaction.objectionToSharing(binding.specialization());
        return proof.refusal() != null || shared == null ? proof.refusal()
            : refusalHere(shared.reason(), "read it before the loop, and write to arrays of primitives");
    }

    /**
     * Runs the bound loop, and undoes it if an iteration throws.
     *
     * @param run may be null, unless it holds the arrays
     * @throws RefusedException if the device cannot hold them
     */
    private long[] launch(OffloadNest nest, Launcher launcher, Kernel kernel, Independence proof, LoopRun run,
        boolean isHeld) {
        Backup backup = null;
        if (proof.canFault()) {
            if (!isHeld || launcher.binding().specialization().memories().stream().anyMatch(Memory::isOffHeap)) {
                lendToJava(nest);
            }
            backup = launcher.binding().backUp(proof, memory -> memory.isWritten() && (!isHeld || memory.isOffHeap()));
            if (backup == null) {
                refuse(refusalHere("an iteration might throw, and the heap has no room for a copy of what the "
                    + "loop writes", "raise -Xmx"));
                return null;
            }
        }
        try {
            return isHeld ? launchHeld(nest, launcher, kernel, proof, run) : launchAlone(nest, launcher, kernel, run);
        } catch (FallbackException | RefusedException e) {
            throw e;
        } catch (Throwable fault) {
            // A device that fails may take held arrays with it, and the backup has none of those.
            if (backup == null || isHeld && DeviceException.isBehind(fault)) {
                throw fault;
            }
            lendToJava(nest);
            backup.restore();
            DELEGATING.get().remove(methodName);
            hindrance = refusalHere("an iteration throws", "");
            Log.debug(() -> "Running " + subject() + " again, in order, after " + fault);
            return null;
        }
    }

    private long[] launchAlone(OffloadNest nest, Launcher launcher, Kernel kernel, LoopRun run) {
        launcher.close();
        long[] results = nest.launch(body, range -> Devices.automatic().execute(kernel, range),
            fold -> Reductions.run(fold, Devices.automatic()));
        if (run != null) {
            run.noteLaunch();
        }
        return results;
    }

    private long[] launchHeld(OffloadNest nest, Launcher launcher, Kernel kernel, Independence proof, LoopRun run) {
        HeldArrays held = run.arrays();
        try {
            if (proof.canFault()) {
                held.save(launcher.binding(), proof);
            }
            if (!form.totals().isEmpty()) {
                launcher.close();
            }
            return nest.launch(body, range -> run.execute(launcher, kernel, range), run::reduce);
        } catch (RefusedException nothingHasChanged) {
            throw nothingHasChanged;
        } catch (Throwable fault) {
            held.restore();
            throw fault;
        } finally {
            held.forgetSaved();
        }
    }

    private Refusal refusalHere(String reason, String advice) {
        return new Refusal(Refusal.Kind.REFUSED, reason, advice, form.file(), form.line(), "");
    }

    private Refusal refusalFor(OffloadForm.Obstacle obstacle) {
        return new Refusal(Refusal.Kind.REFUSED, obstacle.reason(), obstacle.advice(), form.file(), obstacle.line(),
            "");
    }

    private String subject() {
        return (form.line() > 0 ? "the loop at line " + form.line() : "a loop") + " of " + methodName;
    }

    private void refuse(Refusal refusal) {
        hindrance = refusal;
        if (form.role() == Role.OUTERMOST || !form.hasSmallerLoops() && isDelegated()) {
            Engine.setLastLaunch(LaunchReport.ofRefusal(refusal));
            announce(Log.describe(refusal));
        }
    }

    /** A loop over time steps must run in order, so strict mode asks only that the loops inside it are offloaded. */
    private void announce(String reason) {
        if (NativeLibrary.problem() != null) {
            Log.noDevice(reason, Log::warn);
            return;
        }
        if (Settings.isStrict()) {
            if (!form.hasSmallerLoops() || !hasHooks && ResidentScope.isAnyOpen()) {
                throw Log.strictFailure("Cannot offload " + subject() + ": " + withStraggler(reason));
            }
            DELEGATING.get().add(methodName);
        }
        if (!hasWarned) {
            hasWarned = true;
            Log.warn("Running " + subject() + " in order, in Java"
                + (form.hasSmallerLoops() ? ", and trying the loops inside it: " : ": ") + withStraggler(reason));
        }
    }

    private String withStraggler(String reason) {
        return form.straggler() == null ? reason
            : reason + ". Of the loops inside it, one does not qualify: " + Log.describe(refusalFor(form.straggler()));
    }
}
