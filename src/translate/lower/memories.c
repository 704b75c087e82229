/* Makes memories plain: each private one gets its size, its atomics become loads and stores (no other item
 * can see it), and a store to booleans keeps only the low bit. */
#include "translate/ir/builder.h"
#include "translate/lower/passes.h"

enum { MAX_PRIVATE_BYTES = 1 << 20 };

static void fix_capacity(Tree *tree, uint32_t index)
{
    Memory *memory = &tree->function->signature->memories.items[index];
    if (!memory->capacity) {
        memory->capacity = tree->request->capacities ? tree->request->capacities[index] : UINT32_MAX;
        if (!memory->capacity)
            memory->capacity = 1;
        ir_replace(ir_leaf(tree->function, IR_CAPACITY, IR_INT, index), tree_int(tree, memory->capacity));
    }
    tree->variant->private_bytes += (size_t)memory->capacity * memory->banks * element_size(memory->element);
    if (tree->variant->private_bytes > MAX_PRIVATE_BYTES)
        fail_at(tree->arena->failure, FAILURE_REFUSED, memory->source,
                "give the array a small constant length, or allocate it outside the kernel",
                "the arrays made in the kernel may take more than %d KiB", MAX_PRIVATE_BYTES >> 10);
}

static IrValue *bits_of(IrBuilder *builder, IrValue *value)
{
    return value->type == IR_FLOAT ? ir_build(builder, IR_BITCAST, IR_INT, 1, &value) : value;
}

IrOp atomic_combiner(IrOp atomic)
{
    static const IrOp COMBINERS[IR_OP_COUNT] = {
        [IR_ATOMIC_ADD] = IR_ADD, [IR_ATOMIC_MIN] = IR_MIN, [IR_ATOMIC_MAX] = IR_MAX,
        [IR_ATOMIC_AND] = IR_AND, [IR_ATOMIC_OR] = IR_OR,   [IR_ATOMIC_XOR] = IR_XOR,
    };
    return COMBINERS[atomic];
}

static IrValue *updated(IrBuilder *builder, const IrValue *atomic, IrValue *old)
{
    if (atomic->op == IR_ATOMIC_EXCHANGE)
        return atomic->args[1];
    if (atomic->op != IR_ATOMIC_COMPARE_EXCHANGE)
        return ir_binary(builder, atomic_combiner(atomic->op), old, atomic->args[1]);
    IrValue *is_expected =
        ir_binary(builder, IR_EQ, bits_of(builder, old), bits_of(builder, atomic->args[1]));
    return ir_select(builder, is_expected, atomic->args[2], old);
}

static void make_plain(IrFunction *function, IrValue *atomic)
{
    IrBuilder builder = ir_builder_before(function, atomic);
    IrValue *old = ir_emit(&builder, IR_LOAD, atomic->type, atomic->index, 1, atomic->args);
    if (atomic->op != IR_ATOMIC_LOAD)
        ir_emit(&builder, IR_STORE, IR_VOID, atomic->index, 2,
                (IrValue *[]){atomic->args[0], updated(&builder, atomic, old)});
    ir_replace(atomic, old);
}

static void keep_low_bit(IrFunction *function, IrValue *store)
{
    IrBuilder builder = ir_builder_before(function, store);
    IrValue *value = store->args[1];
    if (value->op != IR_CONVERT || value->args[0]->type != IR_BOOL)
        store->args[1] = ir_binary(&builder, IR_AND, value, ir_int(&builder, 1));
}

void lower_memories(Tree *tree)
{
    IrFunction *function = tree->function;
    for (uint32_t m = 0; m < function->signature->memories.count; m++)
        if (function->signature->memories.items[m].kind == MEMORY_PRIVATE)
            fix_capacity(tree, m);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            if (ir_has_trait(value, TRAIT_ATOMIC) && memory_of(tree, value)->kind == MEMORY_PRIVATE)
                make_plain(function, value);
            else if (value->op == IR_STORE && memory_of(tree, value)->element == 'Z')
                keep_low_bit(function, value);
        }
    ir_apply_replacements(function);
}
