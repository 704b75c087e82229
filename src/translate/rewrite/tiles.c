/* In a counted loop that a whole group runs in step, a load whose position depends only on the counter is the
 * same for every item. The group fetches a tile of those elements into local memory together, and the loop
 * reads them there:
 *
 *     while (j < n) {
 *         barrier; each work-item loads what some of the next iterations need; barrier;
 *         for (slot = 0; slot < min(n - j, tile); slot++, j++) the old body
 *     }
 */
#include "translate/lower/passes.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"

enum {
    MAX_TILE_LOADS = 16,
    MAX_TILE_ITERATIONS = 512,
    MAX_TILE_BYTES = 8192,
    MAX_TILED_LOOPS = 4,
    UNROLLED_ITEMS = 16
};

/* How a value of the loop comes about. One from outside it is FIXED. */
typedef enum { FIXED, FROM_COUNTER, FROM_ANYTHING } Origin;

typedef struct {
    Statement *loop, *test;
    IrValue *counter, *bound;
    int64_t step;
    Origin *origins; /* by value id */
    Values loads;
} Tiling;

/* Finds `if (!(counter < bound)) exit`. */
static bool match_test(Tiling *t)
{
    t->test = t->loop->body;
    while (t->test->kind == STATEMENT_DO || t->test->kind == STATEMENT_ASSIGN)
        t->test = t->test->next;
    if (t->test->kind != STATEMENT_IF)
        return false;
    const IrValue *test = t->test->value;
    bool stays_if = test->op == IR_NOT;
    test = stays_if ? test->args[0] : test;
    bool is_mirrored = test->op == (stays_if ? IR_GT : IR_LE);
    if (!is_mirrored && test->op != (stays_if ? IR_LT : IR_GE))
        return false;
    t->counter = test->args[is_mirrored];
    t->bound = test->args[!is_mirrored];
    return is_variable(t->counter) && t->counter->type == IR_INT;
}

/* Whether no jump from inside leaves the sequence, whose own scopes and loops are added to `inner`. */
static bool is_closed(const Statement *first, const Statement *end, BitSet inner)
{
    for (const Statement *statement = first; statement != end; statement = statement->next) {
        bitset_add(inner, statement->id);
        if (is_jump(statement) ? !statement->target || !bitset_has(inner, statement->target->id)
                               : !is_closed(statement->body, NULL, inner))
            return false;
    }
    return true;
}

/* The body must run to its end each time, and step the counter by a constant. */
static bool match_body(Tree *tree, Tiling *t)
{
    const Statement *last = tree_last(t->test);
    if (last->kind != STATEMENT_CONTINUE || last->target != t->loop ||
        !is_closed(t->test->next, last, bitset_new(tree->arena, tree->statement_count)))
        return false;
    for (const Statement *statement = t->test->next; statement; statement = statement->next) {
        const IrValue *next = statement->value;
        if (statement->variable == t->counter && statement->target == t->loop && next->op == IR_ADD &&
            next->args[0] == t->counter && next->args[1]->op == IR_CONSTANT)
            t->step = next->args[1]->bits;
    }
    return t->step > 0 && t->step <= INT16_MAX;
}

static Origin origin_of(const Tree *tree, const Tiling *t, const IrValue *value)
{
    if (ir_has_trait(value, TRAIT_EFFECT) || (ir_is_access(value) && memory_of(tree, value)->is_written))
        return FROM_ANYTHING;
    Origin origin = FIXED;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (t->origins[value->args[i]->id] > origin)
            origin = t->origins[value->args[i]->id];
    return origin;
}

/* Returns false if the part before the test could not run once for a whole tile. */
static bool find_loads(Tree *tree, const Uniformity *uniformity, Tiling *t)
{
    t->origins = ARENA_ARRAY(tree->arena, Origin, tree->function->value_count);
    Statements all = tree_list(tree, t->loop->body);
    for (uint32_t s = 0; s < all.count; s++) {
        const IrValue *made =
            all.items[s]->kind == STATEMENT_DO ? all.items[s]->value : all.items[s]->variable;
        if (made)
            t->origins[made->id] = FROM_ANYTHING;
    }
    t->origins[t->counter->id] = FROM_COUNTER;
    bool is_in_body = false;
    for (const Statement *statement = t->loop->body; statement; statement = statement->next) {
        IrValue *value = statement->value;
        is_in_body |= statement == t->test;
        if (statement->kind != STATEMENT_DO)
            continue;
        Origin origin = t->origins[value->id] = origin_of(tree, t, value);
        bool is_test =
            value == t->test->value || (t->test->value->op == IR_NOT && value == t->test->value->args[0]);
        if (!is_in_body && origin != FIXED && !is_test)
            return false;
        if (value->op == IR_LOAD && origin == FROM_COUNTER && is_uniform(uniformity->values[value->id]) &&
            t->loads.count < MAX_TILE_LOADS)
            VECTOR_PUSH(tree->arena, &t->loads, value);
    }
    return t->loads.count && t->origins[t->bound->id] == FIXED;
}

static bool match(Tree *tree, const Uniformity *uniformity, Tiling *t)
{
    const Flow *flow = &uniformity->statements[t->loop->id];
    return t->loop->kind == STATEMENT_LOOP && !flow->is_split && !flow->gathers && match_test(t) &&
           match_body(tree, t) && find_loads(tree, uniformity, t);
}

/* Loads of one type share a tile and alternate in it, so that a driver can read several at once. */
typedef struct {
    uint32_t memory, width, offset;
} Seat;

static Seat *assign_seats(Tree *tree, const Tiling *t, uint32_t iterations)
{
    Seat *seats = ARENA_ARRAY(tree->arena, Seat, t->loads.count);
    for (uint32_t i = 0; i < t->loads.count; i++) {
        uint32_t first = i;
        for (uint32_t k = t->loads.count; k-- > 0;)
            if (t->loads.items[k]->type == t->loads.items[i]->type) {
                first = k;
                seats[i].width++;
                seats[i].offset += k < i;
            }
        seats[i].memory = first < i ? seats[first].memory
                                    : tree_add_local_memory(tree, "VZIJFD"[t->loads.items[i]->type],
                                                            iterations * seats[i].width, "tile");
    }
    return seats;
}

static IrValue *add_exact(Cursor *at, IrOp op, IrValue *left, int64_t right)
{
    if (right == (op == IR_MUL))
        return left;
    IrValue *result = add_binary(at, op, left, tree_int(at->tree, right));
    result->never_wraps = true;
    return result;
}

static IrValue *add_seat_position(Cursor *at, Seat seat, IrValue *slot)
{
    return add_exact(at, IR_ADD, add_exact(at, IR_MUL, slot, seat.width), seat.offset);
}

/* Opens `for (slot = start; slot < count; ...)` and returns the loop, with `body` in it. */
static Statement *open_slot_loop(Cursor *at, Cursor *body, IrValue *slot, IrValue *start, IrValue *count)
{
    Statement *loop = statement_new(at->tree, STATEMENT_LOOP);
    add_assign(at, slot, start)->target = loop;
    Statement *scope = add_new(at, STATEMENT_SCOPE);
    Cursor inside = cursor_in(at, &scope->body);
    *body = cursor_in(at, &add_statement(&inside, loop)->body);
    add_jump_if(body, add_binary(body, IR_GE, slot, count), STATEMENT_EXIT, scope);
    return loop;
}

static void close_slot_loop(Cursor *body, Statement *loop, IrValue *slot, int64_t step)
{
    add_assign(body, slot, add_exact(body, IR_ADD, slot, step))->target = loop;
    add_jump(body, STATEMENT_CONTINUE, loop);
}

/* Repeats all that the counter alone decides; what the loads do not need is pruned later. */
static void add_fetch(Cursor *at, const Tiling *t, const Seat *seats, IrValue *count)
{
    Tree *tree = at->tree;
    IrValue **twins = ARENA_ARRAY(tree->arena, IrValue *, tree->function->value_count);
    IrValue *slot = variable_new(tree, IR_INT, 0, "fetched");
    Cursor body;
    Statement *loop = open_slot_loop(at, &body, slot, ir_leaf(tree->function, IR_LOCAL_ID, IR_INT, 0), count);
    twins[t->counter->id] = add_binary(&body, IR_ADD, t->counter, add_exact(&body, IR_MUL, slot, t->step));
    for (const Statement *statement = t->test->next; statement; statement = statement->next) {
        const IrValue *value = statement->value;
        if (statement->kind != STATEMENT_DO || t->origins[value->id] == FROM_ANYTHING)
            continue;
        IrValue *twin = twins[value->id] = add_like(&body, value, value->args);
        for (uint32_t i = 0; i < twin->arg_count; i++)
            if (twins[twin->args[i]->id])
                twin->args[i] = twins[twin->args[i]->id];
    }
    for (uint32_t i = 0; i < t->loads.count; i++)
        add_store(&body, seats[i].memory, add_seat_position(&body, seats[i], slot),
                  twins[t->loads.items[i]->id]);
    close_slot_loop(&body, loop, slot, tree->request->rewrites.group[0]);
}

/* The distance to the bound is positive, but may not fit an int. */
static IrValue *add_count(Cursor *at, const Tiling *t, uint32_t iterations)
{
    Tree *tree = at->tree;
    IrValue *distance = add_binary(at, IR_SUB, t->bound, t->counter);
    IrValue *is_last = add_binary(at, IR_BELOW, distance, tree_int(tree, iterations * t->step));
    IrValue *rest = distance;
    if (t->step > 1)
        rest = add_binary(at, IR_DIV, add_binary(at, IR_ADD, distance, tree_int(tree, t->step - 1)),
                          tree_int(tree, t->step));
    IrValue *count = add_select(at, is_last, rest, tree_int(tree, iterations));
    count->name = "tileLength";
    return count;
}

static uint32_t iterations_for(const Tree *tree, const Tiling *t)
{
    const Rewrites *rewrites = &tree->request->rewrites;
    size_t bytes = 0;
    for (uint32_t i = 0; i < t->loads.count; i++)
        bytes += element_size("VZIJFD"[t->loads.items[i]->type]);
    /* Short tiles let the short loops of tests cross from one to the next. */
    uint32_t iterations = rewrites->is_forced ? 2 * rewrites->group[0] : MAX_TILE_ITERATIONS;
    while (iterations * bytes > MAX_TILE_BYTES)
        iterations /= 2;
    return iterations;
}

static void tile(Tree *tree, const Tiling *t)
{
    const Rewrites *rewrites = &tree->request->rewrites;
    uint32_t iterations = iterations_for(tree, t);
    const Seat *seats = assign_seats(tree, t, iterations);
    Statement *head = NULL;
    Cursor at = {tree, &head, t->loop->source};
    IrValue *count = add_count(&at, t, iterations);
    add_barrier(&at);
    add_fetch(&at, t, seats, count);
    add_barrier(&at);

    IrValue *slot = variable_new(tree, IR_INT, 0, "slot");
    Cursor body;
    Statement *inner = open_slot_loop(&at, &body, slot, tree_int(tree, 0), count);
    inner->unroll = tree->request->target.is_cpu ? 0 : UNROLLED_ITEMS / rewrites->lanes;
    for (uint32_t i = 0; i < t->loads.count; i++) {
        t->loads.items[i]->index = seats[i].memory;
        t->loads.items[i]->args[0] = add_seat_position(&body, seats[i], slot);
    }
    for (Statement *statement = t->test->next, *next; (next = statement->next); statement = next)
        if (add_statement(&body, statement)->target == t->loop)
            statement->target = inner;
    close_slot_loop(&body, inner, slot, 1);
    add_jump(&at, STATEMENT_CONTINUE, t->loop);
    t->test->next = head;
    if (!rewrites->is_forced && is_launch_term(t->bound))
        premise_add(tree, PREMISE_LONG_LOOP, 0, t->bound);
}

/* Work-items past the end shadow the last item up to the last tile, which is harmless if nothing is written
 * till then. */
static void dismiss_padding(Tree *tree, const Statement *last_loop)
{
    Statement **place = &tree->body;
    bool has_passed = false;
    bool writes = false;
    Statements all = tree_list(tree, tree->body);
    for (uint32_t s = 0; s < all.count; s++) {
        const Statement *statement = all.items[s];
        if (statement == *place && has_passed)
            break;
        if (statement == *place)
            place = &(*place)->next;
        has_passed |= statement == last_loop;
        writes |= statement->kind == STATEMENT_DO && ir_has_trait(statement->value, TRAIT_WRITES) &&
                  !is_declared_in_kernel(memory_of(tree, statement->value));
    }
    bool is_in_arm = false;
    for (const Statement *statement = tree->body; statement != *place; statement = statement->next)
        is_in_arm = statement->kind == STATEMENT_IF;
    tree->variant->premises->needs_whole_groups = writes || is_in_arm || !*place;
    if (tree->variant->premises->needs_whole_groups)
        return;
    Cursor at = {tree, place, NULL};
    tree->is_padding = variable_new(tree, IR_BOOL, 0, "isPadding");
    add_barrier(&at);
    add_jump_if(&at, tree->is_padding, STATEMENT_RETURN, NULL);
}

bool rewrite_tiles(Tree *tree)
{
    Uniformity uniformity = uniformity_in_group(tree);
    Statements all = tree_list(tree, tree->body);
    Tiling tilings[MAX_TILED_LOOPS];
    uint32_t count = 0;
    for (uint32_t s = 0; s < all.count && count < MAX_TILED_LOOPS; s++) {
        tilings[count] = (Tiling){.loop = all.items[s]};
        count += (count + 1) * MAX_TILE_BYTES <= tree->request->target.local_bytes &&
                 match(tree, &uniformity, &tilings[count]);
    }
    for (uint32_t i = 0; i < count; i++)
        tile(tree, &tilings[i]);
    if (count) {
        tree->function->signature->has_barriers = true;
        dismiss_padding(tree, tilings[count - 1].loop);
        lower_prune(tree);
    }
    return count > 0;
}
