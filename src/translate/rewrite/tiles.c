/* In a counted loop that a whole group runs in step, a load whose position depends only on the counter is the
 * same for every item. The group fetches a tile of those elements into local memory together, and the loop
 * reads them there:
 *
 *     while (j < n) {
 *         if (less than a chunk is left) { the old body; continue; }
 *         barrier; each work-item loads what some of the next iterations need; barrier;
 *         for each chunk in the tile, for each slot in the chunk, unrolled: the old body, reading the tile
 *     }
 *
 * Chunks of a fixed length let the driver read several slots at once. */
#include "translate/lower/passes.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"
#include "translate/rewrite/tiling.h"

enum { MAX_TILE_ITERATIONS = 512, MAX_TILE_BYTES = 8192, MAX_TILED_LOOPS = 4 };
enum { MIN_CHUNK = 4, MAX_CHUNK = 16, MAX_CHUNK_STATEMENTS = 1024 };

static char element_of(const IrValue *load)
{
    return "VZIJFD"[load->type];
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
                                    : tree_add_local_memory(tree, element_of(t->loads.items[i]),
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

/* Repeats all that the counter alone decides; what the loads do not need is pruned later. */
static void add_fetch(Cursor *at, const Tiling *t, const Seat *seats, IrValue *count)
{
    Tree *tree = at->tree;
    IrValue **twins = ARENA_ARRAY(tree->arena, IrValue *, tree->function->value_count);
    IrValue *slot = variable_new(tree, IR_INT, 0, "fetched");
    Cursor body;
    Statement *loop =
        open_counted_loop(at, &body, slot, ir_leaf(tree->function, IR_LOCAL_ID, IR_INT, 0), count);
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
    close_counted_loop(&body, loop, slot, tree->request->rewrites.group[0]);
}

/* The iterations of the next tile, in whole chunks. The distance to the bound is positive, but may not fit an
 * int. */
static IrValue *add_count(Cursor *at, const Tiling *t, uint32_t iterations, uint32_t chunk)
{
    Tree *tree = at->tree;
    IrValue *distance = add_binary(at, IR_SUB, t->bound, t->counter);
    IrValue *is_last = add_binary(at, IR_BELOW, distance, tree_int(tree, iterations * t->step));
    IrValue *rest = t->step > 1 ? add_binary(at, IR_DIV, distance, tree_int(tree, t->step)) : distance;
    IrValue *count = add_select(at, is_last, add_binary(at, IR_AND, rest, tree_int(tree, -(int64_t)chunk)),
                                tree_int(tree, iterations));
    count->name = "tileLength";
    return count;
}

static uint32_t chunk_for(const Tree *tree, const Tiling *t)
{
    uint32_t size = tree_list(tree, t->test->next).count * tree->request->rewrites.lanes;
    uint32_t chunk = tree->request->rewrites.is_forced ? MIN_CHUNK : MAX_CHUNK;
    while (chunk > MIN_CHUNK && chunk * size > MAX_CHUNK_STATEMENTS)
        chunk /= 2;
    return chunk;
}

static uint32_t iterations_for(const Tree *tree, const Tiling *t)
{
    const Rewrites *rewrites = &tree->request->rewrites;
    size_t bytes = 0;
    for (uint32_t i = 0; i < t->loads.count; i++)
        bytes += element_size(element_of(t->loads.items[i]));
    /* Short tiles let the short loops of tests cross from one to the next. */
    uint32_t iterations = rewrites->is_forced ? 2 * rewrites->group[0] : MAX_TILE_ITERATIONS;
    while (iterations * bytes > MAX_TILE_BYTES)
        iterations /= 2;
    return iterations;
}

/* Moves the loop's body, less its closing `continue`, into two loops over the tile. */
static void add_tile_loops(Cursor *at, const Tiling *t, const Seat *seats, IrValue *count, uint32_t chunk)
{
    Tree *tree = at->tree;
    IrValue *chunk_start = variable_new(tree, IR_INT, 0, "chunk");
    IrValue *slot = variable_new(tree, IR_INT, 0, "slot");
    Cursor in_tile;
    Cursor in_chunk;
    Statement *outer = open_counted_loop(at, &in_tile, chunk_start, tree_int(tree, 0), count);
    Statement *inner = open_counted_loop(&in_tile, &in_chunk, slot, tree_int(tree, 0), tree_int(tree, chunk));
    inner->unroll = tree->request->target.is_cpu ? 0 : chunk;
    IrValue *iteration = add_binary(&in_chunk, IR_ADD, chunk_start, slot);
    iteration->never_wraps = true;
    for (uint32_t i = 0; i < t->loads.count; i++) {
        t->loads.items[i]->index = seats[i].memory;
        t->loads.items[i]->args[0] = add_seat_position(&in_chunk, seats[i], iteration);
    }
    for (Statement *statement = t->test->next, *next; (next = statement->next); statement = next)
        if (add_statement(&in_chunk, statement)->target == t->loop)
            statement->target = inner;
    close_counted_loop(&in_chunk, inner, slot, 1);
    close_counted_loop(&in_tile, outer, chunk_start, chunk);
}

static void tile(Tree *tree, const Tiling *t)
{
    uint32_t iterations = iterations_for(tree, t);
    uint32_t chunk = chunk_for(tree, t);
    const Seat *seats = assign_seats(tree, t, iterations);
    Statement *head = NULL;
    Cursor at = {tree, &head, t->loop->source};
    IrValue *count = add_count(&at, t, iterations, chunk);
    add_if(&at, add_binary(&at, IR_EQ, count, tree_int(tree, 0)))->body = tree_copy(tree, t->test->next);
    add_barrier(&at);
    add_fetch(&at, t, seats, count);
    add_barrier(&at);
    add_tile_loops(&at, t, seats, count, chunk);
    add_jump(&at, STATEMENT_CONTINUE, t->loop);
    t->test->next = head;
    if (!tree->request->rewrites.is_forced && is_launch_term(t->bound))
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
    tree->variant->needs_whole_groups = writes || is_in_arm || !*place;
    if (tree->variant->needs_whole_groups)
        return;
    Cursor at = {tree, place, NULL};
    tree->is_padding = variable_new(tree, IR_BOOL, 0, "isPadding");
    add_barrier(&at);
    add_jump_if(&at, tree->is_padding, STATEMENT_RETURN, NULL);
}

bool rewrite_tiles(Tree *tree)
{
    Uniformity uniformity = uniformity_in_group(tree, true);
    Statements all = tree_list(tree, tree->body);
    Tiling tilings[MAX_TILED_LOOPS];
    uint32_t count = 0;
    for (uint32_t s = 0; s < all.count && count < MAX_TILED_LOOPS; s++) {
        tilings[count] = (Tiling){.loop = all.items[s]};
        if ((count + 1) * MAX_TILE_BYTES <= tree->request->target.local_bytes &&
            tiling_match(tree, &uniformity, &tilings[count]))
            s += tree_list(tree, tilings[count++].loop->body).count;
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
