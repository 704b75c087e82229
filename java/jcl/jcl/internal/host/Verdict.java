package jcl.internal.host;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;

/** What came of translating one shape: a specialization or a refusal. */
final class Verdict {
    final Shape shape;
    final Specialization specialization;
    final Refusal refusal;
    /** Weak, since it still refers to the data of the launch that used it last. */
    private final AtomicReference<WeakReference<Layout>> spare = new AtomicReference<>();

    Verdict(Shape shape, Specialization specialization, Refusal refusal) {
        this.shape = shape;
        this.specialization = specialization;
        this.refusal = refusal;
    }

    Layout takeLayout() {
        WeakReference<Layout> reference = spare.getAndSet(null);
        Layout layout = reference == null ? null : reference.get();
        return layout != null ? layout : new Layout(this);
    }

    void giveBack(Layout layout) {
        spare.setRelease(layout.weakSelf);
    }
}
