/* Threads that share large copies, since one core moves memory at a fraction of the bus's rate. */
#ifndef JCL_RUNTIME_CREW_H
#define JCL_RUNTIME_CREW_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_CREW_THREADS = 11 };

typedef struct {
    pthread_mutex_t owner; /* held by the thread whose copy this is */
    pthread_t threads[MAX_CREW_THREADS];
    int thread_count;
    bool is_started;

    char *to;
    const char *from;
    size_t bytes;
    atomic_size_t unclaimed, unfinished; /* grains */

    pthread_mutex_t sleep;
    pthread_cond_t wake;
    atomic_bool is_stopping;
} Crew;

/* The threads start with the first large copy. */
void crew_init(Crew *crew);
void crew_destroy(Crew *crew);
/* Like memcpy. Any thread may call it; while the crew is busy, the caller copies alone. */
void crew_copy(Crew *crew, void *to, const void *from, size_t bytes);

#endif
