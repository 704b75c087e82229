package jcl.internal.runtime;

import jcl.internal.guard.Region;

/** What a {@link Residency} knows of one primitive array or view. */
final class Kept {
    int holders;
    int loans;
    boolean isScratch;
    /** Whether a first copy may start with any contents. */
    boolean skipsUpload;
    /** Null while the device has no copy. */
    DeviceCopy copy;
    int row;
    /** Null unless it is a view. */
    Object view;
    Region region;
    /** Whether it is a joint view, which counts as held once more for as long as all its views are kept. */
    boolean followsViews;
}
