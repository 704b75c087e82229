/* On Windows a fault goes to the handlers of its own thread, and the floating-point mode belongs to the
 * thread too, so the call runs on a thread of its own. What the process shares is the filter of last resort,
 * which LLVM replaces and the JVM needs. */
#include "os/signals.h"

#include "os/library.h"
#include "os/threads.h"
#include "os/windows/win32.h"

typedef struct {
    void (*call)(void *data);
    void *data;
} GuardedCall;

/* The filter can be read only by replacing it. */
static Mutex replacing = MUTEX_INITIALIZER;

static LPTOP_LEVEL_EXCEPTION_FILTER current_filter(void)
{
    mutex_lock(&replacing);
    LPTOP_LEVEL_EXCEPTION_FILTER filter = SetUnhandledExceptionFilter(NULL);
    SetUnhandledExceptionFilter(filter);
    mutex_unlock(&replacing);
    return filter;
}

/* Another guarded call may have put the JVM's back meanwhile, and that one must stay. */
static void restore(LPTOP_LEVEL_EXCEPTION_FILTER saved)
{
    mutex_lock(&replacing);
    LPTOP_LEVEL_EXCEPTION_FILTER replaced = SetUnhandledExceptionFilter(saved);
    if (replaced != saved && library_holds("jvm.dll", (const void *)replaced))
        SetUnhandledExceptionFilter(replaced);
    mutex_unlock(&replacing);
}

static DWORD WINAPI run(void *data)
{
    const GuardedCall *job = data;
    job->call(job->data);
    return 0;
}

void signals_guard(bool needs_privileges, void (*call)(void *data), void *data)
{
    (void)needs_privileges;
    LPTOP_LEVEL_EXCEPTION_FILTER saved = current_filter();
    GuardedCall job = {call, data};
    HANDLE thread =
        CreateThread(NULL, GUARDED_STACK_BYTES, run, &job, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread)
        thread_join(thread);
    else
        call(data);
    restore(saved);
}
