package jcl.internal.binding;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcl.internal.base.Refusal;
import jcl.internal.base.RefusedException;
import jcl.internal.bytecode.ClassFiles;
import jcl.internal.bytecode.ClassNames;
import jcl.internal.bytecode.LambdaClass;
import jcl.internal.guard.FlatArrays;
import jcl.internal.guard.FlatGuard;
import jcl.internal.guard.Guard;
import jcl.internal.guard.Link;
import jcl.internal.guard.LinkTargets;
import jcl.internal.guard.ObjectOrder;
import jcl.internal.guard.ObjectTable;
import jcl.internal.guard.ObjectTableGuard;
import jcl.internal.guard.ObjectWalk;
import jcl.internal.guard.OwnFields;
import jcl.internal.guard.ViewGuard;
import jcl.internal.reflect.Calls;
import jcl.internal.reflect.FieldAccess;
import jcl.internal.reflect.NativeReflection;
import jcl.internal.reflect.OffHeap;
import jcl.internal.translation.Message;
import jcl.internal.translation.Signature;
import jcl.internal.translation.Specialization;
import jcl.internal.translation.Translator;

/**
 * Answers the questions of host.h from a live kernel, and records the answers as a {@link Guard}.
 * jni/host.c calls the private methods that are named after those questions.
 *
 * <p>A later question can draw more objects into the object table, and so make an earlier answer untrue. The translator
 * is then run again. Answers only ever widen, so this ends.
 */
final class Recorder {
    private static final FieldAccess REDEFINITIONS = redefinitionCounter();

    private final Object kernel;
    private final String entry;
    private final OwnFields ownFields;
    private final Binding.InitializerRunner initializerRunner;
    private final ObjectOrder order;
    private final ClassNames names = new ClassNames();
    private final Map<Class<?>, byte[]> classFiles = new HashMap<>();
    private final Map<String, Object> tables = new HashMap<>();
    private final Object[] singles = new Object[Guard.MAX_SINGLES];
    private final Map<Object, Integer> ids = new IdentityHashMap<>();
    private final List<Guard.Read> reads = new ArrayList<>();
    private final List<Guard.Constant> constants = new ArrayList<>();
    private final ObjectWalk walk = new ObjectWalk();
    private final BitSet roots = new BitSet();
    /** By the walk's order of links: all that each has held, now or for a shape that this one widens. */
    private final List<LinkTargets> allowed = new ArrayList<>();
    /** In this run of the translator: the first answer about each link, and the arrays said not to be rows. */
    private final Map<Integer, LinkTargets> promised = new HashMap<>();
    private final BitSet promisedOutsiders = new BitSet();
    private final BitSet promisedFlat = new BitSet();
    /** The arrays of arrays that the translator has asked about, and those that have turned out not to be flat. */
    private final BitSet askedIfFlat = new BitSet();
    private final BitSet notFlat = new BitSet();
    /** Those asked about that are fit to be flat, but for the object table. */
    private FlatArrays flatArrays;
    /** The views whose region the translator has asked for, and in this run the first answer for each. */
    private final BitSet views = new BitSet();
    private final Map<Integer, Integer> promisedRegions = new HashMap<>();

    private record SingleFacts(int id, String className, boolean isRow) {
    }

    private record ObjectTableFacts(String[] classNames, boolean mayBeNull, boolean isConsecutive) {
    }

    Recorder(Object kernel, String entry, OwnFields ownFields, Binding.InitializerRunner initializerRunner,
        ObjectOrder order) {
        this.order = order;
        this.kernel = kernel;
        this.initializerRunner = initializerRunner;
        this.entry = entry;
        this.ownFields = ownFields;
        idOf(kernel);
    }

    /** Null in a JVM that keeps no such count. */
    private static FieldAccess redefinitionCounter() {
        try {
            return FieldAccess.throughJni(Class.class, "classRedefinedCount", "I", false);
        } catch (NoSuchFieldError absent) {
            return null;
        }
    }

    /**
     * Starts from a shape that fits the kernel in all but its object table, so that the new one allows all that it did.
     */
    void widen(Guard earlier) {
        for (Guard.Read read : earlier.reads) {
            if (record(read.owner(), read.field(), read.constantTable()).id() != read.id()) {
                throw RefusedException.byChangingFields();
            }
        }
        for (int root : earlier.table.roots) {
            addToObjectTable(root);
        }
        for (int i = 0; i < earlier.table.links.length; i++) {
            allowed.get(follow(earlier.table.links[i])).addAll(earlier.table.allowed[i]);
        }
    }

    TranslationResult translate() {
        TranslationResult result = reachVerdict();
        if (result.refusal != null && result.refusal.kind() == Refusal.Kind.NO_MEMORY) {
            // This failure says nothing of the shape, so the next launch tries again.
            throw new RefusedException(result.refusal);
        }
        // This saves the first launch a second walk.
        ObjectTable table = result.guard.table.number(walk, singles, order);
        FlatArrays flat = result.guard.flat.match(singles, result.guard.singleCount);
        if (table != null && table.scatteredLinks().isEmpty() && flat != null && flat.areApartFrom(table)) {
            result.giveBack(new ArgumentLayout(result, table, flat));
        }
        return result;
    }

    private TranslationResult reachVerdict() {
        long[] address = new long[1];
        boolean isKept = false;
        try {
            Refusal refusal = translateUntilSettled(address);
            if (refusal != null) {
                return new TranslationResult(guard(true), null, refusal);
            }
            Guard guard = guard(false);
            Signature signature = new Signature(new Message(Translator.signature(address[0])), names);
            names.finish();
            Specialization specialization = new Specialization(address[0], signature, guard, names);
            isKept = true;
            return new TranslationResult(guard, specialization, null);
        } catch (RefusedException refused) {
            return new TranslationResult(guard(true), null, refused.refusal());
        } catch (LinkageError | TypeNotPresentException missing) {
            return new TranslationResult(guard(true), null,
                Refusal.of(Refusal.Kind.MISSING_CLASS, missing.toString(), ""));
        } finally {
            if (!isKept) {
                Translator.free(address[0]);
            }
        }
    }

    private Refusal translateUntilSettled(long[] address) {
        byte[] failure;
        do {
            Translator.free(address[0]);
            address[0] = 0;
            promised.clear();
            promisedOutsiders.clear();
            promisedFlat.clear();
            promisedRegions.clear();
            failure = Translator.translate(this, names.nameOf(kernel.getClass()), entry, ownFields.ordinal(),
                    Recorder.class.desiredAssertionStatus(), address);
        } while (!promisesHold());
        return failure == null ? null : new Message(failure).refusal();
    }

    private boolean promisesHold() {
        findNotFlat();
        if (promisedFlat.intersects(notFlat) || !regionsHold()) {
            return false;
        }
        for (Map.Entry<Integer, LinkTargets> promise : promised.entrySet()) {
            if (!promise.getValue().hasAll(walk.contents().get(promise.getKey()))) {
                return false;
            }
        }
        noteRows();
        return !promisedOutsiders.intersects(roots) && noneIsScattered();
    }

    private boolean regionsHold() {
        ViewGuard regions = viewGuard();
        return promisedRegions.entrySet().stream().allMatch(each -> regions.regionOf(each.getKey()) == each.getValue());
    }

    private ViewGuard viewGuard() {
        return new ViewGuard(views, singles);
    }

    /** Only numbering the objects shows whether an array's handles follow each other. */
    private boolean noneIsScattered() {
        boolean isAtStake = false;
        for (int i = 0; i < allowed.size(); i++) {
            isAtStake |= walk.links().get(i).single() != Guard.NO_SINGLE && allowed.get(i).isConsecutive();
        }
        ObjectTable table = isAtStake ? guard(false).table.number(walk, singles, order) : null;
        BitSet scattered = table == null ? new BitSet() : table.scatteredLinks();
        scattered.stream().forEach(link -> allowed.get(link).scatter());
        return scattered.isEmpty();
    }

    private void findNotFlat() {
        flatArrays = FlatArrays.among(askedIfFlat, singles, ids.size());
        BitSet unfit = (BitSet) askedIfFlat.clone();
        unfit.andNot(flatArrays.apartFrom(walk.objects()));
        notFlat.or(unfit);
    }

    private FlatGuard flatGuard() {
        BitSet irregular = new BitSet();
        for (int id = askedIfFlat.nextSetBit(0); id >= 0; id = askedIfFlat.nextSetBit(id + 1)) {
            irregular.set(id, flatArrays.get(id) == null && !promisedFlat.get(id));
        }
        return new FlatGuard(askedIfFlat, promisedFlat, irregular);
    }

    /** A single that is a row now is made a root, so that the translation also fits when it no longer is. */
    private void noteRows() {
        for (int id = 0; id < ids.size(); id++) {
            if (mayBeRow(singles[id]) && walk.objects().indexOf(singles[id]) >= 0) {
                roots.set(id);
            }
        }
    }

    private static boolean mayBeRow(Object object) {
        return object.getClass().isArray() && !(object instanceof Object[]) || OffHeap.isView(object);
    }

    private Guard guard(boolean isRefused) {
        noteRows();
        Set<Class<?>> classes = new HashSet<>();
        BitSet outsiders = new BitSet();
        for (int id = 0; id < ids.size(); id++) {
            if (roots.get(id)) {
                classes.add(singles[id].getClass());
            } else if (mayBeRow(singles[id])) {
                outsiders.set(id);
            }
        }
        for (int i = 0; i < allowed.size(); i++) {
            allowed.get(i).addAll(walk.contents().get(i));
            classes.addAll(allowed.get(i).classes());
        }
        ObjectTableGuard table = new ObjectTableGuard(roots.stream().toArray(), outsiders.stream().toArray(),
                walk.links(), isRefused ? walk.contents() : allowed, classes, isRefused);
        return new Guard(kernel.getClass(), entry, ownFields, reads, constants, table, flatGuard(), viewGuard());
    }

    private byte[] classBytes(String name) {
        Class<?> type = names.find(name);
        if (type == null || classFiles.containsKey(type)) {
            return classFiles.get(type);
        }
        if (REDEFINITIONS != null && type.getClassLoader() != null && !type.isHidden()) {
            constants.add(new Guard.Constant(type, REDEFINITIONS, REDEFINITIONS.bits(type)));
        }
        byte[] bytes = LambdaClass.isLambda(type) ? LambdaClass.assemble(type, name, instanceOf(type))
                : ClassFiles.read(type);
        classFiles.put(type, bytes);
        if (bytes != null) {
            names.noteSource(type, bytes);
        }
        return bytes;
    }

    /** Null if the kernel reaches none. */
    private Object instanceOf(Class<?> type) {
        for (int id = 0; id < ids.size(); id++) {
            if (singles[id].getClass() == type) {
                return singles[id];
            }
        }
        for (int i = 0; i < walk.objects().size(); i++) {
            if (walk.objects().get(i).getClass() == type) {
                return walk.objects().get(i);
            }
        }
        return null;
    }

    private boolean initialize(String name) {
        Class<?> type = names.require(name);
        if (hasInitializerToRun(type)) {
            initializerRunner.run(type, () -> tryToInitialize(type));
        }
        return tryToInitialize(type);
    }

    private static boolean tryToInitialize(Class<?> type) {
        try {
            if (!type.isHidden()) {
                Class.forName(type.getName(), true, type.getClassLoader());
            }
            return true;
        } catch (ClassNotFoundException | LinkageError failed) {
            return false;
        }
    }

    /** Whether initialising the class may run code of the user's. */
    private static boolean hasInitializerToRun(Class<?> type) {
        if (type == null || type.getClassLoader() == null || type.isHidden() || ClassNames.isOurs(type)
                || NativeReflection.isInitialized(type)) {
            return false;
        }
        byte[] file = ClassFiles.fromLoader(type);
        boolean hasOne = file == null || new String(file, StandardCharsets.ISO_8859_1).contains("<clinit>");
        for (Class<?> implemented : type.getInterfaces()) {
            hasOne = hasOne || hasInitializerToRun(implemented);
        }
        return hasOne || hasInitializerToRun(type.getSuperclass());
    }

    private long constant(String owner, String name, String descriptor) {
        FieldAccess field = FieldAccess.of(names.require(owner), name, descriptor, true);
        for (Guard.Constant constant : constants) {
            if (constant.field().equals(field)) {
                return constant.bits();
            }
        }
        long bits = field.bits(null);
        constants.add(new Guard.Constant(null, field, bits));
        return bits;
    }

    private SingleFacts single(int holder, String owner, String name, String descriptor) {
        FieldAccess field = FieldAccess.of(names.require(owner), name, descriptor, holder == Guard.NO_SINGLE);
        return facts(record(holder, field, null));
    }

    private SingleFacts table(String owner, String name, String descriptor) {
        String key = owner + "." + name + descriptor;
        if (!tables.containsKey(key)) {
            tables.put(key, Calls.call(names.require(owner), name, descriptor));
        }
        return facts(record(Guard.NO_SINGLE, null, tables.get(key)));
    }

    private SingleFacts stringLiteral(String text) {
        return facts(record(Guard.NO_SINGLE, null, text.intern()));
    }

    private SingleFacts classLiteral(String name) {
        return facts(record(Guard.NO_SINGLE, null, names.require(name)));
    }

    private Guard.Read record(int holder, FieldAccess field, Object constantTable) {
        for (Guard.Read read : reads) {
            if (read.owner() == holder && (field == null ? read.constantTable() == constantTable
                : field.equals(read.field()))) {
                return read;
            }
        }
        Object value = field == null ? constantTable
                : field.reference(holder == Guard.NO_SINGLE ? null : field.owner.cast(singles[holder]));
        Guard.Read read = value == null ? new Guard.Read(holder, field, null, Guard.NO_SINGLE, null)
                : new Guard.Read(holder, field, constantTable, idOf(value), value.getClass());
        reads.add(read);
        return read;
    }

    private int idOf(Object single) {
        if (!ids.containsKey(single)) {
            if (ids.size() == Guard.MAX_SINGLES) {
                throw new RefusedException("the kernel reaches more than " + Guard.MAX_SINGLES
                    + " objects through fields",
                        "keep them in an array");
            }
            singles[ids.size()] = single;
            ids.put(single, ids.size());
        }
        return ids.get(single);
    }

    private SingleFacts facts(Guard.Read read) {
        int id = read.id();
        if (id == Guard.NO_SINGLE) {
            return new SingleFacts(id, null, false);
        }
        Object single = singles[id];
        boolean isRow = mayBeRow(single) && walk.objects().indexOf(single) >= 0;
        if (mayBeRow(single) && !isRow) {
            promisedOutsiders.set(id);
        }
        return new SingleFacts(id, names.nameOf(read.type()), isRow);
    }

    private void addToObjectTable(int single) {
        roots.set(single);
        walk.addRoot(singles[single]);
    }

    private ObjectTableFacts fieldClasses(String owner, String name, String descriptor) {
        return promise(Link.ofField(FieldAccess.of(names.require(owner), name, descriptor, false)));
    }

    private boolean isFlat(int single) {
        if (!askedIfFlat.get(single)) {
            askedIfFlat.set(single);
            findNotFlat();
        }
        if (!notFlat.get(single)) {
            promisedFlat.set(single);
        }
        return !notFlat.get(single);
    }

    private long region(int view) {
        views.set(view);
        return promisedRegions.computeIfAbsent(view, viewGuard()::regionOf);
    }

    private ObjectTableFacts elementClasses(int single, String arrayClass) {
        if (single != Guard.NO_SINGLE) {
            notFlat.set(single);
        }
        return promise(single == Guard.NO_SINGLE ? Link.ofArrays(names.require(arrayClass)) : Link.ofSingle(single));
    }

    private int follow(Link link) {
        int index = walk.follow(link, singles);
        if (index == allowed.size()) {
            allowed.add(new LinkTargets());
        }
        return index;
    }

    private ObjectTableFacts promise(Link link) {
        int index = follow(link);
        LinkTargets contents = allowed.get(index);
        contents.addAll(walk.contents().get(index));
        promised.putIfAbsent(index, contents.copy());
        List<String> classNames = new ArrayList<>();
        for (Class<?> type : contents.classes()) {
            classNames.add(names.nameOf(type));
        }
        String[] sorted = classNames.toArray(new String[0]);
        Arrays.sort(sorted);
        return new ObjectTableFacts(sorted, contents.hasNull(),
            link.single() != Guard.NO_SINGLE && contents.isConsecutive());
    }
}
