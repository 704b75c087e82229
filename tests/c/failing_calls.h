/* Fails the Nth of the calls that can run out of something. The linker sends jcl's calls of the C library's
 * allocators, and of the arena's, through here (cmake/fault-sweep.cmake). */
#ifndef JCL_TESTS_FAILING_CALLS_H
#define JCL_TESTS_FAILING_CALLS_H

#include <stdbool.h>

typedef struct {
    bool includes_arenas; /* each allocation from an arena is a point, and not only each of its chunks */
    long max_points;      /* if not 0, only about so many are tried, evenly spread */
    /* Says whether it got its answer. */
    bool (*trial)(const void *data);
    const void *data;
} Sweep;

/* Counts a point, and says whether it is to fail. */
bool should_fail(void);
/* Runs the trial undisturbed, which must succeed, and then twice for each point: failing that one alone, and
 * everything from there on, as a lost device or a full memory does. */
void sweep_run(Sweep sweep);

#endif
