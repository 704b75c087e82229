package compare;

/** The ways of running a workload. */
enum Peer {
    STREAMS("parallel streams"), JCL("jcl"), APARAPI("Aparapi"), HAND("OpenCL by hand"), TUNED("OpenCL, tuned by hand");

    private final String title;

    Peer(String title) {
        this.title = title;
    }

    static Peer named(String name) {
        for (Peer peer : values()) {
            if (peer.name().equalsIgnoreCase(name)) {
                return peer;
            }
        }
        throw new IllegalArgumentException("no peer is named " + name + "; there are jcl, aparapi, hand and tuned");
    }

    boolean runs(Entry entry) {
        return this == JCL || (this == TUNED ? entry.itemsPerTunedItem() > 0 : entry == entry.plain());
    }

    @Override
    public String toString() {
        return title;
    }
}
