/* Threads on Windows. */
#include "os/threads.h"

#include "os/clock.h"
#include "os/windows/win32.h"

#include <stdlib.h>

_Static_assert(sizeof(Mutex) == sizeof(SRWLOCK) && sizeof(Condition) == sizeof(CONDITION_VARIABLE),
               "threads.h stands in for these types");

typedef struct {
    void *(*run)(void *data);
    void *data;
} Start;

static DWORD WINAPI run_start(void *data)
{
    Start start = *(Start *)data;
    free(data);
    start.run(start.data);
    return 0;
}

bool thread_start(Thread *thread, const char *name, void *(*run)(void *data), void *data)
{
    (void)name;
    Start *start = malloc(sizeof *start);
    if (!start)
        return false;
    *start = (Start){run, data};
    *thread = CreateThread(NULL, 0, run_start, start, 0, NULL);
    if (!*thread)
        free(start);
    return *thread != NULL;
}

void thread_join(Thread thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

/* Sleep would take until the system's next tick, up to 16 ms away. */
void thread_sleep(long nanos)
{
    enum { NANOS_PER_TICK = 100 };
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -nanos / NANOS_PER_TICK};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)(nanos / MILLISECOND + 1));
    if (timer)
        CloseHandle(timer);
}

void thread_yield(void)
{
    SwitchToThread();
}

void mutex_init(Mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void mutex_destroy(Mutex *mutex)
{
    (void)mutex;
}

void mutex_lock(Mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool mutex_try_lock(Mutex *mutex)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(Mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void condition_init(Condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_destroy(Condition *condition)
{
    (void)condition;
}

void condition_wait(Condition *condition, Mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void condition_wake_all(Condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
