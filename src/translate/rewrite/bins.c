/* Gives each group its own copy, in local memory, of an array that the kernel updates only with atomics.
 * Atomics on a few elements queue up. If they all combine values in the same way and their results are
 * unused, a group can combine the values of many items in local *bins* and add each bin to the array once:
 *
 *     empty the bins; barrier;
 *     for (turn = 0; turn < repeats; turn++) the kernel, for another item, with its atomics on the bins
 *     barrier; combine each bin that was used into the array
 *
 * A small array has a bin for each element. For a larger one the bins are *keyed*: each belongs to the first
 * element that asks for it, and the others go straight to the array. An element that is often updated tends
 * to come early, and only those would queue up. */
#include "base/numbers.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"

#include <math.h>

enum { BIN_BYTES = 16384, NO_KEY = -1 };
/* So few that tests meet elements that get none. */
enum { FORCED_KEYED_BINS = 4 };

typedef struct {
    const IrValue *model; /* one of its atomics */
    bool is_ruled_out;
    uint32_t bins, capacity; /* the local memory */
    IrValue *used;           /* how many bins there are */
    IrValue *copies;         /* of each bin, side by side; null for one */
    bool is_keyed;
    uint32_t keys; /* if so, a local memory with each bin's position in the array */
} Usage;

/* Returns how many memories can go in bins. Afterwards only those have a `model`. */
static uint32_t find_usages(const Lowering *lowering, Statements all, Usage *usages)
{
    for (uint32_t s = 0; s < all.count; s++) {
        const Statement *statement = all.items[s];
        const IrValue *value = statement->value;
        if (value && ir_is_access(value)) {
            Usage *usage = &usages[value->index];
            usage->is_ruled_out |= !performs_value(statement) || !ir_atomic_combiner(value->op) ||
                                   (usage->model && usage->model->op != value->op);
            usage->is_ruled_out |=
                lowering->request->rewrites.has_keyed_bins && value->args[0]->type != IR_INT;
            usage->model = value;
        }
        for (uint32_t i = 0; performs_value(statement) && i < value->arg_count; i++)
            if (ir_is_access(value->args[i]))
                usages[value->args[i]->index].is_ruled_out = true;
    }
    uint32_t count = 0;
    for (uint32_t m = 0; m < lowering->function->signature->memories.count; m++) {
        if (usages[m].is_ruled_out)
            usages[m].model = NULL;
        count += usages[m].model != NULL;
    }
    return count;
}

bool rewrite_can_bin(const Lowering *lowering)
{
    Usage *usages = ARENA_ARRAY(lowering->arena, Usage, lowering->function->signature->memories.count);
    return lowering->request->target.local_bytes >= BIN_BYTES &&
           find_usages(lowering, tree_list(lowering, lowering->body), usages);
}

static IrValue *neutral_of(const Lowering *lowering, const IrValue *atomic)
{
    if (ir_is_real(atomic->type))
        return ir_real(lowering->function, atomic->type,
                       atomic->op == IR_ATOMIC_MIN   ? INFINITY
                       : atomic->op == IR_ATOMIC_MAX ? -INFINITY
                                                     : -0.0);
    int64_t greatest = atomic->type == IR_INT ? INT32_MAX : INT64_MAX;
    int64_t bits = atomic->op == IR_ATOMIC_MIN   ? greatest
                   : atomic->op == IR_ATOMIC_MAX ? ~greatest
                                                 : -(atomic->op == IR_ATOMIC_AND);
    return ir_constant(lowering->function, atomic->type, bits);
}

/* By their bits, since adding 0.0 to -0.0 changes it. */
static IrValue *add_differs(Cursor *at, IrValue *total, IrValue *neutral)
{
    IrValue *bits = add_bits_of(at, total);
    return add_binary(at, IR_NE, bits, ir_constant(at->lowering->function, bits->type, neutral->bits));
}

/* Where a copy of the bin is. Any number picks one. */
static IrValue *add_place(Cursor *at, const Usage *usage, IrValue *bin, IrValue *number)
{
    if (!usage->copies)
        return bin;
    IrValue *last = add_binary(at, IR_SUB, usage->copies, lowering_int(at->lowering, 1));
    IrValue *first = add_binary(at, IR_MUL, add_convert(at, IR_INT, bin), usage->copies);
    return add_binary(at, IR_ADD, first, add_binary(at, IR_AND, number, last));
}

/* Gives the group's total for the bin. Neighbours start at different copies, which lie in different banks. */
static IrValue *add_total(Cursor *at, const Usage *usage, IrValue *bin)
{
    Lowering *lowering = at->lowering;
    IrValue *neutral = neutral_of(lowering, usage->model);
    if (!usage->copies)
        return add_load(at, usage->bins, neutral->type, bin);
    IrValue *total = tree_variable_new(lowering, neutral->type, 0, "total");
    IrValue *copy = tree_variable_new(lowering, IR_INT, 0, "copy");
    Statement *start = add_assign(at, total, neutral);
    Cursor body;
    Statement *loop = start->target =
        add_counted_loop(at, &body, copy, lowering_int(lowering, 0), usage->copies);
    IrValue *place = add_place(&body, usage, bin, add_binary(&body, IR_ADD, copy, bin));
    IrValue *part = add_load(&body, usage->bins, neutral->type, place);
    add_assign(&body, total, add_binary(&body, ir_atomic_combiner(usage->model->op), total, part))->target =
        loop;
    add_counted_loop_end(&body, loop, copy, 1);
    return add_unary(at, IR_COPY, total);
}

static void add_sweep(Cursor *at, const Usage *usage, bool passes_on)
{
    Lowering *lowering = at->lowering;
    IrValue *neutral = neutral_of(lowering, usage->model);
    IrValue *bin = tree_variable_new(lowering, IR_INT, 0, "bin");
    Cursor body;
    Statement *loop = add_counted_loop(at, &body, bin, ir_leaf(lowering->function, IR_LOCAL_ID, IR_INT, 0),
                                       passes_on ? usage->used : lowering_int(lowering, usage->capacity));
    if (passes_on) {
        IrValue *total = add_total(&body, usage, bin);
        Cursor used = cursor_in(&body, &add_if(&body, add_differs(&body, total, neutral))->body);
        IrValue *position = usage->is_keyed ? add_load(&used, usage->keys, IR_INT, bin) : bin;
        add_like(&used, usage->model, (IrValue *[]){position, total});
    } else {
        add_store(&body, usage->bins, bin, neutral);
        if (usage->is_keyed)
            add_store(&body, usage->keys, bin, lowering_int(lowering, NO_KEY));
    }
    add_counted_loop_end(&body, loop, bin, lowering->request->rewrites.group[0]);
}

/* A group of one needs no atomics for its own bins. */
static void add_to_bin(Cursor *at, const IrValue *atomic, uint32_t bins, IrValue *bin)
{
    if (at->lowering->request->rewrites.group[0] == 1) {
        IrValue *old = add_load(at, bins, atomic->type, bin);
        add_store(at, bins, bin, add_binary(at, ir_atomic_combiner(atomic->op), old, atomic->args[1]));
        return;
    }
    IrValue *local = add_like(at, atomic, (IrValue *[]){bin, atomic->args[1]});
    local->index = bins;
    if (atomic->op == IR_ATOMIC_ADD && ir_is_real(atomic->type))
        local->op = IR_BIN_ADD;
}

/* Neighbouring elements ask for neighbouring bins, and those at a large power of two apart for different
 * ones. */
static void add_to_keyed_bin(Cursor *at, const IrValue *atomic, const Usage *usage)
{
    Lowering *lowering = at->lowering;
    IrValue *position = atomic->args[0];
    IrValue *lap = add_binary(at, IR_USHR, position, lowering_int(lowering, __builtin_ctz(usage->capacity)));
    IrValue *bin = add_binary(at, IR_AND, add_binary(at, IR_XOR, position, lap),
                              lowering_int(lowering, usage->capacity - 1));
    IrValue *none = lowering_int(lowering, NO_KEY);
    IrValue *key = add_value(at, expression_new(lowering, IR_ATOMIC_COMPARE_EXCHANGE, IR_INT, 3,
                                                (IrValue *[]){bin, none, position}));
    key->index = usage->keys;
    IrValue *is_free = add_binary(at, IR_EQ, key, none);
    Statement *choice = add_if(at, add_binary(at, IR_OR, is_free, add_binary(at, IR_EQ, key, position)));
    Cursor hit = cursor_in(at, &choice->body);
    add_to_bin(&hit, atomic, usage->bins, bin);
    Cursor miss = cursor_in(at, &choice->other);
    add_like(&miss, atomic, atomic->args);
}

/* The statement becomes a scope that holds what replaces it. */
static void move_to_bins(Lowering *lowering, Statement *statement, const Usage *usage)
{
    const IrValue *atomic = statement->value;
    statement->kind = STATEMENT_SCOPE;
    statement->value = NULL;
    Cursor at = {lowering, &statement->body, statement->source};
    if (usage->is_keyed)
        add_to_keyed_bin(&at, atomic, usage);
    else
        add_to_bin(
            &at, atomic, usage->bins,
            add_place(&at, usage, atomic->args[0], ir_leaf(lowering->function, IR_LOCAL_ID, IR_INT, 0)));
    add_jump(&at, STATEMENT_EXIT, statement);
}

/* In each turn the group's work-items take neighbouring items. Returns the scope that holds the kernel. */
static Statement *add_turns(Cursor *at, Statement *kernel)
{
    Lowering *lowering = at->lowering;
    const Rewrites *rewrites = &lowering->request->rewrites;
    IrValue *old_id = lowering->item[0];
    *ir_leaf_place(lowering->function, IR_GLOBAL_ID, IR_INT, 0) = NULL;
    IrValue *skipped =
        add_binary(at, IR_MUL, ir_leaf(lowering->function, IR_GROUP_ID, IR_INT, 0),
                   lowering_int(lowering, (int64_t)rewrites->group[0] * (rewrites->repeats - 1)));
    IrValue *first = add_binary(at, IR_ADD, ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, 0), skipped);
    IrValue *turn = tree_variable_new(lowering, IR_INT, 0, "turn");
    Cursor body;
    Statement *loop = add_counted_loop(at, &body, turn, lowering_int(lowering, 0),
                                       lowering_int(lowering, rewrites->repeats));
    Statement *scope = add_new(&body, STATEMENT_SCOPE);
    add_counted_loop_end(&body, loop, turn, 1);

    scope->body = kernel;
    Cursor item = cursor_in(at, &scope->body);
    old_id->replacement = add_binary(
        &item, IR_ADD, first, add_binary(&item, IR_MUL, turn, lowering_int(lowering, rewrites->group[0])));
    old_id->replacement->name = old_id->name;
    IrValue *end = ir_leaf(lowering->function, IR_ID_END, IR_INT, 0);
    add_jump_if(&item, add_binary(&item, IR_NOT_BELOW, old_id->replacement, end), STATEMENT_EXIT, scope);
    return scope;
}

static void wait_for_group(Cursor *at)
{
    if (at->lowering->request->rewrites.group[0] > 1)
        add_barrier(at);
}

static void make_bins(Lowering *lowering, Usage *usage, uint32_t bytes)
{
    const Rewrites *rewrites = &lowering->request->rewrites;
    char element = memory_of(lowering, usage->model)->element;
    usage->is_keyed = rewrites->has_keyed_bins;
    if (usage->is_keyed) {
        int64_t room = bytes / (int64_t)(element_size(element) + sizeof(int32_t));
        usage->capacity = rewrites->is_forced ? FORCED_KEYED_BINS : (uint32_t)power_of_two_from(room / 2 + 1);
        usage->keys = tree_add_local_memory(lowering, 'I', usage->capacity, "keys");
    } else {
        usage->capacity = bytes / element_size(element);
        premise_add(lowering, PREMISE_FITS_BINS, usage->model->index,
                    lowering_int(lowering, usage->capacity));
    }
    usage->bins = tree_add_local_memory(lowering, element, usage->capacity, "bins");
}

/* The memory's length; null unless the kernel's parameters tell it. */
static IrValue *add_length(Cursor *at, const Memory *memory)
{
    IrFunction *function = at->lowering->function;
    IrValue *length = NULL;
    for (uint32_t depth = 0; depth <= memory->depth; depth++) {
        int32_t index = length_parameter_of(function->signature, memory->single, depth);
        if (index < 0)
            return NULL;
        IrValue *factor = ir_resolve(ir_leaf(function, IR_PARAMETER, IR_INT, (uint32_t)index));
        length = length ? add_binary(at, IR_MUL, length, factor) : factor;
    }
    return length;
}

/* Sums of floating point, and atomics on long, are loops of compare-and-swap in local memory, and collapse
 * where many items meet. So a short array fills its bins with copies, a power of two, up to one for each
 * work-item. */
static void add_copies(Cursor *at, Usage *usage)
{
    Lowering *lowering = at->lowering;
    const IrValue *model = usage->model;
    uint32_t group = lowering->request->rewrites.group[0];
    bool is_loop = model->type == IR_LONG || (ir_is_real(model->type) && model->op == IR_ATOMIC_ADD);
    IrValue *length =
        is_loop && group > 1 && !usage->is_keyed ? add_length(at, memory_of(lowering, model)) : NULL;
    usage->used = length ? length : lowering_int(lowering, usage->capacity);
    if (!length)
        return;
    IrValue *room = add_binary(at, IR_DIV, lowering_int(lowering, usage->capacity),
                               add_binary(at, IR_MAX, length, lowering_int(lowering, 1)));
    IrValue *zeros =
        add_unary(at, IR_LEADING_ZEROS, add_binary(at, IR_MIN, room, lowering_int(lowering, group)));
    usage->copies = add_binary(at, IR_USHR, lowering_int(lowering, INT32_MIN), zeros);
    usage->copies->name = "copies";
}

void rewrite_bins(Lowering *lowering)
{
    Signature *signature = lowering->function->signature;
    uint32_t memory_count = signature->memories.count;
    Statement *kernel = lowering->body;
    Statements all = tree_list(lowering, kernel);
    Usage *usages = ARENA_ARRAY(lowering->arena, Usage, memory_count);
    uint32_t count = find_usages(lowering, all, usages);
    lowering->body = NULL;
    Cursor at = {lowering, &lowering->body, NULL};
    for (uint32_t m = 0; count && m < memory_count; m++) {
        if (!usages[m].model)
            continue;
        make_bins(lowering, &usages[m], BIN_BYTES / count);
        add_copies(&at, &usages[m]);
        add_sweep(&at, &usages[m], false);
    }
    wait_for_group(&at);
    tree_exit_instead_of_returning(lowering, add_turns(&at, kernel));
    for (uint32_t s = 0; s < all.count; s++) {
        const IrValue *access = access_of(all.items[s]);
        if (access && usages[access->index].model)
            move_to_bins(lowering, all.items[s], &usages[access->index]);
    }
    wait_for_group(&at);
    for (uint32_t m = 0; m < memory_count; m++)
        if (usages[m].model)
            add_sweep(&at, &usages[m], true);
    add_new(&at, STATEMENT_RETURN);
    tree_apply_replacements(lowering);
}
