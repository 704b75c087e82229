/* Tests paths and reads files for the command-line tool. */
#include "cli/files.h"

#include <errno.h>
#include <string.h>

const char *path_last_part(const char *path)
{
    const char *part = path + strlen(path);
    while (part > path && !strchr(FOLDER_SEPARATORS, part[-1]))
        part--;
    return part;
}

/* A colon or a backslash would name a drive or a folder on Windows. */
bool path_is_confined(const char *path)
{
    return path[0] != '/' && !text_starts_with(path, "../") && !strstr(path, "/../") && !strpbrk(path, ":\\");
}

Bytes path_read_rest(Arena *arena, FILE *file, const char *name)
{
    Text text = {.arena = arena};
    char block[1 << 16];
    for (size_t count; text.length <= INPUT_MAX_BYTES && (count = fread(block, 1, sizeof block, file)) > 0;)
        text_add_bytes(&text, block, count);
    if (ferror(file))
        fail(arena->failure, FAILURE_BAD_INPUT, "cannot read %s: %s", name, strerror(errno));
    if (text.length > INPUT_MAX_BYTES)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s is larger than %d MiB", name, INPUT_MAX_BYTES >> 20);
    return (Bytes){(const uint8_t *)text_string(&text), text.length};
}

typedef struct {
    Arena *arena;
    const char *path;
    FILE *file;
    Bytes contents;
} Reading;

static void read_opened(void *data)
{
    Reading *reading = data;
    reading->contents = path_read_rest(reading->arena, reading->file, reading->path);
}

Bytes path_read_file(Arena *arena, const char *path)
{
    Reading reading = {arena, path, .file = file_open(path, false)};
    if (!reading.file)
        fail(arena->failure, FAILURE_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    bool is_read = failure_guard(arena->failure, read_opened, &reading);
    fclose(reading.file);
    if (!is_read)
        failure_resume(arena->failure);
    return reading.contents;
}
