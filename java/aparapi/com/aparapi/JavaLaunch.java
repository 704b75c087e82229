package com.aparapi;

import jcl.internal.fallback.Groups;
import jcl.internal.fallback.Item;
import jcl.internal.fallback.ItemFault;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.fallback.Runner;

/** One pass of a kernel in Java. Its items run on clones, which are dealt out in one of two ways. */
final class JavaLaunch {
    private final Kernel kernel;
    private final KernelFields fields;
    private final Execution execution;
    private final ItemLoop loop;
    private final Range range;
    private final int pass;
    /** The original if the clones use its local arrays, and null if they get new ones. */
    private final Kernel lender;
    private final boolean hasLocals;

    JavaLaunch(Kernel kernel, Execution execution, int pass, boolean sharesLocals) {
        this.kernel = kernel;
        this.execution = execution;
        this.pass = pass;
        lender = sharesLocals ? kernel : null;
        loop = execution.loop() == null ? ItemLoop.ofRun(kernel.getClass()) : execution.loop();
        range = execution.range();
        fields = KernelFields.of(kernel);
        hasLocals = sharesLocals || !fields.locals().isEmpty();
    }

    /** A clone for each thread, which takes neighbouring items. This is the fast way. */
    void runByThread(int threads, boolean maySeeGroup) {
        boolean hasGroups = maySeeGroup && GroupShapes.canRun(range);
        try {
            Groups.run(execution.items(hasGroups), pass, threads, hasGroups,
                    item -> new RowRunner(copy(lender), item));
        } catch (ItemFault fault) {
            throw Failures.of(fault.getCause(), range, pass, fault.globalId());
        }
    }

    /**
     * A clone for each local id, which runs that id in every group in turn. This is Aparapi's way, and a kernel can
     * tell the difference if its items leave values in its fields. The range must be made of whole groups.
     */
    void runByLocalId() {
        Turn[] turns = new Turn[range.getWorkGroupSize()];
        for (int i = 0; i < turns.length; i++) {
            turns[i] = new Turn(i == 0 ? null : turns[0]);
        }
        jcl.Range group = jcl.Range.of(range.getLocalSize(0), range.getLocalSize(1), range.getLocalSize(2))
                .groupSize(range.getLocalSize(0), range.getLocalSize(1), range.getLocalSize(2));
        try {
            Groups.run(group, pass, ParallelLoop.THREADS, true, item -> new TurnRunner(turns, item));
        } catch (ItemFault fault) {
            int[] local = fault.globalId();
            Position at = turns[localIndex(local[0], local[1], local[2])].position;
            int[] global = {at.globalId(0), at.globalId(1), at.globalId(2)};
            throw Failures.of(fault.getCause(), range, pass, global);
        }
    }

    private int localIndex(int x, int y, int z) {
        return (z * range.getLocalSize(1) + y) * range.getLocalSize(0) + x;
    }

    /** Synchronized, since a program's {@code clone} does not expect to be called from several threads. */
    private synchronized Kernel copy(Kernel leader) {
        Kernel copy = kernel.cloneAsOverridden();
        if (copy != kernel) {
            copy.standInFor(kernel);
            fields.furnish(copy, leader);
        }
        return copy;
    }

    private Position place(Kernel copy, Runnable barrier) {
        Position position = new Position(range, pass, barrier);
        if (copy != kernel) {
            copy.setPosition(position);
        }
        return position;
    }

    private final class RowRunner implements Runner {
        private final Kernel copy;
        private final Item item;
        private final Position position;

        RowRunner(Kernel copy, Item item) {
            this.copy = copy;
            this.item = item;
            position = place(copy, item::barrier);
        }

        @Override
        public void run(int first, int end) {
            Position outer = Position.makeCurrent(position);
            try {
                loop.runRow(copy, position, item, first, end);
            } finally {
                Position.makeCurrent(outer);
            }
        }

        @Override
        public Runner forOtherThread(Item other) {
            return new RowRunner(copy(copy), other);
        }
    }

    /** The clone of one local id. */
    private final class Turn {
        private final Kernel copy;
        private final TurnBarrier barrier;
        private Position position;

        Turn(Turn leader) {
            copy = copy(leader == null ? lender : leader.copy);
            barrier = new TurnBarrier(leader == null ? null : leader.barrier);
        }

        void run(Item item) {
            position = place(copy, () -> barrier.await(item));
            Position outer = Position.makeCurrent(position);
            try {
                for (long z = item.globalId(2); z < range.getGlobalSize(2); z += range.getLocalSize(2)) {
                    for (long y = item.globalId(1); y < range.getGlobalSize(1); y += range.getLocalSize(1)) {
                        runRow(item, (int) y, (int) z);
                    }
                }
            } finally {
                Position.makeCurrent(outer);
            }
        }

        private void runRow(Item item, int y, int z) {
            for (long x = item.globalId(0); x < range.getGlobalSize(0); x += range.getLocalSize(0)) {
                position.moveTo((int) x, y, z);
                loop.runItem(copy);
                // The next group must not write the local arrays while this one still reads them.
                barrier.endGroup(item, hasLocals || position.hasWaited());
            }
        }
    }

    /** Runs the one group whose items are the turns. */
    private final class TurnRunner implements Runner {
        private final Turn[] turns;
        private final Item item;

        TurnRunner(Turn[] turns, Item item) {
            this.turns = turns;
            this.item = item;
        }

        @Override
        public void run(int first, int end) {
            for (int x = first; x < end && !item.hasGroupThreads(); x++) {
                item.moveTo(x);
                turns[localIndex(x, item.globalId(1), item.globalId(2))].run(item);
            }
        }

        @Override
        public Runner forOtherThread(Item other) {
            return new TurnRunner(turns, other);
        }
    }
}
