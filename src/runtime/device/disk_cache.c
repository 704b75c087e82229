/* An entry is one file, named by the hash of its key: a header, the key, the value. The checksum guards
 * against accidents, and the folder's permissions against people. */
#include "runtime/device/disk_cache.h"

#include "base/arena.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MAX_BYTES = 256 * MIB, HASH_DIGITS = 16, NAME_BYTES = 64 };
static const char EXTENSION[] = ".jclbin";

typedef struct {
    uint64_t key_size, value_size, checksum;
} Header;

static void name_entry(char *name, const char *key)
{
    (void)snprintf(name, NAME_BYTES, "%016" PRIx64 "%s", hash_bytes(key, strlen(key)), EXTENSION);
}

void disk_cache_open(DiskCache *cache, const char *path)
{
    *cache = (DiskCache){private_folder_open(path), DEFAULT_MAX_BYTES};
}

void disk_cache_close(DiskCache *cache)
{
    private_folder_close(&cache->folder);
}

/* Moves the value to the start of the entry, if the entry is whole and has that key. */
static bool unpack(uint8_t *entry, size_t entry_size, const char *key, size_t *size)
{
    Header header;
    size_t value_offset = sizeof header + strlen(key);
    if (entry_size <= value_offset)
        return false;
    memcpy(&header, entry, sizeof header);
    *size = entry_size - value_offset;
    if (header.key_size != strlen(key) || header.value_size != *size ||
        memcmp(entry + sizeof header, key, header.key_size) != 0 ||
        header.checksum != hash_bytes(entry + value_offset, *size))
        return false;
    memmove(entry, entry + value_offset, *size);
    return true;
}

uint8_t *disk_cache_read(const DiskCache *cache, const char *key, size_t *size)
{
    char name[NAME_BYTES];
    name_entry(name, key);
    size_t entry_size;
    uint8_t *entry = private_folder_read(cache->folder, name, cache->max_bytes, &entry_size);
    if (entry && unpack(entry, entry_size, key, size))
        return entry;
    free(entry);
    return NULL;
}

/* The folder may hold the user's other files. Leftovers of a killed writer count as entries, and age out. */
static bool is_entry(const char *name)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           strncmp(name + HASH_DIGITS, EXTENSION, strlen(EXTENSION)) == 0;
}

typedef struct {
    char name[NAME_BYTES];
    int64_t bytes, used;
} Entry;

typedef struct {
    Entry *entries;
    size_t count, room;
} Listing;

static void list_entry(void *data, FileFacts file)
{
    Listing *listing = data;
    if (!is_entry(file.name) || strlen(file.name) >= NAME_BYTES)
        return;
    if (listing->count == listing->room) {
        Entry *more = realloc(listing->entries, (2 * listing->room + 1) * sizeof *more);
        if (!more)
            return;
        *listing = (Listing){more, listing->count, 2 * listing->room + 1};
    }
    Entry *entry = &listing->entries[listing->count++];
    *entry = (Entry){.bytes = file.bytes, .used = file.used};
    memcpy(entry->name, file.name, strlen(file.name));
}

static int latest_first(const void *a, const void *b)
{
    int64_t a_used = ((const Entry *)a)->used;
    int64_t b_used = ((const Entry *)b)->used;
    return (a_used < b_used) - (a_used > b_used);
}

static void trim(const DiskCache *cache)
{
    Listing listing = {0};
    private_folder_visit(cache->folder, list_entry, &listing);
    if (listing.count)
        qsort(listing.entries, listing.count, sizeof *listing.entries, latest_first);
    int64_t bytes = 0;
    for (size_t i = 0; i < listing.count; i++) {
        bytes += listing.entries[i].bytes;
        if (bytes > cache->max_bytes)
            private_folder_remove(cache->folder, listing.entries[i].name);
    }
    free(listing.entries);
}

void disk_cache_write(const DiskCache *cache, const char *key, const uint8_t *value, size_t size)
{
    char name[NAME_BYTES];
    name_entry(name, key);
    Header header = {strlen(key), size, hash_bytes(value, size)};
    FilePart parts[] = {{&header, sizeof header}, {key, header.key_size}, {value, size}};
    private_folder_write(cache->folder, name, parts, COUNT_OF(parts));
    trim(cache);
}
