/* Turns any reducible graph into a raw tree without copying a block, after Ramsey's "Beyond Relooper". Phis
 * become variables that are assigned on the edges, and a check becomes an `if` around a fault. */
#include "translate/lower/tree/block_order.h"
#include "translate/lower/tree/passes.h"

#include <string.h>

/* A level whose scopes would nest too deep. Its followers stand in a flat list, and `next` says which one
 * runs. */
typedef struct {
    IrValue *next;
    Statement *scope; /* of the piece being written */
    /* The variables, by type, that carry the values of all followers' phis. With a variable for each phi, the
     * driver's work would be quadratic. */
    Values carriers[IR_DOUBLE + 1];
} FlatLevel;

/* The arrays are indexed by block id. */
typedef struct {
    Lowering *lowering;
    BlockOrder order;
    Statement **scopes, **loops;
    FlatLevel **dispatches; /* for a follower in a flat list */
    uint32_t depth;
} Structurer;

static IrBlock *add_followers(Structurer *s, Cursor *at, IrBlock *block, IrBlock *follower, bool opens_loop);

static Statement *loop_of(Structurer *s, const IrBlock *header)
{
    if (!s->loops[header->id])
        s->loops[header->id] = tree_statement_new(s->lowering, STATEMENT_LOOP);
    return s->loops[header->id];
}

static void add_fault(Cursor *at, const IrValue *site, uint32_t first_operand)
{
    uint32_t count = site->arg_count - first_operand;
    IrValue *fault = expression_new(at->lowering, IR_FAULT, IR_VOID, 3 + count, NULL);
    for (uint32_t i = 0; i < fault->arg_count; i++)
        fault->args[i] = i < 3 ? at->lowering->item[i] : site->args[first_operand + i - 3];
    fault->index = site->index;
    add_new(at, STATEMENT_RETURN)->value = fault;
}

static void add_instructions(Cursor *at, const IrBlock *block)
{
    for (IrValue *value = block->first; value != block->last; value = value->next) {
        at->source = value->source;
        if (value->op == IR_CHECK) {
            Cursor arm = cursor_in(at, &add_if(at, add_unary(at, IR_NOT, value->args[0]))->body);
            add_fault(&arm, value, 1);
        } else if (value->op == IR_COPY) {
            value->replacement = tree_variable_new(at->lowering, value->type, 0, value->name);
            add_assign(at, value->replacement, value->args[0]);
        } else if (value->op != IR_PHI) {
            add_value(at, value);
        }
    }
}

/* Orders the assignments to phis on an edge. Computed updates come first, so that they can nest and still
 * read the old values. A loop's counter comes last, so that it can become the step of a `for`. */
static int rank_of_copy(const IrValue *phi, const IrValue *source)
{
    const IrValue *end = phi->block->last;
    if (end->op == IR_BRANCH && end->args[0]->arg_count == 2 && end->args[0]->args[0] == phi)
        return 2;
    return source->op == IR_PHI || (source->name && (!phi->name || strcmp(source->name, phi->name) != 0));
}

/* Assigns the phis of `to`. They must all change at once, so a phi that another one reads is saved first. */
static void add_copies(Cursor *at, const IrBlock *from, const IrBlock *to, Statement *target)
{
    if (to->first->op != IR_PHI)
        return;
    uint32_t edge = ir_predecessor_index(to, from);
    IR_EACH_PHI (phi, to)
        if (phi->args[edge]->op == IR_PHI && phi->args[edge]->block == to && phi->args[edge] != phi)
            phi->args[edge] = add_unary(at, IR_COPY, phi->args[edge]);
    for (int rank = 0; rank < 3; rank++)
        IR_EACH_PHI (phi, to)
            if (rank_of_copy(phi, phi->args[edge]) == rank)
                add_assign(at, phi, phi->args[edge])->target = target;
}

/* Copies the phis of `to` into the carriers on the edge from `from`, or with no `from` out of them. */
static void carry_phis(Structurer *s, Cursor *at, const IrBlock *from, const IrBlock *to)
{
    FlatLevel *level = s->dispatches[to->id];
    uint32_t taken[IR_DOUBLE + 1] = {0};
    IR_EACH_PHI (phi, to) {
        Values *carriers = &level->carriers[phi->type];
        if (taken[phi->type] == carriers->count)
            VECTOR_PUSH(s->lowering->arena, carriers, tree_variable_new(s->lowering, phi->type, 0, NULL));
        IrValue *carrier = carriers->items[taken[phi->type]++];
        if (from)
            add_assign(at, carrier, phi->args[ir_predecessor_index(to, from)])->target = level->scope;
        else
            add_assign(at, phi, carrier)->target = loop_of(s, to);
    }
}

/* This and the functions below return the next block of the same sequence, or null after a jump. */
static IrBlock *add_edge(Structurer *s, Cursor *at, const IrBlock *from, IrBlock *to)
{
    if (to->id <= from->id) {
        add_copies(at, from, to, loop_of(s, to));
        add_jump(at, STATEMENT_CONTINUE, loop_of(s, to));
        return NULL;
    }
    const FlatLevel *level = s->dispatches[to->id];
    if (level) {
        carry_phis(s, at, from, to);
        add_assign(at, level->next, lowering_int(s->lowering, to->id))->target = level->scope;
        add_jump(at, STATEMENT_EXIT, level->scope);
        return NULL;
    }
    Statement *scope = s->scopes[to->id];
    add_copies(at, from, to, scope ? scope : loop_of(s, to));
    if (!scope)
        return to;
    add_jump(at, STATEMENT_EXIT, scope);
    return NULL;
}

static void add_blocks(Structurer *s, Cursor *at, IrBlock *block)
{
    while (block)
        block = add_followers(s, at, block, s->order.blocks[block->id].last_follower,
                              ir_is_loop_header(&s->order.cfg, block));
}

static Cursor enter(Structurer *s, const Cursor *at, Statement *statement)
{
    if (++s->depth > MAX_TREE_DEPTH)
        fail_at(s->lowering->arena->failure, FAILURE_REFUSED, at->source,
                "simplify the kernel's control flow", "its loops and branches nest more than %d deep",
                MAX_TREE_DEPTH);
    return cursor_in(at, &statement->body);
}

static void leave(Structurer *s, Cursor *inside, IrBlock *rest)
{
    add_blocks(s, inside, rest);
    s->depth--;
}

/* The lighter side of a branch goes in the arm, which keeps the tree shallow. */
static uint64_t weight_of_edge(const Structurer *s, const IrBlock *from, const IrBlock *to)
{
    const IrLoop *loop = s->order.cfg.loops[from->id];
    const BlockPlace *place = &s->order.blocks[to->id];
    if (to->id > from->id && !place->weight)
        return 0;
    uint64_t staying = !loop || ir_loop_contains(loop, to) ? (uint64_t)1 << 32 : 0;
    return 1 + staying + (to->id <= from->id || place->owner ? 0 : place->weight);
}

static IrBlock *add_end(Structurer *s, Cursor *at, const IrBlock *block)
{
    const IrValue *end = block->last;
    IrBlock *const *next = block->successors;
    at->source = end->source;
    if (end->op == IR_JUMP)
        return add_edge(s, at, block, next[0]);
    if (end->op == IR_BRANCH) {
        bool is_negated = weight_of_edge(s, block, next[1]) < weight_of_edge(s, block, next[0]);
        Cursor arm =
            enter(s, at, add_if(at, is_negated ? add_unary(at, IR_NOT, end->args[0]) : end->args[0]));
        leave(s, &arm, add_edge(s, &arm, block, next[is_negated]));
        return add_edge(s, at, block, next[!is_negated]);
    }
    if (end->op == IR_FAULT)
        add_fault(at, end, 0);
    else
        add_new(at, STATEMENT_RETURN);
    return NULL;
}

static IrBlock *add_scopes(Structurer *s, Cursor *at, const IrBlock *block, IrBlock *follower)
{
    if (!follower)
        return add_end(s, at, block);
    Cursor inside = enter(s, at, s->scopes[follower->id] = add_new(at, STATEMENT_SCOPE));
    leave(s, &inside, add_scopes(s, &inside, block, s->order.blocks[follower->id].follower_before));
    return follower;
}

static IrBlock *add_dispatch(Structurer *s, Cursor *at, const IrBlock *block, IrBlock *last)
{
    FlatLevel *level = ARENA_NEW(s->lowering->arena, FlatLevel);
    VECTOR(IrBlock *) followers = {0};
    for (IrBlock *it = last; it; it = s->order.blocks[it->id].follower_before) {
        VECTOR_PUSH(s->lowering->arena, &followers, it);
        s->dispatches[it->id] = level;
    }
    s->lowering->has_dispatch = true;
    level->next = tree_variable_new(s->lowering, IR_INT, 0, "next");
    Cursor inside = enter(s, at, level->scope = add_new(at, STATEMENT_SCOPE));
    leave(s, &inside, add_end(s, &inside, block));
    for (uint32_t i = followers.count; i-- > 1;) {
        inside = enter(s, at, level->scope = add_new(at, STATEMENT_SCOPE));
        IrValue *is_skipped =
            add_binary(&inside, IR_NE, level->next, lowering_int(s->lowering, followers.items[i]->id));
        add_jump_if(&inside, is_skipped, STATEMENT_EXIT, level->scope);
        carry_phis(s, &inside, NULL, followers.items[i]);
        leave(s, &inside, followers.items[i]);
    }
    carry_phis(s, at, NULL, last);
    return last;
}

/* Adds the block, and the followers that it owns up to `follower`. If the block heads a loop, the scopes of
 * followers outside the loop enclose the loop. */
static IrBlock *add_followers(Structurer *s, Cursor *at, IrBlock *block, IrBlock *follower, bool opens_loop)
{
    if (!opens_loop) {
        add_instructions(at, block);
        bool dispatches = follower && s->order.blocks[block->id].dispatches;
        return dispatches ? add_dispatch(s, at, block, follower) : add_scopes(s, at, block, follower);
    }
    if (follower && !ir_loop_contains(s->order.cfg.loops[block->id], follower)) {
        Cursor inside = enter(s, at, s->scopes[follower->id] = add_new(at, STATEMENT_SCOPE));
        leave(s, &inside,
              add_followers(s, &inside, block, s->order.blocks[follower->id].follower_before, true));
        return follower;
    }
    at->source = block->last->source;
    Cursor inside = enter(s, at, add_statement(at, loop_of(s, block)));
    leave(s, &inside, add_followers(s, &inside, block, follower, false));
    return NULL;
}

void lower_structure(Lowering *lowering)
{
    uint32_t count = lowering->function->blocks.count;
    Structurer s = {.lowering = lowering, .order = block_order_new(lowering->arena, lowering->function)};
    s.scopes = ARENA_ARRAY(lowering->arena, Statement *, count);
    s.loops = ARENA_ARRAY(lowering->arena, Statement *, count);
    s.dispatches = ARENA_ARRAY(lowering->arena, FlatLevel *, count);
    Cursor at = {lowering, &lowering->body, NULL};
    add_blocks(&s, &at, lowering->function->blocks.items[0]);
    tree_apply_replacements(lowering);
}
