package com.aparapi;

import com.aparapi.Kernel.EXECUTION_MODE;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A kernel's execution mode, and the list of modes that it moves through when one fails. */
final class ExecutionModes {
    private static final List<EXECUTION_MODE> DEFAULTS = parse(Config.executionMode);

    /** Never changed in place, so clones share it. */
    private List<EXECUTION_MODE> list = DEFAULTS;
    private int place;
    private volatile EXECUTION_MODE current = DEFAULTS.get(0);

    ExecutionModes copy() {
        ExecutionModes copy = new ExecutionModes();
        copy.list = list;
        copy.place = place;
        copy.current = current;
        return copy;
    }

    EXECUTION_MODE current() {
        return current;
    }

    /** Whether the {@code KernelManager} chooses the device. */
    boolean isAutomatic() {
        return current == EXECUTION_MODE.AUTO || current == EXECUTION_MODE.NONE;
    }

    void set(EXECUTION_MODE mode) {
        current = mode == null ? EXECUTION_MODE.AUTO : mode;
    }

    void setAlone(EXECUTION_MODE mode) {
        set(mode);
        list = List.of(current);
        place = 0;
    }

    /** The first modes that are added take the place of AUTO, which would otherwise leave them untried. */
    void add(EXECUTION_MODE... modes) {
        List<EXECUTION_MODE> longer = new ArrayList<>(list);
        longer.remove(EXECUTION_MODE.AUTO);
        for (EXECUTION_MODE mode : modes) {
            if (!longer.contains(mode)) {
                longer.add(mode);
            }
        }
        list = longer.isEmpty() ? list : longer;
        place = 0;
        current = list.get(0);
    }

    boolean hasNext() {
        return place + 1 < list.size();
    }

    void next() {
        if (hasNext()) {
            current = list.get(++place);
        }
    }

    /** Moves on from a mode that has failed. */
    void fallBack() {
        if (hasNext()) {
            next();
        } else {
            current = EXECUTION_MODE.JTP;
        }
    }

    @Override
    public String toString() {
        return "modes=" + list + ", current = " + current;
    }

    private static List<EXECUTION_MODE> parse(String names) {
        List<EXECUTION_MODE> modes = new ArrayList<>();
        for (String name : names == null ? new String[0] : names.split(",")) {
            try {
                modes.add(EXECUTION_MODE.valueOf(name.strip().toUpperCase(Locale.ROOT)));
            } catch (IllegalArgumentException e) {
                Logging.warn("com.aparapi.executionMode: \"" + name + "\" is ignored, as it is not one of "
                        + List.of(EXECUTION_MODE.values()));
            }
        }
        return modes.isEmpty() ? List.of(EXECUTION_MODE.AUTO) : modes;
    }
}
