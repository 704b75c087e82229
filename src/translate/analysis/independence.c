/* Proves that the items of a launch do not depend on one another, so that a loop may run in parallel.
 *
 * Each access is described by its *path*: `a[i][j]` is element j of the row whose handle is element i of `a`.
 * If the handles on the way to a written element occur nowhere else, only the same path with the same indices
 * leads to it. It remains to show that two different items never have the same indices.
 *
 * The same paths tell the host which rows a launch may store to (independence_row_stores). */
#include "translate/independence.h"

#include "translate/analysis/collision.h"

#include <string.h>

enum { MAX_HOPS = 4, MAX_ACCESSES = 1024 };

typedef struct {
    uint32_t memory;
    Index index; /* for a field, its object's handle if that is computed, else 0 */
} Hop;

typedef struct {
    const IrValue *access;
    Hop hops[MAX_HOPS];    /* the element's own memory first */
    uint32_t hop_count;    /* 0 if the path is not understood */
    const IrValue *handle; /* the parameter that it starts from, if it does not start at a plain array */
} Path;

typedef struct {
    const IrFunction *function;
    const Signature *signature;
    const LaunchFacts *facts;
    const int32_t *const *handles;
    Failure *failure;
    Arena *arena;
    Path **path_of; /* by value */
    VECTOR(Path *) paths;
} Prover;

static const Memory *memory_of(const Prover *prover, uint32_t index)
{
    return &prover->signature->memories.items[index];
}

static bool is_parameter(const Prover *prover, const IrValue *value, ParameterKind kind)
{
    return value->op == IR_PARAMETER && prover->signature->parameters.items[value->index].kind == kind;
}

/* The handle in `handle - first`, or null. */
static const IrValue *handle_at(const Prover *prover, const IrValue *position)
{
    bool is_in_table =
        position->op == IR_SUB && (is_parameter(prover, position->args[1], PARAMETER_CLASS_FIRST) ||
                                   is_parameter(prover, position->args[1], PARAMETER_COLUMN_FIRST));
    return is_in_table ? position->args[0] : NULL;
}

static Index index_of(const Walk *walk, const IrValue *value)
{
    if (!value)
        return (Index){{.rest = interval_of(0)}, interval_of(0)};
    return (Index){linear_form(walk, value, AXES_ITEMS), range_of(&walk->ranges, value)};
}

/* Gives the handle of the row or object that the access is to, or null. */
static const IrValue *split_position(const Prover *prover, const IrValue *access, const IrValue **index)
{
    const IrValue *position = access->args[0];
    if (memory_of(prover, access->index)->kind == MEMORY_COLUMN)
        return handle_at(prover, position);
    const IrValue *start = position->op == IR_ADD ? position->args[0] : position;
    *index = position->op == IR_ADD ? position->args[1] : NULL;
    bool is_row_start = start->op == IR_LOAD && memory_of(prover, start->index)->kind == MEMORY_ROW_STARTS;
    return is_row_start ? handle_at(prover, start->args[0]) : NULL;
}

/* Takes `number * length + index` apart, if the index is below the length at that depth of the flat array. */
static bool split_flat(const Prover *prover, const Walk *walk, int32_t single, uint32_t depth,
                       const IrValue **number, const IrValue **index)
{
    int32_t length = length_parameter_of(prover->signature, single, depth);
    const IrValue *sum = *number;
    const IrValue *product = sum->op == IR_ADD ? sum->args[0] : sum;
    *index = sum->op == IR_ADD ? sum->args[1] : NULL;
    if (length < 0 || product->op != IR_MUL || product->args[1]->op != IR_PARAMETER ||
        product->args[1]->index != (uint32_t)length || may_wrap(&walk->ranges, sum) ||
        may_wrap(&walk->ranges, product))
        return false;
    *number = product->args[0];
    Interval range = index_of(walk, *index).range;
    return range.low >= 0 && range.high < prover->facts->parameters[length];
}

/* Two accesses to one element of flat rows agree in its position and in each of its indices. One that is not
 * found may be any number. */
static Path trace_flat(const Prover *prover, const Walk *walk, const IrValue *access)
{
    const Memory *memory = memory_of(prover, access->index);
    Interval any = interval_between(0, INT32_MAX);
    Path path = {.access = access, .hop_count = MAX_HOPS};
    for (uint32_t i = 0; i < MAX_HOPS; i++)
        path.hops[i] = (Hop){access->index, {{.rest = any}, any}};
    const IrValue *number = access->args[0];
    const IrValue *index;
    path.hops[0].index = index_of(walk, number);
    for (uint32_t hop = 1; hop < MAX_HOPS; hop++) {
        bool is_outermost = hop > memory->depth;
        if (!is_outermost &&
            !split_flat(prover, walk, memory->single, memory->depth + 1 - hop, &number, &index))
            break;
        path.hops[hop].index = index_of(walk, is_outermost ? number : index);
        if (is_outermost)
            break;
    }
    return path;
}

/* For the handle of an element of an array of consecutive handles: the parameter that it is counted from. */
static const IrValue *first_element_in(const Prover *prover, const IrValue *handle)
{
    for (; handle && (handle->op == IR_ADD || handle->op == IR_SUB); handle = handle->args[0])
        if (handle->op == IR_ADD && is_parameter(prover, handle->args[1], PARAMETER_FIRST_ELEMENT))
            return handle->args[1];
    return handle && is_parameter(prover, handle, PARAMETER_FIRST_ELEMENT) ? handle : NULL;
}

static Path trace(const Prover *prover, const Walk *walk, const IrValue *access)
{
    Path path = {.access = access};
    for (const IrValue *step = access; step && ir_is_access(step);) {
        MemoryKind kind = memory_of(prover, step->index)->kind;
        bool is_in_table = kind == MEMORY_ROWS || kind == MEMORY_COLUMN;
        const IrValue *index = is_in_table ? NULL : step->args[0];
        const IrValue *handle = is_in_table ? split_position(prover, step, &index) : NULL;
        if (path.hop_count == MAX_HOPS || kind == MEMORY_PRIVATE)
            break;
        const IrValue *first = kind == MEMORY_COLUMN ? first_element_in(prover, handle) : NULL;
        path.hops[path.hop_count++] = (Hop){step->index, index_of(walk, first ? handle : index)};
        path.handle = first ? first : handle;
        if (!is_in_table || first || (handle && is_parameter(prover, handle, PARAMETER_HANDLE)))
            return path;
        step = handle;
    }
    return (Path){.access = access};
}

static void merge(Index *index, const Index *more)
{
    index->range = interval_join(index->range, more->range);
    if (linear_has_same_terms(&index->form, &more->form))
        index->form.rest = interval_join(index->form.rest, more->form.rest);
    else
        index->form = (Linear){.rest = index->range};
}

static void note_access(void *data, const Walk *walk, const IrValue *access)
{
    Prover *prover = data;
    const Memory *memory = memory_of(prover, access->index);
    if (!memory->is_written || memory->kind == MEMORY_PRIVATE || is_marks(memory) ||
        memory->kind == MEMORY_HANDED_BACK || memory->kind == MEMORY_JOURNAL)
        return;
    Path path = (memory->kind == MEMORY_FLAT_ROWS ? trace_flat : trace)(prover, walk, access);
    Path **known = &prover->path_of[access->id];
    if (*known) {
        for (uint32_t i = 0; i < path.hop_count; i++)
            merge(&(*known)->hops[i].index, &path.hops[i].index);
        return;
    }
    if (prover->paths.count == MAX_ACCESSES)
        fail_at(prover->failure, FAILURE_REFUSED, access->source, "split the loop",
                "the loop has more than %d accesses to arrays that it writes", MAX_ACCESSES);
    *known = arena_copy(prover->arena, &path, 1, sizeof path);
    VECTOR_PUSH(prover->arena, &prover->paths, *known);
}

static bool are_independent(const Prover *prover, const Path *a, const Path *b)
{
    unsigned fixed = 0;
    for (uint32_t i = 0; i < 3; i++)
        if (prover->facts->ids[i].end - prover->facts->ids[i].first < 2)
            fixed |= 1U << i;
    if (!a->hop_count || !b->hop_count)
        return a->access->index != b->access->index || fixed == ALL_DIMENSIONS;
    if (a->hop_count != b->hop_count || a->handle != b->handle)
        return true;
    for (uint32_t i = 0; i < a->hop_count; i++) {
        if (a->hops[i].memory != b->hops[i].memory)
            return true;
        fixed |= collision_dimensions(&a->hops[i].index, &b->hops[i].index);
    }
    return fixed == ALL_DIMENSIONS;
}

/* By the name of the array or field that the path starts from, which is the one in the source. Names with
 * a dollar sign are a compiler's. */
static const char *describe(const Prover *prover, const Path *path)
{
    const Memory *own = memory_of(prover, path->access->index);
    if (own->kind == MEMORY_COLUMN || own->kind == MEMORY_STATIC)
        return arena_format(prover->arena, "the field '%s'", own->field.name);
    const Memory *root = path->hop_count ? memory_of(prover, path->hops[path->hop_count - 1].memory) : own;
    return root->name && !strchr(root->name, '$') && root->kind != MEMORY_ROWS
               ? arena_format(prover->arena, "an element of '%s'", root->name)
               : "an element of an array";
}

static _Noreturn void refuse_pair(const Prover *prover, const Path *write, const Path *other)
{
    int line = other->access->source ? other->access->source->line : 0;
    fail_at(prover->failure, FAILURE_REFUSED, write->access->source,
            "let each iteration write only its own elements, of an array that the others do not read under "
            "any name",
            "one iteration writes %s that another may %s%s", describe(prover, write),
            ir_has_trait(other->access, TRAIT_WRITES) ? "also write" : "read",
            line ? arena_format(prover->arena, " at line %d", line) : "");
}

/* A memory's handles, or those that a parameter stands for. */
typedef struct {
    const int32_t *items;
    int64_t count;
} Handles;

static Handles handles_in_memory(const Prover *prover, uint32_t memory)
{
    bool holds_any = memory_of(prover, memory)->holds_handles;
    return (Handles){prover->handles[memory], holds_any ? prover->facts->memories[memory].length : 0};
}

static int64_t count_handles_in(const Prover *prover, const Parameter *parameter)
{
    if (parameter->kind != PARAMETER_FIRST_ELEMENT)
        return parameter->kind == PARAMETER_HANDLE;
    return prover->facts->parameters[length_parameter_of(prover->signature, parameter->single, 0)];
}

static Handles handles_in_parameter(const Prover *prover, uint32_t parameter)
{
    int64_t count = count_handles_in(prover, &prover->signature->parameters.items[parameter]);
    int32_t *handles = ARENA_ARRAY(prover->arena, int32_t, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        handles[i] = (int32_t)(prover->facts->parameters[parameter] + i);
    return (Handles){handles, count};
}

/* Of all the handles that the kernel can come by, but for null. */
static BitSet find_repeated_handles(const Prover *prover)
{
    VECTOR(Handles) sources = {0};
    for (uint32_t i = 0; i < prover->signature->memories.count; i++)
        VECTOR_PUSH(prover->arena, &sources, handles_in_memory(prover, i));
    for (uint32_t i = 0; i < prover->signature->parameters.count; i++)
        VECTOR_PUSH(prover->arena, &sources, handles_in_parameter(prover, i));
    int32_t largest = 0;
    for (uint32_t i = 0; i < sources.count; i++)
        for (int64_t k = 0; k < sources.items[i].count; k++)
            largest = sources.items[i].items[k] > largest ? sources.items[i].items[k] : largest;

    BitSet seen = bitset_new(prover->arena, (uint32_t)largest + 1);
    BitSet repeated = bitset_new(prover->arena, (uint32_t)largest + 1);
    for (uint32_t i = 0; i < sources.count; i++) {
        for (int64_t k = 0; k < sources.items[i].count; k++) {
            uint32_t handle = (uint32_t)sources.items[i].items[k];
            bitset_add(handle && bitset_has(seen, handle) ? repeated : seen, handle);
        }
    }
    return repeated;
}

static void require_unique(const Prover *prover, const Path *write, Handles handles, BitSet repeated)
{
    for (int64_t i = 0; i < handles.count; i++)
        if (bitset_has(repeated, (uint32_t)handles.items[i]))
            fail_at(prover->failure, FAILURE_REFUSED, write->access->source,
                    "give each row and object that is written one place only",
                    "an iteration writes %s, in a row or object that the loop can reach in two ways",
                    describe(prover, write));
}

static void check_handles(const Prover *prover)
{
    BitSet repeated = {0};
    BitSet checked = bitset_new(prover->arena, prover->signature->memories.count);
    for (uint32_t i = 0; i < prover->paths.count; i++) {
        const Path *write = prover->paths.items[i];
        if (!ir_has_trait(write->access, TRAIT_WRITES) || (write->hop_count < 2 && !write->handle))
            continue;
        repeated = repeated.words ? repeated : find_repeated_handles(prover);
        if (write->handle)
            require_unique(prover, write, handles_in_parameter(prover, write->handle->index), repeated);
        for (uint32_t k = 1; k < write->hop_count; k++) {
            if (!bitset_has(checked, write->hops[k].memory))
                require_unique(prover, write, handles_in_memory(prover, write->hops[k].memory), repeated);
            bitset_add(checked, write->hops[k].memory);
        }
    }
}

static void find_paths(Prover *prover, Arena *arena)
{
    prover->arena = arena;
    prover->path_of = ARENA_ARRAY(arena, Path *, prover->function->value_count);
    walk_run(walk_new(arena, prover->function), prover->facts, note_access, prover);
}

static void prove(Arena *arena, void *data)
{
    Prover *prover = data;
    find_paths(prover, arena);
    for (uint32_t i = 0; i < prover->paths.count; i++) {
        const Path *write = prover->paths.items[i];
        for (uint32_t k = 0; k < prover->paths.count && ir_has_trait(write->access, TRAIT_WRITES); k++)
            if (!are_independent(prover, write, prover->paths.items[k]))
                refuse_pair(prover, write, prover->paths.items[k]);
    }
    if (prover->handles)
        check_handles(prover);
}

static void prove_with_scratch(void *data)
{
    arena_with_scratch(((Prover *)data)->failure, prove, data);
}

bool independence_prove(const Translation *translation, const LaunchFacts *facts,
                        const int32_t *const *handles, Failure *failure)
{
    Prover prover = {.function = translation->function,
                     .signature = translation->function->signature,
                     .facts = facts,
                     .handles = handles,
                     .failure = failure};
    return failure_guard(failure, prove_with_scratch, &prover);
}

typedef VECTOR(int64_t) Numbers;

static void list_hop(Arena *arena, Numbers *numbers, uint32_t memory, Interval range)
{
    int64_t hop[] = {memory, range.low, range.high, (int64_t)range.stride};
    for (size_t i = 0; i < COUNT_OF(hop); i++)
        VECTOR_PUSH(arena, numbers, hop[i]);
}

static void list_store(const Prover *prover, const Path *path, Numbers *numbers)
{
    Arena *arena = prover->arena;
    uint32_t own = path->access->index;
    bool is_flat = memory_of(prover, own)->kind == MEMORY_FLAT_ROWS;
    uint32_t hop_count = is_flat ? memory_of(prover, own)->depth + 2 : path->hop_count;
    VECTOR_PUSH(arena, numbers, path->handle ? (int64_t)path->handle->index : -1);
    VECTOR_PUSH(arena, numbers, hop_count);
    for (uint32_t k = hop_count; k-- > 0;) {
        if (k < MAX_HOPS)
            list_hop(arena, numbers, path->hops[k].memory, path->hops[k].index.range);
        else
            list_hop(arena, numbers, own, interval_between(0, INT32_MAX));
    }
}

const int64_t *independence_row_stores(const Translation *translation, const LaunchFacts *facts, Arena *arena,
                                       uint32_t *count)
{
    Prover prover = {.function = translation->function,
                     .signature = translation->function->signature,
                     .facts = facts,
                     .failure = arena->failure};
    find_paths(&prover, arena);
    Numbers numbers = {0};
    for (uint32_t i = 0; i < prover.paths.count; i++) {
        const Path *path = prover.paths.items[i];
        if (ir_has_trait(path->access, TRAIT_WRITES) &&
            is_made_of_rows(memory_of(&prover, path->access->index)))
            list_store(&prover, path, &numbers);
    }
    *count = numbers.count;
    return numbers.items;
}
