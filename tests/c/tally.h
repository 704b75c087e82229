/* Launches of the fixture runtime.Tally on a toy heap, with their answers checked. */
#ifndef JCL_TESTS_TALLY_H
#define JCL_TESTS_TALLY_H

#include "toy_heap.h"

#include "runtime/launch/launch.h"

typedef struct {
    ToyHeap heap;
    HostArrays host;
    int32_t length;
    int32_t *numbers, *totals, *quotients;
    int64_t parameters[TOY_ARRAYS];
    MemoryFacts memories[TOY_ARRAYS];
    Resident *residents[TOY_ARRAYS];
} Tally;

Translation *tally_translate(Failure *failure);
/* One that cannot fault. */
Translation *tally_translate_safe(Failure *failure);

void tally_init(Tally *tally, const Translation *translation, int32_t length);
void tally_destroy(Tally *tally);
LaunchRequest tally_request(const Tally *tally, Device *device, unsigned forced);
/* Whether the arrays are as that many runs leave them. */
bool tally_shows(const Tally *tally, int runs);

/* Makes a resident copy of each array, and a batch, for the request. Call tally_let_go also if it fails. */
bool tally_keep(Tally *tally, LaunchRequest *request, Problem *problem);
/* Downloads those bytes of a copy of that memory. */
bool tally_pull(const Tally *tally, Resident *resident, uint32_t memory, Span bytes, Problem *problem);
bool tally_pull_all(const Tally *tally, Problem *problem);
void tally_let_go(Tally *tally, const LaunchRequest *request);

#endif
