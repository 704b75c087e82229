/* A volatile field keeps its value for the whole launch, so a loop that waits for it to change would never
 * end. Nor might one that waits for an atomic, whether for the host or for an item that runs later. Such a
 * loop has no way out that depends on anything that it goes on changing itself. */
#include "translate/front/front.h"

#include "base/bitset.h"
#include "translate/ir/cfg.h"

#include <string.h>

enum { MAX_CHOICE_DEPTH = 4 };

typedef struct {
    const IrFunction *function;
    const IrLoop *loop;
    BitSet settled;   /* the header's phis that soon stop changing */
    BitSet varying;   /* the values that may go on changing */
    uint32_t parting; /* the first block with a branch that varies and stays in the loop, or UINT32_MAX */
} Rounds;

/* Whether the memory that the value reads may go on changing, without help from outside the loop. */
static bool reads_changes(const Rounds *rounds, const IrValue *read)
{
    if (read->op != IR_ATOMIC_LOAD)
        return rounds->function->signature->memories.items[read->index].is_written;
    for (uint32_t b = rounds->loop->header->id; b < rounds->loop->end; b++)
        IR_EACH_VALUE (value, rounds->function->blocks.items[b])
            if (value->op == IR_BARRIER || (ir_has_trait(value, TRAIT_WRITES) &&
                                            value->op != IR_ATOMIC_LOAD && value->index == read->index))
                return true;
    return false;
}

/* After a branch that varies, any phi may. */
static bool varies(const Rounds *rounds, const IrValue *value)
{
    if (value->op == IR_PHI && value->block == rounds->loop->header)
        return !bitset_has(rounds->settled, value->id);
    if (value->op == IR_PHI && value->block->id > rounds->parting)
        return true;
    if (ir_has_trait(value, TRAIT_READS) && reads_changes(rounds, value))
        return true;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (bitset_has(rounds->varying, value->args[i]->id))
            return true;
    return false;
}

/* Returns whether a way out varies. Faults are not counted as ways out. */
static bool find_varying(Rounds *rounds)
{
    const IrLoop *loop = rounds->loop;
    memset(rounds->varying.words, 0, rounds->varying.word_count * sizeof *rounds->varying.words);
    rounds->parting = UINT32_MAX;
    bool has_way_out = false;
    for (uint32_t b = loop->header->id; b < loop->end; b++) {
        const IrBlock *block = rounds->function->blocks.items[b];
        IR_EACH_VALUE (value, block)
            if (varies(rounds, value))
                bitset_add(rounds->varying, value->id);
        if (!bitset_has(rounds->varying, block->last->id))
            continue;
        uint32_t staying = 0;
        for (uint32_t k = 0; k < block->successor_count; k++)
            if (ir_loop_contains(loop, block->successors[k]))
                staying++;
            else
                has_way_out |= block->successors[k]->last->op != IR_FAULT;
        if (staying > 1 && b < rounds->parting)
            rounds->parting = b;
    }
    return has_way_out;
}

/* Whether the value is the phi or does not vary, or is chosen among such in the same way in each round. */
static bool adds_no_change(const Rounds *rounds, const IrValue *phi, const IrValue *value, uint32_t depth)
{
    if (value == phi || !bitset_has(rounds->varying, value->id))
        return true;
    bool is_choice = value->op == IR_PHI
                         ? value->block != phi->block && value->block->id <= rounds->parting
                         : value->op == IR_SELECT || value->op == IR_AND || value->op == IR_OR;
    for (uint32_t i = 0; is_choice && i < value->arg_count; i++)
        is_choice = depth && adds_no_change(rounds, phi, value->args[i], depth - 1);
    return is_choice;
}

/* Such as `done` in `while (!done) done = flag`. */
static bool settles(const Rounds *rounds, const IrValue *phi)
{
    const IrValue *earlier = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        if (!ir_loop_contains(rounds->loop, phi->block->predecessors.items[i]))
            continue;
        if (!adds_no_change(rounds, phi, phi->args[i], MAX_CHOICE_DEPTH) ||
            (earlier && earlier != phi->args[i] && rounds->parting != UINT32_MAX))
            return false;
        earlier = phi->args[i];
    }
    return true;
}

static bool can_end_by_itself(Arena *scratch, const IrFunction *function, const IrLoop *loop)
{
    Rounds rounds = {function, loop, bitset_new(scratch, function->value_count),
                     .varying = bitset_new(scratch, function->value_count)};
    while (find_varying(&rounds)) {
        bool has_settled_more = false;
        IR_EACH_PHI (phi, loop->header)
            if (!bitset_has(rounds.settled, phi->id) && settles(&rounds, phi)) {
                bitset_add(rounds.settled, phi->id);
                has_settled_more = true;
            }
        if (!has_settled_more)
            return true;
    }
    return false;
}

static void check_loops(Arena *scratch, void *data)
{
    const Parsed *parsed = data;
    IrCfg cfg = ir_cfg(scratch, parsed->function);
    for (uint32_t b = 0; b < parsed->function->blocks.count; b++) {
        const IrLoop *loop = cfg.loops[b];
        if (!loop || loop->header->id != b || can_end_by_itself(scratch, parsed->function, loop))
            continue;
        if (parsed->polled.is_atomic)
            fail_at(scratch->failure, FAILURE_REFUSED, parsed->polled.source,
                    "wait before the launch, or use a second launch",
                    "a loop waits for an atomic to change, which on a device can take for ever");
        fail_at(scratch->failure, FAILURE_REFUSED, parsed->polled.source, "wait before the launch",
                "a loop waits for the volatile field '%s', which a device reads only at the launch",
                parsed->polled.name);
    }
}

void front_check_waiting(const Parsed *parsed)
{
    if (parsed->polled.name || parsed->polled.is_atomic)
        arena_with_scratch(parsed->function->arena->failure, check_loops, (void *)parsed);
}
