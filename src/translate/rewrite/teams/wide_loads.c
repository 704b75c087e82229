/* A GPU's load unit takes as long over a warp's bytes as over its vectors. But stores and other loads would
 * then spread out, so this is only for loops that do nothing with memory but read along it. */
#include "translate/rewrite/teams/wide_loads.h"

#include "translate/rewrite/premises.h"
#include "translate/rewrite/sums.h"

enum { MAX_WIDTH = 4, MAX_VECTOR_BYTES = 16 };

static bool is_multiple_in_sample(const Lowering *lowering, const IrValue *factor, uint32_t width)
{
    const LaunchFacts *sample = lowering->request->sample;
    return factor && sample && premise_is_launch_term(factor) &&
           premise_term_value(factor, sample) % (int32_t)width == 0;
}

/* Whether the first round's position is a multiple of the width, if the factors that this adds to `assumed`
 * are. */
static bool starts_aligned(const Lowering *lowering, const CountedLoop *counted, IrValue *position,
                           IrValue *start, uint32_t width, Values *assumed)
{
    Sum sum = {0};
    sum_add(&sum, 1, position);
    sum_add(&sum, -1, counted->counter);
    sum_add(&sum, 1, start);
    for (const Summand *summand = sum.summands; summand < sum.summands + sum.count; summand++) {
        IrValue *factor =
            is_multiple_in_sample(lowering, summand->right, width) ? summand->right : summand->left;
        if (summand->times % width == 0)
            continue;
        if (!is_multiple_in_sample(lowering, factor, width))
            return false;
        VECTOR_PUSH(lowering->arena, assumed, factor);
    }
    return !sum.is_too_long;
}

static bool find_loads(const Lowering *lowering, const DealtLoop *dealt, WideLoads *wide)
{
    const CountedLoop *counted = &dealt->counted;
    for (uint32_t s = 0; s < counted->round.count; s++) {
        IrValue *load = counted->round.items[s]->value;
        if (counted->round.items[s]->kind != STATEMENT_DO || load->op != IR_LOAD)
            continue;
        /* An array that has become the team's has new positions, whose strides are not known. */
        if (memory_of(lowering, load)->kind == MEMORY_LOCAL)
            return false;
        Stride stride = dealt->strides[load->args[0]->id];
        if (stride_is_zero(stride))
            continue;
        if (stride.is_rough || stride.factor || stride.constant != 1 || load->args[0]->type != IR_INT ||
            memory_of(lowering, load)->kind == MEMORY_PRIVATE || !counted_loop_always_does(counted, load))
            return false;
        wide->width = (uint32_t)smaller(
            wide->width, MAX_VECTOR_BYTES / (int64_t)element_size(memory_of(lowering, load)->element));
        VECTOR_PUSH(lowering->arena, &wide->loads, load);
    }
    return wide->loads.count > 0;
}

/* A matrix that streams through would drive what all items share, and other kernels' data, out of the caches.
 */
static IrOp choose_op(const Lowering *lowering, const DealtLoop *dealt, const IrValue *load, uint32_t width)
{
    const Target *target = &lowering->request->target;
    const Memory *memory = memory_of(lowering, load);
    /* A CPU may work on the host's array where it is, however that is aligned. */
    if (target->is_cpu)
        return IR_LOAD;
    bool may_stream = target->has_volta_ptx && !dealt->is_repeated && !memory->is_written &&
                      width * element_size(memory->element) == MAX_VECTOR_BYTES;
    for (uint32_t i = 0; may_stream && i < dealt->streamed.count; i++)
        if (dealt->streamed.items[i] == load)
            return IR_LOAD_STREAMING;
    return IR_LOAD_ALIGNED;
}

WideLoads wide_loads_find(Lowering *lowering, const DealtLoop *dealt)
{
    const CountedLoop *counted = &dealt->counted;
    WideLoads wide = {.width = MAX_WIDTH};
    Values assumed = {0};
    bool is_possible = lowering->request->rewrites.is_aligned && counted->step == 1 && !counted->may_fault &&
                       !counted->has_effects && !counted->has_inner_loop &&
                       find_loads(lowering, dealt, &wide);
    for (uint32_t i = 0; is_possible && i < wide.loads.count; i++)
        is_possible = starts_aligned(lowering, counted, wide.loads.items[i]->args[0], dealt->start,
                                     wide.width, &assumed);
    for (uint32_t i = 0; is_possible && i < assumed.count; i++)
        premise_add(lowering, PREMISE_MULTIPLE, wide.width, assumed.items[i]);
    wide.ops = ARENA_ARRAY(lowering->arena, IrOp, wide.loads.count);
    for (uint32_t i = 0; is_possible && i < wide.loads.count; i++)
        wide.ops[i] = choose_op(lowering, dealt, wide.loads.items[i], wide.width);
    return is_possible ? wide : (WideLoads){.width = 1};
}

IrValue **wide_loads_add(Cursor *at, const WideLoads *wide, const CountedLoop *counted, IrValue *counter)
{
    Lowering *lowering = at->lowering;
    IrValue **vectors = ARENA_ARRAY(lowering->arena, IrValue *, wide->loads.count);
    IrValue **twins = ARENA_ARRAY(lowering->arena, IrValue *, lowering->function->value_count);
    twins[counted->counter->id] = counter;
    for (uint32_t i = 0; i < wide->loads.count; i++) {
        const IrValue *load = wide->loads.items[i];
        vectors[i] =
            add_load(at, load->index, load->type, counted_loop_add_again(at, counted, twins, load->args[0]));
        vectors[i]->lanes = (uint8_t)wide->width;
        vectors[i]->op = wide->ops[i];
    }
    return vectors;
}

void wide_loads_add_round(Cursor *at, const WideLoads *wide, IrValue *const *vectors, const Round *round,
                          uint32_t lane)
{
    Statement *copy = add_statement(at, tree_copy(at->lowering, round->scope));
    for (const Statement *original = round->scope->body, *twin = copy->body; vectors && original;
         original = original->next, twin = twin->next)
        for (uint32_t i = 0; i < wide->loads.count; i++)
            if (original->kind == STATEMENT_DO && original->value == wide->loads.items[i]) {
                expression_become_copy(twin->value, vectors[i]);
                twin->value->op = IR_LANE;
                twin->value->index = lane;
            }
}
