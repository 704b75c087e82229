/* The clocks of Windows. */
#include "os/clock.h"

#include "os/windows/win32.h"

int64_t clock_nanos(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * SECOND + ticks.QuadPart % rate.QuadPart * SECOND / rate.QuadPart;
}

int64_t clock_rough_nanos(void)
{
    return (int64_t)GetTickCount64() * MILLISECOND;
}
