/* Finds classes in the folders and jars of a class path. */
#include "cli/class_path.h"

#include <errno.h>
#include <string.h>

enum { MAX_PACKAGE_DEPTH = 64 };

typedef struct {
    ClassPath *path;
    const char *name;
    Bytes found;
} Search;

static void search_entries(void *data)
{
    Search *search = data;
    Arena *arena = &search->path->loaded;
    for (uint32_t i = 0; i < search->path->entries.count && !search->found.bytes; i++) {
        const PathEntry *entry = &search->path->entries.items[i];
        if (!entry->folder) {
            search->found = archive_read_class(&entry->archive, arena, search->name);
            continue;
        }
        const char *file = arena_format(arena, "%s/%s.class", entry->folder, search->name);
        if (path_is_regular_file(file))
            search->found = path_read_file(arena, file);
    }
}

static bool load(void *data, const char *name, const uint8_t **bytes, size_t *size)
{
    Search search = {.path = data, .name = name};
    arena_release(&search.path->loaded);
    failure_guard(&search.path->load_failure, search_entries, &search);
    *bytes = search.found.bytes;
    *size = search.found.size;
    return *bytes != NULL;
}

static void require_memory(const ClassPath *path, bool is_enough)
{
    if (!is_enough)
        fail(path->arena->failure, FAILURE_NO_MEMORY, "out of memory");
}

void class_path_open(ClassPath *path)
{
    path->loaded.failure = &path->load_failure;
    path->classes = jcl_classes_new(load, path);
    require_memory(path, path->classes != NULL);
}

typedef struct {
    Arena *arena;
    Strings names;
} Listing;

static void add_name(void *data, const char *name)
{
    Listing *listing = data;
    if (name[0] != '.')
        VECTOR_PUSH(listing->arena, &listing->names, arena_strdup(listing->arena, name));
}

static Strings sorted_names_in(Arena *arena, const char *folder)
{
    Listing listing = {.arena = arena};
    errno = 0;
    if (!folder_visit(folder, add_name, &listing) && errno == ENOMEM)
        fail(arena->failure, FAILURE_NO_MEMORY, "out of memory");
    return listing.names;
}

/* `package` is empty or ends with a slash. Links to folders are left out, as they could lead in circles. */
static void list_package(ClassPath *path, const char *root, const char *package, int levels_below)
{
    Arena *arena = path->arena;
    Strings names = sorted_names_in(arena, arena_format(arena, "%s/%s", root, package));
    for (uint32_t i = 0; i < names.count; i++) {
        char *name = arena_format(arena, "%s%s", package, names.items[i]);
        if (text_ends_with(name, ".class")) {
            *strrchr(name, '.') = '\0';
            require_memory(path, jcl_classes_list(path->classes, name, NULL));
        } else if (levels_below > 0 &&
                   file_kind(arena_format(arena, "%s/%s", root, name), false) == FILE_FOLDER) {
            const char *inner = arena_format(arena, "%s/", name);
            if (!archive_is_outside_packages(inner))
                list_package(path, root, inner, levels_below - 1);
        }
    }
}

static void add_archive(ClassPath *path, const char *file)
{
    VECTOR_PUSH(path->arena, &path->entries, (PathEntry){.archive.path = file});
    Archive *archive = &path->entries.items[path->entries.count - 1].archive;
    archive_open(archive, path->arena);
    /* The JDK's own classes are not what a program's arrays are expected to hold. */
    if (!text_ends_with(file, ".jmod"))
        for (uint32_t i = 0; i < archive->class_names.count; i++)
            require_memory(path, jcl_classes_list(path->classes, archive->class_names.items[i], NULL));
}

static void add_folder(ClassPath *path, const char *folder)
{
    VECTOR_PUSH(path->arena, &path->entries, (PathEntry){.folder = folder});
    list_package(path, folder, "", MAX_PACKAGE_DEPTH);
}

/* `folder` ends with a slash. */
static void add_jars_in(ClassPath *path, const char *folder)
{
    Strings names = sorted_names_in(path->arena, folder);
    for (uint32_t i = 0; i < names.count; i++)
        if (text_ends_with(names.items[i], ".jar") || text_ends_with(names.items[i], ".JAR"))
            add_archive(path, arena_format(path->arena, "%s%s", folder, names.items[i]));
}

/* The folder may be a Spring Boot jar or a war that has been unpacked. */
static void add_packed_parts(ClassPath *path, const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(archive_class_folders); i++) {
        const char *classes = arena_format(path->arena, "%s/%s", folder, archive_class_folders[i]);
        if (path_is_folder(classes))
            add_folder(path, classes);
    }
    for (size_t i = 0; i < COUNT_OF(archive_library_folders); i++)
        add_jars_in(path, arena_format(path->arena, "%s/%s", folder, archive_library_folders[i]));
}

void class_path_add(ClassPath *path, const char *entry)
{
    if (path_is_folder(entry)) {
        add_folder(path, entry);
        add_packed_parts(path, entry);
    } else if (strcmp(path_last_part(entry), "*") == 0) {
        add_jars_in(path, entry[1] ? arena_string(path->arena, entry, strlen(entry) - 1) : "./");
    } else {
        add_archive(path, entry);
    }
}

static const char *package_of(Arena *arena, const char *name)
{
    return arena_string(arena, name, (size_t)(path_last_part(name) - name));
}

/* Puts first the root of the tree that a class file lies in, where the classes compiled with it are. The user
 * did not name that folder, and it may be vast, so only the class's own package is listed. */
static void add_root_of(ClassPath *path, const char *file, const char *name)
{
    Arena *arena = path->arena;
    const char *root = arena_format(arena, "%s.", package_of(arena, file));
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        root = arena_format(arena, "%s/..", root);
    VECTOR_PUSH(arena, &path->entries, (PathEntry){0});
    PathEntry *entries = path->entries.items;
    memmove(entries + 1, entries, (path->entries.count - 1) * sizeof *entries);
    entries[0] = (PathEntry){.folder = root};
    list_package(path, root, package_of(arena, name), 0);
}

static const char *add_class_file(ClassPath *path, const char *file)
{
    Bytes contents = path_read_file(path->arena, file);
    JclError *error = NULL;
    const char *name = jcl_classes_add(path->classes, contents.bytes, contents.size, &error);
    if (!name) {
        const char *reason = arena_strdup(path->arena, jcl_error_message(error));
        jcl_error_free(error);
        fail(path->arena->failure, FAILURE_BAD_INPUT, "%s: %s", file, reason);
    }
    path->kernel = contents;
    add_root_of(path, file, name);
    return name;
}

const char *class_path_resolve(ClassPath *path, const char *java_name)
{
    char *name = text_replace(path->arena, java_name, '.', '/');
    Bytes unused;
    while (!load(path, name, &unused.bytes, &unused.size)) {
        class_path_check(path);
        char *slash = strrchr(name, '/');
        if (!slash)
            return text_replace(path->arena, java_name, '.', '/');
        *slash = '$';
    }
    return name;
}

const char *class_path_find_kernel(ClassPath *path, const char *file_or_name)
{
    if (text_ends_with(file_or_name, ".class") || strpbrk(file_or_name, FOLDER_SEPARATORS) ||
        path_is_regular_file(file_or_name))
        return add_class_file(path, file_or_name);
    bool has_path = path->entries.count > 0;
    if (!has_path)
        VECTOR_PUSH(path->arena, &path->entries, (PathEntry){.folder = "."});
    const char *name = class_path_resolve(path, file_or_name);
    if (!has_path)
        list_package(path, ".", package_of(path->arena, name), 0);
    Bytes found;
    if (!load(path, name, &found.bytes, &found.size)) {
        class_path_check(path);
        fail(path->arena->failure, FAILURE_BAD_INPUT,
             "cannot find the class %s: give its name with its package, and its folder or jar with -cp",
             file_or_name);
    }
    path->kernel =
        (Bytes){(uint8_t *)arena_string(path->arena, (const char *)found.bytes, found.size), found.size};
    return name;
}

void class_path_check(const ClassPath *path)
{
    if (path->load_failure.kind != FAILURE_NONE)
        fail(path->arena->failure, path->load_failure.kind, "%s", path->load_failure.reason);
}

void class_path_close(ClassPath *path)
{
    for (uint32_t i = 0; i < path->entries.count; i++)
        archive_close(&path->entries.items[i].archive);
    arena_release(&path->loaded);
    jcl_classes_free(path->classes);
}
