package jcl.internal.reflect;

import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.IntStream;

/** Facts about <em>views</em> of memory outside the heap: direct buffers, native segments and joint views. */
public final class OffHeap {
    private static final List<Class<?>> BUFFER_TYPES = List.of(ByteBuffer.class, CharBuffer.class, ShortBuffer.class,
        IntBuffer.class, LongBuffer.class, FloatBuffer.class, DoubleBuffer.class);

    /**
     * The bytes of several views that overlap. It is equal only to itself. jni/arrays.c reads its fields as it does a
     * segment's.
     */
    public static final class Joint {
        private static final Map<Key, WeakReference<Joint>> IN_USE = new WeakHashMap<>();

        public final List<Object> views;
        private final long min;
        private final long length;
        /** Keeps its entry in {@link #IN_USE}. */
        private final Key key;

        /** Buffers and segments are equal without being the same. */
        private record Key(List<Object> views, long address, long bytes) {
            @Override
            public boolean equals(Object object) {
                return object instanceof Key other && address == other.address && bytes == other.bytes
                    && views.size() == other.views.size()
                    && IntStream.range(0, views.size()).allMatch(i -> views.get(i) == other.views.get(i));
            }

            @Override
            public int hashCode() {
                return views.stream().mapToInt(System::identityHashCode).sum();
            }
        }

        private Joint(Key key) {
            this.key = key;
            views = key.views;
            min = key.address;
            length = key.bytes;
        }

        /** The same views give the same object, so that a device keeps one copy for them. */
        public static synchronized Joint of(List<Object> views, long address, long bytes) {
            Key key = new Key(views, address, bytes);
            WeakReference<Joint> known = IN_USE.get(key);
            Joint joint = known == null ? null : known.get();
            if (joint == null) {
                joint = new Joint(key);
                IN_USE.remove(key);
                IN_USE.put(joint.key, new WeakReference<>(joint));
            }
            return joint;
        }

        public boolean has(Object view) {
            return views.stream().anyMatch(own -> own == view);
        }
    }

    private OffHeap() {
    }

    public static boolean isView(Object object) {
        return object instanceof Buffer buffer ? buffer.isDirect()
            : object instanceof Joint || object != null && Segments.isNative(object.getClass());
    }

    /** Whether a launch's memory is a view, or rows that are views. */
    public static boolean hasViews(Object memory) {
        return isView(memory instanceof Object[] rows && rows.length > 0 ? rows[0] : memory);
    }

    /** Those views; none for any other memory. */
    public static List<Object> viewsIn(Object memory) {
        if (!hasViews(memory)) {
            return List.of();
        }
        return memory instanceof Object[] rows ? Arrays.asList(rows) : List.of(memory);
    }

    public static long address(Object view) {
        return view instanceof Buffer buffer ? bufferAddress(buffer)
            : view instanceof Joint joint ? joint.min : Segments.address(view);
    }

    /** In elements. */
    public static long capacity(Object view) {
        return view instanceof Buffer buffer ? buffer.capacity()
            : view instanceof Joint joint ? joint.length : Segments.byteSize(view);
    }

    /** The elements that a kernel can reach. */
    public static long limit(Object view) {
        return view instanceof Buffer buffer ? buffer.limit() : capacity(view);
    }

    /** The descriptor letter of the elements, which are bytes unless it is a buffer of another type. */
    public static char letter(Object view) {
        for (int i = 0; i < BUFFER_TYPES.size(); i++) {
            if (BUFFER_TYPES.get(i).isInstance(view)) {
                return "BCSIJFD".charAt(i);
            }
        }
        return 'B';
    }

    /** Takes a buffer or a segment. */
    public static boolean isReadOnly(Object view) {
        return view instanceof Buffer buffer ? buffer.isReadOnly() : Segments.isReadOnly(view);
    }

    /** Fills the array with the view's bytes from that offset on. */
    public static void read(Object view, long offset, byte[] bytes) {
        Arenas arenas = Arenas.hold(new Object[] {view});
        try (arenas) {
            window(address(view) + offset, bytes.length).get(bytes);
        }
    }

    /** The reverse. */
    public static void write(Object view, long offset, byte[] bytes) {
        Arenas arenas = Arenas.hold(new Object[] {view});
        try (arenas) {
            window(address(view) + offset, bytes.length).put(bytes);
        }
    }

    private static native long bufferAddress(Buffer direct);

    private static native ByteBuffer window(long address, int bytes);
}
