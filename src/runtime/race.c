#include "runtime/race.h"

#include "runtime/numbers.h"

/* The first launch after a change is slow, so the best of a few counts. */
enum { LEAST_LAUNCHES = 4, LEAST_LAUNCHES_IF_FAR_BEHIND = 2, FAR_BEHIND = 3 };
/* As fractions of a launch's time: how much one slow launch can add to it, and how much of the other way's
 * time is forgotten meanwhile. */
enum { RISE = 8, FADE = 512 };
/* A shortcut saves some microseconds, and where it does harm that grows with the launch. */
enum { LONGEST_RACED_NANOS = 250 * MICROSECOND };

void race_record(Race *race, bool took_shortcut, int64_t nanos)
{
    if (took_shortcut != race->takes_shortcut)
        return;
    int64_t *own = &race->nanos[took_shortcut];
    int64_t *other = &race->nanos[!took_shortcut];
    *own = race->launches ? smaller(nanos, *own + *own / RISE + 1) : nanos;
    *other = larger(*other - *own / FADE, 0);
    race->launches += race->launches < LEAST_LAUNCHES;

    bool is_far_behind = took_shortcut && *own > FAR_BEHIND * *other;
    bool has_had_its_turn = race->launches >= (is_far_behind ? LEAST_LAUNCHES_IF_FAR_BEHIND : LEAST_LAUNCHES);
    if (has_had_its_turn && *other < *own && (took_shortcut || *own < LONGEST_RACED_NANOS)) {
        race->takes_shortcut = !took_shortcut;
        race->launches = 0;
    }
}
