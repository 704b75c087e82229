/* The host's object table (host.h): what its references may point to, and where its columns and rows are. */
#include "translate/front/parser.h"

/* Only the addresses matter: they keep apart the kinds of thing that are interned here. */
enum { CLASSES, CONTENTS, KIND_COUNT };
static const char KINDS[KIND_COUNT] = "";

const Referent *object_table_objects(Parser *parser, Class *type)
{
    Referent **referent = (Referent **)front_interned(parser, &KINDS[CLASSES], type, 0);
    if (!*referent)
        *referent = referent_new(parser, REFERENT_IN_TABLE, type);
    return *referent;
}

Value object_table_add(Parser *parser, const Referent *single)
{
    parser->host->add_to_object_table(parser->host->data, single->single.id);
    Parameter handle = {.kind = PARAMETER_HANDLE,
                        'I',
                        single->single.id,
                        .name = front_derived_name(parser, single->name, "_handle")};
    return (Value){front_parameter_for(parser, NULL, handle),
                   object_table_objects(parser, single->type)->alone};
}

static const Referents *referents_of(Parser *parser, ObjectTableFacts facts)
{
    const Referents *referents = facts.may_be_null ? parser->parse.null->alone : &FRONT_NO_REFERENTS;
    for (uint32_t i = 0; i < facts.class_count; i++)
        referents =
            referents_union(parser, referents,
                            object_table_objects(parser, class_named(parser, facts.class_names[i]))->alone);
    return referents;
}

const Referents *object_table_field_referents(Parser *parser, Field *field)
{
    const Referents **referents = (const Referents **)front_interned(parser, &KINDS[CONTENTS], field, 0);
    ObjectTableFacts facts = {0};
    if (*referents)
        return *referents;
    if (!parser->host->field_classes(parser->host->data, &field->name, &facts))
        front_refuse_unanswered(parser, arena_format(parser->scratch, "the field '%s'", field->name.name));
    return *referents = referents_of(parser, facts);
}

typedef struct {
    const Referents *referents;
    bool is_consecutive;
} Elements;

static const Elements *elements_of(Parser *parser, const Referent *array)
{
    Elements **elements = (Elements **)front_interned(parser, &KINDS[CONTENTS], array, 0);
    ObjectTableFacts facts = {0};
    if (*elements)
        return *elements;
    int32_t single = array->kind == REFERENT_SINGLE ? array->single.id : NO_SINGLE;
    if (!parser->host->element_classes(parser->host->data, single, array->type->name, &facts))
        front_refuse_unanswered(
            parser, array->name ? arena_format(parser->scratch, "the array '%s'", array->name) : "an array");
    Elements found = {referents_of(parser, facts), facts.is_consecutive};
    return *elements = arena_copy(parser->scratch, &found, 1, sizeof found);
}

const Referents *object_table_element_referents(Parser *parser, const Referent *array)
{
    return elements_of(parser, array)->referents;
}

Value object_table_element(Parser *parser, Value array, IrValue *index)
{
    const Referent *referent = first_referent(array);
    const Elements *elements = elements_of(parser, referent);
    if (!elements->is_consecutive)
        return (Value){front_load(parser, front_element_place(parser, array, index)), elements->referents};
    Parameter first = {.kind = PARAMETER_FIRST_ELEMENT,
                       'I',
                       referent->single.id,
                       .name = front_derived_name(parser, referent->name, "_first")};
    return (Value){ir_binary(&parser->ir, IR_ADD, front_parameter_for(parser, NULL, first), index),
                   elements->referents};
}

static IrValue *class_parameter(Parser *parser, ParameterKind kind, const Class *type, const char *suffix)
{
    Parameter parameter = {.kind = kind,
                           'I',
                           NO_SINGLE,
                           .class_name = type->name,
                           .name = front_derived_name(parser, type->element ? "rows" : type->name, suffix)};
    return front_parameter_for(parser, type, parameter);
}

IrValue *object_table_position(Parser *parser, IrValue *handle, const Class *type)
{
    return ir_binary(&parser->ir, IR_SUB, handle,
                     class_parameter(parser, PARAMETER_CLASS_FIRST, type, "_first"));
}

IrValue *object_table_count(Parser *parser, const Class *type)
{
    return class_parameter(parser, PARAMETER_CLASS_COUNT, type, "_count");
}

static uint32_t field_memory(Parser *parser, MemoryKind kind, Field *field)
{
    Memory memory = {.kind = kind,
                     .element = field->name.descriptor[0],
                     .single = NO_SINGLE,
                     .field = field->name,
                     .name = field->name.name};
    return front_memory_for(parser, field, memory);
}

Place object_table_column(Parser *parser, IrValue *handle, Field *field)
{
    Parameter first = {.kind = PARAMETER_COLUMN_FIRST,
                       'I',
                       NO_SINGLE,
                       .field = field->name,
                       .name = front_derived_name(parser, field->name.name, "_first")};
    return (Place){.memory = field_memory(parser, MEMORY_COLUMN, field),
                   ir_binary(&parser->ir, IR_SUB, handle, front_parameter_for(parser, field, first))};
}

Place front_static_place(Parser *parser, Field *field)
{
    return (Place){.memory = field_memory(parser, MEMORY_STATIC, field), ir_int(&parser->ir, 0)};
}

uint32_t object_table_rows(Parser *parser, MemoryKind kind, const Class *type)
{
    static const struct {
        char element;
        const char *name;
    } TABLES[] = {[MEMORY_ROW_STARTS] = {'J', "row_starts"},
                  [MEMORY_ROW_LENGTHS] = {'I', "row_lengths"},
                  [MEMORY_ROW_MARKS] = {'B', "row_marks"}};
    Memory memory = {.kind = kind,
                     .element = type->element ? type->element : type->view_element,
                     .is_off_heap = kind == MEMORY_ROWS && type->view_element,
                     .single = NO_SINGLE,
                     .class_name = type->name,
                     .name = "rows"};
    if (kind != MEMORY_ROWS) {
        memory.element = TABLES[kind].element;
        memory.name = TABLES[kind].name;
    }
    return front_memory_for(parser, type, memory);
}
