/* Folders and the files in them. On Windows, paths and names are in UTF-8. */
#ifndef JCL_OS_FILES_H
#define JCL_OS_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* What stands between the entries of a list of paths, and the characters that may stand between folders. */
#ifdef _WIN32
#define PATH_LIST_SEPARATOR ";"
#define FOLDER_SEPARATORS "/\\"
#else
#define PATH_LIST_SEPARATOR ":"
#define FOLDER_SEPARATORS "/"
#endif

enum { MAX_PATH_BYTES = 4096 };

/* As fopen, for bytes and not lines. No child process inherits the file. */
FILE *file_open(const char *path, bool is_for_writing);

typedef enum { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_OTHER } FileKind;

/* A link that is not followed is FILE_OTHER. */
FileKind file_kind(const char *path, bool follows_links);
bool file_is_same(const char *path, const char *other_path);

/* Visits the names in a folder in alphabetical order. Returns false if it cannot be listed. */
bool folder_visit(const char *path, void (*visit)(void *data, const char *name), void *data);

/* A folder that no other user can write to. Any number of threads and processes may share one. */
typedef struct {
    intptr_t handle; /* negative if it is not open */
} PrivateFolder;

/* Creates the folder if need be. It stays closed if the path is null, or if others can write to it. */
PrivateFolder private_folder_open(const char *path);
void private_folder_close(PrivateFolder *folder);

static inline bool private_folder_is_open(PrivateFolder folder)
{
    return folder.handle >= 0;
}

/* Returns the contents for free(), and marks the file as used now. Returns null if it is absent or too large,
 * or if another user could have written it. */
uint8_t *private_folder_read(PrivateFolder folder, const char *name, int64_t max_bytes, size_t *size);

typedef struct {
    const void *bytes;
    size_t size;
} FilePart;

enum { MAX_FILE_PARTS = 4 };

/* Writes under a longer name and then renames, so a reader never sees half a file. It may do nothing. */
void private_folder_write(PrivateFolder folder, const char *name, const FilePart *parts, size_t count);
void private_folder_remove(PrivateFolder folder, const char *name);

typedef struct {
    const char *name;
    int64_t bytes;
    int64_t used; /* larger if it was written or read later */
} FileFacts;

/* Visits its files, in any order. */
void private_folder_visit(PrivateFolder folder, void (*visit)(void *data, FileFacts file), void *data);

#endif
