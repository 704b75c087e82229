/* Arrays of arrays that are stored as one run of elements: those in local memory, and flat arrays (host.h).
 * A row of one is a *part*, and is only a number. The rows at each depth are numbered from 0, and a reference
 * to one is its number plus the tag of that depth. So `a[i][j]` is element `i * width + j` of one memory. */
#include "translate/front/parser.h"

/* The tags of local parts take the lowest quarter of the ints, and those of flat ones most of the next. */
enum { MAX_LOCAL_PARTS = 1024, MAX_LOCAL_ROWS = 1 << 20, MAX_FLAT_PARTS = 30 };

/* Only the addresses matter: they keep apart the kinds of thing that are interned here. */
enum { PARTS, ANSWERS, KIND_COUNT };
static const char KINDS[KIND_COUNT] = "";

static int32_t next_tag(Parser *parser, Space space)
{
    Parse *parse = &parser->parse;
    if (space == SPACE_GLOBAL)
        return INT32_MIN / 2 + (int32_t)parse->flat_part_count++ * MAX_FLAT_ROWS;
    if (parse->local_part_count == MAX_LOCAL_PARTS)
        front_refuse(parser, "use fewer of them", "it has more than %d nested local arrays", MAX_LOCAL_PARTS);
    return INT32_MIN + (int32_t)parse->local_part_count++ * MAX_LOCAL_ROWS;
}

static const Referent *part_below(Parser *parser, const Referent *array)
{
    Referent **part = (Referent **)front_interned(parser, &KINDS[PARTS], array, 0);
    if (!*part) {
        *part = referent_new(parser, REFERENT_PART, array->type->component);
        (*part)->tag = next_tag(parser, array->space);
        (*part)->parent = array->kind == REFERENT_PART ? array->parent : array;
        (*part)->depth = array->depth + 1;
        (*part)->space = array->space;
        if (array->space == SPACE_LOCAL)
            single_local_element(parser, (*part)->parent);
    }
    return *part;
}

/* A flat array takes the tags of all its depths at once, since none can be refused later. */
static bool try_to_flatten(Parser *parser, const Referent *single)
{
    const Host *host = parser->host;
    const Class *type = single->type;
    uint32_t depth = 0;
    for (; type->component; type = type->component)
        depth++;
    if (!type->element || parser->parse.flat_part_count + depth > MAX_FLAT_PARTS || !host->is_flat ||
        !host->is_flat(host->data, single->single.id))
        return false;
    for (const Referent *array = single; array->type->component;)
        array = part_below(parser, array);
    return true;
}

bool front_has_parts(Parser *parser, const Referent *array)
{
    if (array->kind != REFERENT_SINGLE || array->space == SPACE_LOCAL)
        return array->kind != REFERENT_IN_TABLE;
    bool **is_flat = (bool **)front_interned(parser, &KINDS[ANSWERS], array, 0);
    if (!*is_flat) {
        *is_flat = ARENA_NEW(parser->scratch, bool);
        **is_flat = try_to_flatten(parser, array);
    }
    return **is_flat;
}

void front_unflatten(Parser *parser, const Referent *referent)
{
    if (referent->kind == REFERENT_PART && referent->space == SPACE_GLOBAL)
        object_table_element_referents(parser, referent->parent);
}

/* The index has been checked, so the result is within the array, and cannot wrap. */
static IrValue *step(IrBuilder *ir, IrOp op, IrValue *left, IrValue *right)
{
    IrValue *result = ir_binary(ir, op, left, right);
    if (result->op == op && result->args[0] == left && result->args[1] == right)
        result->never_wraps = true;
    return result;
}

static IrValue *number_below(Parser *parser, Value array, IrValue *index)
{
    const Referent *referent = first_referent(array);
    if (referent->kind != REFERENT_PART)
        return index;
    IrValue *number = front_part_number(parser, array.ir, referent);
    IrValue *start = step(&parser->ir, IR_MUL, number, front_array_length(parser, array));
    return step(&parser->ir, IR_ADD, start, index);
}

Value front_part_at(Parser *parser, Value array, IrValue *index)
{
    const Referent *part = part_below(parser, first_referent(array));
    IrValue *number = number_below(parser, array, index);
    return (Value){ir_binary(&parser->ir, IR_ADD, number, ir_int(&parser->ir, part->tag)), part->alone};
}

IrValue *front_part_number(Parser *parser, IrValue *reference, const Referent *part)
{
    return ir_binary(&parser->ir, IR_ADD, reference,
                     ir_constant(parser->ir.function, IR_INT, -(int64_t)part->tag));
}

IrValue *front_points_to_part(Parser *parser, IrValue *reference, const Referent *part)
{
    return ir_binary(&parser->ir, IR_BELOW, front_part_number(parser, reference, part),
                     ir_int(&parser->ir, part->space == SPACE_LOCAL ? MAX_LOCAL_ROWS : MAX_FLAT_ROWS));
}

Place front_place_in_part(Parser *parser, Value row, IrValue *index)
{
    const Referent *part = first_referent(row);
    IrValue *position = number_below(parser, row, index);
    if (part->space == SPACE_LOCAL)
        return (Place){.memory = single_memory(parser, part->parent), position};
    Memory rows = {.kind = MEMORY_FLAT_ROWS,
                   .element = part->type->element,
                   .single = part->parent->single.id,
                   .depth = part->depth,
                   .name = part->parent->name};
    return (Place){.memory = front_memory_for(parser, part->parent, rows), position, row};
}

Place front_flat_mark_place(Parser *parser, Value row)
{
    const Referent *part = first_referent(row);
    Memory marks = {.kind = MEMORY_FLAT_MARKS,
                    .element = 'B',
                    .single = part->parent->single.id,
                    .depth = part->depth - 1,
                    .name = front_derived_name(parser, part->parent->name, "_marks")};
    return (Place){.memory = front_memory_for(parser, part->parent, marks),
                   front_part_number(parser, row.ir, part)};
}
