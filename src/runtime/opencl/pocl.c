#include "runtime/opencl/pocl.h"

#include <stdlib.h>
#include <string.h>

/* Earlier versions lack continuation-based synchronisation, and later ones are giving it up. */
enum { FIRST_WITH_CBS = 4, LAST_WITH_CBS = 6 };

static const char METHOD[] = "POCL_WORK_GROUP_METHOD";

static bool has_cbs(const char *platform_version)
{
    static const char NAME[] = " PoCL ";
    const char *name = strstr(platform_version, NAME);
    long major = name ? strtol(name + strlen(NAME), NULL, 10) : 0;
    return major >= FIRST_WITH_CBS && major <= LAST_WITH_CBS;
}

void pocl_choose_group_method(const char *platform_version)
{
    if (has_cbs(platform_version))
        setenv(METHOD, "cbs", 0);
}

bool pocl_uses_continuations(const char *platform_version)
{
    const char *method = getenv(METHOD);
    return has_cbs(platform_version) && method && strcmp(method, "cbs") == 0;
}
