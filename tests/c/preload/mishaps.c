/* Preloaded into a JVM by MishapTest. It fails driver calls and jcl's allocations when runtime.Mishaps says
 * so, or kills the process halfway through writing a cache entry. */
#include "../driver_hooks.h"

#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static uintptr_t code_start, code_bytes;
static atomic_long points_left;
static atomic_bool is_armed, keeps_failing, dies_writing;

static bool should_fail(void)
{
    if (!is_armed)
        return false;
    long left = --points_left;
    return left == 0 || (left < 0 && keeps_failing);
}

static bool is_in_jcl(const void *address)
{
    return (uintptr_t)address - code_start < code_bytes;
}

static int find_jcl(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int i = 0; strstr(library->dlpi_name, "libjcljni") && i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_flags & PF_X) {
            code_start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            code_bytes = library->dlpi_phdr[i].p_memsz;
        }
    return code_bytes != 0;
}

#pragma GCC visibility push(default)

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-*): the C library and the JVM set these names. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *old, size_t size);
void Java_runtime_Mishaps_install(void *env, void *type);
void Java_runtime_Mishaps_failAt(void *env, void *type, int32_t point, bool is_lasting);
bool Java_runtime_Mishaps_stopFailing(void *env, void *type);
void Java_runtime_Mishaps_dieWhileWriting(void *env, void *type);

void *malloc(size_t size)
{
    return is_armed && is_in_jcl(__builtin_return_address(0)) && should_fail() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return is_armed && is_in_jcl(__builtin_return_address(0)) && should_fail() ? NULL
                                                                               : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
    return is_armed && is_in_jcl(__builtin_return_address(0)) && should_fail() ? NULL
                                                                               : __libc_realloc(old, size);
}

ssize_t writev(int file, const struct iovec *parts, int count)
{
    if (dies_writing && is_in_jcl(__builtin_return_address(0))) {
        syscall(SYS_writev, file, parts, count - 1);
        (void)raise(SIGKILL);
    }
    return syscall(SYS_writev, file, parts, count);
}

void Java_runtime_Mishaps_install(void *env, void *type)
{
    (void)env;
    (void)type;
    dl_iterate_phdr(find_jcl, NULL);
    driver_hooks_install();
    driver_hooks.should_fail = should_fail;
}

void Java_runtime_Mishaps_failAt(void *env, void *type, int32_t point, bool is_lasting)
{
    (void)env;
    (void)type;
    points_left = point;
    keeps_failing = is_lasting;
    is_armed = true;
}

bool Java_runtime_Mishaps_stopFailing(void *env, void *type)
{
    (void)env;
    (void)type;
    is_armed = false;
    return points_left <= 0;
}

void Java_runtime_Mishaps_dieWhileWriting(void *env, void *type)
{
    (void)env;
    (void)type;
    dies_writing = true;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-*) */

#pragma GCC visibility pop
