/* Files and their names. */
#ifndef JCL_CLI_FILES_H
#define JCL_CLI_FILES_H

#include "base/text.h"
#include "os/files.h"

/* Neither a class file nor a class in a jar may be larger. */
enum { INPUT_MAX_BYTES = 16 << 20 };

typedef struct {
    const uint8_t *bytes; /* followed by a NUL */
    size_t size;
} Bytes;

/* What follows the last separator of folders. */
const char *path_last_part(const char *path);

static inline bool path_is_folder(const char *path)
{
    return file_kind(path, true) == FILE_FOLDER;
}

static inline bool path_is_regular_file(const char *path)
{
    return file_kind(path, true) == FILE_REGULAR;
}

/* Whether a path from a class file stays inside the folder that it is joined to. */
bool path_is_confined(const char *path);
/* These fail through the arena, naming the file. */
Bytes path_read_rest(Arena *arena, FILE *file, const char *name);
Bytes path_read_file(Arena *arena, const char *path);

#endif
