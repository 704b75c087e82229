/* Whether a device can be trusted. A driver that jcl has not been tested on must pass a self-test, and the
 * disk cache remembers how that ended. */
#ifndef JCL_RUNTIME_DEVICE_VERDICT_H
#define JCL_RUNTIME_DEVICE_VERDICT_H

#include "runtime/driver.h"

typedef struct {
    enum { VERDICT_OPEN, VERDICT_TRUSTED, VERDICT_FAILED } kind;
    char text[2 * DEVICE_TEXT_BYTES]; /* one line, which starts with "it" */
} Verdict;

struct Device;

/* Finds the verdict if it is still open. It stays so, with a problem, if the test could not run. Hold the
 * device's mutex. */
bool verdict_reach(struct Device *device, Problem *problem);

#endif
