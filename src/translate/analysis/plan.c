/* Plans one launch: which checks cannot fail, which elements of each memory it touches, and how much work it
 * is. It walks the index slice with the launch's own parameters and ids. */
#include "translate/plan.h"

#include "translate/analysis/boxes.h"
#include "translate/analysis/must_write.h"

#include <stdlib.h>
#include <string.h>

struct Planner {
    Failure failure;
    Arena arena;
    const IrFunction *function;
    Walk *walk;
    MustWrite *must_write;
    const IrValue *ids[3]; /* null for those that the slice does not use */
    Span storing[3];       /* the ids that reach every store which could be part of an overwrite */
    BitSet followed;       /* see find_followed */
    BitSet rows_in_doubt;  /* the flat rows whose box may hold a row that is not written */
    MemoryPlan *memories;
    Plan plan;
};

/* The memories from which a loop loads references, or the places of rows. Nothing checks what they hold, and
 * a loop that runs ahead of its checks (lower/graph/defer_checks.c) follows them further than any item would.
 * So they count as read from end to end. */
static BitSet find_followed(Arena *arena, const IndexSlice *slice)
{
    const IrFunction *function = slice->function;
    BitSet followed = bitset_new(arena, function->signature->memories.count);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            if (value->op != IR_LOAD || !slice->cfg.loops[b])
                continue;
            const Memory *memory = &function->signature->memories.items[value->index];
            if (memory->holds_handles || memory->kind == MEMORY_ROW_STARTS ||
                memory->kind == MEMORY_ROW_LENGTHS)
                bitset_add(followed, value->index);
        }
    return followed;
}

static void prepare(void *data)
{
    Planner *planner = data;
    const Signature *signature = planner->function->signature;
    planner->walk = walk_new(&planner->arena, planner->function);
    planner->must_write = must_write_new(&planner->arena, planner->function);
    planner->followed = find_followed(&planner->arena, &planner->walk->slice);
    planner->rows_in_doubt = bitset_new(&planner->arena, signature->memories.count);
    planner->memories = ARENA_ARRAY(&planner->arena, MemoryPlan, signature->memories.count);
    planner->plan = (Plan){.proven = bitset_new(&planner->arena, signature->sites.count), planner->memories};
    const ValueList *leaves = &planner->walk->slice.leaves;
    for (uint32_t i = 0; i < leaves->count; i++)
        if (leaves->items[i]->op == IR_GLOBAL_ID)
            planner->ids[leaves->items[i]->index] = leaves->items[i];
}

Planner *planner_new(const Translation *translation)
{
    Planner *planner = calloc(1, sizeof *planner);
    if (!planner)
        return NULL;
    planner->arena.failure = &planner->failure;
    planner->function = translation->function;
    if (failure_guard(&planner->failure, prepare, planner))
        return planner;
    planner_free(planner);
    return NULL;
}

void planner_free(Planner *planner)
{
    if (planner)
        arena_release(&planner->arena);
    free(planner);
}

bool planner_sees_alike(const Planner *planner, const int64_t *parameters, const int64_t *others)
{
    const ValueList *leaves = &planner->walk->slice.leaves;
    for (uint32_t i = 0; i < leaves->count; i++) {
        const IrValue *leaf = leaves->items[i];
        if (leaf->op == IR_PARAMETER && parameters[leaf->index] != others[leaf->index])
            return false;
    }
    return true;
}

static bool is_empty(Span span)
{
    return !span_length(span);
}

static Span clipped(Interval range, Span bounds)
{
    return (Span){(int64_t)wide_max(range.low, bounds.first),
                  (int64_t)wide_min((Wide)range.high + 1, bounds.end)};
}

static MemoryKind kind_of(const Planner *planner, const IrValue *access)
{
    return planner->function->signature->memories.items[access->index].kind;
}

static bool is_flat(const Planner *planner, const IrValue *access)
{
    return kind_of(planner, access) == MEMORY_FLAT_ROWS || kind_of(planner, access) == MEMORY_FLAT_MARKS;
}

static bool may_overwrite(const Planner *planner, const IrValue *access)
{
    if (is_flat(planner, access))
        return ir_has_trait(access, TRAIT_WRITES);
    return access->op == IR_STORE && is_empty(planner->memories[access->index].read) &&
           kind_of(planner, access) != MEMORY_LOCAL && kind_of(planner, access) != MEMORY_PRIVATE;
}

static void note_overwrite(void *data, const Walk *walk, const IrValue *access)
{
    Planner *planner = data;
    if (!may_overwrite(planner, access))
        return;
    must_write_note_store(planner->must_write, walk, access);
    for (uint32_t i = 0; i < COUNT_OF(planner->ids); i++)
        if (planner->ids[i])
            planner->storing[i] = clipped(range_of(&walk->ranges, planner->ids[i]), planner->storing[i]);
}

/* A position among rows is the start of one, plus offsets. Anything else may lie anywhere in its row. */
static Interval offset_in_row(const Planner *planner, const Walk *walk, const IrValue *position)
{
    Wide low = 0;
    Wide high = 0;
    for (; position->op == IR_ADD; position = position->args[0]) {
        low += range_of(&walk->ranges, position->args[1]).low;
        high += range_of(&walk->ranges, position->args[1]).high;
    }
    bool is_start = position->op == IR_LOAD && kind_of(planner, position) == MEMORY_ROW_STARTS;
    return is_start ? interval_between(low, high) : interval_between(0, INT32_MAX);
}

static void note_access(void *data, const Walk *walk, const IrValue *access)
{
    Planner *planner = data;
    MemoryPlan *memory = &planner->memories[access->index];
    if (access->op == IR_CLEAR || access->op == IR_RESERVE) {
        int64_t count = range_of(&walk->ranges, access->args[1]).high;
        memory->capacity = count == INT32_MAX ? UINT32_MAX : (uint32_t)wide_max(count, memory->capacity);
    }
    if (kind_of(planner, access) == MEMORY_PRIVATE)
        return;
    Span whole = {0, walk->ranges.facts->memories[access->index].length};
    if (kind_of(planner, access) == MEMORY_ROW_MARKS || kind_of(planner, access) == MEMORY_HANDED_BACK) {
        memory->read = memory->written = whole;
        return;
    }
    Span span = clipped(range_of(&walk->ranges, access->args[0]), whole);
    if (ir_has_trait(access, TRAIT_READS) && !bitset_has(walk->slice.sees_own_store, access->id))
        memory->read = span_hull(span, memory->read);
    if (ir_has_trait(access, TRAIT_WRITES) && access->op != IR_ATOMIC_LOAD) {
        memory->written = span_hull(span, memory->written);
        if (kind_of(planner, access) == MEMORY_ROWS)
            memory->written_in_row =
                span_hull(clipped(offset_in_row(planner, walk, access->args[0]), (Span){0, INT32_MAX}),
                          memory->written_in_row);
        if (is_flat(planner, access)) {
            int64_t period = boxes_period(planner->function->signature, walk->ranges.facts, access->index);
            memory->written_in_row =
                span_hull(boxes_remainders(walk, access->args[0], period), memory->written_in_row);
        }
    }
    note_overwrite(planner, walk, access);
}

static bool is_plain_arithmetic(const IrValue *value)
{
    return value->type == IR_INT && (value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL);
}

static bool is_wrapping(const Walk *walk, const IrValue *value)
{
    return is_plain_arithmetic(value) && bitset_has(walk->wrapping, value->id);
}

static void note_wrapping_indices(const Walk *walk)
{
    for (uint32_t b = 0; b < walk->slice.function->blocks.count; b++) {
        const ValueList *steps = &walk->slice.blocks[b].steps;
        for (uint32_t i = 0; i < steps->count; i++) {
            const IrValue *value = steps->items[i];
            if (is_plain_arithmetic(value) &&
                (is_wrapping(walk, value->args[0]) || is_wrapping(walk, value->args[1])))
                bitset_add(walk->wrapping, value->id);
            if (value->op == IR_CHECK && value->args[0]->op == IR_BELOW &&
                is_wrapping(walk, value->args[0]->args[0]))
                bitset_add(walk->failing, value->index);
        }
    }
}

static void find_proven(const Planner *planner)
{
    note_wrapping_indices(planner->walk);
    BitSet proven = planner->plan.proven;
    memset(proven.words, 0, proven.word_count * sizeof(uint64_t));
    for (uint32_t site = 0; site < planner->function->signature->sites.count; site++)
        if (!bitset_has(planner->walk->failing, site))
            bitset_add(proven, site);
}

static void find_boxes(const Planner *planner, const LaunchFacts *facts)
{
    const Signature *signature = planner->function->signature;
    for (uint32_t i = 0; i < signature->memories.count; i++) {
        bitset_remove(planner->rows_in_doubt, i);
        if (signature->memories.items[i].kind == MEMORY_FLAT_ROWS &&
            !is_empty(planner->memories[i].written)) {
            planner->memories[i].box = boxes_written(signature, facts, planner->memories, i);
            bitset_add(planner->rows_in_doubt, i);
        }
    }
}

/* What must be written lies in the box, so it is the whole box if it is as large. Returns whether it is. */
static bool settle_box(const Planner *planner, uint32_t rows)
{
    const MustWrite *must_write = planner->must_write;
    MemoryPlan *memory = &planner->memories[rows];
    memory->fills_box |= must_write_count(must_write, rows) >= box_size(&memory->box) ||
                         must_write_includes(must_write, rows, memory->written);
    uint32_t marks = flat_marks_of(planner->function->signature, rows);
    Span numbers = box_row_numbers(&memory->box);
    Box row_starts = memory->box;
    row_starts.span = span_scaled(numbers, row_starts.columns.period);
    row_starts.columns.within = (Span){0, 1};
    if (memory->fills_box || must_write_count(must_write, marks) >= box_size(&row_starts) ||
        must_write_includes(must_write, marks, numbers))
        bitset_remove(planner->rows_in_doubt, rows);
    return memory->fills_box;
}

/* Marks are cleared and read back whole. */
static void plan_flat_marks(Planner *planner, const LaunchFacts *facts)
{
    const Signature *signature = planner->function->signature;
    bool is_needed = false;
    for (uint32_t i = 0; i < signature->memories.count; i++)
        is_needed |= bitset_has(planner->rows_in_doubt, i);
    for (uint32_t i = 0; i < signature->memories.count; i++) {
        Span used = {0, is_needed ? facts->memories[i].length : 0};
        if (signature->memories.items[i].kind == MEMORY_FLAT_MARKS)
            planner->memories[i] = (MemoryPlan){.read = used, .written = used};
    }
    planner->plan.needs_flat_marks = is_needed;
}

/* Returns whether any box, or memory that is only written, is still in doubt. */
static bool find_overwritten(const Planner *planner)
{
    must_write_finish(planner->must_write, planner->walk);
    bool has_doubt = false;
    for (uint32_t i = 0; i < planner->function->signature->memories.count; i++) {
        MemoryPlan *memory = &planner->memories[i];
        if (!is_empty(memory->box.span))
            has_doubt |= !settle_box(planner, i);
        if (memory->is_overwritten || !is_empty(memory->read) || is_empty(memory->written) ||
            is_marks(&planner->function->signature->memories.items[i]))
            continue;
        memory->is_overwritten = must_write_includes(planner->must_write, i, memory->written);
        has_doubt |= !memory->is_overwritten;
    }
    return has_doubt;
}

static bool has_items(const Span ids[3])
{
    return !is_empty(ids[0]) && !is_empty(ids[1]) && !is_empty(ids[2]);
}

/* Under `if (id < n)`, no store is certain for all items. Those that pass may still write it all. */
static void retry_with_storing_items(Planner *planner, const LaunchFacts *facts)
{
    if (!has_items(planner->storing) || !memcmp(planner->storing, facts->ids, sizeof facts->ids))
        return;
    LaunchFacts fewer = *facts;
    memcpy(fewer.ids, planner->storing, sizeof fewer.ids);
    must_write_start(planner->must_write);
    walk_run(planner->walk, &fewer, note_overwrite, planner);
    find_overwritten(planner);
}

const Plan *planner_plan(Planner *planner, const LaunchFacts *facts)
{
    for (uint32_t i = 0; i < planner->function->signature->memories.count; i++)
        planner->memories[i] =
            (MemoryPlan){.read = {0, bitset_has(planner->followed, i) ? facts->memories[i].length : 0}};
    memcpy(planner->storing, facts->ids, sizeof facts->ids);
    must_write_start(planner->must_write);
    walk_run(planner->walk, facts, note_access, planner);
    planner->plan.work = planner->walk->work.all;
    planner->plan.float_work = planner->walk->work.floats;
    planner->plan.double_work = planner->walk->work.doubles;
    planner->plan.is_work_bounded = !planner->walk->guesses_rounds;
    find_proven(planner);
    find_boxes(planner, facts);
    if (has_items(facts->ids) && find_overwritten(planner))
        retry_with_storing_items(planner, facts);
    plan_flat_marks(planner, facts);
    return &planner->plan;
}

static void note_store(void *data, const Walk *walk, const IrValue *access)
{
    const Planner *planner = data;
    if (access->op == IR_STORE && kind_of(planner, access) == MEMORY_ARRAY)
        must_write_note_store(planner->must_write, walk, access);
}

void planner_find_filled(Planner *planner, const LaunchFacts *facts, bool *is_filled)
{
    const Signature *signature = planner->function->signature;
    bool has_walked = false;
    for (uint32_t i = 0; i < signature->memories.count; i++) {
        const MemoryPlan *memory = &planner->memories[i];
        is_filled[i] = is_empty(memory->written) || memory->is_overwritten || memory->fills_box;
        if (is_filled[i] || signature->memories.items[i].kind != MEMORY_ARRAY)
            continue;
        if (!has_walked) {
            must_write_start(planner->must_write);
            walk_run(planner->walk, facts, note_store, planner);
            must_write_finish(planner->must_write, planner->walk);
            has_walked = true;
        }
        is_filled[i] = must_write_includes(planner->must_write, i, memory->written);
    }
}
