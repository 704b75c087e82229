#include "runtime/crew.h"

#include "runtime/numbers.h"

#include <sched.h>
#include <signal.h>
#include <string.h>

enum { GRAIN_BYTES = 128 * KIB, SMALLEST_SHARED_BYTES = MIB };
/* Copies come in runs, and waking a thread takes as long as a copy, so threads linger before they sleep. */
enum { LINGER_NANOS = 300 * MICROSECOND };

void crew_init(Crew *crew)
{
    *crew = (Crew){0};
    pthread_mutex_init(&crew->owner, NULL);
    pthread_mutex_init(&crew->sleep, NULL);
    pthread_cond_init(&crew->wake, NULL);
}

static void wake_all(Crew *crew)
{
    pthread_mutex_lock(&crew->sleep);
    pthread_cond_broadcast(&crew->wake);
    pthread_mutex_unlock(&crew->sleep);
}

void crew_destroy(Crew *crew)
{
    crew->is_stopping = true;
    wake_all(crew);
    for (int i = 0; i < crew->thread_count; i++)
        pthread_join(crew->threads[i], NULL);
    pthread_cond_destroy(&crew->wake);
    pthread_mutex_destroy(&crew->sleep);
    pthread_mutex_destroy(&crew->owner);
}

/* The copy's fields are read only with a grain in hand, and the owner changes them only when none is. */
static void copy_grains(Crew *crew)
{
    size_t grain = crew->unclaimed;
    while (grain > 0) {
        if (!atomic_compare_exchange_weak(&crew->unclaimed, &grain, grain - 1))
            continue;
        size_t offset = (grain - 1) * GRAIN_BYTES;
        memcpy(crew->to + offset, crew->from + offset, (size_t)smaller(GRAIN_BYTES, crew->bytes - offset));
        crew->unfinished--;
        grain = crew->unclaimed;
    }
}

static void wait_for_grains(Crew *crew)
{
    for (int64_t end = now_nanos() + LINGER_NANOS; now_nanos() < end;)
        if (crew->unclaimed > 0)
            return;
    pthread_mutex_lock(&crew->sleep);
    if (crew->unclaimed == 0 && !crew->is_stopping)
        pthread_cond_wait(&crew->wake, &crew->sleep);
    pthread_mutex_unlock(&crew->sleep);
}

static void *work(void *data)
{
    Crew *crew = data;
    while (!crew->is_stopping) {
        copy_grains(crew);
        wait_for_grains(crew);
    }
    return NULL;
}

/* A quarter of the cores is left to the driver and the program. Fewer threads than wanted will do. */
static void start(Crew *crew)
{
    crew->is_started = true;
    cpu_set_t cores;
    int64_t wanted =
        sched_getaffinity(0, sizeof cores, &cores) == 0 ? divide_up(CPU_COUNT(&cores) * 3, 4) - 1 : 0;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (crew->thread_count < smaller(wanted, MAX_CREW_THREADS) &&
           pthread_create(&crew->threads[crew->thread_count], NULL, work, crew) == 0)
        pthread_setname_np(crew->threads[crew->thread_count++], "jcl-copy");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void crew_copy(Crew *crew, void *to, const void *from, size_t bytes)
{
    if (bytes < SMALLEST_SHARED_BYTES || pthread_mutex_trylock(&crew->owner) != 0) {
        memcpy(to, from, bytes);
        return;
    }
    if (!crew->is_started)
        start(crew);
    crew->to = to;
    crew->from = from;
    crew->bytes = bytes;
    size_t grains = (size_t)divide_up((int64_t)bytes, GRAIN_BYTES);
    crew->unfinished = grains;
    crew->unclaimed = grains;
    wake_all(crew);
    copy_grains(crew);
    for (int64_t patience = now_nanos() + LINGER_NANOS; crew->unfinished > 0;)
        if (now_nanos() > patience)
            sched_yield();
    pthread_mutex_unlock(&crew->owner);
}
