/* A ring of jobs, with one thread at each end. */
#include "runtime/device/submitter.h"

#include "os/clock.h"
#include "os/threads.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SLOTS = 128, USUAL_JOB_BYTES = 512 };
/* Waking a thread takes as long as several launches, so each side polls for a while before it sleeps. */
enum { LINGER_NANOS = 500 * MICROSECOND, NAP_NANOS = 50 * MICROSECOND };

typedef struct {
    SubmitterJob *job;
    alignas(max_align_t) char data[SUBMITTER_JOB_BYTES];
} Slot;

struct Submitter {
    _Atomic int64_t posted;
    int64_t known_done; /* as the poster last saw it */
    char before_done[CACHE_LINE_BYTES];
    _Atomic int64_t done;
    char before_slots[CACHE_LINE_BYTES];
    Slot slots[SLOTS];
    Problem problem; /* the poster reads it only while all jobs are done */
    atomic_bool is_asleep, is_stopping;
    Thread thread;
    Mutex sleep;
    Condition wake;
};

static bool is_wanted(const Submitter *submitter)
{
    return submitter->done < submitter->posted || submitter->is_stopping;
}

static void wait_until_wanted(Submitter *submitter)
{
    for (int64_t end = clock_nanos() + LINGER_NANOS; clock_nanos() < end; thread_yield())
        if (is_wanted(submitter))
            return;
    mutex_lock(&submitter->sleep);
    submitter->is_asleep = true;
    while (!is_wanted(submitter))
        condition_wait(&submitter->wake, &submitter->sleep);
    submitter->is_asleep = false;
    mutex_unlock(&submitter->sleep);
}

static void *run_jobs(void *data)
{
    Submitter *submitter = data;
    while (!submitter->is_stopping) {
        wait_until_wanted(submitter);
        for (int64_t next = submitter->done, end = submitter->posted; next < end; next++) {
            const Slot *slot = &submitter->slots[next % SLOTS];
            for (int byte = 0; next + 1 < end && byte < USUAL_JOB_BYTES; byte += CACHE_LINE_BYTES)
                __builtin_prefetch((const char *)&submitter->slots[(next + 1) % SLOTS] + byte);
            slot->job(slot->data, &submitter->problem);
            atomic_store_explicit(&submitter->done, next + 1, memory_order_release);
        }
    }
    return NULL;
}

static void wake(Submitter *submitter)
{
    if (!submitter->is_asleep)
        return;
    mutex_lock(&submitter->sleep);
    condition_wake_all(&submitter->wake);
    mutex_unlock(&submitter->sleep);
}

/* Polling slows the thread down, so that is left until the wait is nearly over. */
static void wait_until_done(Submitter *submitter, int64_t count)
{
    while ((submitter->known_done = submitter->done) < count &&
           submitter->posted - submitter->known_done > SLOTS / 2)
        thread_sleep(NAP_NANOS);
    if (submitter->known_done >= count)
        return;
    for (int64_t end = clock_nanos() + LINGER_NANOS; (submitter->known_done = submitter->done) < count;)
        if (clock_nanos() < end)
            thread_yield();
        else
            thread_sleep(NAP_NANOS);
}

static void destroy(Submitter *submitter)
{
    condition_destroy(&submitter->wake);
    mutex_destroy(&submitter->sleep);
    free(submitter);
}

Submitter *submitter_new(void)
{
    Submitter *submitter = calloc(1, sizeof *submitter);
    if (!submitter)
        return NULL;
    mutex_init(&submitter->sleep);
    condition_init(&submitter->wake);
    if (thread_start(&submitter->thread, "jcl-submit", run_jobs, submitter))
        return submitter;
    destroy(submitter);
    return NULL;
}

void submitter_free(Submitter *submitter)
{
    if (!submitter)
        return;
    wait_until_done(submitter, submitter->posted);
    submitter->is_stopping = true;
    wake(submitter);
    thread_join(submitter->thread);
    destroy(submitter);
}

void *submitter_reserve(Submitter *submitter)
{
    if (submitter->posted - submitter->known_done == SLOTS)
        wait_until_done(submitter, submitter->posted - SLOTS + 1);
    return submitter->slots[submitter->posted % SLOTS].data;
}

void submitter_post(Submitter *submitter, SubmitterJob *job)
{
    submitter->slots[submitter->posted % SLOTS].job = job;
    submitter->posted++;
    wake(submitter);
}

bool submitter_catch_up(Submitter *submitter, Problem *problem)
{
    if (!submitter)
        return true;
    wait_until_done(submitter, submitter->posted);
    return !submitter->problem.is_set || PROBLEM(problem, "%s", submitter->problem.text);
}
