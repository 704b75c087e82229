/* Finds what each part takes from its caller, and lets parts that are alike share a function. That makes a
 * large method, which the front end copied to each of its callers, one function again.
 *
 * Parts are alike if they have the same *shape*: a list of all that their text depends on, but for names,
 * constants and fault sites. Those of the last two that differ become inputs. */
#include "translate/lower/tree/parts.h"
#include "translate/lower/tree/passes.h"

/* Of a statement with all inside it, or of the mentions of a variable, in the order of the text. */
typedef struct {
    uint32_t first, last;
} Extent;

/* A variable, an argument or an array, as the latest part that used it numbers it. */
typedef struct {
    const Part *part;
    uint32_t number;
} Use;

/* A constant operand, or the site of a fault. */
typedef struct {
    IrValue **place;
    int64_t bits;
    IrValue *formal; /* in a model, if the parts that share it differ here */
} Hole;

typedef VECTOR(Hole) Holes;

typedef struct {
    Lowering *lowering;
    Extent *statements, *variables; /* by id */
    uint32_t order;
    Use *variable_uses, *argument_uses, *array_uses;
    uint32_t *places; /* by memory: its place among the arguments, if it is one */
    uint32_t fault_place, parameters_place;
    Holes *holes; /* by the number of a part */

    /* These are of the part under survey. */
    Part *part;
    Extent extent;
    uint32_t use_count;
    bool has_calls;
    VECTOR(uint32_t) shape;
} Linker;

static void measure_value(Linker *k, const IrValue *value)
{
    if (value && is_variable(value)) {
        Extent *mentions = &k->variables[value->id];
        *mentions = (Extent){mentions->first ? mentions->first : k->order, k->order};
        return;
    }
    for (uint32_t i = 0; value && i < value->arg_count; i++)
        measure_value(k, value->args[i]);
}

static void measure(Linker *k, const Statement *first)
{
    for (const Statement *statement = first; statement; statement = statement->next) {
        k->statements[statement->id].first = ++k->order;
        measure_value(k, statement->variable);
        measure_value(k, statement->value);
        measure(k, statement->start);
        measure(k, statement->body);
        measure(k, statement->other);
        k->statements[statement->id].last = k->order;
    }
}

static void describe(Linker *k, uint32_t fact)
{
    VECTOR_PUSH(k->lowering->arena, &k->shape, fact);
}

/* Returns whether it is the part's first use. */
static bool describe_use(Linker *k, Use *use)
{
    bool is_first = use->part != k->part;
    if (is_first)
        *use = (Use){k->part, k->use_count++};
    describe(k, use->number);
    return is_first;
}

static void add_input(const Linker *k, Input input)
{
    VECTOR_PUSH(k->lowering->arena, &k->part->inputs, input);
}

static void use_variable(Linker *k, IrValue *variable)
{
    if (!describe_use(k, &k->variable_uses[variable->id]))
        return;
    Extent mentions = k->variables[variable->id];
    bool is_declared_here = mentions.first >= k->extent.first;
    bool is_input = !is_declared_here || mentions.last > k->extent.last;
    describe(k, is_input | (variable == k->lowering->opaque) << 1);
    if (is_input)
        add_input(k, (Input){INPUT_VARIABLE, .value = variable});
    if (is_input && is_declared_here)
        VECTOR_PUSH(k->lowering->arena, &k->part->declared, variable);
}

static void describe_memory(Linker *k, uint32_t index)
{
    const Memory *memory = &k->lowering->function->signature->memories.items[index];
    describe(k, (uint32_t)memory->element << 2 | is_declared_in_kernel(memory) << 1 | memory->is_written);
    describe(k, memory->kind);
}

static void use_argument(Linker *k, uint32_t place)
{
    if (!describe_use(k, &k->argument_uses[place]))
        return;
    Argument argument = k->lowering->variant->arguments.items[place];
    if (is_memory_argument(argument))
        describe_memory(k, argument.index);
    add_input(k, (Input){INPUT_ARGUMENT, .index = place});
}

static void use_memory(Linker *k, uint32_t index)
{
    if (!is_declared_in_kernel(&k->lowering->function->signature->memories.items[index])) {
        use_argument(k, k->places[index]);
    } else if (describe_use(k, &k->array_uses[index])) {
        describe_memory(k, index);
        add_input(k, (Input){INPUT_ARRAY, .index = index});
    }
}

static void add_hole(const Linker *k, IrValue **place, int64_t bits)
{
    VECTOR_PUSH(k->lowering->arena, &k->holes[k->part->number], (Hole){.place = place, .bits = bits});
}

/* `is_fixed` keeps a constant in the shape. */
static void survey_value(Linker *k, IrValue **place, bool is_fixed)
{
    IrValue *value = *place;
    describe(k, value ? 1 + value->op : 0);
    if (!value)
        return;
    describe(k, (uint32_t)value->lanes << 8 | value->type);
    if (is_variable(value)) {
        use_variable(k, value);
        return;
    }
    describe(k, value->arg_count << 4 | value->is_guarded << 3 | value->is_fast << 2 |
                    value->is_volatile << 1 | value->never_wraps);
    if (value->op == IR_CONSTANT && (is_fixed || value->type == IR_BOOL)) {
        describe(k, (uint32_t)value->bits);
        describe(k, (uint32_t)((uint64_t)value->bits >> 32));
    } else if (value->op == IR_CONSTANT) {
        add_hole(k, place, value->bits);
    } else if (value->op == IR_ARGUMENT) {
        use_argument(k, value->index);
    } else if (value->op == IR_FAULT) {
        add_hole(k, place, value->index + 1);
    } else if (ir_is_access(value) && value->op != IR_FAULT_STEP) {
        use_memory(k, value->index);
    } else {
        describe(k, value->index);
    }
    if (value->op == IR_FAULT || value->op == IR_FAULT_STEP || value->op == IR_UNPACK)
        use_argument(k, value->op == IR_UNPACK ? k->parameters_place : k->fault_place);
    /* Dividing by a constant is many times faster. */
    for (uint32_t i = 0; i < value->arg_count; i++)
        survey_value(k, &value->args[i],
                     value->op == IR_VECTOR ? is_fixed : i == 1 && ir_has_trait(value, TRAIT_DIVIDES));
}

static void survey_call(Linker *k, const Part *called)
{
    k->has_calls = true;
    for (uint32_t i = 0; i < called->inputs.count; i++) {
        Input input = called->inputs.items[i];
        if (input.kind == INPUT_VARIABLE)
            use_variable(k, input.value);
        else if (input.kind == INPUT_ARGUMENT)
            use_argument(k, input.index);
        else
            use_memory(k, input.index);
    }
}

/* `is_enclosed` says whether a scope or loop of the part itself is around the statements. */
static void survey(Linker *k, Statement *statement, const Statement *end, bool is_enclosed)
{
    while (statement != end) {
        const Part *called = part_called_at(k->lowering, k->part, statement);
        unsigned jumps = called ? called->jumps : is_jump(statement) ? 1U << statement->kind : 0;
        k->part->jumps |= is_enclosed ? jumps & 1U << STATEMENT_RETURN : jumps;
        if (called) {
            survey_call(k, called);
            statement = called->end;
            continue;
        }
        describe(k, (1 + statement->kind) << 2 | statement->declares << 1 | statement->is_vectorised);
        describe(k, statement->unroll);
        survey_value(k, &statement->variable, false);
        survey_value(k, &statement->value, false);
        survey(k, statement->start, NULL, true);
        survey(k, statement->body, NULL, is_enclosed || statement->kind != STATEMENT_IF);
        survey(k, statement->other, NULL, is_enclosed);
        statement = statement->next;
    }
    describe(k, 0);
}

static void survey_part(Linker *k, Part *part, Table *models)
{
    k->part = part;
    k->use_count = k->shape.count = 0;
    k->has_calls = false;
    k->extent.first = k->statements[part->first->id].first;
    for (const Statement *statement = part->first; statement != part->end; statement = statement->next)
        k->extent.last = k->statements[statement->id].last;
    survey(k, part->first, part->end, false);
    if (k->has_calls)
        return;
    void **model = table_place(models, k->lowering->arena, k->shape.items, k->shape.count * sizeof(uint32_t));
    if (!*model)
        *model = part;
    part->model = *model;
}

static void find_differences(const Linker *k, const Part *part)
{
    Holes own = k->holes[part->number];
    for (uint32_t i = 0; i < own.count; i++) {
        Hole *hole = &k->holes[part->model->number].items[i];
        if (hole->formal || hole->bits == own.items[i].bits)
            continue;
        bool is_site = (*hole->place)->op == IR_FAULT;
        hole->formal =
            expression_new(k->lowering, IR_PARAMETER, is_site ? IR_INT : (*hole->place)->type, 0, NULL);
        hole->formal->name = is_site ? "site" : "number";
        if (is_site)
            k->lowering->parts->sites[(*hole->place)->id] = hole->formal;
        else
            *hole->place = hole->formal;
    }
}

static void pass_differences(const Linker *k, Part *part)
{
    Holes own = k->holes[part->number];
    for (uint32_t i = 0; i < own.count; i++) {
        IrValue *formal = k->holes[part->model->number].items[i].formal;
        if (!formal)
            continue;
        IrValue *constant = ir_constant(k->lowering->function, formal->type, own.items[i].bits);
        VECTOR_PUSH(k->lowering->arena, &part->inputs,
                    (Input){INPUT_CONSTANT, .value = constant, .formal = formal});
    }
}

static void find_places(Linker *k)
{
    const Variant *variant = k->lowering->variant;
    for (uint32_t place = 0; place < variant->arguments.count; place++) {
        Argument argument = variant->arguments.items[place];
        if (argument.kind == ARGUMENT_FAULT_RECORD)
            k->fault_place = place;
        else if (argument.kind == ARGUMENT_PARAMETERS)
            k->parameters_place = place;
        else if (is_memory_argument(argument))
            k->places[argument.index] = place;
    }
}

/* To a driver, a variable of the kernel's own function whose address is taken is like a private array. */
static void count_private_bytes(Linker *k)
{
    k->part = ARENA_NEW(k->lowering->arena, Part);
    k->extent = (Extent){1, k->order};
    survey(k, k->lowering->body, NULL, false);
    BitSet counted = bitset_new(k->lowering->arena, k->lowering->function->value_count);
    for (uint32_t p = 0; p < k->lowering->parts->all.count; p++) {
        const Part *part = k->lowering->parts->all.items[p];
        for (uint32_t i = 0; i < part->inputs.count; i++) {
            const IrValue *variable = part->inputs.items[i].value;
            if (!variable || k->variable_uses[variable->id].part != k->part ||
                bitset_has(counted, variable->id))
                continue;
            bitset_add(counted, variable->id);
            k->lowering->variant->private_bytes +=
                element_size(element_of_type(variable->type)) * (variable->lanes ? variable->lanes : 1);
        }
    }
}

void lower_link_parts(Lowering *lowering)
{
    Arena *arena = lowering->arena;
    Parts *parts = lowering->parts;
    uint32_t value_count = lowering->function->value_count;
    uint32_t memory_count = lowering->function->signature->memories.count;
    Linker k = {.lowering = lowering,
                .statements = ARENA_ARRAY(arena, Extent, lowering->statement_count),
                .variables = ARENA_ARRAY(arena, Extent, value_count),
                .variable_uses = ARENA_ARRAY(arena, Use, value_count),
                .argument_uses = ARENA_ARRAY(arena, Use, lowering->arguments.count),
                .array_uses = ARENA_ARRAY(arena, Use, memory_count),
                .places = ARENA_ARRAY(arena, uint32_t, memory_count),
                .holes = ARENA_ARRAY(arena, Holes, parts->all.count + 1)};
    parts->sites = ARENA_ARRAY(arena, IrValue *, value_count);
    find_places(&k);
    measure(&k, lowering->body);
    Table models = {0};
    for (uint32_t i = 0; i < parts->all.count; i++)
        survey_part(&k, parts->all.items[i], &models);
    count_private_bytes(&k);
    for (uint32_t i = 0; i < parts->all.count; i++)
        find_differences(&k, parts->all.items[i]);
    for (uint32_t i = 0; i < parts->all.count; i++)
        pass_differences(&k, parts->all.items[i]);
}
