/* libzip differs from Java in ways that would make us translate other bytes than the JVM runs: it takes the
 * first of two entries of one name, knows nothing of multi-release jars, and rejects anything before the
 * archive. It also believes the sizes that entries declare. */
#include "cli/archive.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { FIRST_VERSIONED_RELEASE = 9, NEWEST_RELEASE = 25 };
enum { END_BYTES = 22, MAX_COMMENT_BYTES = 65535, ZIP64_END_BYTES = 56, ZIP64_LOCATOR_BYTES = 20 };

typedef struct {
    zip_uint64_t index;
    long release; /* 0 for a base entry */
} Entry;

static uint64_t little_endian(const uint8_t *bytes, int size)
{
    uint64_t number = 0;
    while (size-- > 0)
        number = number << 8 | bytes[size];
    return number;
}

/* The directory lies just before the end records, and they say where it would lie with nothing in front. */
static uint64_t prefix_from_tail(const uint8_t *tail, long size, long tail_offset)
{
    long end = size - END_BYTES;
    while (end >= 0 && memcmp(tail + end, "PK\5\6", 4) != 0)
        end--;
    if (end < 0)
        return 0;
    uint64_t directory_end = little_endian(tail + end + 12, 4) + little_endian(tail + end + 16, 4);
    long zip64_end = end - ZIP64_LOCATOR_BYTES - ZIP64_END_BYTES;
    if (zip64_end >= 0 && memcmp(tail + zip64_end, "PK\6\6", 4) == 0) {
        end = zip64_end;
        directory_end = little_endian(tail + end + 40, 8) + little_endian(tail + end + 48, 8);
    }
    uint64_t position = (uint64_t)(tail_offset + end);
    return position > directory_end ? position - directory_end : 0;
}

/* How many bytes come before the archive: a launcher script, or a jmod's header. */
static uint64_t prefix_length(const Arena *arena, const char *path)
{
    uint8_t tail[ZIP64_END_BYTES + ZIP64_LOCATOR_BYTES + END_BYTES + MAX_COMMENT_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(arena->failure, FAILURE_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (fseek(file, -(long)sizeof tail, SEEK_END) != 0)
        rewind(file);
    long tail_offset = ftell(file);
    long size = (long)fread(tail, 1, sizeof tail, file);
    fclose(file);
    return prefix_from_tail(tail, size, tail_offset);
}

static zip_t *open_zip(Arena *arena, const char *path)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_file_create(path, prefix_length(arena, path), -1, &error);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (zip && zip_get_num_entries(zip, 0) > 0)
        return zip;
    const char *reason = arena_format(arena, "%s", zip ? "it is empty" : zip_error_strerror(&error));
    zip_error_fini(&error);
    if (zip)
        zip_discard(zip);
    else
        zip_source_free(source);
    fail(arena->failure, FAILURE_BAD_INPUT, "%s is not a jar: %s", path, reason);
}

static Bytes read_entry(const Archive *archive, Arena *arena, zip_uint64_t index)
{
    zip_stat_t status;
    if (zip_stat_index(archive->zip, index, ZIP_FL_ENC_RAW, &status) != 0)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s is damaged: %s", archive->path,
             zip_strerror(archive->zip));
    if (status.size > INPUT_MAX_BYTES)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s in %s is larger than %d MiB", status.name, archive->path,
             INPUT_MAX_BYTES >> 20);
    uint8_t *bytes = arena_alloc(arena, status.size + 1, 1);
    zip_file_t *file = zip_fopen_index(archive->zip, index, 0);
    if (!file)
        fail(arena->failure, FAILURE_BAD_INPUT, "cannot read %s in %s: %s", status.name, archive->path,
             zip_strerror(archive->zip));
    /* Asking for a byte more than is declared exposes a false size, and makes libzip compare the checksum. */
    zip_uint64_t size = 0;
    zip_int64_t count = 0;
    while (size <= status.size && (count = zip_fread(file, bytes + size, status.size + 1 - size)) > 0)
        size += (zip_uint64_t)count;
    if (zip_fclose(file) != 0 || count != 0 || size != status.size)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s in %s is damaged: its size or checksum is wrong",
             status.name, archive->path);
    return (Bytes){bytes, size};
}

static bool is_multi_release(const Archive *archive, Arena *arena)
{
    zip_int64_t index = zip_name_locate(archive->zip, "META-INF/MANIFEST.MF", ZIP_FL_NOCASE);
    if (index < 0)
        return false;
    const char *manifest = (const char *)read_entry(archive, arena, (zip_uint64_t)index).bytes;
    const char *line = strcasestr(manifest, "Multi-Release: true");
    return line && (line == manifest || line[-1] == '\n' || line[-1] == '\r');
}

static bool take_prefix(const char **text, const char *prefix)
{
    bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (has_it)
        *text += strlen(prefix);
    return has_it;
}

static void index_entry(Archive *archive, Arena *arena, zip_uint64_t index, bool has_versions)
{
    const char *path = zip_get_name(archive->zip, index, ZIP_FL_ENC_RAW);
    if (!path || !ends_with(path, ".class") ||
        (ends_with(archive->path, ".jmod") && !take_prefix(&path, "classes/")))
        return;
    long release = 0;
    if (take_prefix(&path, "META-INF/versions/")) {
        char *end = NULL;
        release = strtol(path, &end, 10);
        if (!has_versions || *end != '/' || release < FIRST_VERSIONED_RELEASE || release > NEWEST_RELEASE)
            return;
        path = end + 1;
    }
    size_t length = strlen(path) - strlen(".class");
    Entry **entry = (Entry **)table_place(&archive->entries, arena, path, length);
    if (!*entry) {
        *entry = ARENA_NEW(arena, Entry);
        VECTOR_PUSH(arena, &archive->class_names, arena_string(arena, path, length));
    }
    if (release >= (*entry)->release)
        **entry = (Entry){index, release};
}

void archive_open(Archive *archive, Arena *arena)
{
    archive->zip = open_zip(arena, archive->path);
    bool has_versions = is_multi_release(archive, arena);
    zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(archive->zip, 0);
    for (zip_uint64_t i = 0; i < count; i++)
        index_entry(archive, arena, i, has_versions);
}

Bytes archive_read_class(const Archive *archive, Arena *arena, const char *name)
{
    const Entry *entry = table_find(&archive->entries, name, strlen(name));
    return entry ? read_entry(archive, arena, entry->index) : (Bytes){0};
}

void archive_close(Archive *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
    archive->zip = NULL;
}
