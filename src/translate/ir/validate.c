/* Checks the IR's graph: its edges, its types, and that each definition dominates its uses. */
#include "translate/ir/validate.h"

#include "base/bitset.h"
#include "translate/ir/cfg.h"

typedef struct {
    const IrFunction *function;
    const char *pass;
    Arena *scratch;
    IrCfg cfg;
    uint32_t *places; /* by value: from 1, rising through the function */
    BitSet sites;
} Validator;

static void require_block(const Validator *validator, const IrBlock *block, bool holds, const char *problem)
{
    if (!holds)
        fail(validator->scratch->failure, FAILURE_INTERNAL, "invalid IR after %s: b%u %s", validator->pass,
             block->id, problem);
}

static void require(const Validator *validator, const IrValue *value, bool holds, const char *problem)
{
    if (!holds)
        fail(validator->scratch->failure, FAILURE_INTERNAL, "invalid IR after %s: v%u (%s) %s",
             validator->pass, value->id, IR_OPS[value->op].name, problem);
}

static bool is_integer(IrType type)
{
    return type == IR_INT || type == IR_LONG;
}

static bool is_number(IrType type)
{
    return is_integer(type) || ir_is_real(type);
}

/* Whether there are `count` arguments, and those from `first` on have the type. */
static bool takes(const IrValue *value, uint32_t count, uint32_t first, IrType type)
{
    for (uint32_t i = first; i < value->arg_count; i++)
        if (value->args[i]->type != type)
            return false;
    return value->arg_count == count;
}

static bool converts(IrOp op, IrType from, IrType to)
{
    bool to_bits = (from == IR_FLOAT && to == IR_INT) || (from == IR_DOUBLE && to == IR_LONG);
    bool from_bits = (from == IR_INT && to == IR_FLOAT) || (from == IR_LONG && to == IR_DOUBLE);
    switch (op) {
    case IR_NOT: return from == IR_BOOL && to == IR_BOOL;
    case IR_CONVERT: return from == IR_BOOL ? to == IR_INT : is_number(from) && is_number(to);
    case IR_BITCAST: return to_bits || from_bits;
    case IR_ROUND: return to_bits;
    case IR_TO_HALF: return from == IR_FLOAT && to == IR_INT;
    case IR_FROM_HALF: return from == IR_INT && to == IR_FLOAT;
    default: return false;
    }
}

static bool is_typed_access(const Signature *signature, const IrValue *value)
{
    if (value->index >= signature->memories.count || !value->arg_count || !is_integer(value->args[0]->type))
        return false;
    IrType element = ir_type_of(signature->memories.items[value->index].element);
    switch (value->op) {
    case IR_GATHER: return value->type == element && takes(value, 2, 1, IR_BOOL);
    case IR_SCATTER:
        return value->type == IR_VOID && takes(value, 3, 2, IR_BOOL) && value->args[1]->type == element;
    case IR_STORE_ALIGNED:
    case IR_STORE: return value->type == IR_VOID && takes(value, 2, 1, element);
    case IR_RESERVE:
    case IR_CLEAR: return value->type == IR_VOID && takes(value, 2, 1, IR_INT);
    case IR_LOAD:
    case IR_LOAD_ALIGNED:
    case IR_LOAD_STREAMING:
    case IR_ATOMIC_LOAD: return value->type == element && value->arg_count == 1;
    case IR_ATOMIC_COMPARE_EXCHANGE: return value->type == element && takes(value, 3, 1, element);
    default: return value->type == element && takes(value, 2, 1, element);
    }
}

static bool is_typed_other(const IrValue *value, IrType first)
{
    IrType type = value->type;
    switch (value->op) {
    case IR_PHI: return type != IR_VOID && takes(value, value->block->predecessors.count, 0, type);
    case IR_SELECT: return first == IR_BOOL && takes(value, 3, 1, type);
    case IR_CHECK: return type == IR_VOID && first == IR_BOOL && value->arg_count <= 1 + MAX_FAULT_OPERANDS;
    case IR_FAULT: return type == IR_VOID && value->arg_count <= MAX_FAULT_OPERANDS;
    case IR_BRANCH: return type == IR_VOID && takes(value, 1, 0, IR_BOOL);
    case IR_COPY:
    case IR_LANE: return takes(value, 1, 0, type);
    case IR_FIRST_ON: return first == type && takes(value, 2, 1, IR_BOOL);
    case IR_ANY:
    case IR_ALL: return type == IR_BOOL && takes(value, 1, 0, IR_BOOL);
    case IR_VECTOR: /* a mask may also be made from the ints 0 and -1 */
        return (first == type || (first == IR_INT && type == IR_BOOL)) &&
               takes(value, value->arg_count, 0, first);
    case IR_RESULT: return type == IR_VOID && value->arg_count == 1;
    case IR_WARP_BARRIER: return type == IR_VOID && takes(value, 1, 0, IR_INT);
    case IR_SHUFFLE: return is_integer(type) && first == type && takes(value, 3, 1, IR_INT);
    case IR_UNPACK: return type == IR_LONG && value->arg_count == 0;
    case IR_FAULT_STEP: return type == IR_INT && value->arg_count == 0;
    case IR_BARRIER:
    case IR_JUMP:
    case IR_RETURN: return type == IR_VOID && value->arg_count == 0;
    default: return value->arg_count == 1 && converts(value->op, first, type);
    }
}

bool ir_is_well_typed(const Signature *signature, const IrValue *value)
{
    IrType type = value->type;
    IrType first = value->arg_count ? value->args[0]->type : IR_VOID;
    switch (IR_OPS[value->op].rule) {
    case RULE_LEAF: return false;
    case RULE_NUMBER1: return is_number(type) && takes(value, 1, 0, type);
    case RULE_NUMBER2: return is_number(type) && takes(value, 2, 0, type);
    case RULE_INTEGER1: return is_integer(type) && takes(value, 1, 0, type);
    case RULE_INTEGER2: return is_integer(type) && takes(value, 2, 0, type);
    case RULE_REAL1: return ir_is_real(type) && takes(value, 1, 0, type);
    case RULE_REAL2: return ir_is_real(type) && takes(value, 2, 0, type);
    case RULE_REAL3: return ir_is_real(type) && takes(value, 3, 0, type);
    case RULE_BITS2: return (type == IR_BOOL || is_integer(type)) && takes(value, 2, 0, type);
    case RULE_SHIFT: return is_integer(type) && first == type && takes(value, 2, 1, IR_INT);
    case RULE_COMPARE: return type == IR_BOOL && takes(value, 2, 0, first);
    case RULE_COUNT: return type == IR_INT && is_integer(first) && value->arg_count == 1;
    case RULE_SCALE: return ir_is_real(type) && first == type && takes(value, 2, 1, IR_INT);
    default:
        return ir_is_access(value) && value->op != IR_FAULT_STEP ? is_typed_access(signature, value)
                                                                 : is_typed_other(value, first);
    }
}

static bool is_known_leaf(const Signature *signature, const IrValue *leaf)
{
    switch (leaf->op) {
    case IR_CONSTANT: return leaf->type != IR_INT || leaf->bits == (int32_t)leaf->bits;
    case IR_PARAMETER:
        return leaf->index < signature->parameters.count &&
               leaf->type == ir_type_of(signature->parameters.items[leaf->index].type);
    case IR_CAPACITY: return leaf->type == IR_INT && leaf->index < signature->memories.count;
    default: return leaf->type == IR_INT && leaf->index < 3;
    }
}

static bool is_listed(const IrFunction *function, const IrBlock *block)
{
    return block && block->id < function->blocks.count && function->blocks.items[block->id] == block;
}

static void check_argument(const Validator *validator, const IrValue *value, uint32_t index)
{
    const IrValue *arg = value->args[index];
    require(validator, value, arg && arg->type != IR_VOID, "lacks an argument");
    require(validator, value, !arg->replacement, "uses a value that was replaced");
    if (ir_is_leaf(arg)) {
        require(validator, value, is_known_leaf(validator->function->signature, arg), "uses a bad leaf");
        return;
    }
    require(validator, value, is_listed(validator->function, arg->block) && validator->places[arg->id],
            "uses a value that was removed");
    const IrValue *user = value->op == IR_PHI ? value->block->predecessors.items[index]->last : value;
    require(validator, value,
            ir_dominates(&validator->cfg, arg->block, user->block) &&
                validator->places[arg->id] < validator->places[user->id],
            "uses a value that does not dominate it");
}

static void check_value(const Validator *validator, const IrValue *value)
{
    const Signature *signature = validator->function->signature;
    if (value->op == IR_PHI) {
        require(validator, value, !value->previous || value->previous->op == IR_PHI,
                "follows an instruction");
        require(validator, value, value->arg_count == value->block->predecessors.count,
                "does not match its block's predecessors");
    }
    for (uint32_t i = 0; i < value->arg_count; i++)
        check_argument(validator, value, i);
    require(validator, value, ir_is_well_typed(signature, value), "is badly typed");
    if (value->op == IR_CHECK || value->op == IR_FAULT) {
        require(validator, value,
                value->index < signature->sites.count && !bitset_has(validator->sites, value->index),
                "has no site of its own");
        bitset_add(validator->sites, value->index);
    }
}

static uint32_t place_values(const Validator *validator, const IrBlock *block, uint32_t place)
{
    require_block(validator, block, block->first && block->last, "is empty");
    const IrValue *previous = NULL;
    for (const IrValue *value = block->first; value; previous = value, value = value->next) {
        require(validator, value, value->block == block && value->previous == previous, "is badly linked");
        require(validator, value,
                value->id < validator->function->value_count && !validator->places[value->id],
                "has no id of its own");
        require(validator, value, ir_has_trait(value, TRAIT_ENDS) == (value == block->last),
                "ends a block without being its terminator, or the reverse");
        validator->places[value->id] = ++place;
    }
    return place;
}

static void check_edges(const Validator *validator, const IrBlock *block, uint8_t *matched_edges)
{
    IrOp end = block->last->op;
    uint32_t expected = end == IR_BRANCH ? 2 : end == IR_JUMP;
    require_block(validator, block, block->successor_count == expected, "has the wrong number of successors");
    require_block(validator, block, expected < 2 || block->successors[0] != block->successors[1],
                  "branches twice to one block");
    bool has_earlier_predecessor = false;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const IrBlock *from = block->predecessors.items[i];
        require_block(validator, block, is_listed(validator->function, from), "has a removed predecessor");
        uint32_t edge = from->successors[0] != block;
        require_block(validator, block,
                      edge < from->successor_count && from->successors[edge] == block &&
                          !(matched_edges[from->id] >> edge & 1),
                      "has a predecessor that does not lead to it");
        matched_edges[from->id] |= (uint8_t)(1 << edge);
        has_earlier_predecessor |= from->id < block->id;
    }
    require_block(validator, block, block->id ? has_earlier_predecessor : !block->predecessors.count,
                  "is out of order");
}

static void check_graph(const Validator *validator)
{
    const IrFunction *function = validator->function;
    uint8_t *matched_edges = ARENA_ARRAY(validator->scratch, uint8_t, function->blocks.count);
    uint32_t place = 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const IrBlock *block = function->blocks.items[i];
        require_block(validator, block, block->id == i, "has the wrong id");
        place = place_values(validator, block, place);
        check_edges(validator, block, matched_edges);
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const IrBlock *block = function->blocks.items[i];
        require_block(validator, block, matched_edges[i] + 1U == 1U << block->successor_count,
                      "is unknown to a successor");
    }
}

static void check_function(void *data)
{
    Validator *validator = data;
    const IrFunction *function = validator->function;
    validator->places = ARENA_ARRAY(validator->scratch, uint32_t, function->value_count);
    validator->sites = bitset_new(validator->scratch, function->signature->sites.count);
    check_graph(validator);
    validator->cfg = ir_cfg(validator->scratch, function);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const IrBlock *block = function->blocks.items[i];
        for (uint32_t k = 0; k < block->successor_count; k++) {
            const IrBlock *target = block->successors[k];
            require_block(validator, block, target->id > i || ir_dominates(&validator->cfg, target, block),
                          "makes the graph irreducible");
        }
        for (const IrValue *value = block->first; value; value = value->next)
            check_value(validator, value);
    }
}

void ir_validate(const IrFunction *function, const char *after_pass)
{
    Failure failure = {0};
    Arena scratch = {.failure = &failure};
    Validator validator = {.function = function, .pass = after_pass, .scratch = &scratch};
    bool is_valid = failure_guard(&failure, check_function, &validator);
    arena_release(&scratch);
    if (!is_valid)
        fail(function->arena->failure, failure.kind, "%s", failure.reason);
}
