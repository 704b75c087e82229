/* Sorts the writes by what they mean for an item that Java runs again.
 *
 * The second run repeats a store if it takes the same way there. That needs two things: the item has loaded
 * nothing from that memory before, and neither the way nor the position depends on an *unsure* value, which
 * is one that Java may compute differently, or that another item may have changed by then. */
#include "translate/opt/hand_backs.h"

#include "base/bitset.h"
#include "translate/ir/blocks.h"

enum { MAX_POSITION_DEPTH = 10 };

typedef struct {
    uint32_t first_read; /* a place, as below */
    bool is_written, holds_unsure;
    IrOp latest_op;
    bool is_mixed; /* it has two kinds of access, or an atomic's result is used */
} Usage;

/* Instructions have places in the order of blocks, except that all of a loop comes at once. So whatever can
 * run before an instruction has no later place. */
typedef struct {
    const IrFunction *function;
    const IrCfg *cfg;
    uint32_t *places;
    Usage *usages;
    BitSet unsure;
    uint32_t first_unsure_branch;
    bool heeds_others; /* an item reads what others may change */
} Finder;

static void note_access(Finder *finder, const IrValue *access)
{
    Usage *usage = &finder->usages[access->index];
    if (ir_has_trait(access, TRAIT_READS) && !usage->first_read)
        usage->first_read = finder->places[access->id];
    usage->is_written |= ir_has_trait(access, TRAIT_WRITES);
    usage->is_mixed |= usage->latest_op && usage->latest_op != access->op;
    usage->latest_op = access->op;
}

static void find_usages(Finder *finder)
{
    uint32_t place = 0;
    for (uint32_t b = 0; b < finder->function->blocks.count; b++) {
        const IrBlock *block = finder->function->blocks.items[b];
        const IrLoop *loop = ir_outermost_loop(finder->cfg, block);
        place += loop && loop->header == block;
        IR_EACH_VALUE (value, block) {
            place += !loop;
            finder->places[value->id] = place;
            if (ir_is_access(value))
                note_access(finder, value);
        }
    }
}

static bool is_same_for_all(const IrValue *value, int depth)
{
    if (ir_is_leaf(value))
        return value->op == IR_CONSTANT || value->op == IR_PARAMETER;
    if (depth == MAX_POSITION_DEPTH || value->op == IR_PHI || ir_is_access(value))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_same_for_all(value->args[i], depth + 1))
            return false;
    return true;
}

static bool is_items_own(const Memory *memory)
{
    return memory->kind == MEMORY_PRIVATE || memory->kind == MEMORY_JOURNAL;
}

/* As is a flag that any item may set, such as `found[0]`. */
static bool may_be_changed_by_others(const Finder *finder, const IrValue *value)
{
    return ir_has_trait(value, TRAIT_ATOMIC) ||
           (value->op == IR_LOAD && finder->usages[value->index].is_written &&
            !is_items_own(&finder->function->signature->memories.items[value->index]) &&
            is_same_for_all(value->args[0], 0));
}

/* Dead code is still there, and does not count as a use. */
static void find_used_results(Arena *arena, Finder *finder)
{
    VECTOR(const IrValue *) users = {0};
    BitSet used = bitset_new(arena, finder->function->value_count);
    for (uint32_t b = 0; b < finder->function->blocks.count; b++)
        IR_EACH_VALUE (value, finder->function->blocks.items[b])
            if (ir_has_trait(value, TRAIT_EFFECT))
                VECTOR_PUSH(arena, &users, value);
    while (users.count) {
        const IrValue *user = users.items[--users.count];
        for (uint32_t i = 0; i < user->arg_count; i++) {
            const IrValue *value = user->args[i];
            if (ir_has_trait(value, TRAIT_ATOMIC))
                finder->usages[value->index].is_mixed = true;
            finder->heeds_others |= may_be_changed_by_others(finder, value);
            if (!bitset_has(used, value->id))
                VECTOR_PUSH(arena, &users, value);
            bitset_add(used, value->id);
        }
    }
}

static bool has_unsure_argument(const Finder *finder, const IrValue *value)
{
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (bitset_has(finder->unsure, value->args[i]->id) ||
            is_launch_seed(finder->function, value->args[i]))
            return true;
    return false;
}

static bool is_unsure(const Finder *finder, const IrValue *value)
{
    return ir_has_trait(value, TRAIT_INEXACT) || may_be_changed_by_others(finder, value) ||
           (value->is_fast && ir_is_real(value->type)) ||
           (value->op == IR_LOAD && finder->usages[value->index].holds_unsure) ||
           has_unsure_argument(finder, value);
}

static void find_unsure(Finder *finder)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t b = 0; b < finder->function->blocks.count; b++) {
            IR_EACH_VALUE (value, finder->function->blocks.items[b]) {
                if (bitset_has(finder->unsure, value->id) || !is_unsure(finder, value))
                    continue;
                bitset_add(finder->unsure, value->id);
                grew = true;
                if (ir_has_trait(value, TRAIT_WRITES))
                    finder->usages[value->index].holds_unsure = true;
                if (value->op == IR_BRANCH && finder->places[value->id] < finder->first_unsure_branch)
                    finder->first_unsure_branch = finder->places[value->id];
            }
        }
    }
}

/* Whether it is the same whenever the loop, which may be null, computes it. */
static bool is_invariant(const Finder *finder, const IrLoop *loop, const IrValue *value, int depth)
{
    if (!loop || !ir_loop_contains(loop, value->block))
        return true;
    if (depth == MAX_POSITION_DEPTH || value->op == IR_PHI ||
        (ir_is_access(value) && finder->usages[value->index].is_written))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_invariant(finder, loop, value->args[i], depth + 1))
            return false;
    return true;
}

static Rerun rerun_of(const Finder *finder, const IrValue *write)
{
    const Memory *memory = &finder->function->signature->memories.items[write->index];
    if (is_items_own(memory) || memory->kind == MEMORY_LOCAL || is_marks(memory) ||
        write->op == IR_ATOMIC_LOAD)
        return RERUN_REPEATS;
    const Usage *usage = &finder->usages[write->index];
    uint32_t place = finder->places[write->id];
    bool is_sure = place < finder->first_unsure_branch && !bitset_has(finder->unsure, write->args[0]->id);
    bool has_one_position =
        is_invariant(finder, ir_outermost_loop(finder->cfg, write->block), write->args[0], 0);
    bool may_be_read =
        finder->function->has_unseen_reads || (usage->first_read && usage->first_read <= place);
    if (write->op == IR_STORE && is_sure && !may_be_read)
        return RERUN_REPEATS;
    /* Putting the old value back could erase another item's store, which the second run need not repeat. */
    if (write->op == IR_STORE && !is_sure && finder->heeds_others && !usage->first_read &&
        is_same_for_all(write->args[0], 0))
        return RERUN_SPOILS;
    if (write->op == IR_STORE)
        return has_one_position ? RERUN_RESTORES : RERUN_SPOILS;
    /* Repeating even a maximum will not do, since Java may use the result that the device had no use for. */
    bool is_sum = write->op == IR_ATOMIC_ADD && !ir_is_real(write->type) && !usage->is_mixed;
    return is_sum && has_one_position ? RERUN_SUBTRACTS : RERUN_SPOILS;
}

Rerun *reruns_find(Arena *arena, const IrFunction *function, const IrCfg *cfg)
{
    /* A volatile field may have decided any branch, even one that the front end has folded. */
    Finder finder = {function,
                     cfg,
                     ARENA_ARRAY(arena, uint32_t, function->value_count),
                     ARENA_ARRAY(arena, Usage, function->signature->memories.count),
                     bitset_new(arena, function->value_count),
                     function->reads_volatile ? 0 : UINT32_MAX,
                     function->reads_volatile};
    find_usages(&finder);
    find_used_results(arena, &finder);
    find_unsure(&finder);
    Rerun *reruns = ARENA_ARRAY(arena, Rerun, function->value_count);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            if (ir_has_trait(value, TRAIT_WRITES))
                reruns[value->id] = rerun_of(&finder, value);
    return reruns;
}
