/* A thread that hands a queue's launches to the driver. A GPU's driver takes about as long over a short
 * launch as jcl does to prepare it, and with this the two overlap.
 *
 * One thread at a time may post and wait. */
#ifndef JCL_RUNTIME_DEVICE_SUBMITTER_H
#define JCL_RUNTIME_DEVICE_SUBMITTER_H

#include "runtime/problem.h"

#include <stddef.h>

enum { SUBMITTER_JOB_BYTES = 2048, CACHE_LINE_BYTES = 64 };

typedef struct Submitter Submitter;

/* Every job that is posted runs, in order. After one has failed, the others find the problem set, and only
 * clean up. */
typedef void SubmitterJob(const void *data, Problem *problem);

/* Null if the system has no memory or thread to spare, which only costs speed. */
Submitter *submitter_new(void);
/* Accepts null. */
void submitter_free(Submitter *submitter);

/* Room for the data of the next job. It waits while the thread is far behind. */
void *submitter_reserve(Submitter *submitter);
void submitter_post(Submitter *submitter, SubmitterJob *job);
/* Waits until all jobs have run, and says whether none has ever failed. Accepts null. */
bool submitter_catch_up(Submitter *submitter, Problem *problem);

#endif
