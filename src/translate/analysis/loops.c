/* Finds ranges for a loop's phis (walk_settle_loop), by the first of these methods that works.
 *   1. All of them are counters with a closed form.
 *   2. The loop ends within a few dozen iterations, which are run one by one. That keeps the link between a
 *      halving stride and the positions that it guards, as in a reduction or a scan.
 *   3. A guess is widened until one more iteration stays within it.
 *   4. The phis that are not counters get the whole range of their type. */
#include "translate/analysis/walk.h"
#include "translate/ir/blocks.h"

enum {
    MAX_DEPTH = 12, /* of loops that get extra passes, which recurse */
    MAX_UNROLLED = 66,
    MAX_GUESSES = 6,
    /* A bound this large comes from the range of a type, and says nothing of the work. */
    IMPLAUSIBLE_TRIPS = 1 << 30,
    TYPICAL_TRIPS = 32,
};

typedef struct {
    Walk *walk;
    const IrLoop *loop;
    LoopState *state;
    const ValueList *phis;
    Counter *counters;
} Settler;

static bool has_closed_form(const Counter *counter)
{
    return !interval_is_empty(counter->inside);
}

static bool may_try(const Settler *settler)
{
    return settler->walk->fuel > 0 && settler->loop->depth <= MAX_DEPTH;
}

static Interval *cell_of(const Settler *settler, uint32_t phi)
{
    return &settler->walk->ranges.cells[settler->phis->items[phi]->id].range;
}

static void set_phis(const Settler *settler)
{
    for (uint32_t i = 0; i < settler->phis->count; i++)
        *cell_of(settler, i) = settler->counters[i].range;
}

/* Runs the loop's blocks once, and returns whether it may iterate again. */
static bool run_iteration(const Settler *settler)
{
    Walk *walk = settler->walk;
    const IrBlock *header = settler->loop->header;
    const IrLoop *outer_isolated = walk->isolated_loop;
    Mark mark = walk->ranges.top;
    walk->isolated_loop = settler->loop;
    walk_from(walk, header);
    walk->isolated_loop = outer_isolated;
    ranges_restore(&walk->ranges, mark);
    bool iterates_again = walk->is_awaited[header->id];
    walk->is_awaited[header->id] = false;
    return iterates_again;
}

/* Runs the iterations one by one, and returns whether it ran them all. Either way, the range of each phi
 * without a closed form then covers the iterations that were run. */
static bool unroll(const Settler *settler)
{
    const TripCount *trips = &settler->state->trips;
    for (uint32_t i = 0; i < settler->phis->count; i++)
        *cell_of(settler, i) = settler->counters[i].start;
    for (int64_t iteration = 0; iteration < MAX_UNROLLED && may_try(settler); iteration++) {
        bool iterates_again = run_iteration(settler);
        bool is_definite = false;
        for (uint32_t i = 0; i < settler->phis->count; i++) {
            Counter *counter = &settler->counters[i];
            Interval next = walk_take_arriving(settler->walk, settler->phis->items[i]);
            is_definite |= interval_is_single(next) && !interval_equals(next, *cell_of(settler, i));
            *cell_of(settler, i) = next;
            if (!has_closed_form(counter))
                counter->range = interval_join(counter->range, next);
        }
        if (!iterates_again || (trips->test && iteration == trips->most))
            return true;
        if (!trips->test && !is_definite)
            break;
    }
    return false;
}

/* Widens a guess to the nearest of a few likely bounds. A binary search stays between the values that its
 * phis start with, give or take one, and a best index so far within those of a counter. Half of the type's
 * range leaves room for a step or a doubling that is tested afterwards. */
static Interval widen(Interval guess, Interval next, Interval starts, Wide last_count, IrType type)
{
    Interval all = interval_all(type);
    Wide lows[] = {guess.low, 0, -1, all.low};
    Wide highs[] = {guess.high,   starts.high, (Wide)starts.high + 1, wide_min(last_count, all.high),
                    all.high / 2, all.high};
    uint32_t low = 0;
    while (lows[low] > wide_min(next.low, guess.low))
        low++;
    uint32_t high = 0;
    while (highs[high] < wide_max(next.high, guess.high))
        high++;
    return interval_meet(all, interval_between(lows[low], highs[high]));
}

/* Whether the guess held. If so, it is replaced by what the iteration gave, which is no wider. */
static bool try_guess(const Settler *settler, Interval starts)
{
    Walk *walk = settler->walk;
    set_phis(settler);
    run_iteration(settler);
    Wide last_count = 0;
    for (uint32_t i = 0; i < settler->phis->count; i++)
        if (has_closed_form(&settler->counters[i]))
            last_count = wide_max(last_count, settler->counters[i].inside.high);
    bool holds = true;
    for (uint32_t i = 0; i < settler->phis->count; i++)
        holds &= has_closed_form(&settler->counters[i]) ||
                 interval_contains(settler->counters[i].range, walk->arriving[settler->phis->items[i]->id]);
    for (uint32_t i = 0; i < settler->phis->count; i++) {
        Counter *counter = &settler->counters[i];
        const IrValue *phi = settler->phis->items[i];
        Interval next = interval_join(counter->start, walk_take_arriving(walk, phi));
        if (!has_closed_form(counter))
            counter->range = holds ? next : widen(counter->range, next, starts, last_count, phi->type);
    }
    return holds;
}

static void find_invariant(const Settler *settler)
{
    Interval starts = INTERVAL_EMPTY;
    for (uint32_t i = 0; i < settler->phis->count; i++)
        starts = interval_join(starts, settler->counters[i].start);
    for (int guess = 0; guess < MAX_GUESSES && may_try(settler); guess++)
        if (try_guess(settler, starts))
            return;
    for (uint32_t i = 0; i < settler->phis->count; i++)
        if (!has_closed_form(&settler->counters[i]))
            settler->counters[i].range = interval_all(settler->phis->items[i]->type);
}

/* A counter that cannot wrap stays on one side of its start. */
static void relate_to_starts(const Settler *settler)
{
    const IrBlock *header = settler->loop->header;
    uint32_t entrance = ir_sole_entrance(header);
    for (uint32_t i = 0; i < settler->phis->count && entrance < header->predecessors.count; i++) {
        const Counter *counter = &settler->counters[i];
        const IrValue *phi = settler->phis->items[i];
        if (!counter->wraps && counter->step.low >= 0)
            ranges_relate(&settler->walk->ranges, (Relation){phi->args[entrance], phi, 0});
        if (!counter->wraps && counter->step.high <= 0)
            ranges_relate(&settler->walk->ranges, (Relation){phi, phi->args[entrance], 0});
    }
}

/* Returns whether any phi has no closed form. */
static bool solve_counters(const Settler *settler)
{
    for (uint32_t i = 0; i < settler->phis->count; i++)
        settler->counters[i].start = *cell_of(settler, i);
    settler->state->trips = counters_solve(&settler->walk->ranges, settler->loop, settler->counters);
    bool any_open = false;
    for (uint32_t i = 0; i < settler->phis->count; i++) {
        Counter *counter = &settler->counters[i];
        if (!has_closed_form(counter)) {
            counter->range = counter->start;
            any_open = true;
        }
    }
    set_phis(settler);
    relate_to_starts(settler);
    return any_open;
}

void walk_settle_loop(Walk *walk, const IrLoop *loop)
{
    const IndexSliceBlock *header = &walk->slice.blocks[loop->header->id];
    LoopState *state = &walk->loops[loop->header->id];
    LoopState outer = loop->parent ? walk->loops[loop->parent->header->id] : (LoopState){.repeats = 1};
    Settler settler = {walk, loop, state, &header->phis, state->counters};
    bool any_open = solve_counters(&settler);
    int64_t most = state->trips.test ? state->trips.most : IMPLAUSIBLE_TRIPS;

    state->is_silent = outer.is_silent;
    state->repeats = outer.repeats;
    Work work_before = walk->work;
    bool is_unrolled = (any_open || header->varies_shifts) && (!state->trips.test || most < MAX_UNROLLED) &&
                       unroll(&settler);
    state->is_silent = true;
    if (!is_unrolled) {
        if (any_open)
            find_invariant(&settler);
        walk->work = work_before;
        state->is_silent = outer.is_silent;
        state->repeats *= most < IMPLAUSIBLE_TRIPS ? (double)most : TYPICAL_TRIPS;
        walk->guesses_rounds |= !state->is_silent && most >= IMPLAUSIBLE_TRIPS;
    }
    set_phis(&settler);
}
