/* Cuts the last dimension. The first piece is as long as an estimate allows, and the time of each sizes the
 * next, since items may differ in their work. */
#include "runtime/launch/pieces.h"

#include <string.h>

/* Windows allows two seconds, and a desktop stands still meanwhile. */
enum { PIECE_NANOS = 50 * MILLISECOND, MAX_GROWTH = 4 };
/* What a slow GPU's compute unit manages on costly operations, for a kernel that has not been timed. */
static const double UNIT_OPERATIONS_PER_NANO = 0.25;
/* The plan only guesses at a loop that it cannot bound, so such a kernel starts with this part of its range.
 */
enum { TRIAL_PARTS = 256 };
/* Fewer items than this for each compute unit would take no less time. */
enum { LEAST_ITEMS_PER_UNIT = 64, PLAIN_STEP = 64, FORCED_PIECE_COUNT = 3 };

typedef struct {
    const PreparedLaunch *launch;
    const LaunchFacts *whole;
    int dimension;
    bool is_rewritten;    /* the rewrite suits the whole */
    int64_t origin, step; /* of the ids at which a cut leaves nothing over */
    int64_t least;        /* ids in a piece */
} Cutter;

static double work_per_id(const LaunchPlan *plan)
{
    const FootprintCache *cache = plan->footprints;
    return plan->work / plan->request->passes / (double)span_length(cache->facts.ids[cache->dimension]);
}

/* How many ids should take PIECE_NANOS. */
static double first_length(const PreparedLaunch *launch, int64_t whole_length)
{
    const LaunchPlan *plan = &launch->plan;
    const Build *build = kernels_main(&launch->kernels);
    double of_launch = build->nanos_per_work;
    double of_pieces = build->piece_nanos_per_work;
    double timed = of_launch > of_pieces ? of_launch : of_pieces;
    if (plan->request->forced & FORCED_PIECES)
        return (double)whole_length / FORCED_PIECE_COUNT;
    if (timed > 0)
        return PIECE_NANOS / (timed * work_per_id(plan));
    double units = (double)larger(build->device->driver.facts.compute_units, 1);
    double length = PIECE_NANOS * UNIT_OPERATIONS_PER_NANO * units / work_per_id(plan);
    double trial = (double)whole_length / TRIAL_PARTS;
    return plan->footprints->plan.is_work_bounded || length < trial ? length : trial;
}

static Cutter new_cutter(const PreparedLaunch *launch, const LaunchFacts *whole)
{
    const LaunchPlan *plan = &launch->plan;
    int dimension = plan->footprints->dimension;
    Cutter cutter = {launch,     whole,
                     dimension,  .origin = whole->ids[dimension].first,
                     .least = 1, .step = plan->signature->sees_group ? whole->local_size[dimension] : 1};
    if (!(plan->request->forced & FORCED_PIECES)) {
        double items_per_id = count_items(whole) / (double)span_length(whole->ids[dimension]);
        cutter.least += (int64_t)(plan->request->device->driver.facts.compute_units * LEAST_ITEMS_PER_UNIT /
                                  items_per_id);
        if (!plan->signature->sees_group && dimension == 0)
            cutter.step = PLAIN_STEP;
    }
    Geometry geometry;
    cutter.is_rewritten =
        launch->kernels.rewritten && variant_geometry(launch->kernels.rewritten->variant, whole, &geometry);
    if (cutter.is_rewritten) {
        cutter.origin = geometry.ids[dimension].first;
        cutter.step = round_up(cutter.step, geometry.step[dimension]);
    }
    return cutter;
}

static LaunchFacts piece_of(const Cutter *cutter, Span ids)
{
    LaunchFacts piece = *cutter->whole;
    piece.ids[cutter->dimension] = ids;
    return piece;
}

/* A rewrite may need many items, and the plain variant is not built unless the whole needs it. */
static bool can_run(const Cutter *cutter, Span ids, bool may_be_plain)
{
    const Kernels *kernels = &cutter->launch->kernels;
    if (kernels->plain && (may_be_plain || !cutter->is_rewritten))
        return true;
    LaunchFacts piece = piece_of(cutter, ids);
    Geometry geometry;
    return variant_geometry(kernels->rewritten->variant, &piece, &geometry) && !geometry.is_wasteful &&
           (kernels->plain || memcmp(geometry.ids, piece.ids, sizeof piece.ids) == 0);
}

static int64_t find_cut(const Cutter *cutter, Span rest, double wanted)
{
    if (wanted >= (double)span_length(rest))
        return rest.end;
    for (int64_t length = larger((int64_t)wanted, cutter->least); length < span_length(rest); length *= 2) {
        int64_t cut =
            cutter->origin + round_up(larger(rest.first + length - cutter->origin, 1), cutter->step);
        if (cut < rest.end && can_run(cutter, (Span){rest.first, cut}, false) &&
            can_run(cutter, (Span){cut, rest.end}, true))
            return cut;
    }
    return rest.end;
}

static bool finish(Mover *mover)
{
    mover_kernel_queue(mover);
    return mover_finish_kernels(mover);
}

bool pieces_enqueue(const PreparedLaunch *launch, Mover *mover, const LaunchFacts *whole,
                    bool (*enqueue)(const void *data, const LaunchFacts *piece), const void *data)
{
    const LaunchPlan *plan = &launch->plan;
    Span rest = whole->ids[plan->footprints->dimension];
    double wanted = first_length(launch, span_length(rest));
    /* Groups that pass data to one another may need to run at the same time. */
    if (!(wanted < (double)span_length(rest)) || (plan->signature->sees_group && plan->signature->has_fences))
        return enqueue(data, whole);
    Cutter cutter = new_cutter(launch, whole);
    /* The host must not wait while arrays are pinned, and then the estimate has to do. */
    bool is_timed = !mover->is_pinned;
    for (int64_t timed_nanos = 0, timed_ids = 0;;) {
        Span ids = {rest.first, find_cut(&cutter, rest, wanted)};
        LaunchFacts piece = piece_of(&cutter, ids);
        if (ids.end == rest.end)
            return enqueue(data, &piece);
        if (is_timed && !timed_ids && !finish(mover))
            return false;
        int64_t start = clock_nanos();
        if (!enqueue(data, &piece) ||
            !(is_timed ? finish(mover) : driver_flush(mover_kernel_queue(mover), mover->problem)))
            return false;
        rest.first = ids.end;
        if (!is_timed)
            continue;
        int64_t nanos = larger(clock_nanos() - start, 1);
        timed_nanos += nanos;
        timed_ids += span_length(ids);
        kernels_main(&launch->kernels)->piece_nanos_per_work =
            (double)timed_nanos / ((double)timed_ids * work_per_id(plan));
        if (!(mover->forced & FORCED_PIECES))
            wanted = (double)span_length(ids) * PIECE_NANOS / (double)larger(nanos, PIECE_NANOS / MAX_GROWTH);
    }
}
