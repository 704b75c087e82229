/* Fits a rewritten variant to a launch. */
#include "translate/rewrite/premises.h"

enum {
    MIN_TILED_ITERATIONS = 128,
    MAX_GROUPS_IN_Y = 65535, /* NVIDIA's limit */
};

static int64_t round_up(int64_t number, int64_t step)
{
    return (number + step - 1) / step * step;
}

static int64_t length_of(Span span)
{
    return span.end - span.first;
}

/* Narrows the ids, and finds the length of a row if the id is split. */
static bool apply_premises(const Variant *variant, const LaunchFacts *facts, Span ids[3], int64_t *row_length)
{
    for (uint32_t i = 0; i < variant->premises->list.count; i++) {
        const Premise *premise = &variant->premises->list.items[i];
        int64_t term = premise_term_value(premise->term, facts);
        bool must_divide = premise->kind == PREMISE_MULTIPLE || premise->kind == PREMISE_ROW_LENGTH;
        if ((must_divide && term % variant->rewrites.lanes) ||
            (premise->kind == PREMISE_ROW_LENGTH && term <= 0) ||
            (premise->kind == PREMISE_LONG_LOOP && term < MIN_TILED_ITERATIONS))
            return false;
        if (premise->kind == PREMISE_ROW_LENGTH)
            *row_length = term;
        if (premise->kind == PREMISE_ID_BELOW && term < ids[premise->dimension].end)
            ids[premise->dimension].end = term;
    }
    return true;
}

/* Whether much of the launch would be padding, or left to the plain variant. */
static bool is_wasteful(const Variant *variant, const LaunchFacts *facts, const Cover *cover)
{
    double covered = 1;
    double wanted = 1;
    double launched = variant->rewrites.lanes * variant->rewrites.rows;
    for (uint32_t d = 0; d < 3; d++) {
        covered *= (double)length_of(cover->ids[d]);
        wanted *= (double)length_of(facts->ids[d]);
        launched *= (double)cover->global[d];
    }
    return 2 * covered < wanted || 2 * covered < launched;
}

bool variant_cover(const Variant *variant, const LaunchFacts *facts, Cover *cover)
{
    const Rewrites *rewrites = &variant->rewrites;
    *cover = (Cover){.ids = {facts->ids[0], facts->ids[1], facts->ids[2]}, .dimensions = 3};
    int64_t row_length = 0;
    if (!apply_premises(variant, facts, cover->ids, &row_length) || length_of(cover->ids[0]) <= 0 ||
        (row_length && (facts->global_size[1] > 1 || facts->global_size[2] > 1)))
        return false;
    for (uint32_t d = 0; d < 3; d++)
        cover->grid[d] = cover->ids[d];
    if (row_length) {
        cover->grid[0] = (Span){0, row_length};
        cover->grid[1] =
            (Span){round_up(cover->ids[0].first, row_length) / row_length, cover->ids[0].end / row_length};
    } else if (rewrites->is_aligned) {
        cover->grid[0].first = round_up(cover->grid[0].first, rewrites->lanes);
    }
    const int64_t spans[3] = {rewrites->lanes, rewrites->rows, 1};
    for (uint32_t d = 0; d < 3; d++) {
        cover->local[d] = d < 2 ? rewrites->group[d] : 1;
        cover->step[d] = spans[d] * (variant->premises->needs_whole_groups ? (int64_t)cover->local[d] : 1);
        cover->grid[d].end -= length_of(cover->grid[d]) % cover->step[d];
        if (length_of(cover->grid[d]) <= 0 || (row_length && d == 0 && cover->grid[0].end != row_length))
            return false;
        cover->global[d] = round_up(length_of(cover->grid[d]) / spans[d], (int64_t)cover->local[d]);
        if (!row_length)
            cover->ids[d] = cover->grid[d];
    }
    if (row_length) {
        cover->ids[0] = (Span){cover->grid[1].first * row_length, cover->grid[1].end * row_length};
        cover->step[0] = cover->step[1] * row_length;
        cover->step[1] = 1;
    }
    return cover->global[1] / cover->local[1] <= MAX_GROUPS_IN_Y &&
           (rewrites->is_forced || !is_wasteful(variant, facts, cover));
}
