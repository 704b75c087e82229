/* Makes, links and replaces the IR's values and blocks. */
#include "translate/ir/ir.h"

#include <string.h>

const IrOpInfo IR_OPS[IR_OP_COUNT] = {
#define IR_OP(name, rule, traits) {#name, RULE_##rule, TRAIT_##traits},
#include "translate/ir/ops.def"
#undef IR_OP
};

bool ir_can_speculate(const IrValue *value)
{
    if (ir_has_trait(value, TRAIT_DIVIDES) && !ir_is_real(value->type))
        return value->args[1]->op == IR_CONSTANT && value->args[1]->bits != 0;
    return value->op != IR_PHI && !(IR_OPS[value->op].traits & (TRAIT_READS | TRAIT_EFFECT));
}

bool ir_involves(const IrValue *value, IrType type)
{
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (value->args[i]->type == type)
            return true;
    return value->type == type;
}

bool ir_only_moves_bits(const IrValue *value)
{
    switch (value->op) {
    case IR_ATOMIC_ADD:
    case IR_ATOMIC_MIN:
    case IR_ATOMIC_MAX:
    case IR_BIN_ADD: return false;
    case IR_PHI:
    case IR_RESULT:
    case IR_SELECT:
    case IR_BITCAST:
    case IR_CHECK:
    case IR_FAULT:
    case IR_COPY:
    case IR_VECTOR:
    case IR_LANE:
    case IR_FIRST_ON: return true;
    default: return ir_is_access(value);
    }
}

IrOp ir_atomic_combiner(IrOp atomic)
{
    static const IrOp COMBINERS[IR_OP_COUNT] = {
        [IR_ATOMIC_ADD] = IR_ADD, [IR_ATOMIC_MIN] = IR_MIN, [IR_ATOMIC_MAX] = IR_MAX,
        [IR_ATOMIC_AND] = IR_AND, [IR_ATOMIC_OR] = IR_OR,   [IR_ATOMIC_XOR] = IR_XOR,
    };
    return COMBINERS[atomic];
}

IrOp ir_opposite(const IrValue *comparison)
{
    static const IrOp OPPOSITES[IR_OP_COUNT] = {
        [IR_EQ] = IR_NE, [IR_NE] = IR_EQ, [IR_LT] = IR_GE, [IR_GE] = IR_LT, [IR_GT] = IR_LE, [IR_LE] = IR_GT};
    IrOp op = comparison->op;
    /* With a NaN, `<` and `>=` are both false. */
    if (OPPOSITES[op] && op != IR_EQ && op != IR_NE && ir_is_real(comparison->args[0]->type))
        return 0;
    return OPPOSITES[op];
}

IrType ir_type_of(char letter)
{
    switch (letter) {
    case 'V': return IR_VOID;
    case 'J': return IR_LONG;
    case 'F': return IR_FLOAT;
    case 'D': return IR_DOUBLE;
    default: return IR_INT;
    }
}

IrFunction *ir_function_new(Arena *arena, Signature *signature)
{
    IrFunction *function = ARENA_NEW(arena, IrFunction);
    function->arena = arena;
    function->signature = signature;
    return function;
}

IrBlock *ir_block_new(IrFunction *function)
{
    IrBlock *block = ARENA_NEW(function->arena, IrBlock);
    block->id = function->blocks.count;
    VECTOR_PUSH(function->arena, &function->blocks, block);
    return block;
}

IrValue **ir_leaf_place(IrFunction *function, IrOp op, IrType type, int64_t which)
{
    int64_t key[] = {(int64_t)op << 8 | type, which};
    return (IrValue **)table_place(&function->leaves, function->arena, key, sizeof key);
}

IrValue *ir_constant(IrFunction *function, IrType type, int64_t bits)
{
    if (type == IR_INT)
        bits = (int32_t)bits;
    else if (type == IR_FLOAT)
        bits = (uint32_t)bits;
    IrValue **place = ir_leaf_place(function, IR_CONSTANT, type, bits);
    if (!*place) {
        *place = ir_value_new(function, IR_CONSTANT, type, 0, NULL);
        (*place)->bits = bits;
    }
    return *place;
}

typedef union {
    uint32_t bits;
    float number;
} FloatBits;

typedef union {
    int64_t bits;
    double number;
} DoubleBits;

IrValue *ir_real(IrFunction *function, IrType type, double number)
{
    if (type == IR_FLOAT)
        return ir_constant(function, type, (FloatBits){.number = (float)number}.bits);
    return ir_constant(function, type, (DoubleBits){.number = number}.bits);
}

double ir_real_value(const IrValue *constant)
{
    if (constant->type == IR_FLOAT)
        return (FloatBits){.bits = (uint32_t)constant->bits}.number;
    return (DoubleBits){.bits = constant->bits}.number;
}

IrValue *ir_leaf(IrFunction *function, IrOp op, IrType type, uint32_t index)
{
    IrValue **place = ir_leaf_place(function, op, type, index);
    if (!*place) {
        *place = ir_value_new(function, op, type, 0, NULL);
        (*place)->index = index;
    }
    return *place;
}

IrValue *ir_value_new(IrFunction *function, IrOp op, IrType type, uint32_t arg_count, IrValue *const *args)
{
    IrValue *value = ARENA_NEW(function->arena, IrValue);
    *value = (IrValue){.op = op, .type = type, .id = function->value_count++, .arg_count = arg_count};
    value->args = args ? arena_copy(function->arena, args, arg_count, sizeof(IrValue *))
                       : ARENA_ARRAY(function->arena, IrValue *, arg_count);
    return value;
}

void ir_insert(IrBlock *block, IrValue *before, IrValue *value)
{
    value->block = block;
    value->next = before;
    value->previous = before ? before->previous : block->last;
    *(value->previous ? &value->previous->next : &block->first) = value;
    *(before ? &before->previous : &block->last) = value;
}

void ir_remove(IrValue *value)
{
    *(value->previous ? &value->previous->next : &value->block->first) = value->next;
    *(value->next ? &value->next->previous : &value->block->last) = value->previous;
    value->block = NULL;
    value->previous = value->next = NULL;
}

IrValue *ir_phi_new(IrFunction *function, IrBlock *block, IrType type, uint32_t arg_count)
{
    IrValue *before = block->last && block->last->op == IR_PHI ? NULL : block->first;
    while (before && before->op == IR_PHI)
        before = before->next;
    IrValue *phi = ir_value_new(function, IR_PHI, type, arg_count, NULL);
    ir_insert(block, before, phi);
    return phi;
}

void ir_replace(IrValue *value, IrValue *replacement)
{
    if (!replacement->name && !ir_is_leaf(replacement))
        replacement->name = value->name;
    value->replacement = replacement;
    if (value->block)
        ir_remove(value);
}

IrValue *ir_resolve(IrValue *value)
{
    IrValue *last = value;
    while (last->replacement)
        last = last->replacement;
    while (value != last) {
        IrValue *next = value->replacement;
        value->replacement = last;
        value = next;
    }
    return last;
}

void ir_apply_replacements(IrFunction *function)
{
    for (uint32_t b = 0; b < function->blocks.count; b++)
        for (IrValue *value = function->blocks.items[b]->first; value; value = value->next)
            for (uint32_t i = 0; i < value->arg_count; i++)
                value->args[i] = ir_resolve(value->args[i]);
}

void ir_add_edge(IrFunction *function, IrBlock *from, IrBlock *to)
{
    from->successors[from->successor_count++] = to;
    VECTOR_PUSH(function->arena, &to->predecessors, from);
}

void ir_remove_edge(IrBlock *from, IrBlock *to)
{
    if (from->successors[0] == to)
        from->successors[0] = from->successors[1];
    from->successors[--from->successor_count] = NULL;
    uint32_t index = ir_predecessor_index(to, from);
    size_t after = --to->predecessors.count - index;
    memmove(&to->predecessors.items[index], &to->predecessors.items[index + 1], after * sizeof(IrBlock *));
    IR_EACH_PHI (phi, to) {
        memmove(&phi->args[index], &phi->args[index + 1], after * sizeof(IrValue *));
        phi->arg_count--;
    }
}

uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor)
{
    uint32_t index = 0;
    while (index < block->predecessors.count && block->predecessors.items[index] != predecessor)
        index++;
    return index;
}

IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, IrBlock *to)
{
    IrBlock *middle = ir_block_new(function);
    ir_insert(middle, NULL, ir_value_new(function, IR_JUMP, IR_VOID, 0, NULL));
    VECTOR_PUSH(function->arena, &middle->predecessors, from);
    middle->successors[middle->successor_count++] = to;
    from->successors[from->successors[0] == to ? 0 : 1] = middle;
    to->predecessors.items[ir_predecessor_index(to, from)] = middle;
    return middle;
}
