/* Finds the fastest of a few variants by timing launches that run anyway. The best so far meets each of the
 * others in a comparison of a few launches. A comparison starts only once the kernel has run for long enough
 * to pay for it, and waits until the challenger has been built. Copies do not count as running, since no
 * variant speeds them up. */
#ifndef JCL_RUNTIME_VARIANTS_TUNER_H
#define JCL_RUNTIME_VARIANTS_TUNER_H

#include <stdbool.h>
#include <stdint.h>

/* Options are numbered from the most promising; the last is the plain variant. Zeroed is the start. */
typedef struct {
    uint32_t beaten;             /* a bit for each option */
    int winner;                  /* of the last comparison */
    int64_t launches, run_nanos; /* since the last comparison */
    double copying_share;        /* of a launch that copies, as the latest timed one showed */

    bool is_comparing;
    int compared[2]; /* the best so far, and its challenger */
    int samples[2];
    double best_rates[2]; /* in nanoseconds for each unit of work */
    double work;          /* of the launches that count */
    int64_t price_nanos;  /* how long the kernel must have run for this comparison to be worth it */
    int launches_passed_over;
} Tuner;

typedef struct {
    int option;
    bool is_timed;    /* tuner_record wants the time of the kernel alone */
    uint32_t awaited; /* a bit for the challenger, if it has yet to be built */
} TunerPick;

typedef struct {
    uint32_t usable; /* a bit for each option that can do this launch, the plain one included */
    uint32_t built;  /* and for each that can run without a build */
    double work;
    int64_t
        price_nanos; /* how long the kernel must run between comparisons; -1 if this launch cannot be timed */
} TunerOffer;

typedef struct {
    double work;
    int64_t nanos;
    int64_t kernel_nanos; /* if the pick is timed */
    bool has_copies;
} TunerSample;

enum { MAX_TUNERS = 16 };

/* Launches are tuned together only if the same options can do them, since a winner may not fit the others. */
typedef struct {
    int count;
    struct {
        uint32_t usable;
        int size_class;
        Tuner tuner;
    } items[MAX_TUNERS];
} Tuners;

/* Null if there are too many kinds of launch. */
Tuner *tuner_for(Tuners *tuners, uint32_t usable, int size_class);
TunerPick tuner_pick(Tuner *tuner, TunerOffer offer);
void tuner_record(Tuner *tuner, TunerPick pick, TunerSample timing);

#endif
