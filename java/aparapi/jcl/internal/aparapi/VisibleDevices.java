package jcl.internal.aparapi;

import java.util.ArrayList;
import java.util.List;
import jcl.internal.Devices;
import jcl.internal.OpenClPlace;
import jcl.internal.Settings;
import jcl.internal.runtime.ComputeDevice;

/** The OpenCL devices that an Aparapi program can see: all of them, or the one that {@code jcl.device} names. */
public final class VisibleDevices {
    private static volatile List<OpenClPlace> places;
    private static volatile String problem;

    private VisibleDevices() {
    }

    public static List<OpenClPlace> all() {
        if (places == null) {
            places = find();
        }
        return places;
    }

    /** Why the machine has no device. Null if it has one, or before any search for all of them. */
    public static String problem() {
        return problem;
    }

    public static OpenClPlace withId(long id) {
        for (OpenClPlace place : all()) {
            if (place.first().id() == id) {
                return place;
            }
        }
        throw new IllegalArgumentException("no OpenCL device has the id " + id);
    }

    private static List<OpenClPlace> find() {
        if (Settings.DEVICE.value() != null) {
            return Devices.best() instanceof OpenClPlace named ? List.of(named) : List.of();
        }
        List<OpenClPlace> found = new ArrayList<>();
        for (ComputeDevice device : ComputeDevice.all()) {
            found.add(Devices.of(device));
        }
        problem = found.isEmpty() ? ComputeDevice.absence() : null;
        return List.copyOf(found);
    }
}
