package jcl.internal.host;

import java.util.ArrayList;
import java.util.List;

/** Finds the pool: all objects that the roots and links given so far lead to. It never recurses. */
final class Walk {
    private final ObjectSet objects = new ObjectSet();
    private final List<Link> links = new ArrayList<>();
    private final List<Contents> contents = new ArrayList<>();
    /** The objects before this one have had every link followed. */
    private int visited;

    ObjectSet objects() {
        return objects;
    }

    List<Link> links() {
        return links;
    }

    /** By the order of {@link #links}. */
    List<Contents> contents() {
        return contents;
    }

    void addRoot(Object root) {
        objects.add(root);
        close();
    }

    /** Returns the link's index. */
    int follow(Link link, Object[] singles) {
        int index = links.indexOf(link);
        if (index >= 0) {
            return index;
        }
        Contents found = new Contents();
        links.add(link);
        contents.add(found);
        if (link.startsAtSingle()) {
            visit(singles[link.single()], link, found);
        } else {
            for (int i = 0; i < visited; i++) {
                visitIfHolder(objects.get(i), link, found);
            }
        }
        close();
        return links.size() - 1;
    }

    private void close() {
        for (; visited < objects.size(); visited++) {
            for (int i = 0; i < links.size(); i++) {
                visitIfHolder(objects.get(visited), links.get(i), contents.get(i));
            }
        }
    }

    private void visitIfHolder(Object object, Link link, Contents found) {
        if (link.startsAt(object.getClass())) {
            visit(object, link, found);
        }
    }

    private void visit(Object holder, Link link, Contents found) {
        int count = link.count(holder);
        objects.reserve(count);
        for (int i = 0; i < count; i++) {
            Object target = link.target(holder, i);
            found.add(target);
            if (target != null) {
                objects.add(target);
            }
        }
    }
}
