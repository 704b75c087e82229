/* Interprets the index slice over intervals.
 *
 * Blocks are visited in dominator order, so what conditions have taught can be kept on a stack: each block
 * starts from what was known at the end of its immediate dominator. */
#include "translate/analysis/walk.h"

#include "translate/ir/blocks.h"

#include <string.h>

/* Steps that one walk may spend on extra passes over loops; a few milliseconds' worth. */
enum { FUEL = 50000 };

Walk *walk_new(Arena *arena, const IrFunction *function)
{
    uint32_t count = function->blocks.count;
    Walk *walk = ARENA_NEW(arena, Walk);
    *walk = (Walk){.slice = index_slice_new(arena, function),
                   .loops = ARENA_ARRAY(arena, LoopState, count),
                   .arriving = ARENA_ARRAY(arena, Interval, function->value_count),
                   .is_awaited = ARENA_ARRAY(arena, bool, count),
                   .marks = ARENA_ARRAY(arena, Mark, count),
                   .failing = bitset_new(arena, function->signature->sites.count),
                   .wrapping = bitset_new(arena, function->value_count),
                   .exits = ARENA_ARRAY(arena, uint8_t, count)};
    walk->ranges = ranges_new(arena, &walk->slice);
    for (uint32_t i = 0; i < count; i++) {
        const ValueList *phis = &walk->slice.blocks[i].phis;
        if (ir_is_loop_header(&walk->slice.cfg, function->blocks.items[i]))
            walk->loops[i].counters = ARENA_ARRAY(arena, Counter, phis->count);
        for (uint32_t k = 0; k < phis->count; k++)
            walk->arriving[phis->items[k]->id] = INTERVAL_EMPTY;
    }
    return walk;
}

static const LoopState *loop_around(const Walk *walk, const IrBlock *block)
{
    const IrLoop *loop = walk->slice.cfg.loops[block->id];
    return loop ? &walk->loops[loop->header->id] : NULL;
}

static bool assume_truth(Ranges *ranges, const IrValue *condition, bool truth)
{
    return ranges_assume(ranges, condition, interval_of(truth));
}

/* Each arm of the select is evaluated under the condition that picks it. */
static Cell compute_select(Ranges *ranges, const IrValue *select)
{
    Mark mark = ranges->top;
    Interval range = INTERVAL_EMPTY;
    for (uint32_t arm = 1; arm <= 2; arm++) {
        if (assume_truth(ranges, select->args[0], arm == 1))
            range = interval_join(range, range_of(ranges, select->args[arm]));
        ranges_restore(ranges, mark);
    }
    return interval_is_empty(range) ? ranges_compute(ranges, select) : (Cell){range, false};
}

static bool must_pass(const Ranges *ranges, const IrValue *condition)
{
    if (range_of(ranges, condition).low)
        return true;
    return condition->op == IR_BELOW && range_of(ranges, condition->args[0]).low >= 0 &&
           ranges_most_between(ranges, condition->args[0], condition->args[1]) < 0;
}

/* An operand with values near both ends of the ints may have wrapped between neighbouring items. Even if its
 * sum with 0 cannot wrap, lanes must not take that for a value that steps evenly as a long. */
static bool inherits_wrap(const Ranges *ranges, const IrValue *value)
{
    bool is_arithmetic = value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL;
    for (uint32_t i = 0; is_arithmetic && i < value->arg_count; i++) {
        Interval range = range_of(ranges, value->args[i]);
        if (range.low < INT32_MIN / 2 && range.high > INT32_MAX / 2)
            return true;
    }
    return false;
}

/* False if no item gets past it. */
static bool run_step(Walk *walk, const IrValue *value, bool is_reported)
{
    Ranges *ranges = &walk->ranges;
    ranges->place = walk->slice.places[value->id];
    if (value->op == IR_CHECK || value->op == IR_FAULT) {
        if (is_reported && (value->op == IR_FAULT || !must_pass(ranges, value->args[0])))
            bitset_add(walk->failing, value->index);
        return value->op == IR_CHECK && assume_truth(ranges, value->args[0], true);
    }
    if (is_reported && ir_is_access(value))
        walk->observe(walk->data, walk, value);
    if (value->type == IR_VOID || ir_is_real(value->type))
        return true;
    Cell cell = value->op == IR_SELECT ? compute_select(ranges, value) : ranges_compute(ranges, value);
    ranges->cells[value->id] = cell;
    if (is_reported && (cell.wraps || inherits_wrap(ranges, value)))
        bitset_add(walk->wrapping, value->id);
    return true;
}

static bool may_flow(const Walk *walk, const IrBlock *from, const IrBlock *to)
{
    if (to->id <= from->id)
        return walk->isolated_loop && walk->isolated_loop->header == to;
    return !walk->isolated_loop || ir_loop_contains(walk->isolated_loop, to);
}

static void flow(const Walk *walk, const IrBlock *from, const IrBlock *to)
{
    walk->is_awaited[to->id] = true;
    const ValueList *phis = &walk->slice.blocks[to->id].phis;
    uint32_t edge = phis->count ? ir_predecessor_index(to, from) : 0;
    for (uint32_t i = 0; i < phis->count; i++) {
        Interval *arriving = &walk->arriving[phis->items[i]->id];
        *arriving = interval_join(*arriving, range_of(&walk->ranges, phis->items[i]->args[edge]));
    }
}

static bool may_take(Ranges *ranges, const IrBlock *block, uint32_t successor)
{
    if (block->last->op != IR_BRANCH)
        return true;
    const IrValue *condition = block->last->args[0];
    const IrBlock *to = block->successors[successor];
    /* Such a block makes the assumption itself, on entry. */
    if (to->predecessors.count == 1 && to->first->op != IR_PHI)
        return interval_contains(range_of(ranges, condition), interval_of(successor == 0));
    return assume_truth(ranges, condition, successor == 0);
}

static void run_block(Walk *walk, const IrBlock *block)
{
    const IndexSliceBlock *part = &walk->slice.blocks[block->id];
    const LoopState *loop = loop_around(walk, block);
    bool is_reported = !loop || !loop->is_silent;
    Ranges *ranges = &walk->ranges;
    ranges->block = block;
    walk->fuel -= walk->isolated_loop ? part->phis.count + part->steps.count + 1 : 0;
    if (is_reported) {
        walk->exits[block->id] |= WALK_REACHED;
        double repeats = loop ? loop->repeats : 1;
        walk->work.all += part->cost * repeats;
        walk->work.floats += part->float_cost * repeats;
        walk->work.doubles += part->double_cost * repeats;
    }
    for (uint32_t i = 0; i < part->steps.count; i++)
        if (!run_step(walk, part->steps.items[i], is_reported))
            return;
    ranges->place = UINT32_MAX;
    walk->marks[block->id] = ranges->top;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        if (may_take(ranges, block, i)) {
            walk->exits[block->id] |= (uint8_t)(is_reported << i);
            if (may_flow(walk, block, block->successors[i]))
                flow(walk, block, block->successors[i]);
        }
        ranges_restore(ranges, walk->marks[block->id]);
    }
}

/* Once a loop's test has passed, at least one iteration remains, which narrows its counters. */
static bool assume_inside(Walk *walk, const IrBlock *from, const IrBlock *to)
{
    const LoopState *loop = loop_around(walk, from);
    const LoopTest *test = loop ? loop->trips.test : NULL;
    if (!test || test->block != from || test->next != to)
        return true;
    const ValueList *phis = &walk->slice.blocks[walk->slice.cfg.loops[from->id]->header->id].phis;
    for (uint32_t i = 0; i < phis->count; i++) {
        Interval inside = loop->counters[i].inside;
        if (!interval_is_empty(inside) && !ranges_assume(&walk->ranges, phis->items[i], inside))
            return false;
    }
    return loop->trips.most > 0;
}

/* False if it turns out that no item gets there. */
static bool enter(Walk *walk, const IrBlock *block)
{
    Ranges *ranges = &walk->ranges;
    const IrBlock *dominator = walk->slice.cfg.dominators[block->id];
    ranges_restore(ranges, walk->marks[dominator->id]);
    ranges->block = dominator;
    ranges->place = UINT32_MAX;
    walk->is_awaited[block->id] = false;
    const ValueList *phis = &walk->slice.blocks[block->id].phis;
    for (uint32_t i = 0; i < phis->count; i++)
        ranges->cells[phis->items[i]->id] = (Cell){walk_take_arriving(walk, phis->items[i]), true};
    bool truth = false;
    const IrValue *branch = ir_branch_into(block, &truth);
    if (branch && !(assume_truth(ranges, branch->args[0], truth) && assume_inside(walk, dominator, block)))
        return false;
    if (ir_is_loop_header(&walk->slice.cfg, block))
        walk_settle_loop(walk, walk->slice.cfg.loops[block->id]);
    return true;
}

void walk_from(Walk *walk, const IrBlock *top)
{
    const IrCfg *cfg = &walk->slice.cfg;
    run_block(walk, top);
    for (uint32_t next = cfg->enter[top->id] + 1; next < cfg->leave[top->id];) {
        const IrBlock *block = walk->slice.order[next];
        bool is_reached = walk->is_awaited[block->id] && enter(walk, block);
        if (is_reached)
            run_block(walk, block);
        next = is_reached ? next + 1 : cfg->leave[block->id];
    }
}

void walk_run(Walk *walk, const LaunchFacts *facts, AccessObserver *observe, void *data)
{
    const IrFunction *function = walk->slice.function;
    memset(walk->failing.words, 0, walk->failing.word_count * sizeof(uint64_t));
    memset(walk->wrapping.words, 0, walk->wrapping.word_count * sizeof(uint64_t));
    memset(walk->exits, 0, function->blocks.count);
    walk->work = (Work){0};
    walk->guesses_rounds = false;
    walk->fuel = FUEL;
    walk->observe = observe;
    walk->data = data;
    ranges_start(&walk->ranges, facts);
    walk_from(walk, function->blocks.items[0]);
}
