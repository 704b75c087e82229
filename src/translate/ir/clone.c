/* Copies a function, so that a variant can change it while the translation stays shared. */
#include "translate/ir/ir.h"

#define COPY_VECTOR(arena, vector)                                                                   \
    ((vector)->items = arena_copy(arena, (vector)->items, (vector)->count, sizeof *(vector)->items), \
     (vector)->capacity = (vector)->count)

static Signature *clone_signature(Arena *arena, const Signature *original)
{
    Signature *signature = arena_copy(arena, original, 1, sizeof *original);
    COPY_VECTOR(arena, &signature->parameters);
    COPY_VECTOR(arena, &signature->memories);
    COPY_VECTOR(arena, &signature->sites);
    return signature;
}

/* The copy's arguments still point into the original. */
static IrValue *twin_of(IrFunction *clone, IrValue **twins, const IrValue *value)
{
    if (twins[value->id])
        return twins[value->id];
    IrValue *twin = twins[value->id] = arena_copy(clone->arena, value, 1, sizeof *value);
    twin->args = arena_copy(clone->arena, value->args, value->arg_count, sizeof(IrValue *));
    if (ir_is_leaf(value))
        *ir_leaf_place(clone, value->op, value->type, value->op == IR_CONSTANT ? value->bits : value->index) =
            twin;
    return twin;
}

IrFunction *ir_function_clone(Arena *arena, const IrFunction *function)
{
    IrFunction *clone = ir_function_new(arena, clone_signature(arena, function->signature));
    clone->has_full_precision = function->has_full_precision;
    clone->has_unseen_reads = function->has_unseen_reads;
    clone->reads_volatile = function->reads_volatile;
    IrValue **twins = ARENA_ARRAY(arena, IrValue *, function->value_count);
    clone->value_count = function->value_count;
    for (uint32_t b = 0; b < function->blocks.count; b++)
        ir_block_new(clone);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const IrBlock *original = function->blocks.items[b];
        IrBlock *block = clone->blocks.items[b];
        for (uint32_t i = 0; i < original->predecessors.count; i++)
            VECTOR_PUSH(arena, &block->predecessors,
                        clone->blocks.items[original->predecessors.items[i]->id]);
        block->successor_count = original->successor_count;
        for (uint32_t i = 0; i < original->successor_count; i++)
            block->successors[i] = clone->blocks.items[original->successors[i]->id];
        for (const IrValue *value = original->first; value; value = value->next) {
            IrValue *twin = twin_of(clone, twins, value);
            ir_insert(block, NULL, twin);
            for (uint32_t i = 0; i < value->arg_count; i++)
                twin->args[i] = twin_of(clone, twins, value->args[i]);
        }
    }
    return clone;
}
