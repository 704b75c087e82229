/* The parts of the runtime that need no device: the disk cache and the list of drivers. */
#include "files.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "runtime/device/disk_cache.h"
#include "runtime/opencl/vendors.h"

#include <glob.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

enum { VALUE_BYTES = 100 };

static char folder[64];
static DiskCache cache;
static const uint8_t VALUE[VALUE_BYTES] = {1, 2, 3};

static const char *in_folder(const char *name)
{
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static int set_up(void **state)
{
    (void)state;
    (void)snprintf(folder, sizeof folder, "/tmp/jcl-test-XXXXXX");
    disk_cache_open(&cache, mkdtemp(folder));
    return !disk_cache_is_open(&cache);
}

/* Gives the count, and the first one's path if there is room for it. */
static size_t list_files(char *first, bool removes)
{
    glob_t files = {0};
    glob(in_folder("*"), 0, NULL, &files);
    size_t count = files.gl_pathc;
    if (first && count)
        (void)snprintf(first, PATH_MAX, "%s", files.gl_pathv[0]);
    for (size_t i = 0; removes && i < count; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    return count;
}

static int tear_down(void **state)
{
    (void)state;
    disk_cache_close(&cache);
    list_files(NULL, true);
    return rmdir(folder);
}

static bool has_value(const char *key)
{
    size_t size;
    uint8_t *value = disk_cache_read(&cache, key, &size);
    bool is_found = value != NULL;
    if (is_found) {
        assert_int_equal(size, sizeof VALUE);
        assert_memory_equal(value, VALUE, size);
    }
    free(value);
    return is_found;
}

static void any_damage_makes_an_entry_absent(void **state)
{
    (void)state;
    disk_cache_write(&cache, "key", VALUE, sizeof VALUE);
    assert_true(has_value("key"));
    assert_false(has_value("another key"));
    char path[PATH_MAX];
    assert_int_equal(list_files(path, false), 1);
    FileBytes entry = file_read(path);
    for (size_t i = 0; i < entry.size; i++) {
        file_write(path, entry.bytes, i);
        assert_false(has_value("key"));
        entry.bytes[i] ^= 1;
        file_write(path, entry.bytes, entry.size);
        assert_false(has_value("key"));
        entry.bytes[i] ^= 1;
    }
    free(entry.bytes);
}

static void what_others_could_write_is_not_trusted(void **state)
{
    (void)state;
    disk_cache_write(&cache, "key", VALUE, sizeof VALUE);
    char path[PATH_MAX];
    list_files(path, false);
    chmod(path, S_IRWXU | S_IWOTH);
    assert_false(has_value("key"));
    chmod(folder, S_IRWXU | S_IRWXG);
    DiskCache shared;
    disk_cache_open(&shared, folder);
    assert_false(disk_cache_is_open(&shared));
}

static void what_another_user_owns_is_not_trusted(void **state)
{
    (void)state;
    disk_cache_write(&cache, "key", VALUE, sizeof VALUE);
    char path[PATH_MAX];
    list_files(path, false);
    if (chown(path, geteuid() + 1, getegid()) != 0) {
        print_message("Only root can give a file away\n");
        skip();
    }
    assert_false(has_value("key"));
    assert_int_equal(chown(folder, geteuid() + 1, getegid()), 0);
    DiskCache foreign;
    disk_cache_open(&foreign, folder);
    assert_false(disk_cache_is_open(&foreign));
}

static void the_entries_used_longest_ago_make_room(void **state)
{
    (void)state;
    enum { CLOCK_TICK_MICROS = 20000 };
    cache.max_bytes = 3 * VALUE_BYTES;
    file_write(in_folder("notes.txt"), VALUE, sizeof VALUE);
    disk_cache_write(&cache, "a", VALUE, sizeof VALUE);
    disk_cache_write(&cache, "b", VALUE, sizeof VALUE);
    usleep(CLOCK_TICK_MICROS);
    assert_true(has_value("a"));
    disk_cache_write(&cache, "c", VALUE, sizeof VALUE);
    assert_true(has_value("a") && has_value("c") && !has_value("b"));
    assert_int_equal(access(in_folder("notes.txt"), F_OK), 0);
}

static void a_full_disk_leaves_nothing_behind(void **state)
{
    (void)state;
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){VALUE_BYTES / 2, before.rlim_max});
    disk_cache_write(&cache, "key", VALUE, sizeof VALUE);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(list_files(NULL, false), 0);
}

static void a_folder_that_cannot_be_made_gives_no_cache(void **state)
{
    (void)state;
    disk_cache_close(&cache);
    file_write(in_folder("file"), VALUE, sizeof VALUE);
    disk_cache_open(&cache, in_folder("file/cache"));
    disk_cache_write(&cache, "key", VALUE, sizeof VALUE);
    assert_false(has_value("key"));
}

static void drivers_are_listed_as_a_loader_would(void **state)
{
    (void)state;
    static Vendor vendors[MAX_VENDORS];
    file_write(in_folder("b.icd"), "libpocl.so\n", 11);
    file_write(in_folder("a.icd"), "libgpu.so", 9);
    file_write(in_folder("empty.icd"), "", 0);
    file_write(in_folder("other.txt"), "libother.so", 11);
    unsetenv("OCL_ICD_FILENAMES");
    setenv("OCL_ICD_VENDORS", folder, 1);
    assert_int_equal(vendors_find(vendors), 3);
    assert_true(vendors[0].is_loader);
    assert_string_equal(vendors[1].library, "libgpu.so");
    assert_true(!vendors[1].is_mainly_for_cpus && vendors[2].is_mainly_for_cpus);
    assert_true(!vendors[1].needs_own_start && vendors[2].needs_own_start);

    setenv("OCL_ICD_VENDORS", in_folder("b.icd"), 1);
    setenv("OCL_ICD_FILENAMES", "libone.so::libtwo.so", 1);
    assert_int_equal(vendors_find(vendors), 4);
    assert_string_equal(vendors[3].library, "libpocl.so");

    unsetenv("OCL_ICD_VENDORS");
    unsetenv("OPENCL_VENDOR_PATH");
    size_t nvidias = 0;
    for (size_t i = vendors_find(vendors); i-- > 0;)
        nvidias += strstr(vendors[i].library, "libnvidia-opencl") != NULL;
    assert_int_equal(nvidias, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(any_damage_makes_an_entry_absent, set_up, tear_down),
        cmocka_unit_test_setup_teardown(what_others_could_write_is_not_trusted, set_up, tear_down),
        cmocka_unit_test_setup_teardown(what_another_user_owns_is_not_trusted, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_entries_used_longest_ago_make_room, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_full_disk_leaves_nothing_behind, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_folder_that_cannot_be_made_gives_no_cache, set_up, tear_down),
        cmocka_unit_test_setup_teardown(drivers_are_listed_as_a_loader_would, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
