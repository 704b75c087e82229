/* libzip differs from Java in ways that would make us translate other bytes than the JVM runs: it takes the
 * first of two entries of one name, knows nothing of multi-release jars, and rejects anything before the
 * archive. It also believes the sizes that entries declare. */
#include "cli/archive.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { FIRST_VERSIONED_RELEASE = 9, NEWEST_KNOWN_RELEASE = 25, LIBRARY_MAX_BYTES = 1 << 30 };
enum { END_BYTES = 22, MAX_COMMENT_BYTES = 65535, ZIP64_END_BYTES = 56, ZIP64_LOCATOR_BYTES = 20 };

const char *const archive_class_folders[2] = {"BOOT-INF/classes/", "WEB-INF/classes/"};
const char *const archive_library_folders[3] = {"BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"};

/* A folder of a jar at which packages start. */
typedef struct {
    const Jar *jar;
    const char *folder; /* empty, or ending with a slash */
    bool has_versions;
} Root;

typedef struct {
    const Root *root;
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
static uint64_t prefix_from_tail(const uint8_t *tail, long size, int64_t tail_offset)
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
    FILE *file = file_open(path, false);
    if (!file)
        fail(arena->failure, FAILURE_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (fseeko(file, -(int64_t)sizeof tail, SEEK_END) != 0)
        rewind(file);
    int64_t tail_offset = ftello(file);
    long size = (long)fread(tail, 1, sizeof tail, file);
    fclose(file);
    return prefix_from_tail(tail, size, tail_offset);
}

/* The archive will close it. */
static Jar *add_jar(Archive *archive, Arena *arena, const char *path)
{
    Jar *jar = ARENA_NEW(arena, Jar);
    *jar = (Jar){.path = path, .next = archive->jars};
    archive->jars = jar;
    return jar;
}

/* The source is null if it could not be made, and the error then says why. */
static void open_zip(Jar *jar, Arena *arena, zip_source_t *source, zip_error_t *error)
{
    jar->zip = source ? zip_open_from_source(source, ZIP_RDONLY, error) : NULL;
    if (jar->zip)
        return;
    zip_source_free(source);
    const char *reason = arena_strdup(arena, zip_error_strerror(error));
    zip_error_fini(error);
    fail(arena->failure, FAILURE_BAD_INPUT, "%s is not a jar: %s", jar->path, reason);
}

static zip_uint64_t entry_count(const Jar *jar)
{
    return (zip_uint64_t)zip_get_num_entries(jar->zip, 0);
}

static zip_stat_t stat_entry(const Jar *jar, Arena *arena, zip_uint64_t index, int max_bytes)
{
    zip_stat_t status;
    if (zip_stat_index(jar->zip, index, ZIP_FL_ENC_RAW, &status) != 0)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s is damaged: %s", jar->path, zip_strerror(jar->zip));
    if (status.size > (zip_uint64_t)max_bytes)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s in %s is larger than %d MiB", status.name, jar->path,
             max_bytes >> 20);
    return status;
}

/* `bytes` has room for one more than the entry declares. */
static void extract(const Jar *jar, Arena *arena, zip_stat_t status, uint8_t *bytes)
{
    zip_file_t *file = zip_fopen_index(jar->zip, status.index, 0);
    if (!file)
        fail(arena->failure, FAILURE_BAD_INPUT, "cannot read %s in %s: %s", status.name, jar->path,
             zip_strerror(jar->zip));
    /* Asking for a byte more than is declared exposes a false size, and makes libzip compare the checksum. */
    zip_uint64_t size = 0;
    zip_int64_t count = 0;
    while (size <= status.size && (count = zip_fread(file, bytes + size, status.size + 1 - size)) > 0)
        size += (zip_uint64_t)count;
    if (zip_fclose(file) != 0 || count != 0 || size != status.size)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s in %s is damaged: its size or checksum is wrong",
             status.name, jar->path);
}

static Bytes read_entry(const Jar *jar, Arena *arena, zip_uint64_t index)
{
    zip_stat_t status = stat_entry(jar, arena, index, INPUT_MAX_BYTES);
    uint8_t *bytes = arena_alloc(arena, status.size + 1, 1);
    extract(jar, arena, status, bytes);
    return (Bytes){bytes, status.size};
}

static const Jar *open_file(Archive *archive, Arena *arena)
{
    Jar *jar = add_jar(archive, arena, archive->path);
    zip_error_t error;
    zip_error_init(&error);
    uint64_t prefix = prefix_length(arena, jar->path);
    open_zip(jar, arena, zip_source_file_create(jar->path, prefix, -1, &error), &error);
    if (entry_count(jar) == 0)
        fail(arena->failure, FAILURE_BAD_INPUT, "%s is not a jar: it is empty", jar->path);
    return jar;
}

/* libzip cannot seek within an entry, so a library is held in memory, and they are too large for an arena. */
static const Jar *open_library(Archive *archive, Arena *arena, const Jar *outer, zip_uint64_t index)
{
    zip_stat_t status = stat_entry(outer, arena, index, LIBRARY_MAX_BYTES);
    Jar *jar = add_jar(archive, arena, arena_format(arena, "%s!/%s", outer->path, status.name));
    jar->contents = malloc(status.size + 1);
    if (!jar->contents)
        fail(arena->failure, FAILURE_NO_MEMORY, "out of memory");
    extract(outer, arena, status, jar->contents);
    zip_error_t error;
    zip_error_init(&error);
    uint64_t prefix = prefix_from_tail(jar->contents, (long)status.size, 0);
    open_zip(jar, arena, zip_source_buffer_create(jar->contents + prefix, status.size - prefix, 0, &error),
             &error);
    return jar;
}

static bool is_multi_release(const Jar *jar, Arena *arena)
{
    zip_int64_t index = zip_name_locate(jar->zip, "META-INF/MANIFEST.MF", ZIP_FL_NOCASE);
    if (index < 0)
        return false;
    const char *manifest = (const char *)read_entry(jar, arena, (zip_uint64_t)index).bytes;
    const char *line = text_find_in_any_case(manifest, "Multi-Release: true");
    return line && (line == manifest || line[-1] == '\n' || line[-1] == '\r');
}

static bool take_prefix(const char **text, const char *prefix)
{
    bool has_it = text_starts_with(*text, prefix);
    if (has_it)
        *text += strlen(prefix);
    return has_it;
}

/* An entry for a release of Java that is yet to come counts as long as it is still a class file. */
static bool is_usable_version(const Jar *jar, Arena *arena, zip_uint64_t index, long release)
{
    static const uint8_t magic[] = {0xca, 0xfe, 0xba, 0xbe};
    if (release <= NEWEST_KNOWN_RELEASE)
        return release >= FIRST_VERSIONED_RELEASE;
    Bytes contents = read_entry(jar, arena, index);
    return contents.size >= sizeof magic && memcmp(contents.bytes, magic, sizeof magic) == 0;
}

static void index_entry(Archive *archive, Arena *arena, const Root *root, zip_uint64_t index)
{
    const char *path = zip_get_name(root->jar->zip, index, ZIP_FL_ENC_RAW);
    if (!path || !text_ends_with(path, ".class") || !take_prefix(&path, root->folder))
        return;
    long release = 0;
    if (root->has_versions && take_prefix(&path, "META-INF/versions/")) {
        char *end = NULL;
        release = strtol(path, &end, 10);
        if (*end != '/' || !is_usable_version(root->jar, arena, index, release))
            return;
        path = end + 1;
    }
    if (archive_is_outside_packages(path))
        return;
    size_t length = strlen(path) - strlen(".class");
    Entry **entry = (Entry **)table_place(&archive->entries, arena, path, length);
    if (!*entry) {
        *entry = ARENA_NEW(arena, Entry);
        (*entry)->root = root;
        VECTOR_PUSH(arena, &archive->class_names, arena_string(arena, path, length));
    }
    if ((*entry)->root == root && release >= (*entry)->release)
        **entry = (Entry){root, index, release};
}

/* As on a class path, a class of an earlier root hides those of later ones. */
static void index_root(Archive *archive, Arena *arena, const Jar *jar, const char *folder)
{
    Root *root = ARENA_NEW(arena, Root);
    *root = (Root){jar, folder, is_multi_release(jar, arena)};
    for (zip_uint64_t i = 0; i < entry_count(jar); i++)
        index_entry(archive, arena, root, i);
}

static void index_libraries(Archive *archive, Arena *arena, const Jar *jar, const char *folder)
{
    for (zip_uint64_t i = 0; i < entry_count(jar); i++) {
        const char *name = zip_get_name(jar->zip, i, ZIP_FL_ENC_RAW);
        if (name && text_ends_with(name, ".jar") && take_prefix(&name, folder))
            index_root(archive, arena, open_library(archive, arena, jar, i), "");
    }
}

bool archive_is_outside_packages(const char *path)
{
    return take_prefix(&path, "META-INF/") || take_prefix(&path, "BOOT-INF/") ||
           take_prefix(&path, "WEB-INF/");
}

void archive_open(Archive *archive, Arena *arena)
{
    const Jar *jar = open_file(archive, arena);
    index_root(archive, arena, jar, text_ends_with(jar->path, ".jmod") ? "classes/" : "");
    for (size_t i = 0; i < COUNT_OF(archive_class_folders); i++)
        index_root(archive, arena, jar, archive_class_folders[i]);
    for (size_t i = 0; i < COUNT_OF(archive_library_folders); i++)
        index_libraries(archive, arena, jar, archive_library_folders[i]);
}

Bytes archive_read_class(const Archive *archive, Arena *arena, const char *name)
{
    const Entry *entry = table_find(&archive->entries, name, strlen(name));
    return entry ? read_entry(entry->root->jar, arena, entry->index) : (Bytes){0};
}

void archive_close(Archive *archive)
{
    for (; archive->jars; archive->jars = archive->jars->next) {
        if (archive->jars->zip)
            zip_discard(archive->jars->zip);
        free(archive->jars->contents);
    }
}
