#include "random_ir.h"

#include "translate/ir/builder.h"
#include "translate/ir/cfg.h"

enum { VARIABLES = 4, MAX_EDGES = 64, MAX_NESTING = 3 };

typedef struct {
    IrValue *items[VARIABLES];
} Variables;

/* The edges that will meet in a block. */
typedef struct {
    IrBlock *block;
    Variables incoming[MAX_EDGES];
} Join;

typedef struct LoopExits {
    Join *next_round, *after;
    const struct LoopExits *outer;
} LoopExits;

typedef struct {
    Random *random;
    IrFunction *function;
    IrBuilder builder;
    Variables variables;
    const LoopExits *loop;
} Maker;

#define PICK(maker, array) ((array)[below(maker, COUNT_OF(array))])

uint32_t random_below(Random *random, uint32_t bound)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random->state >> 32) * bound >> 32);
}

int64_t random_number(Random *random, IrType type)
{
    int64_t largest = type == IR_LONG && random_below(random, 2) ? INT64_MAX : INT32_MAX;
    int64_t small = random_below(random, 5);
    switch (random_below(random, 24)) {
    case 0: return largest - small;
    case 1: return -largest - 1 + small;
    case 2: return largest / 2 + small;
    case 3:
    case 4: return -small;
    case 5:
    case 6:
    case 7: return random_below(random, 40);
    default: return small + random_below(random, 2);
    }
}

static uint32_t below(const Maker *maker, uint32_t bound)
{
    return random_below(maker->random, bound);
}

static IrValue *leaf(const Maker *maker, IrOp op, uint32_t index)
{
    return ir_leaf(maker->function, op, IR_INT, index);
}

/* Nothing is folded here, so that the passes have it all to do. */
static IrValue *binary(Maker *maker, IrOp op, IrValue *a, IrValue *b)
{
    IrType type = IR_OPS[op].rule == RULE_COMPARE ? IR_BOOL : a->type;
    return ir_emit(&maker->builder, op, type, 0, 2, (IrValue *[]){a, b});
}

static uint32_t new_site(const Maker *maker)
{
    Signature *signature = maker->function->signature;
    VECTOR_PUSH(maker->function->arena, &signature->sites, (FaultSite){0});
    return signature->sites.count - 1;
}

static void check(Maker *maker, IrValue *condition)
{
    ir_emit(&maker->builder, IR_CHECK, IR_VOID, new_site(maker), 1, &condition);
}

static IrValue *uniform(Maker *maker)
{
    if (below(maker, 3))
        return ir_int(&maker->builder, (int32_t)random_number(maker->random, IR_INT));
    return below(maker, 4) ? leaf(maker, IR_PARAMETER, below(maker, WORLD_PARAMETERS))
                           : leaf(maker, IR_GLOBAL_SIZE, 0);
}

static IrValue *atom(Maker *maker)
{
    static const IrOp IDS[] = {IR_GLOBAL_ID, IR_GLOBAL_ID, IR_GLOBAL_ID,
                               IR_GLOBAL_ID, IR_LOCAL_ID,  IR_GROUP_ID};
    if (below(maker, 5) == 0)
        return uniform(maker);
    if (below(maker, 3))
        return PICK(maker, maker->variables.items);
    IrOp op = PICK(maker, IDS);
    return leaf(maker, op, below(maker, 4) == 0);
}

static IrValue *expression(Maker *maker, int depth);

static IrValue *condition(Maker *maker, int depth)
{
    static const IrOp COMPARISONS[] = {IR_EQ, IR_NE, IR_LT, IR_LT, IR_LE, IR_GT, IR_GE, IR_BELOW};
    if (depth > 0 && below(maker, 6) == 0) {
        IrValue *first = condition(maker, depth - 1);
        if (below(maker, 4) == 0)
            return ir_emit(&maker->builder, IR_NOT, IR_BOOL, 0, 1, &first);
        IrValue *second = condition(maker, depth - 1);
        return binary(maker, below(maker, 2) ? IR_AND : IR_OR, first, second);
    }
    IrValue *left = expression(maker, depth);
    IrValue *right = below(maker, 2) ? uniform(maker) : expression(maker, depth);
    return binary(maker, PICK(maker, COMPARISONS), left, right);
}

static IrValue *position_in(Maker *maker, uint32_t memory, IrValue *index)
{
    check(maker, binary(maker, IR_BELOW, index, leaf(maker, IR_PARAMETER, memory)));
    return index;
}

static IrValue *operation(Maker *maker, IrType type, int depth)
{
    static const IrOp OPS[] = {IR_ADD, IR_ADD, IR_ADD, IR_ADD, IR_SUB,  IR_SUB,       IR_SUB,
                               IR_MUL, IR_MUL, IR_DIV, IR_REM, IR_MIN,  IR_MAX,       IR_AND,
                               IR_OR,  IR_XOR, IR_SHL, IR_SHR, IR_USHR, IR_FLOOR_DIV, IR_FLOOR_MOD};
    IrOp op = PICK(maker, OPS);
    IrValue *a = ir_convert(&maker->builder, type, expression(maker, depth - 1));
    IrValue *b = below(maker, 2) ? uniform(maker) : expression(maker, depth - 1);
    if (IR_OPS[op].traits & TRAIT_DIVIDES)
        check(maker, binary(maker, IR_NE, b, ir_int(&maker->builder, 0)));
    b = IR_OPS[op].rule == RULE_SHIFT ? b : ir_convert(&maker->builder, type, b);
    return ir_convert(&maker->builder, IR_INT, binary(maker, op, a, b));
}

static IrValue *expression(Maker *maker, int depth)
{
    static const IrOp UNARY[] = {IR_NEG, IR_ABS, IR_TO_BYTE};
    if (depth <= 0 || below(maker, 3) == 0)
        return atom(maker);
    switch (below(maker, 16)) {
    case 0: {
        uint32_t memory = below(maker, WORLD_MEMORIES - 1);
        IrValue *position = position_in(maker, memory, expression(maker, depth - 1));
        return ir_emit(&maker->builder, IR_LOAD, IR_INT, memory, 1, &position);
    }
    case 1: {
        IrValue *test = condition(maker, depth - 1);
        IrValue *yes = expression(maker, depth - 1);
        return ir_select(&maker->builder, test, yes, expression(maker, depth - 1));
    }
    case 2: {
        IrValue *value = expression(maker, depth - 1);
        return ir_unary(&maker->builder, PICK(maker, UNARY), value);
    }
    case 3: return operation(maker, IR_LONG, depth);
    default: return operation(maker, IR_INT, depth);
    }
}

static IrValue *linear_index(Maker *maker)
{
    IrValue *index = atom(maker);
    while (below(maker, 2)) {
        IrValue *scaled = binary(maker, IR_MUL, index, uniform(maker));
        IrValue *added = atom(maker);
        index = binary(maker, below(maker, 6) ? IR_ADD : IR_SUB, scaled, added);
    }
    return index;
}

static void store(Maker *maker)
{
    uint32_t memory = 1 + below(maker, WORLD_MEMORIES - 1);
    IrValue *index = below(maker, 2) ? linear_index(maker) : expression(maker, 2);
    do {
        IrValue *args[] = {position_in(maker, memory, index), atom(maker)};
        ir_emit(&maker->builder, IR_STORE, IR_VOID, memory, 2, args);
        index = binary(maker, IR_ADD, index, ir_int(&maker->builder, 1));
    } while (below(maker, 4) == 0);
}

static Join *join_new(const Maker *maker)
{
    Join *join = ARENA_NEW(maker->function->arena, Join);
    join->block = ir_block_new(maker->function);
    return join;
}

static void jump_to(Maker *maker, Join *join)
{
    join->incoming[join->block->predecessors.count] = maker->variables;
    ir_jump(&maker->builder, join->block);
}

static void fill_phis(const Maker *maker, const Join *join)
{
    uint32_t variable = 0;
    IR_EACH_PHI (phi, join->block) {
        phi->arg_count = join->block->predecessors.count;
        phi->args = ARENA_ARRAY(maker->function->arena, IrValue *, phi->arg_count);
        for (uint32_t i = 0; i < phi->arg_count; i++)
            phi->args[i] = join->incoming[i].items[variable];
        variable++;
    }
}

static void continue_in(Maker *maker, const Join *join)
{
    maker->builder.block = join->block;
    for (uint32_t i = 0; i < VARIABLES; i++)
        maker->variables.items[i] = ir_phi_new(maker->function, join->block, IR_INT, 0);
    fill_phis(maker, join);
}

/* Goes on in the block for `truth`, and returns the other. */
static IrBlock *fork_on(Maker *maker, IrValue *test, bool truth)
{
    IrBlock *arms[2];
    arms[0] = ir_block_new(maker->function);
    arms[1] = ir_block_new(maker->function);
    ir_branch(&maker->builder, test, arms[1], arms[0]);
    maker->builder.block = arms[truth];
    return arms[!truth];
}

static void statements(Maker *maker, int nesting);

static void choose(Maker *maker, int nesting)
{
    IrBlock *other = fork_on(maker, condition(maker, 1), true);
    Variables before = maker->variables;
    Join *after = join_new(maker);
    uint32_t flag = below(maker, 2 * VARIABLES);
    for (int arm = 0; arm < 2; arm++) {
        if (below(maker, 3))
            statements(maker, nesting + 1);
        if (flag < VARIABLES)
            maker->variables.items[flag] = below(maker, 4) ? ir_int(&maker->builder, arm) : atom(maker);
        jump_to(maker, after);
        maker->builder.block = other;
        maker->variables = before;
    }
    continue_in(maker, after);
}

static void leave_early(Maker *maker)
{
    IrBlock *rest = fork_on(maker, condition(maker, 1), true);
    const LoopExits *loop = maker->loop;
    loop = loop && loop->outer && below(maker, 3) == 0 ? loop->outer : loop;
    if (loop && below(maker, 4))
        jump_to(maker, below(maker, 2) ? loop->after : loop->next_round);
    else if (below(maker, 3))
        ir_emit(&maker->builder, IR_RETURN, IR_VOID, 0, 0, NULL);
    else
        ir_emit(&maker->builder, IR_FAULT, IR_VOID, new_site(maker), 0, NULL);
    maker->builder.block = rest;
}

typedef struct {
    IrOp test, step;
} LoopKind;

static void test_counter(Maker *maker, IrOp op, uint32_t counter, IrValue *bound)
{
    IrValue *test = binary(maker, op, maker->variables.items[counter], bound ? bound : expression(maker, 1));
    IrBlock *rest = fork_on(maker, test, false);
    jump_to(maker, maker->loop->after);
    maker->builder.block = rest;
}

static void repeat(Maker *maker, int nesting)
{
    static const LoopKind KINDS[] = {{IR_LT, IR_ADD}, {IR_LT, IR_ADD}, {IR_LT, IR_ADD}, {IR_LE, IR_ADD},
                                     {IR_NE, IR_ADD}, {IR_GT, IR_SUB}, {IR_GE, IR_SUB}, {IR_NE, IR_SUB},
                                     {IR_LT, IR_SHL}, {IR_GT, IR_SHR}, {IR_GT, IR_ADD}};
    LoopKind kind = PICK(maker, KINDS);
    uint32_t counter = below(maker, VARIABLES);
    maker->variables.items[counter] = below(maker, 2) ? uniform(maker) : expression(maker, 1);
    IrValue *bound = below(maker, 2) ? uniform(maker) : NULL;
    if (below(maker, 5) == 0)
        bound = binary(maker, kind.step, maker->variables.items[counter], uniform(maker));
    bool tests_first = below(maker, 4);

    Join *header = join_new(maker);
    LoopExits exits = {.next_round = join_new(maker), .outer = maker->loop};
    exits.after = join_new(maker);
    maker->loop = &exits;
    jump_to(maker, header);
    continue_in(maker, header);
    if (tests_first)
        test_counter(maker, kind.test, counter, bound);
    statements(maker, nesting + 1);
    jump_to(maker, exits.next_round);
    continue_in(maker, exits.next_round);
    IrValue *step = below(maker, 3) ? ir_int(&maker->builder, 1) : atom(maker);
    maker->variables.items[counter] = binary(maker, kind.step, maker->variables.items[counter], step);
    if (!tests_first)
        test_counter(maker, kind.test, counter, bound);
    jump_to(maker, header);
    fill_phis(maker, header);
    maker->loop = exits.outer;
    continue_in(maker, exits.after);
}

static void statements(Maker *maker, int nesting)
{
    for (uint32_t count = 1 + below(maker, 3); count > 0; count--) {
        IrValue **variable = &PICK(maker, maker->variables.items);
        switch (below(maker, nesting < MAX_NESTING ? 10 : 6)) {
        case 0: *variable = expression(maker, 2); break;
        case 1: *variable = binary(maker, IR_ADD, *variable, atom(maker)); break;
        case 2: leave_early(maker); break;
        case 3:
        case 4:
        case 5: store(maker); break;
        case 6:
        case 7: choose(maker, nesting); break;
        default: repeat(maker, nesting); break;
        }
    }
}

IrFunction *random_function(Arena *arena, Random *random)
{
    Signature *signature = ARENA_NEW(arena, Signature);
    for (uint32_t i = 0; i < WORLD_PARAMETERS; i++)
        VECTOR_PUSH(arena, &signature->parameters, (Parameter){.type = 'I'});
    for (uint32_t i = 0; i < WORLD_MEMORIES; i++)
        VECTOR_PUSH(arena, &signature->memories, (Memory){.element = 'I', .is_written = true});
    Maker maker = {.random = random, .function = ir_function_new(arena, signature)};
    maker.builder = (IrBuilder){.function = maker.function, .block = ir_block_new(maker.function)};
    for (uint32_t i = 0; i < VARIABLES; i++)
        maker.variables.items[i] = i < 2 ? leaf(&maker, IR_GLOBAL_ID, i) : uniform(&maker);
    statements(&maker, 0);
    store(&maker);
    ir_emit(&maker.builder, IR_RETURN, IR_VOID, 0, 0, NULL);
    ir_order_blocks(maker.function);
    return maker.function;
}

World random_world(Random *random)
{
    World world = {
        .facts = {.global_size = {1, 1, 1}, .local_size = {1, 1, 1}, .ids[2] = {0, 1}, .passes = {0, 1}}};
    for (uint32_t i = 0; i < WORLD_PARAMETERS; i++)
        world.parameters[i] = random_number(random, IR_INT);
    for (uint32_t i = 0; i < WORLD_MEMORIES; i++) {
        world.parameters[i] = world.memories[i].length =
            random_below(random, 2) ? WORLD_MAX_LENGTH : random_below(random, 20);
        for (uint32_t k = 0; k < WORLD_MAX_LENGTH; k++)
            world.elements[i][k] = (int32_t)random_number(random, IR_INT);
    }
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t group = 1 + random_below(random, i ? 2 : 4);
        uint32_t size = group * (1 + random_below(random, i ? 2 : 3));
        uint32_t first = random_below(random, 3) ? 0 : random_below(random, size);
        world.facts.local_size[i] = (int32_t)group;
        world.facts.global_size[i] = (int32_t)size;
        world.facts.ids[i] =
            (Span){first, random_below(random, 3) ? size : first + 1 + random_below(random, size - first)};
    }
    return world;
}
