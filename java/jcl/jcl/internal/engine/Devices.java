package jcl.internal.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import jcl.Device;
import jcl.internal.base.Settings;
import jcl.internal.observe.Log;
import jcl.internal.runtime.ComputeDevice;

/** Finds devices, and the one that {@code jcl.device} names. */
public final class Devices {
    private static final Map<List<ComputeDevice>, NativeDevice> KNOWN = new HashMap<>();
    private static final AtomicBoolean IS_SEARCHING = new AtomicBoolean();
    private static volatile boolean hasSearched;
    private static volatile Selection selection;

    /** What a value of {@code jcl.device} stands for. If that is Java against the user's wish, there is a problem. */
    record Selection(String wish, AbstractDevice target, String problem) {
        /** Logs or throws if there is a problem. */
        AbstractDevice accept() {
            if (problem != null) {
                Log.noDevice(problem, Log::warn);
            }
            return target;
        }
    }

    private Devices() {
    }

    public static Device java() {
        return AbstractDevice.JAVA;
    }

    public static Device automatic() {
        return AbstractDevice.AUTOMATIC;
    }

    public static List<Device> all() {
        List<Device> all = ComputeDevice.all().stream().<Device>map(Devices::of).toList();
        hasSearched = true;
        return all;
    }

    /** Whether {@link #all} would answer or fail at once. If not, another thread sets about making it so. */
    static boolean findInBackground() {
        if (!hasSearched && IS_SEARCHING.compareAndSet(false, true)) {
            BackgroundBuilds.start(Devices::all, () -> hasSearched = true);
        }
        return hasSearched;
    }

    public static AbstractDevice best() {
        return selected().accept();
    }

    public static Device sharing(List<Device> devices) {
        Set<ComputeDevice> members = new LinkedHashSet<>();
        for (Device device : devices) {
            if (!(device instanceof NativeDevice target)) {
                throw new IllegalArgumentException("only OpenCL devices can share a launch, not " + device);
            }
            members.addAll(target.devices());
        }
        if (members.isEmpty()) {
            throw new IllegalArgumentException("there is no device in the list to share among");
        }
        return of(List.copyOf(members));
    }

    public static NativeDevice of(ComputeDevice device) {
        return of(List.of(device));
    }

    private static synchronized NativeDevice of(List<ComputeDevice> devices) {
        NativeDevice target = KNOWN.get(devices);
        if (target == null) {
            target = devices.size() == 1 ? new NativeDevice(devices.get(0))
                : new NativeDevice(of(devices.get(0)), devices);
            KNOWN.put(devices, target);
        }
        return target;
    }

    /** Whether a driver has been loaded on the way to some device. */
    static synchronized boolean isAnyKnown() {
        return !KNOWN.isEmpty();
    }

    static Selection selected() {
        String wish = Settings.DEVICE.value();
        Selection last = selection;
        if (last == null || !Objects.equals(last.wish, wish)) {
            last = select(wish);
            selection = last;
        }
        return last;
    }

    private static Selection select(String wish) {
        if ("java".equalsIgnoreCase(wish)) {
            return new Selection(wish, AbstractDevice.JAVA, null);
        }
        List<ComputeDevice> found = matching(wish);
        if (!found.isEmpty()) {
            if (wish == null && found.get(0).type() != ComputeDevice.Type.GPU) {
                warnOfOmissions(found.get(0));
            }
            return new Selection(wish, of(found), null);
        }
        List<ComputeDevice> all = ComputeDevice.all();
        String omissions = ComputeDevice.omissions();
        return new Selection(wish, AbstractDevice.JAVA, all.isEmpty() ? Log.oneLine(ComputeDevice.absence())
            : "jcl.device is \"" + wish + "\", but the devices are " + all + "; name one of them, gpu, cpu or java"
                + (omissions.isEmpty() ? "" : "; " + omissions));
    }

    /** A GPU whose driver is broken would otherwise go unused without a word. */
    private static void warnOfOmissions(ComputeDevice chosen) {
        String omissions = ComputeDevice.omissions();
        if (!omissions.isEmpty() && Log.isNews(Log.class, omissions)) {
            Log.warn("Using " + chosen + "; " + omissions);
        }
    }

    /** The devices that the setting names; none unless every part of it finds one. */
    private static List<ComputeDevice> matching(String wish) {
        if ("all".equalsIgnoreCase(wish)) {
            return ComputeDevice.all();
        }
        List<ComputeDevice> found = new ArrayList<>();
        for (String part : wish == null ? new String[1] : wish.split(",")) {
            ComputeDevice device = ComputeDevice.find(part == null ? null : part.strip());
            if (device == null) {
                return List.of();
            }
            if (!found.contains(device)) {
                found.add(device);
            }
        }
        return List.copyOf(found);
    }
}
