/* The process on POSIX. */
#include "os/process.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

int64_t process_core_count(void)
{
#ifdef __linux__
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
#else
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? cores : 1;
#endif
}

int64_t process_page_bytes(void)
{
    return sysconf(_SC_PAGESIZE);
}

int64_t process_thread_stack_bytes(void)
{
    pthread_attr_t attributes;
    size_t bytes = (size_t)2 << 20;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return (int64_t)bytes;
}

bool process_variable(const char *name, char *value, size_t room)
{
    const char *found = getenv(name);
    return found && *found && (size_t)snprintf(value, room, "%s", found) < room;
}

void process_set_variable(const char *name, const char *value)
{
    setenv(name, value, 1);
}

void process_default_variable(const char *name, const char *value)
{
    setenv(name, value, 0);
}

bool process_is_in_wsl(void)
{
    struct utsname system;
    return uname(&system) == 0 &&
           (strstr(system.release, "microsoft") || strstr(system.release, "Microsoft"));
}

bool process_is_in_wine(void)
{
    return false;
}
