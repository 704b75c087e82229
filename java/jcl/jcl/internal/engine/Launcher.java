package jcl.internal.engine;

import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import jcl.Range;
import jcl.internal.base.Refusal;
import jcl.internal.base.Settings;
import jcl.internal.binding.Backup;
import jcl.internal.binding.Binding;
import jcl.internal.binding.FixedArguments;
import jcl.internal.binding.Independence;
import jcl.internal.binding.Journal;
import jcl.internal.fallback.Groups;
import jcl.internal.fallback.ItemFault;
import jcl.internal.fallback.ItemSet;
import jcl.internal.guard.OwnFields;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.observe.Events;
import jcl.internal.observe.Log;
import jcl.internal.observe.Profile;
import jcl.internal.resident.KeptObjects;
import jcl.internal.resident.Loan;
import jcl.internal.resident.ResidentScope;
import jcl.internal.resident.Unkept;
import jcl.internal.runtime.DeviceException;
import jcl.internal.runtime.DeviceQueue;
import jcl.internal.runtime.Fault;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.NativeLibrary;
import jcl.internal.runtime.Outcome;
import jcl.internal.runtime.Program;
import jcl.internal.runtime.Residency;
import jcl.internal.translation.HandBacks;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Specialization;

/**
 * Takes one live kernel to a device, and never falls back. The order is {@link #acquire}, {@link #bind},
 * {@link #prepare}, one of {@link #launch}, {@link #build} and {@link #estimate}, then {@link #close}. Each thread
 * reuses its own, so a warm launch allocates nothing here.
 */
public final class Launcher implements AutoCloseable, Binding.InitializerRunner {
    private static final ThreadLocal<Launcher> OWN = ThreadLocal.withInitial(Launcher::new);
    private static final Refusal THROWS = refusalOf("an item throws");

    private final Binding binding = new Binding(this, KeptObjects.ORDER);
    private final LaunchRequest request = new LaunchRequest();
    private final SingleLaunch singleLaunch = new SingleLaunch();
    private boolean isInUse;
    /** Whether kernels see Java's copy of what is kept, as Java code does. */
    private boolean ignoresScopes;
    private boolean needsRelease;
    private Class<?> code;
    private Specialization specialization;
    private Program program;
    /** A bit for each memory whose stores are left out. */
    private long discarded;
    private Refusal refusal;
    /** Why the bound kernel cannot run over the range that it was prepared for, or null. */
    private Refusal unfit;
    private NativeDevice device;
    /** For a step of a batch, the batch's residency. */
    private Residency batch;
    /** The same, but null unless the launch is in the batch's queue. */
    private Residency own;
    private Range items;
    private ItemSet handedBack;
    private Consumer<Class<?>> beforeInitializer;
    /** The latest launch that needed a backup. */
    private Independence examined;
    /** What {@link ResidentScope#additions} was before the latest launch, and whether that borrowed from a scope. */
    private int additions;
    private boolean hasBorrowed;

    private Launcher() {
    }

    /** The thread's own, or a new one if user code that ran during a launch, such as an initialiser, starts another. */
    public static Launcher acquire() {
        Settings.check(Log::warn);
        Launcher usual = OWN.get();
        Launcher launcher = usual.isInUse ? new Launcher() : usual;
        launcher.isInUse = true;
        return launcher;
    }

    /** One that no thread reuses, so that one thread may prepare it and another go on. */
    static Launcher forAnotherThread() {
        return new Launcher();
    }

    /** Translates the kernel as it is now, or finds that done. It opens no driver. If false, see {@link #refusal}. */
    public boolean bind(Object kernel, String entry, OwnFields ownFields) {
        code = BuiltInKernel.codeOf(kernel);
        discarded = 0;
        specialization = null;
        refusal = null;
        if (NativeLibrary.problem() != null) {
            refusal = refusalOf(NativeLibrary.problem());
            return false;
        }
        needsRelease = true;
        // Another thread may bring the last columns back just after this one has read a field.
        boolean wereObjectsKept = KeptObjects.areAny();
        if (binding.bind(kernel, entry, ownFields)) {
            specialization = binding.specialization();
            if (!ignoresScopes && (wereObjectsKept || KeptObjects.areAny())) {
                KeptObjects.pullParameters(binding, batch);
            }
        } else {
            refusal = binding.refusal();
        }
        if (binding.translationNanos() > 0) {
            Events.translated(code, binding.translationNanos(), refusal);
        }
        return specialization != null;
    }

    /**
     * Begins the request to the runtime. The caller may then add passes or a residency of its own, and read the results
     * there.
     *
     * @param target null for an estimate
     * @throws IllegalArgumentException if the kernel sees its group, and the range is not made of whole groups
     */
    public LaunchRequest prepare(NativeDevice target, Range range) {
        device = target;
        items = range;
        binding.expectItems(range.items());
        unfit = binding.journal() == null ? null : sizeJournal(binding.journal());
        begin(target);
        return target == null ? request : request.share(target.devices());
    }

    private void begin(NativeDevice target) {
        request.begin(target == null ? null : target.first(), items.globalSize(0), items.globalSize(1),
            items.globalSize(2));
        if (specialization.seesGroup()) {
            Groups.requireEven(items);
            request.groupSize(items.localSize(0), items.localSize(1), items.localSize(2));
        }
    }

    /** Gives null, or why the kernel cannot run. */
    private Refusal sizeJournal(Journal journal) {
        unfit = null;
        journal.prepareToMeasure();
        begin(null);
        if (!estimate()) {
            return refusal;
        }
        if (!canNumberItems()) {
            return Journal.UNUSED_DIMENSION;
        }
        return journal.resize(items.items(), request.journalEnd()) ? null : Journal.TOO_LARGE;
    }

    private boolean canNumberItems() {
        boolean canNumber = true;
        for (int dimension = specialization.handBacks().markedDimensions(); dimension < 3; dimension++) {
            canNumber &= items.globalSize(dimension) <= 1;
        }
        return canNumber;
    }

    /**
     * Runs the request, with whatever arrays {@link jcl.Resident} scopes keep, and tells the report what it cost.
     *
     * @return false if the device refused and nothing has changed; see {@link #refusal}
     * @throws ItemFault if an item faulted; its cause is the exception for the user
     * @throws IllegalStateException if the device failed halfway
     */
    public boolean launch(LaunchReport report) {
        // A launch that throws counts as having run here.
        Outcome outcome = Outcome.FAILED;
        try {
            outcome = run(null);
        } finally {
            if (outcome != Outcome.REFUSED) {
                report.ranOn(device, request);
            }
        }
        if (outcome == Outcome.FAULTED) {
            throw exceptionFor(request.fault());
        }
        return outcome == Outcome.DONE;
    }

    /**
     * Runs the request on Java's copies of its data. Fields and references are stored only if every item has run to
     * its end on the device. If false, see {@link #refusal}.
     *
     * @throws IllegalStateException if the device failed halfway
     */
    boolean launchWhole(LaunchReport report) {
        HandBacks handBacks = specialization.handBacks();
        Journal journal = binding.journal();
        handedBack = null;
        if (!findProgram() || handBacks.exist() && !prepareToHandBack()) {
            return false;
        }
        try {
            if (journal != null && !journal.reserve() || !binding.pack()) {
                refusal = Binding.NO_MEMORY;
                return false;
            }
            Outcome outcome = settle(program.launch(request, binding));
            int[] marks = binding.takeMarks();
            if (outcome == Outcome.FAULTED) {
                refusal = Objects.requireNonNullElse(handBacks.refusalAt(request.fault().site()), THROWS);
            } else if (marks != null) {
                refusal = handBacks.refusal(new ItemSet(marks, items).refusal());
            } else if (outcome == Outcome.DONE) {
                binding.writeBack();
                if (journal != null) {
                    replay(journal, outcome);
                }
                Events.transferred(code, device, request);
                report.ranOn(device, request);
                return true;
            }
            return false;
        } finally {
            binding.takeMarks();
            binding.forgetColumns();
            Reference.reachabilityFence(specialization);
        }
    }

    /** Builds what {@link #launch} would run. If false, see {@link #refusal}. */
    public boolean build() {
        return findProgram() && settle(program.build(request, binding)) == Outcome.DONE;
    }

    /** Fills in the request's work and bytes. If false, see {@link #refusal}. */
    boolean estimate() {
        return findProgram() && settle(program.estimate(request, binding)) == Outcome.DONE;
    }

    /** Whether no item of the request can fault, or touches what another writes. It also fills in the work. */
    boolean isFusable() {
        return findProgram() && program.isFusable(request, binding);
    }

    /** Until the next {@link #bind}, launches store nothing into those of the arrays that the kernel never reads. */
    void discardStoresTo(Set<Object> arrays) {
        List<Memory> memories = specialization.memories();
        for (int i = 0; i < Math.min(memories.size(), Long.SIZE); i++) {
            boolean isUnread = memories.get(i).isUsersOwn() && !memories.get(i).isRead();
            discarded |= isUnread && arrays.contains(binding.memories()[i]) ? 1L << i : 0;
        }
    }

    /** The time that {@link #bind} spent translating; 0 if it was warm. */
    public long translationNanos() {
        return needsRelease ? binding.translationNanos() : 0;
    }

    /** Why the last step gave false. */
    public Refusal refusal() {
        return refusal;
    }

    public Binding binding() {
        return binding;
    }

    SingleLaunch singleLaunch() {
        return singleLaunch;
    }

    /** Null unless a kernel is bound. */
    Specialization specialization() {
        return specialization;
    }

    /** Whether a kernel is bound, and its memories show all that it may change. */
    boolean knowsAllCode() {
        return specialization != null && !specialization.handBacks().exist() && !specialization.signature.hasJournal;
    }

    /** Lets go of the user's objects. */
    @Override
    public void close() {
        if (needsRelease) {
            binding.release();
        }
        needsRelease = false;
        code = null;
        specialization = null;
        program = null;
        batch = null;
        own = null;
        refusal = null;
        beforeInitializer = null;
        handedBack = null;
        ignoresScopes = false;
        binding.setMayTranslate(true);
        isInUse = false;
    }

    /** Until {@link #close}, kernels are bound for {@link #launchWhole}. */
    void ignoreScopes() {
        ignoresScopes = true;
    }

    /** Until {@link #close}, kernels are bound with the fields as the batch's earlier steps have left them. */
    void bindsStepsOf(Residency residency) {
        batch = residency;
    }

    /** Until {@link #close}, tells of each class whose static initialiser a translation is about to run. */
    public void beforeInitializers(Consumer<Class<?>> listener) {
        beforeInitializer = listener;
    }

    @Override
    public void run(Class<?> type, Runnable initializer) {
        if (beforeInitializer != null) {
            beforeInitializer.accept(type);
        }
        Loan loan = Loan.toInitializer(type);
        try {
            initializer.run();
        } finally {
            loan.repay();
        }
    }

    /** Like {@link #launch}, but leaves a fault to the caller, since in a batch it may be an earlier step's. */
    Outcome run(DeviceQueue queue) {
        handedBack = null;
        if (!findProgram() || specialization.handBacks().exist() && !prepareToHandBack()) {
            return Outcome.REFUSED;
        }
        own = queue == null ? null : queue.own();
        if (queue != null) {
            request.queue(queue);
        }
        Journal journal = binding.journal();
        if (journal != null && !journal.reserve()) {
            return refuse(Journal.TOO_LARGE);
        }
        Outcome outcome = specialization.handBacks().mayTakeLaunch() ? runWithBackup() : runProgram();
        if (journal != null && outcome != Outcome.REFUSED) {
            replay(journal, outcome);
        }
        return outcome;
    }

    /** Call it after {@link #run} with a queue. Gives null if the launch cannot be repeated without a binding. */
    RepeatedLaunch toRepeat(Object user, FaultSource faults) {
        FixedArguments arguments =
            hasBorrowed || !knowsAllCode() || KeptObjects.areAny() ? null : binding.fixedArguments();
        return arguments == null ? null
            : new RepeatedLaunch(code, specialization, program, arguments, device, additions, user,
                Settings.isProfiling() ? Unkept.namesIn(binding, own) : null, faults);
    }

    /** Does what {@link #bind}, {@link #prepare} and {@link #run} would, for a launch that still holds. */
    Outcome repeat(RepeatedLaunch launch, Range range, DeviceQueue queue) {
        code = launch.code();
        specialization = launch.specialization();
        program = launch.program();
        device = launch.device();
        items = range;
        begin(device);
        Outcome outcome = settle(program.launch(request.queue(queue), launch.arguments()));
        Events.transferred(code, device, request);
        if (launch.unkept() != null && request.bytesUp() > 0) {
            Profile.copied(code, launch.unkept());
        }
        return outcome;
    }

    /** What was last asked of the runtime, and its answer. */
    LaunchRequest request() {
        return request;
    }

    private void replay(Journal journal, Outcome outcome) {
        boolean mayHaveStored = true;
        try {
            mayHaveStored = journal.replay(binding.singles(), handedBack, outcome == Outcome.FAULTED);
        } finally {
            if (mayHaveStored) {
                ResidentScope.noteStores(binding);
            }
        }
    }

    /** The items that the latest launch left to Java, or null. The caller must run them. */
    ItemSet handedBack() {
        return handedBack;
    }

    private boolean prepareToHandBack() {
        HandBacks handBacks = specialization.handBacks();
        refusal = Settings.isStrict() ? null : handBacks.reasonToAvoidDevice();
        boolean canMark = refusal == null && binding.reserveMarks() && canNumberItems();
        refusal = refusal == null && !canMark ? handBacks.refusal(0) : refusal;
        return canMark;
    }

    /** A launch that is handed back whole is undone, and so counts as refused. It must not be queued. */
    private Outcome runWithBackup() {
        Loan loan = Loan.toBackup(binding);
        try {
            examined = examine(examined);
            Backup backup = binding.backUp(examined, Memory::needsBackup);
            if (backup == null) {
                refusal = specialization.handBacks().refusal(0);
                return Outcome.REFUSED;
            }
            Outcome outcome = runProgram();
            if (!isHandedBack(outcome)) {
                return outcome;
            }
            backup.restore();
            refusal = specialization.handBacks().refusalAt(request.fault().site());
            specialization.handBacks().avoidDevice(refusal);
            return Outcome.REFUSED;
        } finally {
            loan.repay();
        }
    }

    /** Examines the request that {@link #prepare} began. The earlier result may be null. */
    Independence examine(Independence earlier) {
        int[] sizes = new int[6];
        for (int dimension = 0; dimension < 3; dimension++) {
            sizes[dimension] = items.globalSize(dimension);
            sizes[3 + dimension] = specialization.seesGroup() ? items.localSize(dimension) : 0;
        }
        return Independence.of(binding, sizes, earlier);
    }

    private boolean isHandedBack(Outcome outcome) {
        return outcome == Outcome.FAULTED && specialization.handBacks().refusalAt(request.fault().site()) != null;
    }

    private Outcome runProgram() {
        Residency scopes = device.residency();
        additions = ResidentScope.additions();
        Loan loan = ResidentScope.isAnyOpen() ? Loan.toDevice(binding, scopes, own, request) : Loan.NONE;
        hasBorrowed = loan != Loan.NONE;
        boolean isServed = KeptObjects.mayServe(binding, scopes, own, request);
        boolean holdsLock = isServed || request.usesOtherThan(null) && !binding.hasReferences();
        try {
            if (!isServed) {
                return packAndLaunch();
            }
            loan = loan == Loan.NONE ? new Loan() : loan;
            synchronized (scopes) {
                Refusal problem = KeptObjects.attach(binding, scopes, own, request, loan);
                return problem == null ? packAndLaunch() : refuse(problem);
            }
        } finally {
            int[] marks = binding.takeMarks();
            handedBack = marks == null ? null : new ItemSet(marks, items);
            loan.repay();
            binding.forgetColumns();
            if (!holdsLock && ResidentScope.additions() != additions) {
                Loan.toJava(binding).repay();
            }
            Reference.reachabilityFence(specialization);
        }
    }

    private Outcome packAndLaunch() {
        if (!binding.pack()) {
            return refuse(binding.refusal());
        }
        Outcome outcome = settle(program.launch(request, binding));
        if (outcome != Outcome.REFUSED && !(specialization.handBacks().mayTakeLaunch() && isHandedBack(outcome))) {
            binding.writeBack();
            Events.transferred(code, device, request);
            if (Settings.isProfiling() && (request.bytesUp() + request.bytesDown() > 0 || binding.hasPacked())) {
                Profile.copied(code, Unkept.namesIn(binding, own));
            }
        }
        return outcome;
    }

    private Outcome refuse(Refusal why) {
        refusal = why;
        return Outcome.REFUSED;
    }

    /** Builds the exception that a fault record of the bound kernel stands for. */
    ItemFault exceptionFor(Fault fault) {
        return FaultSource.of(binding).exceptionFor(fault);
    }

    static IllegalStateException failure(AbstractDevice device, String reason) {
        String message = device + " failed during a launch, so outputs may be partly written: " + reason;
        return new IllegalStateException(message, new DeviceException(reason));
    }

    private Outcome settle(Outcome outcome) {
        for (int i = 0; i < request.wantedBuilds(); i++) {
            BackgroundBuilds.startChallenger(specialization, program, code, device);
        }
        if (outcome == Outcome.FAILED) {
            throw failure(device, request.reason());
        }
        if (outcome == Outcome.REFUSED) {
            refusal = refusalOf(request.reason());
        }
        if (request.buildNanos() > 0 && request.build() != null) {
            Events.built(code, device, request.build(), request.buildNanos());
        }
        return outcome;
    }

    private boolean findProgram() {
        if (unfit != null) {
            refusal = unfit;
            return false;
        }
        try {
            program = specialization.attachment(Program.class, Launcher::newProgram).withoutStores(discarded);
            return true;
        } catch (DeviceException noMemory) {
            refusal = refusalOf(noMemory.getMessage());
            return false;
        }
    }

    private static Program newProgram(Specialization specialization) {
        Program program = new Program(specialization.translation());
        specialization.beforeFree(program::close);
        return program;
    }

    private static Refusal refusalOf(String reason) {
        return Refusal.of(reason, "");
    }
}
