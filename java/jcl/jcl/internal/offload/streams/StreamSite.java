package jcl.internal.offload.streams;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcl.internal.base.Refusal;
import jcl.internal.base.Settings;
import jcl.internal.engine.Engine;
import jcl.internal.engine.LaunchReport;
import jcl.internal.engine.NativeDevice;
import jcl.internal.engine.Transaction;
import jcl.internal.observe.Log;
import jcl.internal.observe.Profile;

/**
 * Decides, each time a pipeline reaches its end, whether a device runs it. Until one is worth a try, this is all that a
 * program pays for, so that path loads few classes, and links no lambda and no concatenation.
 */
public final class StreamSite {
    /** When the first pipeline ran. */
    static final long START = System.nanoTime();

    /** Fewer elements than this leave most of a device idle, however long each takes. */
    private static final int FEW_ELEMENTS = 256;
    private static final int MAX_PLACEMENTS = 1024;
    private static final Map<String, StreamSite> SITES = new ConcurrentHashMap<>();

    private final StreamForm form;
    private final boolean isKnownWithoutRunning;
    /** By a hash of the size and of the functions' classes, since one line may serve many callers. */
    private final Map<Integer, StreamPlacement> placements = new ConcurrentHashMap<>();

    /** One run of a pipeline, from {@link #enter} to {@link #leave}. */
    private static final class Run {
        StreamSite site;
        long start;
        long elements;
        /** Null unless it wants the time. */
        StreamPlacement placement;
        /** Null unless a device has run it. */
        Pipeline pipeline;
        Transaction transaction;
        String reason;
    }

    private StreamSite(String description) {
        form = new StreamForm(description);
        isKnownWithoutRunning = form.obstacle == null && form.call(form.end()).endsWith(".count") && !form.filters();
    }

    public static Object enter(Object operand, Object[] parts, String description) {
        StreamSite site = SITES.get(description);
        if (site == null) {
            SITES.putIfAbsent(description, new StreamSite(description));
            site = SITES.get(description);
        }
        if (site.form.obstacle != null) {
            site.noteAsWritten(site.form.obstacle);
            return operand;
        }
        // A stream that is used again throws.
        if (parts[0] != null) {
            return operand;
        }
        Run run = new Run();
        parts[0] = run;
        run.site = site;
        Object standIn = site.place(run, operand, parts);
        if (standIn == null) {
            site.noteAsWritten(run.reason);
            run.start = run.placement != null || Settings.isProfiling() ? System.nanoTime() : 0;
        }
        return standIn == null ? operand : standIn;
    }

    public static void leave(Object[] parts) {
        if (!(parts[0] instanceof Run run) || run.start == 0) {
            return;
        }
        long nanos = System.nanoTime() - run.start;
        if (run.placement != null) {
            run.placement.record(run.pipeline != null, run.elements, nanos);
        }
        if (run.pipeline != null) {
            run.pipeline.release();
            run.transaction.end(run.site.name(), run.elements);
        } else if (Settings.isProfiling()) {
            Profile.tookAsWritten(run.site.name(), nanos);
        }
    }

    /** Gives the stand-in, or null and a reason. */
    private Object place(Run run, Object operand, Object[] parts) {
        Source source = Source.of(form, parts);
        run.elements = source == null ? 0 : source.size;
        boolean isFixed = Settings.isPlacementFixed();
        if (source == null) {
            run.reason = "its source is not a range, an array or one of the JDK's lists";
        } else if (isKnownWithoutRunning) {
            run.reason = "its count is known without running it";
        } else if (source.size < (isFixed ? 1 : FEW_ELEMENTS)) {
            run.reason = "it has too few elements";
        } else if (hasNull(parts)) {
            run.reason = "an argument is null";
        } else {
            return isFixed ? placeAsNamed(run, operand, source, parts) : placeByTime(run, operand, source, parts);
        }
        return null;
    }

    private static boolean hasNull(Object[] parts) {
        for (Object part : parts) {
            if (part == null) {
                return true;
            }
        }
        return false;
    }

    private Object placeAsNamed(Run run, Object operand, Source source, Object[] parts) {
        NativeDevice device = Transaction.findDevice();
        if (device == null) {
            run.reason = "the settings name no device that this machine has";
            return null;
        }
        Pipeline pipeline = new Pipeline(form, source, parts);
        Refusal refusal = attempt(run, pipeline, new Transaction(device, true));
        if (refusal != null) {
            run.reason = Log.describe(refusal);
            Engine.setLastLaunch(LaunchReport.ofRefusal(refusal));
            Log.debug(() -> "Running the " + name() + " as written: " + run.reason);
        }
        return refusal == null ? pipeline.standIn(operand) : null;
    }

    private Object placeByTime(Run run, Object operand, Source source, Object[] parts) {
        StreamPlacement placement = placementFor(source, parts);
        if (placement.isResting()) {
            run.reason = placement.reason();
            return null;
        }
        run.placement = placement;
        NativeDevice device = placement.choose(source.size);
        if (device != null) {
            Pipeline pipeline = new Pipeline(form, source, parts);
            Refusal refusal = attempt(run, pipeline, new Transaction(device, false));
            if (refusal == null) {
                return pipeline.standIn(operand);
            }
            placement.recordRefusal(Log.describe(refusal), refusal != Transaction.NOT_READY, source.size,
                System.nanoTime() - run.start);
        } else if (placement.wantsPreparing(source.size) && Preparation.claim()) {
            new Preparation(name(), placement, new Pipeline(form, source, parts)).start();
        }
        run.reason = placement.reason();
        return null;
    }

    private static Refusal attempt(Run run, Pipeline pipeline, Transaction transaction) {
        run.start = System.nanoTime();
        Refusal refusal = pipeline.run(transaction);
        if (refusal == null) {
            run.pipeline = pipeline;
            run.transaction = transaction;
        } else {
            pipeline.release();
        }
        return refusal;
    }

    private StreamPlacement placementFor(Source source, Object[] parts) {
        int key = Long.numberOfLeadingZeros(source.size);
        for (int i = 1; i < parts.length; i++) {
            key = 31 * key + parts[i].getClass().hashCode();
        }
        StreamPlacement placement = placements.get(key);
        if (placement == null) {
            if (placements.size() >= MAX_PLACEMENTS) {
                placements.clear();
            }
            placement = new StreamPlacement();
            placements.put(key, placement);
        }
        return placement;
    }

    private void noteAsWritten(String reason) {
        if (Settings.isProfiling()) {
            Profile.runsAsWritten(name(), reason);
        }
    }

    private String name() {
        return "pipeline at ".concat(form.place);
    }
}
