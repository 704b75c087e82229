/* Whole files, for tests. A file that cannot be read or written fails the test. */
#ifndef JCL_TESTS_FILES_H
#define JCL_TESTS_FILES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *bytes; /* followed by a NUL; the caller frees them */
    size_t size;
} FileBytes;

FileBytes file_read(const char *path);
void file_write(const char *path, const void *bytes, size_t size);

#endif
