/* The clocks of POSIX. */
#include "os/clock.h"

#include <time.h>

#ifdef __APPLE__
/* Its CLOCK_MONOTONIC counts whole microseconds. */
#define EXACT_CLOCK CLOCK_MONOTONIC_RAW
#define ROUGH_CLOCK CLOCK_MONOTONIC_RAW_APPROX
#else
#define EXACT_CLOCK CLOCK_MONOTONIC
#define ROUGH_CLOCK CLOCK_MONOTONIC_COARSE
#endif

static int64_t read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * SECOND + time.tv_nsec;
}

int64_t clock_nanos(void)
{
    return read_clock(EXACT_CLOCK);
}

int64_t clock_rough_nanos(void)
{
    return read_clock(ROUGH_CLOCK);
}
