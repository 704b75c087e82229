/* Takes a device's verdict from the table of quirks, from the disk cache, or from a run of the self-test. */
#include "runtime/device/forced.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool recall(const DiskCache *cache, const char *key, char errors[DEVICE_TEXT_BYTES])
{
    size_t size = 0;
    uint8_t *stored = key ? disk_cache_read(cache, key, &size) : NULL;
    bool is_known = stored && size <= DEVICE_TEXT_BYTES && stored[size - 1] == '\0';
    if (is_known)
        memcpy(errors, stored, size);
    free(stored);
    return is_known;
}

/* Gives how it knows them, or null. */
static const char *find_errors(Device *device, const char *source, char errors[DEVICE_TEXT_BYTES],
                               Problem *problem)
{
    const DiskCache *cache = &device->services->cache;
    char *key = device_cache_key(device, device->driver.options, source);
    const char *when = NULL;
    if (recall(cache, key, errors)) {
        when = " earlier";
    } else if (device_make_context(device, problem) &&
               driver_self_test(&device->driver, device->context, source, errors, problem)) {
        when = "";
        /* A build that failed may have lacked no more than room on a disk, so the next process tries again.
         */
        if (key && !problem->is_lasting)
            disk_cache_write(cache, key, (const uint8_t *)errors, strlen(errors) + 1);
        problem_clear(problem);
    }
    free(key);
    return when;
}

bool verdict_reach(Device *device, Problem *problem)
{
    Verdict *verdict = &device->verdict;
    unsigned forced = device->services->forced;
    if (verdict->kind == VERDICT_OPEN && has_quirk(&device->driver, QUIRK_IS_TESTED) &&
        !(forced & FORCED_UNTESTED))
        *verdict =
            (Verdict){VERDICT_TRUSTED, "it needs no self-test, since jcl has been tested on its driver"};
    if (verdict->kind != VERDICT_OPEN)
        return true;
    char errors[DEVICE_TEXT_BYTES];
    char *source = driver_self_test_source(&device->driver, forced & FORCED_MISCOMPUTE, problem);
    const char *when = source ? find_errors(device, source, errors, problem) : NULL;
    free(source);
    if (!when) {
        (void)snprintf(verdict->text, sizeof verdict->text, "it could not run jcl's self-test: %.*s",
                       DEVICE_TEXT_BYTES, problem->text);
        return false;
    }
    verdict->kind = *errors ? VERDICT_FAILED : VERDICT_TRUSTED;
    (void)snprintf(verdict->text, sizeof verdict->text, "it %s jcl's self-test%s%s%s",
                   *errors ? "failed" : "passed", when, *errors ? ", at " : "", errors);
    return true;
}
