#include "ir_interpreter.h"

#include <stdlib.h>

enum { MAX_BLOCKS_RUN = 1500, MAX_PHIS = 64 };

typedef struct {
    World *world;
    const int32_t *ids;
    int64_t *values;
} Item;

static int64_t divide(IrOp op, int64_t a, int64_t b)
{
    int64_t quotient = b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
    int64_t remainder = b == -1 ? 0 : a % b;
    bool rounded_up = remainder != 0 && (a < 0) != (b < 0);
    switch (op) {
    case IR_DIV: return quotient;
    case IR_REM: return remainder;
    case IR_FLOOR_DIV: return quotient - rounded_up;
    default: return rounded_up ? remainder + b : remainder;
    }
}

static uint64_t unwrapped(IrOp op, IrType from, int64_t a, int64_t b)
{
    uint64_t x = from == IR_INT ? (uint32_t)a : (uint64_t)a;
    uint64_t y = from == IR_INT ? (uint32_t)b : (uint64_t)b;
    uint64_t count = y & (from == IR_INT ? 31 : 63);
    switch (op) {
    case IR_ADD: return x + y;
    case IR_SUB: return x - y;
    case IR_MUL: return x * y;
    case IR_DIV:
    case IR_REM:
    case IR_FLOOR_DIV:
    case IR_FLOOR_MOD: return (uint64_t)divide(op, a, b);
    case IR_UNSIGNED_DIV: return x / y;
    case IR_UNSIGNED_REM: return x % y;
    case IR_NEG: return 0 - x;
    case IR_ABS: return a < 0 ? 0 - x : x;
    case IR_MIN: return a < b ? x : y;
    case IR_MAX: return a > b ? x : y;
    case IR_AND: return x & y;
    case IR_OR: return x | y;
    case IR_XOR: return x ^ y;
    case IR_NOT: return !x;
    case IR_SHL: return x << count;
    case IR_SHR: return (uint64_t)(a >> count);
    case IR_USHR: return x >> count;
    case IR_BIT_COUNT: return (uint64_t)__builtin_popcountll(x);
    case IR_EQ: return a == b;
    case IR_NE: return a != b;
    case IR_LT: return a < b;
    case IR_LE: return a <= b;
    case IR_GT: return a > b;
    case IR_GE: return a >= b;
    case IR_BELOW: return x < y;
    case IR_CONVERT: return (uint64_t)a;
    case IR_TO_BYTE: return ((x & 0xff) ^ 0x80) - 0x80;
    case IR_TO_CHAR: return x & 0xffff;
    default: abort();
    }
}

int64_t interpret_operation(IrOp op, IrType type, IrType from, int64_t a, int64_t b)
{
    uint64_t result = unwrapped(op, from, a, b);
    return type == IR_INT ? (int32_t)(uint32_t)result : (int64_t)result;
}

static int64_t value_of(const Item *item, const IrValue *value)
{
    const LaunchFacts *facts = &item->world->facts;
    switch (value->op) {
    case IR_CONSTANT: return value->bits;
    case IR_PARAMETER: return item->world->parameters[value->index];
    case IR_GLOBAL_ID: return item->ids[value->index];
    case IR_LOCAL_ID: return item->ids[value->index] % facts->local_size[value->index];
    case IR_GROUP_ID: return item->ids[value->index] / facts->local_size[value->index];
    case IR_GLOBAL_SIZE: return facts->global_size[value->index];
    case IR_LOCAL_SIZE: return facts->local_size[value->index];
    default: return item->values[value->id];
    }
}

static int64_t access_memory(const Item *item, const IrValue *value, int64_t position)
{
    World *world = item->world;
    if (position < 0 || position >= world->memories[value->index].length)
        abort();
    if (value->op == IR_STORE) {
        world->elements[value->index][position] = (int32_t)value_of(item, value->args[1]);
        world->was_written[value->index][position] = true;
    }
    world->users[value->index][position] |= (uint64_t)1 << (item->ids[1] * WORLD_MAX_WIDTH + item->ids[0]);
    world->was_read[value->index][position] |= !world->was_written[value->index][position];
    return world->elements[value->index][position];
}

static int64_t compute(const Item *item, const IrValue *value)
{
    int64_t a = value_of(item, value->args[0]);
    if (ir_is_access(value))
        return access_memory(item, value, a);
    if (value->op == IR_SELECT)
        return value_of(item, value->args[a ? 1 : 2]);
    return interpret_operation(value->op, value->type, value->args[0]->type, a,
                               value_of(item, value->args[value->arg_count - 1]));
}

static void cross_edge(const Item *item, const IrBlock *from, const IrBlock *to)
{
    int64_t incoming[MAX_PHIS] = {0};
    uint32_t count = 0;
    IR_EACH_PHI (phi, to)
        incoming[count++] = value_of(item, phi->args[ir_predecessor_index(to, from)]);
    count = 0;
    IR_EACH_PHI (phi, to)
        item->values[phi->id] = incoming[count++];
}

static int run(const Item *item, const IrBlock *block)
{
    for (int count = 0; count < MAX_BLOCKS_RUN; count++) {
        const IrValue *value = block->first;
        for (; value != block->last; value = value->next) {
            if (value->op == IR_CHECK && !value_of(item, value->args[0]))
                return (int)value->index;
            if (value->op != IR_CHECK && value->op != IR_PHI)
                item->values[value->id] = compute(item, value);
        }
        if (!block->successor_count)
            return value->op == IR_FAULT ? (int)value->index : ITEM_RETURNED;
        const IrBlock *next = block->successors[value->op == IR_BRANCH && !value_of(item, value->args[0])];
        cross_edge(item, block, next);
        block = next;
    }
    return ITEM_RAN_LONG;
}

int interpret_item(const IrFunction *function, World *world, const int32_t ids[2])
{
    Item item = {world, ids, calloc(function->value_count, sizeof(int64_t))};
    if (!item.values)
        abort();
    int outcome = run(&item, function->blocks.items[0]);
    free(item.values);
    return outcome;
}
