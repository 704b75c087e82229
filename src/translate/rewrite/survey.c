/* Looks at a kernel to see which rewrites are legal and which may pay. */
#include "translate/rewrite/rewrite.h"
#include "translate/rewrite/widener.h"

enum { ASSUMED_ITERATIONS = 16, MAX_WEIGHT = 1 << 24, MAX_PRIVATE_BYTES = 1024 };
/* An operation that runs lane by lane under a mask costs this much more, since each lane takes a branch that
 * is hard to predict. */
enum { MASKED_LANE_COST = 4 };

typedef struct {
    const Lowering *lowering;
    Uniformity uniformity;
    /* Each lane would get its own copy of such a function, which some drivers take minutes to compile. */
    bool has_software_functions;
    Survey result;
} Surveyor;

/* An item that waits for another one would wait for ever if they were lanes of one work-item. */
static bool may_wait(const IrValue *value)
{
    return value->op == IR_ATOMIC_LOAD || value->op == IR_ATOMIC_EXCHANGE ||
           value->op == IR_ATOMIC_COMPARE_EXCHANGE;
}

static void survey_operation(Surveyor *s, const IrValue *value, uint64_t weight, bool is_masked)
{
    Survey *result = &s->result;
    Spread spread = s->uniformity.values[value->id];
    result->size++;
    result->work += weight;
    result->has_masked_accesses |= is_masked && ir_is_access(value);
    s->has_software_functions |= ir_has_trait(value, TRAIT_INEXACT) && value->type == IR_DOUBLE &&
                                 spread.by_lane && !s->lowering->request->target.has_doubles;
    if (ir_has_trait(value, TRAIT_INEXACT))
        result->math_calls += value->type == IR_DOUBLE ? 2 : 1;
    result->masked += is_masked ? weight : 0;
    uint64_t weight_apart = is_masked ? MASKED_LANE_COST * weight : weight;
    if (weight > 1 && may_wait(value))
        result->can_rewrite = false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        result->has_rows |= value->args[i]->op == IR_GLOBAL_ID && value->args[i]->index == 1;
    if (value->op == IR_LOAD || value->op == IR_STORE) {
        const IrValue *position = value->args[0];
        if (spread.by_lane && !widen_is_mostly_consecutive(&s->uniformity, position))
            result->lane_by_lane += weight_apart;
    } else if (spread.by_lane && !widen_has_vector_form(s->lowering, value)) {
        result->lane_by_lane += weight_apart;
    }
    if (value->op == IR_LOAD && weight > 1 && spread.by_lane != spread.by_row)
        *(spread.by_row ? &result->shared_by_lanes : &result->shared_by_rows) += weight;
}

static void survey_sequence(Surveyor *s, const Statement *first, const Statement *loop, uint64_t weight)
{
    uint32_t carried = 0;
    for (const Statement *statement = first; statement; statement = statement->next) {
        const Divergence *divergence = &s->uniformity.statements[statement->id];
        if (statement->kind == STATEMENT_DO) {
            survey_operation(s, statement->value, weight, divergence->is_divergent);
        } else if (statement->kind == STATEMENT_LOOP) {
            s->result.has_loops = true;
            s->result.loop_count++;
            s->result.has_parting_loops |= divergence->reconverges;
            survey_sequence(s, statement->body, statement,
                            weight < MAX_WEIGHT ? weight * ASSUMED_ITERATIONS : weight);
        } else if (statement->kind == STATEMENT_IF && tree_only_hands_back(s->lowering, statement->body)) {
            /* It takes room, but hardly ever time. */
            s->result.size += tree_list(s->lowering, statement->body).count;
        } else if (statement->variable && loop && statement->target == loop) {
            carried += !is_uniform(s->uniformity.values[statement->variable->id]);
        } else {
            survey_sequence(s, statement->body, loop, weight);
        }
    }
    if (carried > s->result.carried)
        s->result.carried = carried;
}

Survey rewrite_survey(Lowering *lowering)
{
    Surveyor s = {.lowering = lowering, .uniformity = uniformity_in_usual_lanes(lowering)};
    s.result.can_rewrite = !lowering->has_dispatch;
    s.result.can_fix_bounds = lowering->variant->rewrites.has_fixed_bounds;
    s.result.can_split = lowering->is_split;
    s.result.has_private_memory = lowering->variant->private_bytes > 0;
    survey_sequence(&s, lowering->body, NULL, 1);
    s.result.can_bin = rewrite_can_bin(lowering);
    s.result.can_widen = s.result.can_rewrite && !s.has_software_functions &&
                         lowering->variant->private_bytes <= MAX_PRIVATE_BYTES;
    s.result.lane_dimension = rewrite_best_lane_dimension(lowering);
    s.result.is_transpose = rewrite_is_transpose(lowering);
    if (s.result.can_widen)
        s.result.product = rewrite_survey_product(lowering);
    if (s.result.can_widen)
        rewrite_tiles(lowering);
    s.result.can_tile = lowering->variant->rewrites.has_tiles;
    return s.result;
}
