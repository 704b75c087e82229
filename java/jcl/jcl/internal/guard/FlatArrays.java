package jcl.internal.guard;

import java.util.BitSet;
import java.util.List;
import jcl.internal.base.Settings;
import jcl.internal.base.UnpushedWrite;

/** The rows of some singles that can be flat arrays (host.h): rectangles that hold no single and share no row. */
public final class FlatArrays {
    private static final FlatArrays NONE = new FlatArrays(new int[0], new Rectangle[0]);

    private final int[] ids;
    /** By the id of the single. */
    private final Rectangle[] rectangles;

    private FlatArrays(int[] ids, Rectangle[] rectangles) {
        this.ids = ids;
        this.rectangles = rectangles;
    }

    /** Those of the candidates that qualify, leaving the object table aside. */
    public static FlatArrays among(BitSet candidates, Object[] singles, int singleCount) {
        if (candidates.isEmpty()) {
            return NONE;
        }
        Rectangle[] rectangles = new Rectangle[candidates.length()];
        BitSet fit = new BitSet();
        for (int id = candidates.nextSetBit(0); id >= 0; id = candidates.nextSetBit(id + 1)) {
            Rectangle rectangle = Rectangle.of((Object[]) singles[id]);
            fit.set(id, rectangle != null && !holdsAny(rectangle, singles, singleCount));
            for (int earlier = 0; rectangle != null && earlier < id; earlier++) {
                if (rectangles[earlier] != null && singles[earlier].getClass().getName().endsWith(leafOf(singles[id]))
                        && rectangles[earlier].meets(rectangle)) {
                    fit.clear(earlier);
                    fit.clear(id);
                }
            }
            rectangles[id] = rectangle;
        }
        return new FlatArrays(new int[0], rectangles).only(fit);
    }

    /** The descriptor of the arrays of primitives in it. */
    private static String leafOf(Object array) {
        String name = array.getClass().getName();
        return name.substring(name.lastIndexOf('['));
    }

    private static boolean holdsAny(Rectangle rectangle, Object[] singles, int singleCount) {
        for (int id = 0; id < singleCount; id++) {
            if (rectangle.holds(singles[id])) {
                return true;
            }
        }
        return false;
    }

    /** All the wanted ones must be here. */
    FlatArrays only(BitSet wanted) {
        Rectangle[] some = new Rectangle[wanted.length()];
        int[] members = new int[wanted.cardinality()];
        for (int i = 0, id = wanted.nextSetBit(0); id >= 0; id = wanted.nextSetBit(id + 1)) {
            some[id] = rectangles[id];
            members[i++] = id;
        }
        return new FlatArrays(members, some);
    }

    /** Null unless that single is one of them. */
    public Rectangle get(int id) {
        return id >= 0 && id < rectangles.length ? rectangles[id] : null;
    }

    /** The arrays of arrays in that single, if it is one of them. The object table does not have those. */
    public List<Object> planesOf(int id) {
        return get(id) == null ? List.of() : get(id).planes();
    }

    /** Those that have no row among the objects. */
    public BitSet apartFrom(ObjectSet objects) {
        BitSet apart = new BitSet();
        for (int id : ids) {
            apart.set(id, !rectangles[id].meets(objects));
        }
        return apart;
    }

    public boolean areApartFrom(ObjectTable table) {
        return ids.length == 0 || apartFrom(table.set()).cardinality() == ids.length;
    }

    public boolean holds(Object row) {
        for (int id : ids) {
            if (rectangles[id].holds(row)) {
                return true;
            }
        }
        return false;
    }

    public long rowCount() {
        long count = 0;
        for (Rectangle rectangle : rectangles) {
            count += rectangle == null ? 0 : rectangle.rows().length;
        }
        return count;
    }

    public boolean isEmpty() {
        return ids.length == 0;
    }

    /** Whether the singles still have these rows or are frozen, and none of them is a row. Allocates nothing. */
    public boolean areCurrent(Object[] singles, Guard guard, ObjectTable table) {
        for (int id : ids) {
            boolean isFrozen = table.isFrozen(id, 0, singles);
            boolean isChecked = isFrozen && Settings.isChecking();
            if ((!isFrozen || isChecked || rectangles[id].rows().length <= Freeze.FEW_REFERENCES)
                && !rectangles[id].isCurrent((Object[]) singles[id])) {
                if (isChecked) {
                    throw UnpushedWrite.to("a reference in " + guard.describe(Link.ofSingle(id)));
                }
                return false;
            }
            if (holdsAny(rectangles[id], singles, guard.singleCount)) {
                return false;
            }
        }
        return true;
    }
}
