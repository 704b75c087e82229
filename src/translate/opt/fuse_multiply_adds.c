/* Under @FastMath, a sum and a product that nothing else uses become one fused operation. The driver's own
 * contraction cannot do this job, as it would also reach the exact code beside it. */
#include "translate/ir/builder.h"
#include "translate/opt/passes.h"

enum { MAX_CHAIN = 8 };

/* Whether the value is a fast operation of that kind, which serves only this sum. */
static bool is_private(const IrValue *value, IrOp op, const IrValue *sum, const uint32_t *use_counts)
{
    return value->op == op && value->is_fast && value->block == sum->block && use_counts[value->id] == 1;
}

static void make_fused(IrFunction *function, IrValue *value, IrValue *const args[3])
{
    value->op = IR_FMA;
    value->arg_count = 3;
    value->args = arena_copy(function->arena, args, 3, sizeof(IrValue *));
}

static bool fuse(IrFunction *function, IrValue *sum, uint32_t *use_counts)
{
    uint32_t side = !is_private(sum->args[0], IR_MUL, sum, use_counts);
    IrValue *product = sum->args[side];
    if (!is_private(product, IR_MUL, sum, use_counts))
        return false;
    IrValue *args[] = {product->args[0], product->args[1], sum->args[1 - side]};
    if (sum->op == IR_SUB) {
        IrBuilder builder = ir_builder_before(function, sum);
        IrValue **negated = &args[side ? 0 : 2];
        /* Two negations cancel, which gives their operand another use. */
        if ((*negated)->op == IR_NEG)
            use_counts[(*negated)->args[0]->id]++;
        *negated = ir_unary(&builder, IR_NEG, *negated);
    }
    ir_remove(product);
    make_fused(function, sum, args);
    return true;
}

/* The last of a chain of fused operations, if it adds a plain product; else null. */
static IrValue *last_link(IrValue *chain, const IrValue *sum, const uint32_t *use_counts)
{
    for (int length = 0; length < MAX_CHAIN && is_private(chain, IR_FMA, sum, use_counts); length++) {
        if (is_private(chain->args[2], IR_MUL, sum, use_counts))
            return chain;
        chain = chain->args[2];
    }
    return NULL;
}

/* x * x + y * y + c needs no plain product if c goes to the bottom. Only a leaf is sure to be known there. */
static bool sink_addend(IrFunction *function, IrValue *sum, const uint32_t *use_counts)
{
    uint32_t side = ir_is_leaf(sum->args[0]);
    IrValue *chain = sum->args[side];
    IrValue *link =
        sum->op == IR_ADD && ir_is_leaf(sum->args[1 - side]) ? last_link(chain, sum, use_counts) : NULL;
    if (!link)
        return false;
    IrValue *product = link->args[2];
    make_fused(function, product, (IrValue *[]){product->args[0], product->args[1], sum->args[1 - side]});
    ir_remove(chain);
    make_fused(function, sum, chain->args);
    return true;
}

bool opt_fuse_multiply_adds(IrFunction *function, Arena *scratch)
{
    uint32_t *use_counts = ARENA_ARRAY(scratch, uint32_t, function->value_count);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            for (uint32_t i = 0; i < value->arg_count; i++)
                use_counts[value->args[i]->id]++;

    bool changed = false;
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            if ((value->op == IR_ADD || value->op == IR_SUB) && value->is_fast && ir_is_real(value->type))
                changed |= fuse(function, value, use_counts) || sink_addend(function, value, use_counts);
    return changed;
}
