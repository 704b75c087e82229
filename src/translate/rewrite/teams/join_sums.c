/* Prepares a graph's exact sums for teams. A fold cannot follow branches, so `if (c) sum += t` becomes
 * `sum += c ? t : -0.0`, which has the same bits. */
#include "translate/ir/blocks.h"
#include "translate/ir/builder.h"
#include "translate/rewrite/rewrite.h"

/* The place of the term in `base + term`, `term + base` or `base - term`, or -1. */
static int term_place(const IrValue *sum, const IrValue *base)
{
    if ((sum->op != IR_ADD && sum->op != IR_SUB) || sum->is_fast)
        return -1;
    return sum->args[0] == base ? 1 : sum->op == IR_ADD && sum->args[1] == base ? 0 : -1;
}

static bool only_adds_to(const IrValue *phi, const IrValue *base)
{
    for (uint32_t i = 0; i < phi->arg_count; i++)
        if (ir_resolve(phi->args[i]) != base && term_place(ir_resolve(phi->args[i]), base) < 0)
            return false;
    return base->op == IR_PHI && base->block != phi->block;
}

static void add_after_join(IrFunction *function, IrValue *phi, IrValue *base)
{
    IrValue *term = ir_phi_new(function, phi->block, phi->type, phi->arg_count);
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        const IrValue *sum = ir_resolve(phi->args[i]);
        IrBuilder builder = ir_builder_before(function, phi->block->predecessors.items[i]->last);
        term->args[i] = sum == base ? ir_real(function, phi->type, -0.0) : sum->args[term_place(sum, base)];
        if (sum != base && sum->op == IR_SUB)
            term->args[i] = ir_unary(&builder, IR_NEG, term->args[i]);
    }
    IrBuilder builder = ir_builder_before(function, term->next);
    builder.is_fast = false;
    ir_replace(phi, ir_emit(&builder, IR_ADD, phi->type, 0, 2, (IrValue *[]){base, term}));
}

void rewrite_join_sums(Lowering *lowering)
{
    IrFunction *function = lowering->function;
    IrCfg cfg = ir_cfg(lowering->arena, function);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        IrBlock *block = function->blocks.items[b];
        if (!cfg.loops[b] || ir_is_loop_header(&cfg, block))
            continue;
        IR_EACH_PHI (phi, block) {
            IrValue *first = ir_resolve(phi->args[0]);
            IrValue *bases[] = {first, first->arg_count == 2 ? first->args[0] : first,
                                first->arg_count == 2 ? first->args[1] : first};
            for (size_t i = 0; ir_is_real(phi->type) && phi->block && i < COUNT_OF(bases); i++)
                if (bases[i]->block == cfg.loops[b]->header && only_adds_to(phi, bases[i]))
                    add_after_join(function, phi, bases[i]);
        }
    }
    ir_apply_replacements(function);
}
