/* Threads, mutexes and condition variables. */
#ifndef JCL_OS_THREADS_H
#define JCL_OS_THREADS_H

#include <stdbool.h>

#ifdef _WIN32
/* Each is one pointer to Windows, whose header would bring thousands of macros. */
typedef void *Thread;
typedef struct {
    void *state;
} Mutex, Condition;
#define MUTEX_INITIALIZER \
    {                     \
        0                 \
    }
#else
#include <pthread.h>
typedef pthread_t Thread;
typedef pthread_mutex_t Mutex;
typedef pthread_cond_t Condition;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#endif

/* Starts a thread that takes none of the host's signals. Returns false if the system has none to spare. */
bool thread_start(Thread *thread, const char *name, void *(*run)(void *data), void *data);
void thread_join(Thread thread);
void thread_yield(void);
/* For less than a second. */
void thread_sleep(long nanos);

void mutex_init(Mutex *mutex);
void mutex_destroy(Mutex *mutex);
void mutex_lock(Mutex *mutex);
bool mutex_try_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

void condition_init(Condition *condition);
void condition_destroy(Condition *condition);
void condition_wait(Condition *condition, Mutex *mutex);
void condition_wake_all(Condition *condition);

#endif
