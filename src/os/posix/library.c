/* Shared libraries on POSIX. */
#include "os/library.h"

#include <dlfcn.h>
#include <string.h>

void *library_open(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

const char *library_error(void)
{
    return dlerror();
}

void *library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

bool library_holds(const char *part_of_path, const void *address)
{
    Dl_info place;
    return dladdr(address, &place) && place.dli_fname && strstr(place.dli_fname, part_of_path);
}
