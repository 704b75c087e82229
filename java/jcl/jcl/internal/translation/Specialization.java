package jcl.internal.translation;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import jcl.internal.bytecode.ClassNames;
import jcl.internal.guard.Guard;
import jcl.internal.reflect.FieldAccess;

/** A translation of a kernel class for one shape of its data. Instances of the class and threads share it. */
public final class Specialization {
    /** Polled at each new translation. A cleaner's thread would keep the loader of this class alive. */
    private static final ReferenceQueue<Specialization> UNREACHABLE = new ReferenceQueue<>();
    private static final Set<Remains> NOT_FREED = ConcurrentHashMap.newKeySet();

    public final Signature signature;
    private final Guard guard;
    private final ClassNames names;
    private final Remains remains;
    private volatile Object attachment;

    private static final class Remains extends PhantomReference<Specialization> {
        final long translation;
        final List<Runnable> actions = new CopyOnWriteArrayList<>();

        Remains(Specialization owner, long translation) {
            super(owner, UNREACHABLE);
            this.translation = translation;
        }
    }

    public Specialization(long translation, Signature signature, Guard guard, ClassNames names) {
        freeUnreachable();
        this.signature = signature;
        this.guard = guard;
        this.names = names;
        remains = new Remains(this, translation);
        NOT_FREED.add(remains);
    }

    private static void freeUnreachable() {
        while (UNREACHABLE.poll() instanceof Remains dead) {
            NOT_FREED.remove(dead);
            dead.actions.forEach(Runnable::run);
            Translator.free(dead.translation);
        }
    }

    /** The address of the C {@code Translation}, valid while this object is reachable. */
    public long translation() {
        return remains.translation;
    }

    /** By the signature's index. */
    public List<Memory> memories() {
        return signature.memories;
    }

    public HandBacks handBacks() {
        return signature.handBacks;
    }

    /** Whether the kernel can tell the shape of its group. */
    public boolean seesGroup() {
        return signature.seesGroup;
    }

    /** Whether some object leads back to the kernel, so that a copy of it cannot stand in. */
    public boolean reachesKernel() {
        for (Guard.Read read : guard.reads) {
            if (read.id() == Guard.KERNEL_SINGLE) {
                return true;
            }
        }
        return guard.table.rank(guard.kernelClass) >= 0;
    }

    /** Whether the code gets at local arrays through these fields of the kernel alone. */
    public boolean reachesLocalsOnlyThrough(List<Field> fields) {
        for (Guard.Read read : guard.reads) {
            if (isLocal(read.id()) && (read.owner() != Guard.KERNEL_SINGLE
                || fields.stream().noneMatch(field -> field.getDeclaringClass() == read.field().owner
                    && field.getName().equals(read.field().name)))) {
                return false;
            }
        }
        return true;
    }

    private boolean isLocal(int single) {
        for (int i = 0; i < signature.origins.length; i++) {
            if (memories().get(i).kind() == Memory.Kind.LOCAL && signature.origins[i].single() == single) {
                return true;
            }
        }
        return false;
    }

    /** What a message calls a memory: the fields or variable that lead to it. */
    public String describe(int memory) {
        Signature.Origin origin = signature.origins[memory];
        return switch (memories().get(memory).kind()) {
            case STATIC, COLUMN -> origin.field().describe();
            case ROWS -> describeObjectsOf(origin.type());
            default -> "'" + memories().get(memory).name() + "'";
        };
    }

    /** The same, but null if no instruction reads the memory. */
    public String nameIfRead(int memory) {
        return memories().get(memory).isRead() ? describe(memory) : null;
    }

    /** What a message calls the objects of a class in the object table. */
    public String describeObjectsOf(Class<?> type) {
        String holders = guard.describeHoldersOf(type);
        return "the " + (type.isArray() ? "arrays" : type.getSimpleName() + " objects")
            + (holders.isEmpty() ? "" : " in " + holders);
    }

    /** Whether a field of jcl's own leads to the single, as to the partial results of a reduction. */
    public boolean isInternal(int single) {
        for (Guard.Read read : guard.reads) {
            if (read.id() == single && read.field() != null && ClassNames.isOurs(read.field().owner)
                && read.field().owner.getPackageName().startsWith("jcl.internal.")) {
                return true;
            }
        }
        return false;
    }

    /** Every field that the code uses of objects made before the launch, but for constants. */
    public Stream<FieldAccess> fields() {
        Stream<Signature.Origin> origins = Stream.concat(Stream.of(signature.origins),
            Stream.of(signature.parameters).map(Signature.Parameter::origin));
        return Stream.concat(Stream.of(guard.reads).map(Guard.Read::field), origins.map(Signature.Origin::field))
            .filter(Objects::nonNull);
    }

    /** The kernel's own array fields that its code reads. */
    public List<Field> arrayFields() {
        List<Field> fields = new ArrayList<>();
        for (Guard.Read read : guard.reads) {
            if (read.owner() == Guard.KERNEL_SINGLE && read.field().type == '[') {
                try {
                    fields.add(read.field().owner.getDeclaredField(read.field().name));
                } catch (NoSuchFieldException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        return fields;
    }

    /** The caller's own state for this translation, made on the first call. */
    public <T> T attachment(Class<T> type, Function<Specialization, T> factory) {
        if (attachment == null) {
            synchronized (this) {
                if (attachment == null) {
                    attachment = factory.apply(this);
                }
            }
        }
        return type.cast(attachment);
    }

    /** Runs the action just before the translation is freed. It must not refer to this object. */
    public void beforeFree(Runnable action) {
        remains.actions.add(action);
    }

    public FaultSite faultSite(int index) {
        try {
            return new FaultSite(new Message(Translator.faultSite(translation(), index)), names);
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
