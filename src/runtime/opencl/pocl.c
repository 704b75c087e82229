#include "runtime/opencl/pocl.h"

#include <stdlib.h>
#include <string.h>

/* Earlier versions lack continuation-based synchronisation, and later ones are giving it up. */
enum { FIRST_WITH_CBS = 4, LAST_WITH_CBS = 6 };

void pocl_choose_group_method(const char *platform_version)
{
    static const char NAME[] = " PoCL ";
    const char *name = strstr(platform_version, NAME);
    long major = name ? strtol(name + strlen(NAME), NULL, 10) : 0;
    if (major >= FIRST_WITH_CBS && major <= LAST_WITH_CBS)
        setenv("POCL_WORK_GROUP_METHOD", "cbs", 0);
}
