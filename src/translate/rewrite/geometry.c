/* Fits a rewritten variant to a launch: checks its premises, and works out which items it can do and in what
 * grid. */
#include "translate/rewrite/premises.h"

enum {
    MAX_PARTS = 1024,
    FORCED_PARTS = 3,
    LEAST_ROUNDS_OF_MEMBER = 16, /* in a part of an item */
    /* Work-items past the end must still have ids that fit an int. */
    MAX_GUARDED_ID = 1 << 30,
    MAX_GROUPS_IN_Y = 65535, /* NVIDIA's limit */
};

/* What the premises show of a launch. Each is 0 if it does not apply. */
typedef struct {
    int64_t row;  /* if the id is split */
    int64_t loop; /* if an item spans groups */
    Span idle[3]; /* by the variant's dimensions: ids at an edge, whose items would all end at the diagonal */
} Lengths;

/* It goes by these ids alone, not by the whole range, since what is proven for one device's share of a launch
 * holds for no other ids. */
static void cut_to_diagonal(Span ids[3], uint32_t low, int64_t gap, Span idle[3])
{
    idle[low] = (Span){smaller(ids[low].end, ids[!low].end - gap), ids[low].end};
    idle[!low] = (Span){ids[!low].first, larger(ids[!low].first, ids[low].first + gap)};
    ids[low].end = idle[low].first;
    ids[!low].first = idle[!low].end;
}

/* Idle items need no kernel at all, so they count as done. */
static Span with_idle(Span ids, Span idle)
{
    return idle.first == ids.end || idle.end == ids.first ? span_hull(ids, idle) : ids;
}

/* Narrows the ids, and finds the length of a row if the id is split. */
static bool apply_premise(const Premise *premise, const LaunchFacts *facts, Span ids[3], Lengths *lengths)
{
    int64_t term = premise_term_value(premise->term, facts);
    switch (premise->kind) {
    case PREMISE_EQUALS: return term == premise->index;
    case PREMISE_ROW_LENGTH:
        lengths->row = term;
        /* The rows take the place of the second id, so a guard on that must leave its one value. */
        return term > 0 && facts->global_size[1] == 1 && facts->global_size[2] == 1 && span_length(ids[1]);
    case PREMISE_ID_BELOW: ids[premise->index].end = smaller(ids[premise->index].end, term); return true;
    case PREMISE_MULTIPLE: return term % premise->index == 0;
    case PREMISE_AT_LEAST: return term >= premise->index;
    case PREMISE_NEAR_ZERO: return term >= -(int64_t)premise->index && term <= premise->index;
    case PREMISE_DIAGONAL: cut_to_diagonal(ids, premise->index, term, lengths->idle); return true;
    case PREMISE_NONZERO: return term != 0;
    case PREMISE_SPANNED_DISTANCE: lengths->loop = term; return ids[2].first == 0 && ids[2].end == 1;
    case PREMISE_FITS_BINS: return facts->memories[premise->index].length <= term;
    }
    return false;
}

/* Whether much of the launch would be padding, or left to the plain variant, or there is too little of it. */
static bool is_wasteful(const Variant *variant, const LaunchFacts *facts, const Geometry *geometry)
{
    const Rewrites *rewrites = &variant->rewrites;
    double items_each = rewrites->repeats ? rewrites->repeats : rewrites->lanes * rewrites->rows;
    double covered = 1;
    double wanted = 1;
    double work_items = 1;
    for (uint32_t d = 0; d < 3; d++) {
        covered *= (double)span_length(geometry->ids[d]);
        wanted *= (double)span_length(facts->ids[d]);
        work_items *= (double)geometry->global[d];
    }
    return 2 * covered < wanted || 2 * covered < work_items * items_each ||
           work_items < rewrites->least_work_items;
}

/* Cuts the grid down to what the work-items can do in one dimension. */
static bool fit_dimension(const Variant *variant, uint32_t dimension, Geometry *geometry)
{
    const Rewrites *rewrites = &variant->rewrites;
    int64_t span = dimension == 0 ? rewrites->lanes : dimension == 1 ? rewrites->rows : 1;
    int64_t group = dimension < 2 ? rewrites->group[dimension] : 1;
    Span *ids = &geometry->grid[dimension];
    if (dimension == 0 && rewrites->is_aligned)
        ids->first = round_up(ids->first, span);
    geometry->step[dimension] = variant->needs_whole_groups ? span * group : span;
    if (variant->guards_own_ids && ids->end > MAX_GUARDED_ID)
        return false;
    if (dimension == 2 || !(variant->overlaps[dimension] || variant->guards_own_ids))
        ids->end -= span_length(*ids) % geometry->step[dimension];
    geometry->local[dimension] = group;
    int64_t share = dimension == 0 && rewrites->repeats ? rewrites->repeats : span;
    geometry->global[dimension] = round_up(divide_up(span_length(*ids), share), group);
    return span_length(*ids) >= (variant->guards_own_ids ? 1 : span);
}

static bool fit_teams(const Variant *variant, int64_t loop_length, Geometry *geometry)
{
    const TeamShape *team = &variant->rewrites.team;
    int64_t group = variant->rewrites.group[0];
    int64_t teams = group / team->size;
    double items = 1;
    for (uint32_t d = 0; d < 3; d++) {
        geometry->ids[d] = geometry->grid[d];
        geometry->step[d] = 1;
        geometry->local[d] = d ? 1 : (size_t)group;
        geometry->global[d] = (size_t)(d ? span_length(geometry->ids[d])
                                         : divide_up(span_length(geometry->ids[d]), teams) * group);
        items *= (double)span_length(geometry->ids[d]);
    }
    geometry->is_wasteful = items < team->least_items && !variant->rewrites.is_forced;
    if (items < 1 || (team->most_items && items > team->most_items) || geometry->global[0] > INT32_MAX ||
        geometry->global[1] > MAX_GROUPS_IN_Y || geometry->global[2] > MAX_GROUPS_IN_Y)
        return false;
    if (!team->spans_groups)
        return true;
    int64_t groups = (int64_t)(geometry->global[0] / (size_t)group * geometry->global[1]);
    int64_t parts = smaller(smaller(team->spans_groups / groups, MAX_PARTS),
                            loop_length / team->size / LEAST_ROUNDS_OF_MEMBER);
    parts = variant->rewrites.is_forced ? FORCED_PARTS : parts;
    geometry->global[2] = (size_t)parts;
    return parts > 1 &&
           groups * teams * parts * variant->scratch_values * (int64_t)sizeof(int64_t) <= SCRATCH_BYTES;
}

static void swap_dimensions(uint32_t other, Span spans[3])
{
    Span first = spans[0];
    spans[0] = spans[other];
    spans[other] = first;
}

bool variant_has_bounds_of(const Variant *variant, const int64_t *parameters)
{
    for (uint32_t i = 0; i < variant->premises->list.count; i++) {
        const Premise *premise = &variant->premises->list.items[i];
        if (premise->kind == PREMISE_EQUALS && parameters[premise->term->index] != premise->index)
            return false;
    }
    return true;
}

bool variant_geometry(const Variant *variant, const LaunchFacts *facts, Geometry *geometry)
{
    *geometry = (Geometry){.grid = {facts->ids[0], facts->ids[1], facts->ids[2]}, .dimensions = 3};
    uint32_t lane_dimension = variant->rewrites.lane_dimension;
    swap_dimensions(lane_dimension, geometry->grid);
    Lengths lengths = {0};
    for (uint32_t i = 0; i < variant->premises->list.count; i++)
        if (!apply_premise(&variant->premises->list.items[i], facts, geometry->grid, &lengths))
            return false;
    if (variant->rewrites.team.size) {
        bool fits = fit_teams(variant, lengths.loop, geometry);
        swap_dimensions(lane_dimension, geometry->ids);
        return fits;
    }
    int64_t row_length = lengths.row;
    if (row_length) {
        geometry->grid[1] =
            (Span){divide_up(geometry->grid[0].first, row_length), geometry->grid[0].end / row_length};
        geometry->grid[0] = (Span){0, row_length};
    }
    for (uint32_t d = 0; d < 3; d++) {
        if (!fit_dimension(variant, d, geometry))
            return false;
        geometry->ids[d] = row_length ? facts->ids[d] : with_idle(geometry->grid[d], lengths.idle[d]);
    }
    if (row_length) {
        geometry->ids[0] = (Span){geometry->grid[1].first * row_length, geometry->grid[1].end * row_length};
        geometry->step[0] = geometry->step[1] * row_length;
        geometry->step[1] = 1;
    }
    swap_dimensions(lane_dimension, geometry->ids);
    int64_t lane_step = geometry->step[0];
    geometry->step[0] = geometry->step[lane_dimension];
    geometry->step[lane_dimension] = lane_step;
    geometry->is_wasteful = !variant->rewrites.is_forced && is_wasteful(variant, facts, geometry);
    return (!row_length || geometry->grid[0].end == row_length) && geometry->global[2] <= MAX_GROUPS_IN_Y &&
           geometry->global[1] / geometry->local[1] <= MAX_GROUPS_IN_Y;
}
