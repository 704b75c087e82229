/* Replaces each phi that can only ever hold one other value, cycles of phis included.
 *
 * Values flow along phi arguments, starting from the values that are not phis. A phi equals a value exactly
 * if that value dominates it in this graph, so this is the iterative algorithm for dominators of Cooper,
 * Harvey and Kennedy. */
#include "translate/opt/passes.h"

typedef struct {
    uint32_t rank;   /* of a phi, from 1 in the order of blocks; 0 for any other value */
    bool is_visited; /* of a phi */
    IrValue *source; /* the nearest value that everything in it comes through, or null */
} PhiSources;

static IrValue *common_source(const PhiSources *sources, IrValue *left, IrValue *right)
{
    while (left && right && left != right) {
        if (sources[left->id].rank > sources[right->id].rank)
            left = sources[left->id].source;
        else
            right = sources[right->id].source;
    }
    return left == right ? left : NULL;
}

static bool update(PhiSources *sources, const IrValue *phi)
{
    PhiSources *own = &sources[phi->id];
    IrValue *source = NULL;
    bool is_first = true;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        IrValue *arg = phi->args[i];
        if (arg->op == IR_PHI && !sources[arg->id].is_visited)
            continue;
        source = is_first ? arg : common_source(sources, source, arg);
        is_first = false;
    }
    bool changed = !own->is_visited || own->source != source;
    own->is_visited = true;
    own->source = source;
    return changed;
}

bool opt_simplify_phis(IrFunction *function, Arena *scratch)
{
    PhiSources *sources = ARENA_ARRAY(scratch, PhiSources, function->value_count);
    VECTOR(IrValue *) phis = {0};
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        IR_EACH_PHI (phi, function->blocks.items[i]) {
            VECTOR_PUSH(scratch, &phis, phi);
            sources[phi->id].rank = phis.count;
        }
    }
    for (bool is_settled = false; !is_settled;) {
        is_settled = true;
        for (uint32_t i = 0; i < phis.count; i++)
            is_settled &= !update(sources, phis.items[i]);
    }

    bool changed = false;
    for (uint32_t i = 0; i < phis.count; i++) {
        IrValue *source = sources[phis.items[i]->id].source;
        if (source) {
            ir_replace(phis.items[i], ir_resolve(source));
            changed = true;
        }
    }
    if (changed)
        ir_apply_replacements(function);
    return changed;
}
