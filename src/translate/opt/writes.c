/* Instructions are numbered in the order of blocks. A path from one to another then stays between their
 * numbers, unless it goes round a loop that holds only the second. */
#include "translate/opt/writes.h"

typedef VECTOR(uint32_t) Places;

struct Writes {
    const Signature *signature;
    const IrCfg *cfg;
    uint32_t *places;     /* by value */
    uint32_t *block_ends; /* by block */
    Places *by_memory;    /* and then one for all that may alias */
    Places fences;        /* barriers and atomics, after which other items' writes show */
};

static bool is_private(const Writes *writes, const IrValue *access)
{
    return writes->signature->memories.items[access->index].kind == MEMORY_PRIVATE;
}

static Places *writes_near(const Writes *writes, const IrValue *access)
{
    bool may_alias = writes->signature->may_alias && !is_private(writes, access);
    return &writes->by_memory[may_alias ? writes->signature->memories.count : access->index];
}

const Writes *writes_find(Arena *arena, const IrFunction *function, const IrCfg *cfg)
{
    Writes *writes = ARENA_NEW(arena, Writes);
    *writes = (Writes){.signature = function->signature,
                       .cfg = cfg,
                       .places = ARENA_ARRAY(arena, uint32_t, function->value_count),
                       .block_ends = ARENA_ARRAY(arena, uint32_t, function->blocks.count),
                       .by_memory = ARENA_ARRAY(arena, Places, function->signature->memories.count + 1)};
    uint32_t place = 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        for (const IrValue *value = function->blocks.items[i]->first; value; value = value->next) {
            writes->places[value->id] = ++place;
            if (ir_has_trait(value, TRAIT_WRITES))
                VECTOR_PUSH(arena, writes_near(writes, value), place);
            if (value->op == IR_BARRIER || ir_has_trait(value, TRAIT_ATOMIC))
                VECTOR_PUSH(arena, &writes->fences, place);
        }
        writes->block_ends[i] = place;
    }
    return writes;
}

static bool has_between(const Places *places, uint32_t after, uint32_t before)
{
    uint32_t low = 0;
    for (uint32_t high = places->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (places->items[middle] <= after)
            low = middle + 1;
        else
            high = middle;
    }
    return low < places->count && places->items[low] < before;
}

bool writes_may_intervene(const Writes *writes, const IrValue *earlier, const IrValue *later)
{
    const Places *near = writes_near(writes, later);
    if (!near->count)
        return false;
    uint32_t after = writes->places[earlier->id];
    uint32_t before = writes->places[later->id];
    const IrLoop *loop = writes->cfg->loops[later->block->id];
    for (; loop && !ir_loop_contains(loop, earlier->block); loop = loop->parent)
        before = writes->block_ends[loop->end - 1];
    return has_between(near, after, before) ||
           (!is_private(writes, later) && has_between(&writes->fences, after, before));
}
