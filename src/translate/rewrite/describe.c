/* Names a variant's rewrites, for users. */
#include "base/text.h"
#include "translate/rewrite/rewrite.h"

const char *rewrite_describe(Arena *arena, const Rewrites *rewrites)
{
    const TeamShape *team = &rewrites->team;
    Text text = {.arena = arena};
    if (rewrites->lanes * rewrites->rows > 1)
        text_format(&text, ", %u lanes", rewrites->lanes * rewrites->rows);
    if (team->size > 1)
        text_format(&text, ", teams of %u", team->size);
    const struct {
        bool holds;
        const char *name;
    } others[] = {{team->is_across, "side by side"},
                  {team->folds_together, "folded together"},
                  {team->spans_groups != 0, "several groups each"},
                  {team->shares_long_items, "teams for long items"},
                  {rewrites->has_vector_loops, "vector loops"},
                  {rewrites->product_depth != 0, "product tiles"},
                  {rewrites->has_tiles, "tiles"},
                  {rewrites->repeats != 0, "bins"},
                  {rewrites->has_fixed_bounds, "fixed bounds"},
                  {rewrites->is_split, "grid"},
                  {rewrites->lane_dimension != 0, "ids swapped"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].holds)
            text_format(&text, ", %s", others[i].name);
    return text_string(&text);
}
