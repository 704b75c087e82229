/* Under @FastMath, a sum and a product that nothing else uses become one fused operation. The driver's own
 * contraction cannot do this job, as it would also reach the exact code beside it. */
#include "translate/ir/builder.h"
#include "translate/opt/passes.h"

static bool is_fusible(const IrValue *product, const IrValue *sum, const uint32_t *use_counts)
{
    return product->op == IR_MUL && product->is_fast && product->block == sum->block &&
           use_counts[product->id] == 1;
}

static bool fuse(IrFunction *function, IrValue *sum, const uint32_t *use_counts)
{
    uint32_t side = !is_fusible(sum->args[0], sum, use_counts);
    IrValue *product = sum->args[side];
    if (!is_fusible(product, sum, use_counts))
        return false;
    IrValue *args[] = {product->args[0], product->args[1], sum->args[1 - side]};
    if (sum->op == IR_SUB) {
        IrBuilder builder = ir_builder_before(function, sum);
        IrValue **negated = &args[side ? 0 : 2];
        *negated = ir_unary(&builder, IR_NEG, *negated);
    }
    ir_remove(product);
    sum->op = IR_FMA;
    sum->arg_count = COUNT_OF(args);
    sum->args = arena_copy(function->arena, args, COUNT_OF(args), sizeof(IrValue *));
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
                changed |= fuse(function, value, use_counts);
    return changed;
}
