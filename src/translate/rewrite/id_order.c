/* Neighbouring work-items should touch neighbouring elements, whichever of the kernel's ids it is that runs
 * along memory. So that id may change places with the first. */
#include "translate/rewrite/rewrite.h"
#include "translate/rewrite/strides.h"

/* A scattered store costs more than a scattered load, which a cache may serve. */
enum { LOAD_COST = 2, STORE_COST = 3, ROUNDS_GUESSED = 16, MAX_WEIGHT = 1 << 24, LEAST_LANE_IDS = 8 };

static const Stride *strides_of_id(const Lowering *lowering, uint32_t dimension)
{
    return strides_find(lowering, tree_list(lowering, lowering->body),
                        ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, dimension), 1);
}

static const IrValue *global_access_of(const Lowering *lowering, const Statement *statement)
{
    const IrValue *access = access_of(statement);
    return access && !is_declared_in_kernel(memory_of(lowering, access)) ? access : NULL;
}

typedef struct {
    uint64_t far, near;
} Spreading;

/* What follows a loop is in the arm of its test, and is not repeated. */
static void weigh(const Lowering *lowering, const Stride *strides, const Statement *first, uint64_t outer,
                  uint64_t weight, Spreading *total)
{
    for (const Statement *statement = first; statement; statement = statement->next) {
        const IrValue *access = global_access_of(lowering, statement);
        uint64_t cost = access ? weight * (access->op == IR_LOAD ? LOAD_COST : STORE_COST) : 0;
        total->far += access && stride_is_far(lowering, strides, access) ? cost : 0;
        total->near += access && stride_is_near(lowering, strides, access) ? cost : 0;
        if (statement->kind == STATEMENT_LOOP)
            weigh(lowering, strides, statement->body, weight,
                  weight < MAX_WEIGHT ? weight * ROUNDS_GUESSED : weight, total);
        else
            weigh(lowering, strides, statement->body, weight, outer, total);
        outer = statement->kind == STATEMENT_IF && !tree_only_faults(statement->body) ? weight : outer;
    }
}

uint32_t rewrite_best_lane_dimension(const Lowering *lowering)
{
    const LaunchFacts *sample = lowering->request->sample;
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t d = 0; d < 3 && !lowering->is_split; d++) {
        Spreading spreading = {0};
        weigh(lowering, strides_of_id(lowering, d), lowering->body, 1, 1, &spreading);
        bool is_wide =
            !sample || sample->global_size[d] >= LEAST_LANE_IDS || lowering->request->rewrites.is_forced;
        if (spreading.far < least && (d == 0 || (spreading.near && is_wide))) {
            best = d;
            least = spreading.far;
        }
    }
    return best;
}

bool rewrite_is_transpose(const Lowering *lowering)
{
    const Stride *by_lane = strides_of_id(lowering, 0);
    const Stride *by_row = strides_of_id(lowering, 1);
    Statements all = tree_list(lowering, lowering->body);
    for (uint32_t s = 0; s < all.count; s++) {
        const IrValue *access = global_access_of(lowering, all.items[s]);
        if (access && stride_is_far(lowering, by_lane, access) && stride_is_near(lowering, by_row, access))
            return true;
    }
    return false;
}

void rewrite_swap_ids(Lowering *lowering)
{
    IrFunction *function = lowering->function;
    uint32_t other = lowering->request->rewrites.lane_dimension;
    IrValue *first = lowering->item[0];
    IrValue *second = lowering->item[other];
    first->index = other;
    second->index = 0;
    *ir_leaf_place(function, IR_GLOBAL_ID, IR_INT, 0) = second;
    *ir_leaf_place(function, IR_GLOBAL_ID, IR_INT, other) = first;
}
