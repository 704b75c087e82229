package com.aparapi;

import java.util.concurrent.atomic.AtomicLongArray;
import jcl.internal.fallback.Item;

/**
 * The barrier of one local id, which runs every group in turn. An item that returns early moves on to a later group, so
 * there it must not be taken for a member of the group that it has left.
 */
final class TurnBarrier {
    /** One round's slot is read while the next one's is written and the one before is cleared. */
    private static final int SLOTS = 3;

    /** The earliest stage among those that have arrived in a round. All ids share it. */
    private final AtomicLongArray earliest;
    private int slot;
    /** Each group has two: its own barriers, and its end. */
    private long stage;

    /** The leader is the barrier of another id, or null for the first. */
    TurnBarrier(TurnBarrier leader) {
        earliest = leader != null ? leader.earliest
                : new AtomicLongArray(new long[] {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE});
    }

    /** Waits until no other id is at an earlier stage, and all at this one have arrived. */
    void await(Item item) {
        long least;
        do {
            earliest.accumulateAndGet(slot, stage, Math::min);
            item.barrier();
            least = earliest.get(slot);
            earliest.set((slot + SLOTS - 1) % SLOTS, Long.MAX_VALUE);
            slot = (slot + 1) % SLOTS;
        } while (least < stage);
    }

    void endGroup(Item item, boolean waitsForOthers) {
        stage++;
        if (waitsForOthers) {
            await(item);
        }
        stage++;
    }
}
