/* Finds a loop's induction variables, their ranges and the loop's trip count.
 *
 * A step or a bound need not be invariant. It is enough to know an interval that holds it in every iteration,
 * which is found by computing it with nothing known of the loop's phis. */
#include "translate/analysis/counters.h"

#include "translate/ir/blocks.h"

enum { FORESIGHT_DEPTH = 5, OFFSET_EFFORT = 48 };

static const int64_t TOO_MANY_TRIPS = INT64_MAX / 2;

typedef struct {
    Ranges *ranges;
    const IrLoop *loop;
    const IrValue *phi;
    uint32_t effort;
} Solver;

static Interval foresee(const Solver *solver, const IrValue *value, int depth)
{
    Cell *cell = &solver->ranges->cells[value->id];
    if (!ir_loop_contains(solver->loop, value->block))
        return cell->range;
    if (value->op == IR_PHI || depth == 0) {
        *cell = (Cell){interval_all(value->type), true};
        return cell->range;
    }
    for (uint32_t i = 0; i < value->arg_count && !ir_is_access(value); i++)
        if (!ir_is_real(value->args[i]->type))
            foresee(solver, value->args[i], depth - 1);
    *cell = ranges_compute(solver->ranges, value);
    return cell->range;
}

static Interval offset_of(Solver *solver, const IrValue *value);

static Interval offset_of_any(Solver *solver, const IrValue *value, uint32_t first)
{
    Interval all = INTERVAL_EMPTY;
    for (uint32_t i = first; i < value->arg_count; i++) {
        bool enters =
            value == solver->phi && !ir_loop_contains(solver->loop, value->block->predecessors.items[i]);
        Interval one = enters ? all : offset_of(solver, value->args[i]);
        if (!enters && interval_is_empty(one))
            return one;
        all = interval_join(all, one);
    }
    return all;
}

static Interval offset_of_sum(Solver *solver, const IrValue *sum, uint32_t side)
{
    Interval offset = offset_of(solver, sum->args[side]);
    if (interval_is_empty(offset))
        return offset;
    bool wraps = false;
    offset = interval_apply(sum->op, IR_LONG, offset, foresee(solver, sum->args[1 - side], FORESIGHT_DEPTH),
                            &wraps);
    return wraps ? INTERVAL_EMPTY : offset;
}

/* What must be added to the phi, with wrapping, to give the value in the same iteration, or empty. */
static Interval offset_of(Solver *solver, const IrValue *value)
{
    if (value == solver->phi)
        return interval_of(0);
    if (!ir_loop_contains(solver->loop, value->block) || !solver->effort)
        return INTERVAL_EMPTY;
    solver->effort--;
    switch (value->op) {
    case IR_ADD: {
        Interval offset = offset_of_sum(solver, value, 0);
        return interval_is_empty(offset) ? offset_of_sum(solver, value, 1) : offset;
    }
    case IR_SUB: return offset_of_sum(solver, value, 0);
    case IR_SELECT: return offset_of_any(solver, value, 1);
    case IR_PHI:
        return ir_is_loop_header(&solver->ranges->slice->cfg, value->block) ? INTERVAL_EMPTY
                                                                            : offset_of_any(solver, value, 0);
    default: return INTERVAL_EMPTY;
    }
}

/* An interval that is negated if the counter falls, so that one piece of code serves both directions. */
typedef struct {
    Wide low, high;
} Oriented;

static Oriented oriented(Interval interval, int direction)
{
    return direction > 0 ? (Oriented){interval.low, interval.high}
                         : (Oriented){-(Wide)interval.high, -(Wide)interval.low};
}

/* How far the bound can be ahead of the counter's start. */
static Oriented distance_to(const Solver *solver, const Counter *counter, const IrValue *bound, int direction)
{
    const IrBlock *header = solver->loop->header;
    Interval range = range_of(solver->ranges, bound);
    Wide low = (Wide)range.low - counter->start.high;
    Wide high = (Wide)range.high - counter->start.low;
    uint32_t entrance = ir_sole_entrance(header);
    if (entrance < header->predecessors.count) {
        low = wide_max(low, -ranges_most_between(solver->ranges, solver->phi->args[entrance], bound));
        high = wide_min(high, ranges_most_between(solver->ranges, bound, solver->phi->args[entrance]));
    }
    return direction > 0 ? (Oriented){low, high} : (Oriented){-high, -low};
}

/* `counter + offset` is compared with `bound`. */
typedef struct {
    IrOp op;
    const IrValue *bound;
    Interval offset;
} Comparison;

/* Whether `!=` acts as `<`, because the counter must land on the bound. */
static bool lands_on_bound(const Solver *solver, const Counter *counter, Comparison comparison,
                           Oriented distance, int direction)
{
    bool is_fixed = !ir_loop_contains(solver->loop, comparison.bound->block) ||
                    interval_is_single(range_of(solver->ranges, comparison.bound));
    if (!is_fixed || !interval_is_single(counter->step) || !interval_is_single(comparison.offset))
        return false;
    Wide step = oriented(counter->step, direction).low;
    Wide ahead = distance.low - oriented(comparison.offset, direction).low;
    return step > 0 && ahead >= 0 && (step == 1 || (distance.low == distance.high && ahead % step == 0));
}

static Wide passes_within(Wide room, Wide step)
{
    return room < 0 ? 0 : room / step + 1;
}

/* Bounds the counter and the trip count by one test of the loop, or returns false. By induction over the
 * iterations, the counter never wraps if `furthest` and its offset fit the type. */
static bool solve_test(const Solver *solver, Counter *counter, Comparison comparison, TripCount *trips)
{
    int direction = counter->step.low > 0 ? 1 : -1;
    Oriented step = oriented(counter->step, direction);
    Oriented bound = oriented(foresee(solver, comparison.bound, FORESIGHT_DEPTH), direction);
    Oriented distance = distance_to(solver, counter, comparison.bound, direction);
    bool is_strict =
        comparison.op == (direction > 0 ? IR_LT : IR_GT) ||
        (comparison.op == IR_NE && lands_on_bound(solver, counter, comparison, distance, direction));
    if (step.low <= 0 || (!is_strict && comparison.op != (direction > 0 ? IR_LE : IR_GE)))
        return false;

    Oriented start = oriented(counter->start, direction);
    Oriented offset = oriented(comparison.offset, direction);
    Oriented type = oriented(interval_all(solver->phi->type), direction);
    Wide furthest = wide_max(start.high, bound.high - is_strict - offset.low + step.high);
    if (furthest + wide_max(offset.high, 0) > type.high || start.low + offset.low < type.low)
        return false;
    Wide most = passes_within(distance.high - is_strict - offset.low, step.low);
    Wide least = passes_within(distance.low - is_strict - offset.high, step.high);
    *trips = (TripCount){.most = (int64_t)wide_min(most, TOO_MANY_TRIPS), .is_exact = least == most};
    counter->range =
        direction > 0 ? interval_between(start.low, furthest) : interval_between(-furthest, -start.low);
    return true;
}

static void try_test(Solver *solver, Counter *counter, const LoopTest *test, TripCount *best)
{
    for (uint32_t side = 0; side < 2 && test->comparison->op != IR_BELOW; side++) {
        solver->effort = OFFSET_EFFORT;
        IrOp holds = ranges_comparison_that_holds(test->comparison, test->truth);
        Comparison comparison = {side ? ir_mirrored(holds) : holds, test->comparison->args[1 - side],
                                 offset_of(solver, test->comparison->args[side])};
        Counter solved = *counter;
        TripCount trips = {0};
        if (interval_is_empty(comparison.offset) || !solve_test(solver, &solved, comparison, &trips))
            continue;
        counter->range =
            interval_is_empty(counter->range) ? solved.range : interval_meet(counter->range, solved.range);
        if (best->test && best->most <= trips.most)
            continue;
        /* Another part of the same branch's condition could end the loop sooner. */
        bool is_whole = test->block == solver->loop->header && test->block->last->args[0] == test->comparison;
        *best = (TripCount){test, trips.most, trips.is_exact && is_whole};
    }
}

/* The counter after at most so many steps, unless `*wraps` is set. */
static Interval after_steps(const Counter *counter, IrType type, int64_t steps, bool *wraps)
{
    Wide low = counter->start.low + wide_min((Wide)steps * counter->step.low, 0);
    Wide high = counter->start.high + wide_max((Wide)steps * counter->step.high, 0);
    uint64_t stride = interval_gcd(counter->start.stride, interval_divisor(counter->step));
    return interval_fit(type, low, high, stride, wraps);
}

static void bound_by_trips(Counter *counter, IrType type, int64_t trips)
{
    bool is_tested = !interval_is_empty(counter->range);
    bool wraps = trips == TOO_MANY_TRIPS;
    Interval range = after_steps(counter, type, trips, &wraps);
    Interval inside = after_steps(counter, type, trips ? trips - 1 : 0, &wraps);
    if (wraps)
        range = inside = interval_all(type);
    counter->wraps = wraps && !is_tested;
    counter->range = is_tested ? interval_meet(range, counter->range) : range;
    counter->inside = inside;
}

TripCount counters_solve(Ranges *ranges, const IrLoop *loop, Counter *counters)
{
    const IndexSliceBlock *header = &ranges->slice->blocks[loop->header->id];
    TripCount trips = {0};
    for (uint32_t i = 0; i < header->phis.count; i++) {
        Solver solver = {ranges, loop, header->phis.items[i], OFFSET_EFFORT};
        Counter *counter = &counters[i];
        *counter = (Counter){counter->start, offset_of_any(&solver, solver.phi, 0), INTERVAL_EMPTY,
                             INTERVAL_EMPTY, true};
        for (uint32_t k = 0; k < header->tests.count && !interval_is_empty(counter->step); k++)
            try_test(&solver, counter, &header->tests.items[k], &trips);
    }
    for (uint32_t i = 0; i < header->phis.count && trips.test; i++)
        if (!interval_is_empty(counters[i].step))
            bound_by_trips(&counters[i], header->phis.items[i]->type, trips.most);
    return trips;
}
