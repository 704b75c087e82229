/* The call runs on a thread of its own. On Linux, that is under a seccomp filter that makes a change of a
 * handler succeed without doing anything. A filter cannot be taken off again, but it binds only that thread
 * and those that it starts. */
#include "os/signals.h"

#include "os/library.h"
#include "os/process.h"

#include <pthread.h>
#include <signal.h>
#include <stddef.h>

/* Those above are real-time signals. */
enum { LAST_SIGNAL = 31 };

typedef struct {
    void (*call)(void *data);
    void *data;
} GuardedCall;

#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD_WORD(field, offset) \
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field) + (offset))
#define SKIP_IF(test, number, if_true, if_false) BPF_JUMP(BPF_JMP | (test) | BPF_K, number, if_true, if_false)

/* Real-time signals stay free, as the C library needs some. The host is little-endian. */
static void forbid_new_handlers(void)
{
    struct sock_filter steps[] = {
        LOAD_WORD(nr, 0),
        SKIP_IF(BPF_JEQ, SYS_rt_sigaction, 0, 7),
        LOAD_WORD(args[0], 0),
        SKIP_IF(BPF_JGT, LAST_SIGNAL, 5, 0),
        /* With a null action, the call only asks. */
        LOAD_WORD(args[1], 0),
        SKIP_IF(BPF_JEQ, 0, 0, 2),
        LOAD_WORD(args[1], 4),
        SKIP_IF(BPF_JEQ, 0, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    /* Without the flag, Linux before 5.16 slows the driver's threads down. Some sandboxes refuse it. */
    if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) != 0)
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter);
}
#else
static void forbid_new_handlers(void)
{
}
#endif

static void *run_filtered(void *data)
{
    const GuardedCall *job = data;
    forbid_new_handlers();
    /* LLVM gives the thread a signal stack of its own, which a sanitizer would free when the thread ends. */
    stack_t stack;
    sigaltstack(NULL, &stack);
    job->call(job->data);
    sigaltstack(&stack, NULL);
    return NULL;
}

/* The JVM may install a handler meanwhile, for the program's own sake, and that one must stay. */
static bool is_of_the_jvm(const struct sigaction *action)
{
    const void *handler = (const void *)action->sa_handler;
    return !library_holds("", handler) || library_holds("libjvm", handler);
}

static void restore(const struct sigaction *saved)
{
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        struct sigaction current;
        if (sigaction(number, NULL, &current) == 0 && current.sa_handler != saved[number].sa_handler &&
            !is_of_the_jvm(&current))
            sigaction(number, &saved[number], NULL);
    }
}

static bool run_on_thread(GuardedCall *job)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    if (process_thread_stack_bytes() < GUARDED_STACK_BYTES)
        pthread_attr_setstacksize(&attributes, GUARDED_STACK_BYTES);
    pthread_t thread;
    bool is_started = pthread_create(&thread, &attributes, run_filtered, job) == 0;
    pthread_attr_destroy(&attributes);
    if (is_started)
        pthread_join(thread, NULL);
    return is_started;
}

void signals_guard(bool needs_privileges, void (*call)(void *data), void *data)
{
    struct sigaction saved[LAST_SIGNAL + 1] = {0};
    for (int number = 1; number <= LAST_SIGNAL; number++)
        sigaction(number, NULL, &saved[number]);
    if (needs_privileges || !run_on_thread(&(GuardedCall){call, data}))
        call(data);
    restore(saved);
}
