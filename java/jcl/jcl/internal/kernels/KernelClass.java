package jcl.internal.kernels;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jcl.Kernel;
import jcl.Range;
import jcl.internal.binding.Binding;
import jcl.internal.fallback.Groups;
import jcl.internal.fallback.Item;
import jcl.internal.fallback.ItemSet;
import jcl.internal.fallback.LocalArraySearch;
import jcl.internal.fallback.LocalArrays;
import jcl.internal.fallback.Runner;
import jcl.internal.translation.Specialization;

/** Runs the instances of one of the user's kernel classes in Java. */
public final class KernelClass {
    private static final ClassValue<KernelClass> ALL = new ClassValue<>() {
        @Override
        protected KernelClass computeValue(Class<?> type) {
            return new KernelClass(type);
        }
    };

    private final Loops loops;
    private final List<Field> locals = new ArrayList<>();
    private final List<Field> scalars = new ArrayList<>();
    /** Whether some local array is static, or hidden by its module, so that a copy cannot be given its own. */
    private boolean hasFixedLocals;
    private boolean hasHiddenLocals;

    private KernelClass(Class<?> type) {
        loops = Loops.COPIES.get(type);
        for (Class<?> owner = type; owner != Kernel.class; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                classify(field);
            }
        }
    }

    public static KernelClass of(Kernel kernel) {
        return ALL.get(kernel.getClass());
    }

    /** Runs a kernel that the translator has accepted. It neither locks nor writes itself, so copies can stand in. */
    public void runKnown(Kernel kernel, Range range, int threads, Binding binding) {
        Specialization known = binding.specialization();
        boolean canCopy = !hasFixedLocals && !known.reachesKernel();
        if (canCopy && known.reachesLocalsOnlyThrough(locals)) {
            Groups.run(range, 0, threads, known.seesGroup(), item -> runnerWithLocals(kernel, item));
        } else {
            runItself(kernel, range, threads, binding.localArrays(), null);
        }
    }

    /**
     * Runs any kernel. It may lock or write itself, so every item runs on the object itself.
     *
     * @param only the items to run; null for all, unless the kernel is built in
     */
    public void runUnknown(Kernel kernel, Range range, int threads, ItemSet only) {
        if (kernel instanceof BuiltInKernel) {
            Item outer = Item.running();
            Groups.run(range, 0, threads, false, item -> only.filter(
                new LambdaRunner(new KernelRunner(KernelAccess.copy(kernel, item), true, item), outer), item));
            return;
        }
        Kernel before = scalars.isEmpty() ? null : KernelAccess.copy(kernel, null);
        List<Object> localArrays = LocalArraySearch.from(kernel);
        if (hasHiddenLocals) {
            // The class stands for the arrays that are out of sight.
            localArrays.add(kernel.getClass());
        }
        runItself(kernel, range, threads, localArrays, only);
        for (Field field : scalars) {
            if (!read(field, kernel).equals(read(field, before))) {
                throw new IllegalStateException("data race: the field " + field.getName() + " of "
                    + kernel.getClass().getName() + " changed while all items shared it; "
                    + "use a local variable, an array with an element for each item, or jcl.Atomics");
            }
        }
    }

    /** The Java arrays themselves serve as the local ones, for one group after another. */
    private void runItself(Kernel kernel, Range range, int threads, List<Object> localArrays, ItemSet only) {
        Function<Item, Runner> runners = runners(kernel, only);
        if (localArrays.isEmpty()) {
            Groups.run(range, 0, threads, true, runners);
        } else {
            LocalArrays.whileClaimed(localArrays, () -> Groups.run(range, 0, 1, true, runners));
        }
    }

    private Function<Item, Runner> runners(Kernel kernel, ItemSet only) {
        return item -> {
            Runner runner = new KernelRunner(kernel, false, item);
            return only == null ? runner : only.filter(runner, item);
        };
    }

    private Runner runnerWithLocals(Kernel kernel, Item item) {
        Kernel copy = KernelAccess.copy(kernel, item);
        LocalArrays.renew(copy, locals);
        return new KernelRunner(copy, true, item);
    }

    private void classify(Field field) {
        int modifiers = field.getModifiers();
        if (LocalArraySearch.isLocal(field)) {
            boolean isAccessible = field.trySetAccessible();
            hasHiddenLocals |= !isAccessible;
            hasFixedLocals |= !isAccessible || Modifier.isStatic(modifiers);
            if (isAccessible) {
                locals.add(field);
            }
        } else if (field.getType().isPrimitive()
            && (modifiers & (Modifier.STATIC | Modifier.FINAL | Modifier.VOLATILE)) == 0 && field.trySetAccessible()) {
            scalars.add(field);
        }
    }

    private static Object read(Field field, Object holder) {
        try {
            return field.get(holder);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** Only the copy of the built-in kernel has the item's ids. The lambda sees those of its caller, if any. */
    private record LambdaRunner(Runner copy, Item outer) implements Runner {
        @Override
        public void run(int first, int end) {
            Item.runWithin(outer, () -> copy.run(first, end));
        }

        @Override
        public Runner forOtherThread(Item other) {
            return new LambdaRunner(copy.forOtherThread(other), outer);
        }
    }

    private final class KernelRunner implements Runner {
        private final Kernel kernel;
        private final boolean isCopy;
        private final Item item;

        KernelRunner(Kernel kernel, boolean isCopy, Item item) {
            this.kernel = kernel;
            this.isCopy = isCopy;
            this.item = item;
        }

        @Override
        public void run(int first, int end) {
            if (isCopy) {
                loops.runCopy(kernel, item, first, end);
            } else {
                loops.run(kernel, item, first, end);
            }
        }

        @Override
        public Runner forOtherThread(Item other) {
            return new KernelRunner(isCopy ? KernelAccess.copy(kernel, other) : kernel, isCopy, other);
        }
    }
}
