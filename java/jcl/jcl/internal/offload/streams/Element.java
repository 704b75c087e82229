package jcl.internal.offload.streams;

import java.lang.reflect.Proxy;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The four kinds of stream. */
enum Element {
    INT(IntStream.class, int.class, Integer.BYTES),
    LONG(LongStream.class, long.class, Long.BYTES),
    DOUBLE(DoubleStream.class, double.class, Double.BYTES),
    /** Its size is a guess at a small object, its reference and their way from the device. */
    OBJECT(Stream.class, Object.class, 64);

    final Class<?> type;
    final int bytes;
    private final Class<?> stream;
    private final String prefix;

    Element(Class<?> stream, Class<?> type, int bytes) {
        this.stream = stream;
        this.type = type;
        this.bytes = bytes;
        prefix = stream.getSimpleName().concat(".");
    }

    /** That of the stream on which a call such as {@code IntStream.map} is made. */
    static Element of(String call) {
        for (Element element : values()) {
            if (call.startsWith(element.prefix)) {
                return element;
            }
        }
        throw new IllegalArgumentException(call);
    }

    /** A stream whose end, whatever it is, gives that. */
    Object answering(Object answer) {
        return Proxy.newProxyInstance(Element.class.getClassLoader(), new Class<?>[] {stream},
            (proxy, method, arguments) -> answer);
    }
}
