/* Compares variants two at a time. */
#include "runtime/variants/tuner.h"

#include "base/numbers.h"
#include "os/clock.h"

/* An option's first launch is slow, since the driver may still be compiling, so the best of several counts.
 */
enum { SAMPLES = 3, LAUNCHES_BETWEEN_COMPARISONS = 10, MAX_PASSED_OVER = 32 };
enum { LEAST_WAIT_NANOS = 20 * MILLISECOND, LONGEST_WARM_UP_NANOS = SECOND };
static const double MARGIN = 0.97;
static const double CLEAR_LOSS = 1.5;

static int first_of(uint32_t options)
{
    return __builtin_ctz(options);
}

static int last_of(uint32_t options)
{
    return 31 - __builtin_clz(options);
}

static bool has(uint32_t options, int option)
{
    return options >> option & 1;
}

static int best_of(const Tuner *tuner, uint32_t standing)
{
    return has(standing, tuner->winner) ? tuner->winner : first_of(standing);
}

static void start_comparison(Tuner *tuner, uint32_t standing, double work, int64_t price_nanos)
{
    /* The plain variant comes first, so that a rewrite that does harm does not last. */
    int best = best_of(tuner, standing);
    uint32_t others = standing & ~(1U << best);
    *tuner = (Tuner){.beaten = tuner->beaten,
                     .winner = tuner->winner,
                     .run_nanos = tuner->run_nanos,
                     .copying_share = tuner->copying_share,
                     .is_comparing = true,
                     .compared = {best, tuner->beaten ? first_of(others) : last_of(others)},
                     .work = work,
                     .price_nanos = price_nanos};
}

Tuner *tuner_for(Tuners *tuners, uint32_t usable, int size_class)
{
    for (int i = 0; i < tuners->count; i++)
        if (tuners->items[i].usable == usable && tuners->items[i].size_class == size_class)
            return &tuners->items[i].tuner;
    if (tuners->count == MAX_TUNERS)
        return NULL;
    tuners->items[tuners->count].usable = usable;
    tuners->items[tuners->count].size_class = size_class;
    return &tuners->items[tuners->count++].tuner;
}

TunerPick tuner_pick(Tuner *tuner, TunerOffer offer)
{
    uint32_t standing = offer.usable & ~tuner->beaten;
    TunerPick best = {.option = best_of(tuner, standing)};
    if (offer.price_nanos < 0)
        return best;
    bool has_rivals = (standing & (standing - 1)) != 0;
    int64_t price_nanos = larger(offer.price_nanos, LEAST_WAIT_NANOS);
    if (!tuner->is_comparing && has_rivals && tuner->launches >= LAUNCHES_BETWEEN_COMPARISONS &&
        tuner->run_nanos > price_nanos)
        start_comparison(tuner, standing, offer.work, price_nanos);
    if (!tuner->is_comparing)
        return best;
    if (offer.work >= 2 * tuner->work || tuner->work >= 2 * offer.work) {
        tuner->is_comparing = ++tuner->launches_passed_over < MAX_PASSED_OVER;
        return best;
    }
    tuner->launches_passed_over = 0;
    int next = tuner->compared[tuner->samples[1] < tuner->samples[0]];
    if (next == best.option || has(offer.built, next))
        return (TunerPick){.option = next, .is_timed = true};
    best.awaited = 1U << next;
    return best;
}

static bool is_decided(const Tuner *tuner)
{
    double lag = tuner->best_rates[1] - tuner->best_rates[0];
    bool is_losing = tuner->best_rates[1] > CLEAR_LOSS * tuner->best_rates[0];
    bool is_past_warm_up = tuner->samples[1] > 1 || lag * tuner->work > LONGEST_WARM_UP_NANOS;
    return tuner->samples[1] >= SAMPLES || (is_losing && is_past_warm_up);
}

/* Only a timed launch shows how much of the time so far went on copies. Says whether the comparison is still
 * worth it. */
static bool discount_copies(Tuner *tuner, TunerSample timing)
{
    bool is_news = tuner->copying_share == 0;
    tuner->copying_share = 1 - (double)timing.kernel_nanos / (double)larger(timing.nanos, 1);
    if (is_news)
        tuner->run_nanos = (int64_t)((double)tuner->run_nanos * (1 - tuner->copying_share));
    return tuner->run_nanos > tuner->price_nanos;
}

void tuner_record(Tuner *tuner, TunerPick pick, TunerSample timing)
{
    tuner->run_nanos += (int64_t)((double)timing.nanos * (timing.has_copies ? 1 - tuner->copying_share : 1));
    tuner->launches++;
    int side = pick.option == tuner->compared[1];
    if (!pick.is_timed || !tuner->is_comparing || pick.option != tuner->compared[side])
        return;
    if (timing.has_copies && side == 0 && !discount_copies(tuner, timing)) {
        tuner->is_comparing = false;
        return;
    }
    double rate = (double)timing.kernel_nanos / timing.work;
    if (tuner->samples[side]++ == 0 || rate < tuner->best_rates[side])
        tuner->best_rates[side] = rate;
    if (is_decided(tuner)) {
        bool challenger_wins = tuner->best_rates[1] < MARGIN * tuner->best_rates[0];
        *tuner = (Tuner){.beaten = tuner->beaten | 1U << tuner->compared[!challenger_wins],
                         .winner = tuner->compared[challenger_wins],
                         .copying_share = tuner->copying_share};
    }
}
