/* Files on POSIX. A private folder is held open, so that nobody can put another in its place. */
#include "os/files.h"

#include "os/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

FILE *file_open(const char *path, bool is_for_writing)
{
    return fopen(path, is_for_writing ? "we" : "re");
}

FileKind file_kind(const char *path, bool follows_links)
{
    struct stat status;
    if ((follows_links ? stat(path, &status) : lstat(path, &status)) != 0)
        return FILE_ABSENT;
    return S_ISREG(status.st_mode) ? FILE_REGULAR : S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_OTHER;
}

bool file_is_same(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool folder_visit(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        visit(data, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool is_private(int descriptor, struct stat *status)
{
    return fstat(descriptor, status) == 0 && status->st_uid == geteuid() &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static void create_folders(const char *path)
{
    char prefix[PATH_MAX];
    for (size_t end = 1; end <= strlen(path) && end < sizeof prefix; end++)
        if (path[end] == '/' || path[end] == '\0') {
            (void)snprintf(prefix, end + 1, "%s", path);
            mkdir(prefix, S_IRWXU);
        }
}

PrivateFolder private_folder_open(const char *path)
{
    if (!path)
        return (PrivateFolder){-1};
    create_folders(path);
    PrivateFolder folder = {open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    struct stat status;
    if (private_folder_is_open(folder) && !is_private((int)folder.handle, &status))
        private_folder_close(&folder);
    return folder;
}

void private_folder_close(PrivateFolder *folder)
{
    if (private_folder_is_open(*folder))
        close((int)folder->handle);
    folder->handle = -1;
}

uint8_t *private_folder_read(PrivateFolder folder, const char *name, int64_t max_bytes, size_t *size)
{
    int file = openat((int)folder.handle, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    bool is_plausible = is_private(file, &status) && S_ISREG(status.st_mode) && status.st_size <= max_bytes;
    uint8_t *contents = is_plausible ? malloc((size_t)status.st_size + 1) : NULL;
    if (contents && read(file, contents, (size_t)status.st_size) == status.st_size) {
        *size = (size_t)status.st_size;
        futimens(file, NULL);
    } else {
        free(contents);
        contents = NULL;
    }
    close(file);
    return contents;
}

void private_folder_write(PrivateFolder folder, const char *name, const FilePart *parts, size_t count)
{
    char temporary[NAME_MAX];
    (void)snprintf(temporary, sizeof temporary, "%s.%d.%" PRIx64, name, (int)getpid(),
                   (uint64_t)clock_nanos());
    int file =
        openat((int)folder.handle, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    struct iovec vectors[MAX_FILE_PARTS];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        vectors[i] = (struct iovec){(void *)parts[i].bytes, parts[i].size};
        size += parts[i].size;
    }
    bool is_whole = writev(file, vectors, (int)count) == (ssize_t)size;
    if (close(file) != 0 || !is_whole ||
        renameat((int)folder.handle, temporary, (int)folder.handle, name) != 0)
        private_folder_remove(folder, temporary);
}

void private_folder_remove(PrivateFolder folder, const char *name)
{
    unlinkat((int)folder.handle, name, 0);
}

void private_folder_visit(PrivateFolder folder, void (*visit)(void *data, FileFacts file), void *data)
{
    /* A listing needs a position of its own. */
    int descriptor = openat((int)folder.handle, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!listing) {
        if (descriptor >= 0)
            close(descriptor);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct stat status;
        if (fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && !S_ISDIR(status.st_mode))
            visit(data, (FileFacts){entry->d_name, status.st_size,
                                    (int64_t)status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec});
    }
    closedir(listing);
}
