/* Java's atomics order the accesses around them. A device's do so only between fences, which cost more than
 * the atomic. This pass leaves `is_volatile` set only if the kernel could tell the difference, which takes
 * one of:
 *
 *   - An item may touch an element before it writes an atomic, and another may touch that element after it
 * has read one, with a write among the two: a lock, a flag, or a last item that adds up.
 *   - An item uses atomics on two places in turn, and their order shows in what items read or overwrite.
 *
 * A counter does neither. If such a kernel may also wait for another item, it is refused: items that run in
 * step, or one after another, would wait for ever. */
#include "base/bitset.h"
#include "translate/ir/blocks.h"
#include "translate/opt/passes.h"

/* How far a question about a value follows its arguments. */
enum { MAX_DEPTH = 6 };

typedef VECTOR(IrValue *) Values;

typedef struct {
    IrFunction *function;
    Arena *arena;
    IrCfg cfg;
    Values accesses;  /* to memories that items share */
    Values volatiles; /* among those */
    BitSet used;
    bool has_rows; /* it uses a second or third id, so items share the first */
} Ordering;

static MemoryKind kind_of(const Ordering *o, const IrValue *access)
{
    return o->function->signature->memories.items[access->index].kind;
}

static bool is_write(const IrValue *access)
{
    return ir_has_trait(access, TRAIT_WRITES) && access->op != IR_ATOMIC_LOAD;
}

static bool only_combines(const Ordering *o, const IrValue *access)
{
    return ir_atomic_combiner(access->op) && !bitset_has(o->used, access->id);
}

static void collect(Ordering *o, IrValue *value)
{
    if (ir_is_access(value) && kind_of(o, value) != MEMORY_PRIVATE)
        VECTOR_PUSH(o->arena, &o->accesses, value);
    if (value->is_volatile)
        VECTOR_PUSH(o->arena, &o->volatiles, value);
    for (uint32_t i = 0; i < value->arg_count; i++) {
        const IrValue *arg = value->args[i];
        bitset_add(o->used, arg->id);
        o->has_rows |=
            (arg->op == IR_GLOBAL_ID || arg->op == IR_LOCAL_ID || arg->op == IR_GROUP_ID) && arg->index > 0;
    }
}

typedef enum { EARLIER, LATER } Way;

static void push_neighbours(const Ordering *o, Values *pending, const IrValue *value, Way way)
{
    const IrBlock *block = value->block;
    IrValue *beside = way == LATER ? value->next : value->previous;
    if (beside) {
        VECTOR_PUSH(o->arena, pending, beside);
        return;
    }
    for (uint32_t i = 0; i < (way == LATER ? block->successor_count : block->predecessors.count); i++)
        VECTOR_PUSH(o->arena, pending,
                    way == LATER ? block->successors[i]->first : block->predecessors.items[i]->last);
}

/* Adds the instructions that an item may run before, or after, this one. */
static void reach(const Ordering *o, const IrValue *start, Way way, bool stops_at_barriers, BitSet reached)
{
    Values pending = {0};
    push_neighbours(o, &pending, start, way);
    while (pending.count) {
        const IrValue *value = pending.items[--pending.count];
        if (bitset_has(reached, value->id) || (stops_at_barriers && value->op == IR_BARRIER))
            continue;
        bitset_add(reached, value->id);
        push_neighbours(o, &pending, value, way);
    }
}

/* Whether it is the same throughout a launch. */
static bool is_fixed(const IrValue *value, int depth)
{
    if (ir_is_leaf(value))
        return value->op == IR_CONSTANT || value->op == IR_PARAMETER || value->op == IR_GLOBAL_SIZE;
    if (!depth || value->op == IR_PHI || ir_is_access(value))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_fixed(value->args[i], depth - 1))
            return false;
    return true;
}

/* Different fixed positions in a column are those of different objects. */
static bool may_meet(const Ordering *o, const IrValue *a, const IrValue *b)
{
    const IrValue *first = a->args[0];
    const IrValue *second = b->args[0];
    if (a->index != b->index || first == second)
        return a->index == b->index;
    if (kind_of(o, a) == MEMORY_COLUMN)
        return !is_fixed(first, MAX_DEPTH) || !is_fixed(second, MAX_DEPTH);
    return first->op != IR_CONSTANT || second->op != IR_CONSTANT;
}

/* Whether it takes numbers from a counter that no item sets back. */
static bool is_ticket(const Ordering *o, const IrValue *value)
{
    if (value->op != IR_ATOMIC_ADD || ir_is_constant(value->args[1], 0))
        return false;
    const IrValue *step = value->args[1];
    for (uint32_t i = 0; i < o->accesses.count; i++) {
        const IrValue *other = o->accesses.items[i];
        if (!is_write(other) || !may_meet(o, value, other))
            continue;
        if (other->op != IR_ATOMIC_ADD)
            return false;
        const IrValue *other_step = other->args[1];
        bool goes_same_way = step->op == IR_CONSTANT && other_step->op == IR_CONSTANT &&
                             (step->bits < 0) == (other_step->bits < 0);
        if (other_step != step && !goes_same_way)
            return false;
    }
    return true;
}

/* Whether it is a ticket, or a variable that holds only tickets of one counter. */
static bool holds_tickets(const Ordering *o, const IrValue *value)
{
    if (value->op != IR_PHI)
        return is_ticket(o, value);
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_ticket(o, value->args[i]) || value->args[i]->args[0] != value->args[0]->args[0])
            return false;
    return true;
}

/* Whether no two items get the same value: it is an id or a ticket, scaled or shifted. */
static bool is_own(const Ordering *o, const IrValue *value, int depth)
{
    if (value->op == IR_GLOBAL_ID)
        return !o->has_rows;
    if (holds_tickets(o, value)) {
        const IrValue *ticket = value->op == IR_PHI ? value->args[0] : value;
        return kind_of(o, ticket) != MEMORY_LOCAL && is_fixed(ticket->args[0], MAX_DEPTH);
    }
    if (depth && value->op == IR_CONVERT)
        return is_own(o, value->args[0], depth - 1);
    bool scales = value->op == IR_MUL || value->op == IR_SHL;
    uint32_t places = value->op == IR_SHL ? 1 : 2; /* a shift's count repeats */
    for (uint32_t i = 0; depth && (scales || value->op == IR_ADD || value->op == IR_SUB) && i < places; i++) {
        const IrValue *other = value->args[1 - i];
        if ((scales ? other->op == IR_CONSTANT : is_fixed(other, MAX_DEPTH)) &&
            is_own(o, value->args[i], depth - 1))
            return true;
    }
    return false;
}

/* Whether it is in a stretch that a ticket has reserved. */
static bool is_reserved(const Ordering *o, const IrValue *position, int depth)
{
    bool passes_on = position->op == IR_ADD || position->op == IR_SUB || position->op == IR_MUL ||
                     position->op == IR_SHL || position->op == IR_CONVERT;
    for (uint32_t i = 0; depth && passes_on && i < position->arg_count; i++)
        if (is_reserved(o, position->args[i], depth - 1))
            return true;
    return holds_tickets(o, position);
}

/* The accesses to one memory that come before a volatile write, or after a volatile read. */
typedef struct {
    bool is_touched[2], is_written[2]; /* by way */
    const IrValue *first;
    bool has_other_positions;
    bool is_orderless; /* all store to reserved places, or all are one update that commutes and is not read */
} Traffic;

static void note_traffic(const Ordering *o, Traffic *traffic, const IrValue *access, Way way)
{
    if (!traffic->first)
        *traffic = (Traffic){.first = access, .is_orderless = true};
    traffic->is_touched[way] = true;
    traffic->is_written[way] |= is_write(access);
    traffic->has_other_positions |= access->args[0] != traffic->first->args[0];
    traffic->is_orderless =
        traffic->is_orderless && access->op == traffic->first->op &&
        (access->op == IR_STORE ? is_reserved(o, access->args[0], MAX_DEPTH) : only_combines(o, access));
}

static bool is_handed_over(const Ordering *o, const Traffic *traffic)
{
    bool conflicts = (traffic->is_written[EARLIER] && traffic->is_touched[LATER]) ||
                     (traffic->is_touched[EARLIER] && traffic->is_written[LATER]);
    return conflicts && !traffic->is_orderless &&
           (traffic->has_other_positions || !is_own(o, traffic->first->args[0], MAX_DEPTH));
}

/* Other items see nothing of the journal, and the host takes no account of their order. */
static void refuse_passed_references(const Ordering *o, BitSet before_writes)
{
    bool is_any_read = false;
    for (uint32_t i = 0; i < o->volatiles.count; i++)
        is_any_read |= bitset_has(o->used, o->volatiles.items[i]->id);
    for (uint32_t i = 0; is_any_read && i < o->accesses.count; i++) {
        const IrValue *access = o->accesses.items[i];
        if (kind_of(o, access) == MEMORY_JOURNAL && bitset_has(before_writes, access->id))
            fail_at(o->arena->failure, FAILURE_REFUSED, access->source,
                    "use jcl.Atomics, which order nothing",
                    "a reference is stored before an atomic operation that could pass it to another item");
    }
}

/* A barrier orders a local memory by itself, so those are judged apart. */
static bool passes_data(const Ordering *o, bool is_local)
{
    uint32_t value_count = o->function->value_count;
    BitSet around[2] = {bitset_new(o->arena, value_count), bitset_new(o->arena, value_count)};
    for (uint32_t i = 0; i < o->volatiles.count; i++) {
        const IrValue *atomic = o->volatiles.items[i];
        if (is_write(atomic))
            reach(o, atomic, EARLIER, is_local, around[EARLIER]);
        if (bitset_has(o->used, atomic->id))
            reach(o, atomic, LATER, is_local, around[LATER]);
    }
    refuse_passed_references(o, around[EARLIER]);
    uint32_t memory_count = o->function->signature->memories.count;
    Traffic *traffic = ARENA_ARRAY(o->arena, Traffic, memory_count);
    for (uint32_t i = 0; i < o->accesses.count; i++) {
        const IrValue *access = o->accesses.items[i];
        if (access->is_volatile || kind_of(o, access) == MEMORY_JOURNAL)
            continue;
        for (Way way = EARLIER; way <= LATER; way++)
            if ((kind_of(o, access) == MEMORY_LOCAL) == is_local && bitset_has(around[way], access->id))
                note_traffic(o, &traffic[access->index], access, way);
    }
    for (uint32_t m = 0; m < memory_count; m++)
        if (is_handed_over(o, &traffic[m]))
            return true;
    return false;
}

/* False if its place is never changed, or only gets updates of one kind that commute and go unread. */
static bool shows_order(const Ordering *o, const IrValue *atomic)
{
    bool is_changed = false;
    bool shows = false;
    for (uint32_t i = 0; i < o->accesses.count; i++) {
        const IrValue *other = o->accesses.items[i];
        if (!may_meet(o, atomic, other))
            continue;
        is_changed |= is_write(other);
        shows |= other->op != atomic->op || !only_combines(o, other);
    }
    return is_changed && shows;
}

/* Whether the second, coming after the first, is on the same place or merely takes one more ticket. */
static bool is_same_counter(const Ordering *o, const IrValue *first, const IrValue *second)
{
    const IrValue *position = first->args[0];
    if (first->index != second->index || position != second->args[0])
        return false;
    return is_fixed(position, MAX_DEPTH) || !o->cfg.loops[position->block ? position->block->id : 0] ||
           (first == second && is_ticket(o, first));
}

static bool orders_two_places(const Ordering *o)
{
    Values telling = {0};
    for (uint32_t i = 0; i < o->volatiles.count; i++)
        if (shows_order(o, o->volatiles.items[i]))
            VECTOR_PUSH(o->arena, &telling, o->volatiles.items[i]);
    for (uint32_t i = 0; i < telling.count; i++) {
        const IrValue *first = telling.items[i];
        BitSet later = bitset_new(o->arena, o->function->value_count);
        reach(o, first, LATER, kind_of(o, first) == MEMORY_LOCAL, later);
        for (uint32_t k = 0; k < telling.count; k++)
            if (bitset_has(later, telling.items[k]->id) && !is_same_counter(o, first, telling.items[k]))
                return true;
    }
    return false;
}

static bool is_variable_of(const IrLoop *loop, const IrValue *value)
{
    return value->op == IR_PHI && value->block == loop->header;
}

/* Whether each iteration moves it by the same step. */
static bool is_counter(const IrLoop *loop, const IrValue *value)
{
    bool steps = is_variable_of(loop, value);
    for (uint32_t i = 0; steps && i < value->arg_count; i++) {
        const IrValue *next = value->args[i];
        steps = !ir_loop_contains(loop, loop->header->predecessors.items[i]) ||
                ((next->op == IR_ADD || next->op == IR_SUB) && next->args[0] == value &&
                 !ir_loop_contains(loop, next->args[1]->block));
    }
    return steps;
}

static bool is_counted(const Ordering *o, const IrLoop *loop)
{
    for (uint32_t b = loop->header->id; b < loop->end; b++) {
        const IrBlock *block = o->function->blocks.items[b];
        if (block->last->op != IR_BRANCH ||
            (ir_loop_contains(loop, block->successors[0]) && ir_loop_contains(loop, block->successors[1])))
            continue;
        const IrValue *test = block->last->args[0];
        if (IR_OPS[test->op].rule == RULE_COMPARE && ir_is_in_every_iteration(&o->cfg, loop, block) &&
            (is_counter(loop, test->args[0]) || is_counter(loop, test->args[1])))
            return true;
    }
    return false;
}

static bool was_just_read(const IrValue *value, const IrValue *swap, int depth)
{
    for (uint32_t i = 0; value->op == IR_PHI && i < value->arg_count; i++)
        if (!depth || (value->args[i] != value && !was_just_read(value->args[i], swap, depth - 1)))
            return false;
    return value->op == IR_PHI || (ir_has_trait(value, TRAIT_ATOMIC) && value->index == swap->index);
}

/* Whether each iteration tries to swap out the value that it has just read. That fails only if another item
 * got on. */
static bool retries(const Ordering *o, const IrLoop *loop)
{
    for (uint32_t i = 0; i < o->volatiles.count; i++) {
        const IrValue *swap = o->volatiles.items[i];
        if (swap->op == IR_ATOMIC_COMPARE_EXCHANGE && ir_is_in_every_iteration(&o->cfg, loop, swap->block) &&
            was_just_read(swap->args[1], swap, MAX_DEPTH))
            return true;
    }
    return false;
}

/* Whether some loop may read its place again and again, until another item changes it. */
static bool may_wait(const Ordering *o, const IrValue *atomic)
{
    if (!bitset_has(o->used, atomic->id) || !shows_order(o, atomic) || is_ticket(o, atomic))
        return false;
    for (const IrLoop *loop = o->cfg.loops[atomic->block->id]; loop; loop = loop->parent)
        if (!is_counted(o, loop) && !is_variable_of(loop, atomic->args[0]) && !retries(o, loop))
            return true;
    return false;
}

bool opt_order_atomics(IrFunction *function, Arena *scratch)
{
    Ordering o = {.function = function, .arena = scratch, .used = bitset_new(scratch, function->value_count)};
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            collect(&o, value);
    if (!o.volatiles.count)
        return false;
    o.cfg = ir_cfg(scratch, function);
    bool can_tell = passes_data(&o, false) || passes_data(&o, true) || orders_two_places(&o);
    for (uint32_t i = 0; i < o.volatiles.count; i++) {
        IrValue *atomic = o.volatiles.items[i];
        if (can_tell && may_wait(&o, atomic))
            fail_at(scratch->failure, FAILURE_REFUSED, atomic->source,
                    "use Atomics, a reduction or a second launch in place of a lock or a flag",
                    "the loop may wait for another item to change an atomic, which on a device can take for "
                    "ever");
        atomic->is_volatile = can_tell;
    }
    function->signature->has_fences = can_tell;
    return !can_tell;
}
