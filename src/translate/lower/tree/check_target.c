/* Refuses what the target cannot do with Java's results, even with the help of software. */
#include "translate/lower/tree/passes.h"

/* Such updates give the same in any order, so each half of a long can take its own, if no item looks on. */
static bool can_go_by_halves(Statements all, const IrValue *atomic)
{
    if (atomic->type != IR_LONG || atomic->is_volatile || tree_uses(all, atomic) ||
        (atomic->op != IR_ATOMIC_ADD && atomic->op != IR_ATOMIC_AND && atomic->op != IR_ATOMIC_OR &&
         atomic->op != IR_ATOMIC_XOR))
        return false;
    for (uint32_t s = 0; s < all.count; s++) {
        const IrValue *other = all.items[s]->value;
        if (performs_value(all.items[s]) && ir_has_trait(other, TRAIT_ATOMIC) &&
            other->index == atomic->index && other->op != atomic->op)
            return false;
    }
    return true;
}

static void check_operation(Lowering *lowering, Statements all, const IrValue *value)
{
    const Target *target = &lowering->request->target;
    Failure *failure = lowering->arena->failure;
    if (target->has_loose_floats && ir_involves(value, IR_FLOAT) && !value->is_fast &&
        !ir_only_moves_bits(value))
        fail_at(failure, FAILURE_REFUSED, value->source, "allow that with @FastMath",
                "the device does not round floats as Java does, or has no NaN");
    if (value->is_volatile && target->lacks_device_fence)
        fail_at(failure, FAILURE_REFUSED, value->source,
                "finish the work in a second launch, or use a reduction",
                "this atomic passes other data between items, and the device cannot keep that in order");
    if (!ir_has_trait(value, TRAIT_ATOMIC) || (value->type != IR_LONG && value->type != IR_DOUBLE))
        return;
    lowering->has_long_atomics = target->has_long_atomics;
    if (!target->has_long_atomics && !can_go_by_halves(all, value))
        fail_at(failure, FAILURE_REFUSED, value->source, "use an int or a float, or a reduction",
                "the device has no atomics on long or double, except for sums of longs whose old values go "
                "unused");
}

void lower_check_target(Lowering *lowering)
{
    Statements all = tree_list(lowering, lowering->body);
    for (uint32_t s = 0; s < all.count; s++)
        if (performs_value(all.items[s]))
            check_operation(lowering, all, all.items[s]->value);
}
