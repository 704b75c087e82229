/* A device gets the quirks of every row that matches it. A driver that no row names is trusted with no more
 * than OpenCL promises. */
#include "runtime/opencl/quirk_table.h"

#include "os/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *platform; /* part of its name; null matches any */
    bool is_for_cpus;
    long first_version, last_version; /* major versions of the platform; 0 leaves that end open */

    const char *variable, *value; /* a row with a variable counts only while it has this value */
    const char *option;
    unsigned quirks;
} Row;

static const char POCL[] = "Portable Computing Language";

static const Row TABLE[] = {
    {.is_for_cpus = true,
     .quirks = QUIRK_OVERLAPS_COPIES | QUIRK_HAS_DEVICE_FENCE | QUIRK_RUNS_GROUPS_AS_LOOPS |
               QUIRK_PRIVATE_ON_STACK},
    {.platform = "NVIDIA",
     .quirks = QUIRK_LOCKS_PAGES | QUIRK_SHARES_MEMORY | QUIRK_OVERLAPS_COPIES | QUIRK_FITS_DECLARED_GROUPS |
               QUIRK_HAS_DEVICE_FENCE | QUIRK_FUSES_CONSTANT_PRODUCTS},
    {.platform = "Intel",
     .is_for_cpus = true,
     .quirks = QUIRK_SLOW_OPTIMISER | QUIRK_REORDERS_SUMS | QUIRK_WAITERS_RUN_GROUPS},
    {.platform = POCL,
     .is_for_cpus = true,
     .quirks = QUIRK_RUNS_IN_PLACE | QUIRK_SHARES_MEMORY | QUIRK_TAKES_TURNS | QUIRK_SLOW_OPTIMISER},
    /* Its usual way of running a group aborts the process on some valid kernels with barriers. Earlier
     * versions lack this other way, and later ones are giving it up. */
    {.platform = POCL,
     .is_for_cpus = true,
     .first_version = 4,
     .last_version = 6,
     .variable = "POCL_WORK_GROUP_METHOD",
     .value = "cbs",
     .quirks = QUIRK_NEEDS_BARRIER_WITH_PRIVATE_ARRAYS},
    /* It would load a value again after a barrier, though the element may have changed. The option keeps
     * caches from handing out a kernel that was compiled that way. */
    {.platform = POCL,
     .first_version = 7,
     .variable = "POCL_PREGION_VALUE_REMAT",
     .value = "0",
     .option = "-DJCL_NO_RELOADS "},
    /* It would put barriers into loops of a fixed length, and some kernels with private arrays then go wrong.
     */
    {.platform = POCL,
     .first_version = 7,
     .variable = "POCL_FORCE_PARALLEL_OUTER_LOOP",
     .value = "0",
     .option = "-DJCL_NO_LOOP_BARRIERS "},
#ifdef __x86_64__
    {.platform = POCL,
     .is_for_cpus = true,
     .first_version = 3,
     .last_version = 3,
     .quirks = QUIRK_FLUSHES_IF_ASKED},
#endif
    /* It interprets each access in turn, so nothing is reordered. */
    {.platform = "Oclgrind", .quirks = QUIRK_HAS_DEVICE_FENCE},
    {.platform = "rusticl", .quirks = QUIRK_FOLDS_ZEROS},

    {.platform = "NVIDIA", .quirks = QUIRK_IS_TESTED},
    {.platform = "Intel", .is_for_cpus = true, .quirks = QUIRK_IS_TESTED},
    {.platform = POCL, .is_for_cpus = true, .first_version = 3, .last_version = 3, .quirks = QUIRK_IS_TESTED},
    {.platform = POCL, .is_for_cpus = true, .first_version = 5, .last_version = 5, .quirks = QUIRK_IS_TESTED},
    {.platform = POCL, .is_for_cpus = true, .first_version = 7, .last_version = 7, .quirks = QUIRK_IS_TESTED},
    {.platform = "Oclgrind", .quirks = QUIRK_IS_TESTED},
};

/* A platform's version reads like "OpenCL 3.0 PoCL 7.1". */
static long major_version(const char *text)
{
    for (int word = 0; word < 3; word++) {
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    return strtol(text, NULL, 10);
}

static bool matches_platform(const Row *row, const DeviceFacts *facts)
{
    long version = major_version(facts->platform_version);
    return (!row->platform || strstr(facts->platform_name, row->platform)) && version >= row->first_version &&
           (!row->last_version || version <= row->last_version);
}

static bool matches(const Row *row, const DeviceFacts *facts)
{
    const char *value = row->variable ? getenv(row->variable) : NULL;
    return matches_platform(row, facts) && (!row->is_for_cpus || facts->type == DEVICE_CPU) &&
           (!row->variable || (value && strcmp(value, row->value) == 0));
}

void quirks_prepare_platform(const DeviceFacts *facts)
{
    for (const Row *row = TABLE; row < TABLE + COUNT_OF(TABLE); row++)
        if (row->variable && matches_platform(row, facts))
            process_default_variable(row->variable, row->value);
}

/* A Windows program cannot set a variable that the host's libraries see. */
const char *quirks_find_hazard(const char *platform_name)
{
    const char *handles = getenv("POCL_SIGFPE_HANDLER");
    if (!process_is_in_wine() || !strstr(platform_name, POCL) || (handles && strcmp(handles, "0") == 0))
        return NULL;
    return "PoCL is left out, since under Wine it would make Java's 7 / 0 give 7; start Wine with "
           "POCL_SIGFPE_HANDLER=0";
}

void quirks_look_up(DriverDescription *description)
{
    for (const Row *row = TABLE; row < TABLE + COUNT_OF(TABLE); row++) {
        if (!matches(row, &description->facts))
            continue;
        description->quirks |= row->quirks;
        size_t used = strlen(description->options);
        (void)snprintf(description->options + used, sizeof description->options - used, "%s",
                       row->option ? row->option : "");
    }
    Target *target = &description->target;
    /* The tested drivers' fma is exact, whether or not they claim hardware for it. */
    target->lacks_fma &= !has_quirk(description, QUIRK_IS_TESTED);
    target->lacks_device_fence = !has_quirk(description, QUIRK_HAS_DEVICE_FENCE);
    target->fuses_constant_products = has_quirk(description, QUIRK_FUSES_CONSTANT_PRODUCTS);
    target->folds_zeros = has_quirk(description, QUIRK_FOLDS_ZEROS);
    target->reorders_sums = has_quirk(description, QUIRK_REORDERS_SUMS);
    target->runs_groups_as_loops = has_quirk(description, QUIRK_RUNS_GROUPS_AS_LOOPS);
    target->needs_barrier_with_private_arrays =
        has_quirk(description, QUIRK_NEEDS_BARRIER_WITH_PRIVATE_ARRAYS);
}
