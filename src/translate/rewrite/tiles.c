/* Stages loads that a whole group shares in local memory.
 *
 * In a counted loop that a whole group runs in step, a load whose position depends only on the counter is the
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
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"
#include "translate/rewrite/tiling.h"

enum { MIN_TILED_ITERATIONS = 128, MAX_TILE_ITERATIONS = 512, MAX_TILE_BYTES = 8192, MAX_TILED_LOOPS = 4 };
enum { MIN_CHUNK = 4, MAX_CHUNK = 16, MAX_CHUNK_STATEMENTS = 1024 };

/* Loads of one type share a tile, as the fields of an array of structures do, so that a driver can read
 * several at once. */
typedef struct {
    uint32_t memory, width, offset;
} TileField;

static TileField *assign_fields(Lowering *lowering, const Tiling *t, uint32_t iterations)
{
    TileField *fields = ARENA_ARRAY(lowering->arena, TileField, t->loads.count);
    for (uint32_t i = 0; i < t->loads.count; i++) {
        uint32_t first = i;
        for (uint32_t k = t->loads.count; k-- > 0;)
            if (t->loads.items[k]->type == t->loads.items[i]->type) {
                first = k;
                fields[i].width++;
                fields[i].offset += k < i;
            }
        fields[i].memory = first < i
                               ? fields[first].memory
                               : tree_add_local_memory(lowering, element_of_type(t->loads.items[i]->type),
                                                       iterations * fields[i].width, "tile");
    }
    return fields;
}

static IrValue *add_field_position(Cursor *at, TileField field, IrValue *slot)
{
    return add_exact(at, IR_ADD, add_exact(at, IR_MUL, slot, lowering_int(at->lowering, field.width)),
                     lowering_int(at->lowering, field.offset));
}

/* Adds the loop that fills the tiles. It copies every operation that depends only on the counter; those that
 * the loads do not need are pruned later. */
static void add_fetch(Cursor *at, const Tiling *t, const TileField *fields, IrValue *count)
{
    Lowering *lowering = at->lowering;
    IrValue **twins = ARENA_ARRAY(lowering->arena, IrValue *, lowering->function->value_count);
    IrValue *slot = tree_variable_new(lowering, IR_INT, 0, "fetched");
    Cursor body;
    Statement *loop =
        add_counted_loop(at, &body, slot, ir_leaf(lowering->function, IR_LOCAL_ID, IR_INT, 0), count);
    twins[t->counter->id] = add_binary(&body, IR_ADD, t->counter,
                                       add_exact(&body, IR_MUL, slot, lowering_int(lowering, t->step)));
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
        add_store(&body, fields[i].memory, add_field_position(&body, fields[i], slot),
                  twins[t->loads.items[i]->id]);
    add_counted_loop_end(&body, loop, slot, lowering->request->rewrites.group[0]);
}

/* Computes how many iterations the next tile holds, in whole chunks. The distance to the bound is positive
 * but may not fit an int, so it is compared as unsigned. */
static IrValue *add_count(Cursor *at, const Tiling *t, uint32_t iterations, uint32_t chunk)
{
    Lowering *lowering = at->lowering;
    IrValue *distance = add_binary(at, IR_SUB, t->bound, t->counter);
    IrValue *is_last = add_binary(at, IR_BELOW, distance, lowering_int(lowering, iterations * t->step));
    IrValue *rest =
        t->step > 1 ? add_binary(at, IR_DIV, distance, lowering_int(lowering, t->step)) : distance;
    IrValue *count =
        add_select(at, is_last, add_binary(at, IR_AND, rest, lowering_int(lowering, -(int64_t)chunk)),
                   lowering_int(lowering, iterations));
    count->name = "tileLength";
    return count;
}

static uint32_t chunk_for(const Lowering *lowering, const Tiling *t)
{
    uint32_t size = tree_list(lowering, t->test->next).count * lowering->request->rewrites.lanes;
    uint32_t chunk = lowering->request->rewrites.is_forced ? MIN_CHUNK : MAX_CHUNK;
    while (chunk > MIN_CHUNK && chunk * size > MAX_CHUNK_STATEMENTS)
        chunk /= 2;
    return chunk;
}

static uint32_t iterations_for(const Lowering *lowering, const Tiling *t)
{
    const Rewrites *rewrites = &lowering->request->rewrites;
    size_t bytes = 0;
    for (uint32_t i = 0; i < t->loads.count; i++)
        bytes += element_size(element_of_type(t->loads.items[i]->type));
    /* Short tiles let the short loops of tests cross from one to the next. */
    uint32_t iterations = rewrites->is_forced ? 2 * rewrites->group[0] : MAX_TILE_ITERATIONS;
    while (iterations * bytes > MAX_TILE_BYTES)
        iterations /= 2;
    return iterations;
}

/* Moves the loop's body, less its closing `continue`, into two loops over the tile. */
static void add_tile_loops(Cursor *at, const Tiling *t, const TileField *fields, IrValue *count,
                           uint32_t chunk)
{
    Lowering *lowering = at->lowering;
    IrValue *chunk_start = tree_variable_new(lowering, IR_INT, 0, "chunk");
    IrValue *slot = tree_variable_new(lowering, IR_INT, 0, "slot");
    Cursor in_tile;
    Cursor in_chunk;
    Statement *outer = add_counted_loop(at, &in_tile, chunk_start, lowering_int(lowering, 0), count);
    Statement *inner =
        add_counted_loop(&in_tile, &in_chunk, slot, lowering_int(lowering, 0), lowering_int(lowering, chunk));
    inner->unroll = lowering->request->target.is_cpu ? 0 : chunk;
    IrValue *iteration = add_exact(&in_chunk, IR_ADD, chunk_start, slot);
    for (uint32_t i = 0; i < t->loads.count; i++) {
        t->loads.items[i]->index = fields[i].memory;
        t->loads.items[i]->args[0] = add_field_position(&in_chunk, fields[i], iteration);
    }
    for (Statement *statement = t->test->next, *next; (next = statement->next); statement = next)
        if (add_statement(&in_chunk, statement)->target == t->loop)
            statement->target = inner;
    add_counted_loop_end(&in_chunk, inner, slot, 1);
    add_counted_loop_end(&in_tile, outer, chunk_start, chunk);
}

static void tile(Lowering *lowering, const Tiling *t)
{
    uint32_t iterations = iterations_for(lowering, t);
    uint32_t chunk = chunk_for(lowering, t);
    const TileField *fields = assign_fields(lowering, t, iterations);
    Statement *head = NULL;
    Cursor at = {lowering, &head, t->loop->source};
    IrValue *count = add_count(&at, t, iterations, chunk);
    add_if(&at, add_binary(&at, IR_EQ, count, lowering_int(lowering, 0)))->body =
        tree_copy(lowering, t->test->next);
    add_barrier(&at);
    add_fetch(&at, t, fields, count);
    add_barrier(&at);
    add_tile_loops(&at, t, fields, count, chunk);
    add_jump(&at, STATEMENT_CONTINUE, t->loop);
    t->test->next = head;
    if (!lowering->request->rewrites.is_forced && premise_is_launch_term(t->bound))
        premise_add(lowering, PREMISE_AT_LEAST, MIN_TILED_ITERATIONS, t->bound);
}

/* Work-items past the end of the range must help to fetch tiles, so they repeat the last item and return
 * after the last tiled loop. That is harmless only if nothing is written before then; otherwise the variant
 * needs whole groups. */
static void dismiss_padding(Lowering *lowering, const Statement *last_loop)
{
    Statement **place = &lowering->body;
    bool has_passed = false;
    bool writes = false;
    Statements all = tree_list(lowering, lowering->body);
    for (uint32_t s = 0; s < all.count; s++) {
        const Statement *statement = all.items[s];
        if (statement == *place && has_passed)
            break;
        if (statement == *place)
            place = &(*place)->next;
        has_passed |= statement == last_loop;
        writes |= statement->kind == STATEMENT_DO && ir_has_trait(statement->value, TRAIT_WRITES) &&
                  !is_declared_in_kernel(memory_of(lowering, statement->value));
    }
    bool is_in_arm = false;
    for (const Statement *statement = lowering->body; statement != *place; statement = statement->next)
        is_in_arm = statement->kind == STATEMENT_IF;
    lowering->variant->needs_whole_groups = writes || is_in_arm || !*place;
    if (lowering->variant->needs_whole_groups)
        return;
    Cursor at = {lowering, place, NULL};
    lowering->is_padding = tree_variable_new(lowering, IR_BOOL, 0, "isPadding");
    add_barrier(&at);
    add_jump_if(&at, lowering->is_padding, STATEMENT_RETURN, NULL);
}

void rewrite_tiles(Lowering *lowering)
{
    Uniformity uniformity = uniformity_in_group(lowering, true);
    Statements all = tree_list(lowering, lowering->body);
    Tiling tilings[MAX_TILED_LOOPS];
    uint32_t count = 0;
    for (uint32_t s = 0; s < all.count && count < MAX_TILED_LOOPS; s++) {
        tilings[count] = (Tiling){.loop = all.items[s]};
        if ((count + 1) * MAX_TILE_BYTES <= lowering->request->target.local_bytes &&
            tiling_match(lowering, &uniformity, &tilings[count]))
            s += tree_list(lowering, tilings[count++].loop->body).count;
    }
    for (uint32_t i = 0; i < count; i++)
        tile(lowering, &tilings[i]);
    if (count) {
        lowering->function->signature->has_barriers = true;
        dismiss_padding(lowering, tilings[count - 1].loop);
    }
    lowering->variant->rewrites.has_tiles = count > 0;
}
