/* Threads on POSIX. */
#include "os/threads.h"

#include <sched.h>
#include <signal.h>
#include <time.h>

bool thread_start(Thread *thread, const char *name, void *(*run)(void *data), void *data)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool is_started = pthread_create(thread, NULL, run, data) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#ifdef __APPLE__
    (void)name; /* There a thread can name only itself. */
#else
    if (is_started)
        pthread_setname_np(*thread, name);
#endif
    return is_started;
}

void thread_join(Thread thread)
{
    pthread_join(thread, NULL);
}

void thread_sleep(long nanos)
{
    (void)nanosleep(&(struct timespec){.tv_nsec = nanos}, NULL);
}

void thread_yield(void)
{
    sched_yield();
}

void mutex_init(Mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void mutex_destroy(Mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

bool mutex_try_lock(Mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

void mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void condition_init(Condition *condition)
{
    pthread_cond_init(condition, NULL);
}

void condition_destroy(Condition *condition)
{
    pthread_cond_destroy(condition);
}

void condition_wait(Condition *condition, Mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void condition_wake_all(Condition *condition)
{
    pthread_cond_broadcast(condition);
}
