package jcl.internal.host;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** What came of translating one shape: a specialization or a refusal. */
final class Verdict {
    /** Enough for kernels that take turns, and for arrays that swap roles at each step. */
    private static final int SPARE_LAYOUTS = 8;

    final Shape shape;
    final Specialization specialization;
    final Refusal refusal;
    /** Weak, since each still refers to the data of the launch that used it last. */
    private final AtomicReferenceArray<WeakReference<Layout>> spares = new AtomicReferenceArray<>(SPARE_LAYOUTS);
    /** Threads race for it, harmlessly. */
    private int victim;

    Verdict(Shape shape, Specialization specialization, Refusal refusal) {
        this.shape = shape;
        this.specialization = specialization;
        this.refusal = refusal;
    }

    /** For the pool that the singles lead to; null if it holds something that the shape does not allow. */
    Layout takeLayout(Object[] singles) {
        for (int i = 0; i < SPARE_LAYOUTS; i++) {
            WeakReference<Layout> spare = spares.get(i);
            Layout layout = spare == null ? null : spare.get();
            if (layout != null && layout.pool.isCurrent(singles) && spares.compareAndSet(i, spare, null)) {
                return layout;
            }
        }
        Pool pool = shape.pool.pack(singles);
        return pool == null ? null : new Layout(this, pool);
    }

    void giveBack(Layout layout) {
        for (int i = 0; i < SPARE_LAYOUTS; i++) {
            WeakReference<Layout> spare = spares.get(i);
            if (spare == null || spare.refersTo(null)) {
                spares.setRelease(i, layout.weakSelf);
                return;
            }
        }
        spares.setRelease(Math.floorMod(victim++, SPARE_LAYOUTS), layout.weakSelf);
    }
}
