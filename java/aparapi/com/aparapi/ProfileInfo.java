package com.aparapi;

/** The times, in nanoseconds, of one transfer or one run on a device. */
public class ProfileInfo {
    /** Read, execute, write. */
    enum TYPE { R, X, W }

    private final String label;
    private final TYPE type;
    private final long start;
    private final long end;
    private final long submit;
    private final long queued;

    /** The type is 0 for a read from the device, 1 for a run and 2 for a write to it. */
    public ProfileInfo(String label, int type, long start, long end, long submit, long queued) {
        this.label = label == null ? "exec()" : label;
        this.type = TYPE.values()[type];
        this.start = start;
        this.end = end;
        this.submit = submit;
        this.queued = queued;
    }

    public String getLabel() {
        return label;
    }

    @SuppressWarnings("exports")
    public TYPE getType() {
        return type;
    }

    public long getStart() {
        return start;
    }

    public long getEnd() {
        return end;
    }

    public long getSubmit() {
        return submit;
    }

    public long getQueued() {
        return queued;
    }

    @Override
    public String toString() {
        return "ProfileInfo[" + type + " '" + label + "' start=" + start + ", end=" + end + ", submit=" + submit
                + ", queued=" + queued + ", duration=" + (end - start) + "]";
    }
}
