package jcl.internal.base;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which C library a process has, on a machine that has both. */
class CLibraryTest {
    @ParameterizedTest
    @CsvSource({"/usr/lib/x86_64-linux-gnu/libc.so.6, true", "/lib/x86_64-linux-gnu/libc-2.31.so, true",
        "/usr/lib64/libc-2.17.so, true", "/lib/ld-musl-x86_64.so.1, false",
        "/usr/lib/x86_64-linux-musl/libc.so, false"})
    void theMapsTellGlibcFromMusl(String library, boolean isGlibc) {
        assertEquals(isGlibc, Platform.showsGlibc("7f3a1000-7f3a2000 r--p 00000000 08:01 42  " + library + "\n"));
    }
}
