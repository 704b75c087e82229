/* Removes the values that no effect depends on. Checks and branches count as effects, so every exception and
 * every endless loop stays. */
#include "base/bitset.h"
#include "translate/opt/passes.h"

typedef struct {
    Arena *scratch;
    BitSet live;
    VECTOR(const IrValue *) pending;
} Marker;

static void mark(Marker *marker, const IrValue *value)
{
    if (bitset_has(marker->live, value->id))
        return;
    bitset_add(marker->live, value->id);
    VECTOR_PUSH(marker->scratch, &marker->pending, value);
}

bool opt_remove_dead_code(IrFunction *function, Arena *scratch)
{
    Marker marker = {.scratch = scratch, .live = bitset_new(scratch, function->value_count)};
    for (uint32_t i = 0; i < function->blocks.count; i++)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (ir_has_trait(value, TRAIT_EFFECT))
                mark(&marker, value);
    while (marker.pending.count) {
        const IrValue *value = marker.pending.items[--marker.pending.count];
        for (uint32_t i = 0; i < value->arg_count; i++)
            mark(&marker, value->args[i]);
    }

    bool changed = false;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        IR_EACH_VALUE (value, function->blocks.items[i]) {
            if (!bitset_has(marker.live, value->id)) {
                ir_remove(value);
                changed = true;
            }
        }
    }
    return changed;
}
