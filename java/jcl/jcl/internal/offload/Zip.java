package jcl.internal.offload;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;

/**
 * A zip archive that can be copied with new contents for some entries. All else stays byte for byte: a launch script
 * in front, the entries' order, compression, modes and times, duplicates and comments. The JDK's writers lose some of
 * these. The records are those of PKWARE's APPNOTE.TXT, section 4.3.
 */
final class Zip {
    private static final int LOCAL_SIGNATURE = 0x04034b50;
    private static final int CENTRAL_SIGNATURE = 0x02014b50;
    private static final int DESCRIPTOR_SIGNATURE = 0x08074b50;
    private static final int END_SIGNATURE = 0x06054b50;
    private static final int ZIP64_END_SIGNATURE = 0x06064b50;
    private static final int LOCAL_BYTES = 30;
    private static final int CENTRAL_BYTES = 46;
    private static final int END_BYTES = 22;
    private static final int ZIP64_END_BYTES = 56;
    private static final int ZIP64_TRAILER_BYTES = ZIP64_END_BYTES + 20;
    private static final int MAX_TAIL_BYTES = ZIP64_TRAILER_BYTES + END_BYTES + Character.MAX_VALUE;
    /** A 32-bit field with this value is a stand-in for one of 64 bits elsewhere. */
    private static final long SEE_ZIP64 = 0xffff_ffffL;
    private static final int ZIP64_EXTRA_ID = 1;
    private static final int HAS_DESCRIPTOR = 1 << 3;
    private static final int MAX_READ_BYTES = 1 << 30;
    private static final int COPY_BYTES = 1 << 20;

    private final Source source;
    private final long size;
    private final List<Entry> entries = new ArrayList<>();
    /** The central directory and all that follows it. */
    private final ByteBuffer directory;
    private final long directoryStart;
    /** The fields of the end records that move with the directory. */
    private final List<Field> endOffsets = new ArrayList<>();
    /** What the offsets leave out: the length of a script that was simply put in front. */
    private final long base;

    interface Source {
        void readFully(long position, byte[] bytes) throws IOException;
    }

    /** Entries are told apart by identity, since two may have one name. */
    static final class Entry {
        private final Header header;
        private final String name;

        private Entry(Header header) {
            this.header = header;
            name = StandardCharsets.UTF_8.decode(header.bytes.slice(CENTRAL_BYTES, header.nameLength)).toString();
        }

        String name() {
            return name;
        }
    }

    /** An unsigned number of 32 or 64 bits in a record. */
    private record Field(ByteBuffer bytes, int index, boolean isWide) {
        long get() {
            return isWide ? bytes.getLong(index) : Integer.toUnsignedLong(bytes.getInt(index));
        }

        void set(long value) throws ZipException {
            if (isWide) {
                bytes.putLong(index, value);
            } else if (value < SEE_ZIP64) {
                bytes.putInt(index, (int) value);
            } else {
                throw new ZipException("it would grow past 4 GiB");
            }
        }
    }

    /** An entry's local or central header. The two have the same fields from the flags on, at different places. */
    private static final class Header {
        private final ByteBuffer bytes;
        private final int flags;
        private final int nameLength;
        private final Field size;
        private final Field compressedSize;
        /** Of the local header; only a central one has it. */
        private final Field offset;
        private int nextWide;

        Header(ByteBuffer bytes) {
            boolean isCentral = bytes.getInt(0) == CENTRAL_SIGNATURE;
            this.bytes = bytes;
            flags = isCentral ? 8 : 6;
            nameLength = bytes.getChar(flags + 20);
            nextWide = zip64Values((isCentral ? CENTRAL_BYTES : LOCAL_BYTES) + nameLength, bytes.getChar(flags + 22));
            size = field(flags + 16);
            compressedSize = field(flags + 12);
            offset = isCentral ? field(42) : null;
        }

        int method() {
            return bytes.getChar(flags + 2);
        }

        int checksum() {
            return bytes.getInt(flags + 8);
        }

        /** The header then tells it all, so that no descriptor need follow the data. */
        void describe(byte[] contents, byte[] compressed) throws ZipException {
            bytes.putChar(flags, (char) (bytes.getChar(flags) & ~HAS_DESCRIPTOR));
            bytes.putInt(flags + 8, checksumOf(contents));
            size.set(contents.length);
            compressedSize.set(compressed.length);
        }

        /** Where the extra fields hold the wide values, or -1. */
        private int zip64Values(int extras, int length) {
            for (int extra = extras; extra + 4 <= extras + length; extra += 4 + bytes.getChar(extra + 2)) {
                if (bytes.getChar(extra) == ZIP64_EXTRA_ID) {
                    return extra + 4;
                }
            }
            return -1;
        }

        private Field field(int index) {
            Field narrow = new Field(bytes, index, false);
            if (narrow.get() != SEE_ZIP64 || nextWide < 0) {
                return narrow;
            }
            nextWide += Long.BYTES;
            return new Field(bytes.slice(nextWide - Long.BYTES, Long.BYTES).order(bytes.order()), 0, true);
        }
    }

    Zip(Source source, long size) throws IOException {
        this.source = source;
        this.size = size;
        long tailStart = Math.max(0, size - MAX_TAIL_BYTES);
        ByteBuffer tail = read(tailStart, size - tailStart);
        int end = findEnd(tail);
        boolean isZip64 = end >= ZIP64_TRAILER_BYTES && tail.getInt(end - ZIP64_TRAILER_BYTES) == ZIP64_END_SIGNATURE;
        int firstEnd = isZip64 ? end - ZIP64_TRAILER_BYTES : end;
        long directorySize = new Field(tail, firstEnd + (isZip64 ? 40 : 12), isZip64).get();
        directoryStart = tailStart + firstEnd - directorySize;
        directory = read(directoryStart, size - directoryStart);
        try {
            int length = Math.toIntExact(directorySize);
            if (isZip64) {
                endOffsets.add(new Field(directory, length + 48, true));
                endOffsets.add(new Field(directory, length + ZIP64_END_BYTES + 8, true));
            }
            Field narrow = new Field(directory, length + end - firstEnd + 16, false);
            if (!isZip64 || narrow.get() != SEE_ZIP64) {
                endOffsets.add(narrow);
            }
            base = directoryStart - endOffsets.get(0).get();
            readDirectory(length);
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw damaged("its directory");
        }
    }

    List<Entry> entries() {
        return entries;
    }

    byte[] contents(Entry entry) throws IOException {
        Header header = entry.header;
        byte[] contents = read(dataStart(entry), header.compressedSize.get()).array();
        if (header.method() == ZipEntry.DEFLATED) {
            Inflater inflater = new Inflater(true);
            try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(contents), inflater)) {
                contents = in.readNBytes(readable(header.size.get()));
            } catch (ZipException | EOFException e) {
                throw damaged(entry.name);
            } finally {
                inflater.end();
            }
        } else if (header.method() != ZipEntry.STORED) {
            throw new ZipException(entry.name + " is compressed in a way that Java cannot read");
        }
        if (contents.length != header.size.get() || checksumOf(contents) != header.checksum()) {
            throw damaged(entry.name);
        }
        return contents;
    }

    /** An archive within this one. If it is stored, as in a Spring Boot jar, it is read where it lies. */
    Zip nested(Entry entry) throws IOException {
        if (entry.header.method() == ZipEntry.STORED) {
            long start = dataStart(entry);
            return new Zip((position, bytes) -> source.readFully(start + position, bytes), entry.header.size.get());
        }
        ByteBuffer contents = ByteBuffer.wrap(contents(entry));
        return new Zip((position, bytes) -> contents.get((int) position, bytes), contents.capacity());
    }

    /** This changes the directory in memory, so it must be the last call. */
    void copyTo(OutputStream out, Map<Entry, byte[]> newContents) throws IOException {
        List<Entry> inFile = entries.stream().sorted(Comparator.comparingLong(this::start)).toList();
        long copied = 0;
        long growth = 0;
        for (int i = 0; i < inFile.size(); i++) {
            Entry entry = inFile.get(i);
            long start = start(entry);
            long next = i + 1 < inFile.size() ? start(inFile.get(i + 1)) : directoryStart;
            if (dataStart(entry) + entry.header.compressedSize.get() > next) {
                throw damaged(entry.name);
            }
            long newStart = start + growth;
            byte[] contents = newContents.get(entry);
            if (contents != null) {
                copy(copied, start, out);
                copied = Math.min(end(entry), next);
                growth += writeEntry(entry, contents, out) - (copied - start);
            }
            entry.header.offset.set(newStart - base);
        }
        copy(copied, directoryStart, out);
        for (Field offset : endOffsets) {
            offset.set(offset.get() + growth);
        }
        out.write(directory.array());
    }

    /** Returns the number of bytes written. */
    private long writeEntry(Entry entry, byte[] contents, OutputStream out) throws IOException {
        byte[] compressed = entry.header.method() == ZipEntry.STORED ? contents : deflate(contents);
        ByteBuffer local = read(start(entry), dataStart(entry) - start(entry));
        try {
            new Header(local).describe(contents, compressed);
        } catch (IndexOutOfBoundsException e) {
            throw damaged(entry.name);
        }
        entry.header.describe(contents, compressed);
        out.write(local.array());
        out.write(compressed);
        return (long) local.capacity() + compressed.length;
    }

    private static int findEnd(ByteBuffer tail) throws ZipException {
        for (int end = tail.capacity() - END_BYTES; end >= 0; end--) {
            if (tail.getInt(end) == END_SIGNATURE && end + END_BYTES + tail.getChar(end + 20) <= tail.capacity()) {
                return end;
            }
        }
        throw new ZipException("it is not a jar, or its end is missing");
    }

    private void readDirectory(int length) throws ZipException {
        for (int index = 0; index < length;) {
            if (directory.getInt(index) != CENTRAL_SIGNATURE) {
                throw damaged("its directory");
            }
            int headerLength = CENTRAL_BYTES + directory.getChar(index + 28) + directory.getChar(index + 30)
                + directory.getChar(index + 32);
            entries.add(new Entry(new Header(directory.slice(index, headerLength).order(directory.order()))));
            index += headerLength;
        }
    }

    private long start(Entry entry) {
        return base + entry.header.offset.get();
    }

    private long dataStart(Entry entry) throws IOException {
        ByteBuffer local = read(start(entry), LOCAL_BYTES);
        if (local.getInt(0) != LOCAL_SIGNATURE) {
            throw damaged(entry.name);
        }
        return start(entry) + LOCAL_BYTES + local.getChar(26) + local.getChar(28);
    }

    /** Past the data and any descriptor, whose signature is optional and whose sizes may be wide. */
    private long end(Entry entry) throws IOException {
        long compressedSize = entry.header.compressedSize.get();
        long dataEnd = dataStart(entry) + compressedSize;
        if ((read(start(entry), LOCAL_BYTES).getChar(6) & HAS_DESCRIPTOR) == 0) {
            return dataEnd;
        }
        ByteBuffer descriptor = read(dataEnd, 2 * Integer.BYTES + Long.BYTES);
        int sizes = descriptor.getInt(0) == DESCRIPTOR_SIGNATURE ? 2 * Integer.BYTES : Integer.BYTES;
        // Two narrow sizes cannot read as the first alone, since no entry that is replaced is empty.
        return dataEnd + sizes + 2 * (descriptor.getLong(sizes) == compressedSize ? Long.BYTES : Integer.BYTES);
    }

    private void copy(long from, long to, OutputStream out) throws IOException {
        for (long position = from; position < to; position += COPY_BYTES) {
            out.write(read(position, Math.min(COPY_BYTES, to - position)).array());
        }
    }

    private ByteBuffer read(long position, long length) throws IOException {
        if (position < 0 || length < 0 || length > size - position) {
            throw damaged("its directory");
        }
        byte[] bytes = new byte[readable(length)];
        source.readFully(position, bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static int readable(long length) throws IOException {
        if (length < 0 || length > MAX_READ_BYTES) {
            throw new IOException("a part of it is larger than 1 GiB");
        }
        return (int) length;
    }

    private static byte[] deflate(byte[] contents) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        try (OutputStream out = new DeflaterOutputStream(compressed, deflater)) {
            out.write(contents);
        } finally {
            deflater.end();
        }
        return compressed.toByteArray();
    }

    private static int checksumOf(byte[] contents) {
        CRC32 checksum = new CRC32();
        checksum.update(contents);
        return (int) checksum.getValue();
    }

    private static ZipException damaged(String part) {
        return new ZipException(part + " is damaged");
    }
}
