/* The host's singles (host.h): their fields and lengths, and the memories of those that are arrays. */
#include "translate/front/parser.h"

#include <stdlib.h>
#include <string.h>

/* Only the addresses matter: they keep apart the kinds of thing that are interned here. */
enum { SINGLES, FIELDS, KIND_COUNT };
static const char KINDS[KIND_COUNT] = "";

/* Without what compilers and Aparapi add to a field's name. */
static const char *plain_name(Parser *parser, const char *name)
{
    name += text_starts_with(name, "val$") ? strlen("val$") : 0;
    const char *suffix = strstr(name, "_$");
    return front_keep(parser, suffix ? arena_string(parser->scratch, name, (size_t)(suffix - name)) : name);
}

typedef struct {
    const char *name;
    const Referent *parent;
    Space space;
    uint32_t private_length;
} Origin;

static Referent **single_place(Parser *parser, int32_t id, Space space)
{
    return (Referent **)front_interned(parser, &KINDS[SINGLES], NULL, (int64_t)id * 4 + space);
}

/* An array that one field declares local is local by every path. Only among the fields of an Aparapi kernel
 * does each keep its own space, as there an array may serve merely to give a local one its size. */
static Space space_of_array(Parser *parser, SingleFacts facts, Origin origin)
{
    bool is_known = bitset_has(parser->local_singles, (uint32_t)facts.id);
    if (origin.space == SPACE_LOCAL) {
        if (facts.is_row)
            front_refuse(parser, "give the field an array of its own",
                         "the local array '%s' is also reached through an array or a linked object",
                         origin.name);
        parser->must_restart |= !is_known && *single_place(parser, facts.id, SPACE_GLOBAL);
        bitset_add(parser->local_singles, (uint32_t)facts.id);
    }
    bool keeps_its_space =
        origin.space != SPACE_GLOBAL || (parser->options->own_fields == OWN_FIELDS_PRIVATE && origin.parent &&
                                         origin.parent->single.id == KERNEL_SINGLE);
    return is_known && !keeps_its_space ? SPACE_LOCAL : origin.space;
}

static Value single_value(Parser *parser, SingleFacts facts, Origin origin)
{
    if (facts.id == NO_SINGLE)
        return front_zero_value(parser, 'L');
    Class *type = class_named(parser, facts.class_name);
    origin.space = type->element ? space_of_array(parser, facts, origin) : SPACE_GLOBAL;
    Referent **single = single_place(parser, facts.id, origin.space);
    if (!*single) {
        Referent *referent = *single = referent_new(parser, REFERENT_SINGLE, type);
        referent->single = facts;
        referent->single.class_name = type->name;
        referent->name = origin.name;
        referent->parent = origin.parent;
        referent->space = origin.space;
        referent->private_length = origin.private_length;
    }
    return facts.is_row && origin.space == SPACE_GLOBAL ? object_table_add(parser, *single)
                                                        : front_reference_to(parser, *single);
}

static const Annotation *aparapi_annotation(Parser *parser, const Member *field, const char *name)
{
    if (field->annotations.count == 0)
        return NULL;
    const Annotation *found =
        annotations_find(field->annotations, arena_format(parser->scratch, "Lcom/aparapi/Kernel$%s;", name));
    return found ? found
                 : annotations_find(field->annotations,
                                    arena_format(parser->scratch, "Lcom/amd/aparapi/Kernel$%s;", name));
}

bool front_is_declared_local(Parser *parser, const Member *field)
{
    const char *suffix = strstr(field->name, "_$local$");
    return annotations_find(field->annotations, "Ljcl/Local;") ||
           aparapi_annotation(parser, field, "Local") || (suffix && strcmp(suffix, "_$local$") == 0);
}

/* The number that ends the name, after the suffix; 0 if there is none. */
static int64_t length_in_name(const char *private_suffix)
{
    char *end;
    int64_t length = strtol(private_suffix + strlen("_$private$"), &end, 10);
    return *end ? 0 : length;
}

static Origin origin_of(Parser *parser, const Referent *owner, const Member *field)
{
    Origin origin = {.name = plain_name(parser, field->name), .parent = owner};
    const Annotation *private_space = aparapi_annotation(parser, field, "PrivateMemorySpace");
    const char *private_suffix = strstr(field->name, "_$private$");
    if (front_is_declared_local(parser, field)) {
        origin.space = SPACE_LOCAL;
    } else if (private_space || private_suffix) {
        int64_t length = !private_space         ? length_in_name(private_suffix)
                         : private_space->value ? private_space->value->bits
                                                : 0;
        if (length < 1 || length > MAX_PRIVATE_ARRAY || is_reference(field->descriptor[1]))
            front_refuse(parser, "make the array in run() instead",
                         "the private array '%s' must hold 1 to %d primitives", field->name,
                         MAX_PRIVATE_ARRAY);
        origin.space = SPACE_PRIVATE;
        origin.private_length = (uint32_t)length;
    }
    return origin;
}

static Value remember(Parser *parser, Value **place, Value value)
{
    *place = arena_copy(parser->scratch, &value, 1, sizeof value);
    return value;
}

Value single_field(Parser *parser, const Referent *single, Field *field)
{
    int32_t owner = single ? single->single.id : NO_SINGLE;
    char letter = field->name.descriptor[0];
    Value **value = (Value **)front_interned(parser, &KINDS[FIELDS], field, owner);
    if (*value)
        return **value;
    if (!is_reference(letter)) {
        Parameter parameter = {.kind = PARAMETER_FIELD,
                               letter,
                               owner,
                               .field = field->name,
                               .name = plain_name(parser, field->name.name)};
        return remember(parser, value, primitive(front_parameter_for(parser, field, parameter)));
    }
    SingleFacts facts = {0};
    front_spend(parser, 64);
    if (!parser->host->single(parser->host->data, owner, &field->name, &facts))
        front_refuse_unanswered(parser, arena_format(parser->scratch, "the field '%s'", field->name.name));
    return remember(parser, value, single_value(parser, facts, origin_of(parser, single, field->member)));
}

bool single_flag(Parser *parser, const Referent *single, const char *name)
{
    Field *flag =
        front_computed_field(parser, class_named(parser, "java/lang/Object"), name, "Ljava/lang/Boolean;");
    return parser->host->is_live && single_field(parser, single, flag).referents != parser->parse.null->alone;
}

Value single_kernel(Parser *parser)
{
    SingleFacts facts = {.id = KERNEL_SINGLE, .class_name = parser->options->class_name};
    Value kernel = single_value(parser, facts, (Origin){.name = "this"});
    /* The code may reach a local array without ever reading the field that declares it so. */
    const Class *type = class_link(parser, first_referent(kernel)->type);
    for (uint32_t i = 0; i < type->fields.count; i++) {
        Field *field = type->fields.items[i];
        if (field->name.descriptor[0] == '[' && front_is_declared_local(parser, field->member))
            single_field(parser, first_referent(kernel), field);
    }
    return kernel;
}

Value single_constant_array(Parser *parser, const Method *method)
{
    Value **value = (Value **)front_interned(parser, &KINDS[FIELDS], method, 0);
    if (!*value) {
        FieldName name = {method->owner->name, method->name, method->descriptor};
        SingleFacts facts = {0};
        if (!parser->host->table(parser->host->data, &name, &facts))
            front_refuse_unanswered(parser, method->name);
        Origin origin = {.name = front_derived_name(parser, method->name, "_table")};
        remember(parser, value, single_value(parser, facts, origin));
        first_referent(**value)->is_constant_array = true;
    }
    return **value;
}

static Value literal_single(Parser *parser, const Referent *literal)
{
    Value **value = (Value **)front_interned(parser, &KINDS[FIELDS], literal, 0);
    if (*value)
        return **value;
    bool is_class = !(literal->type->family & FAMILY_STRING);
    SingleFacts facts = {0};
    /* A lambda's class has a made-up name. */
    if (!parser->host->literal || (is_class && literal->name[0] == ';') ||
        !parser->host->literal(parser->host->data, literal->name, is_class, &facts))
        front_refuse_unanswered(parser, is_class ? "a Class" : "a String constant");
    return remember(parser, value, single_value(parser, facts, (Origin){.name = "literal"}));
}

Value single_for_literals(Parser *parser, Value reference)
{
    Value result = reference;
    for (uint32_t i = 0; parser->is_live && i < reference.referents->count; i++) {
        const Referent *referent = reference.referents->items[i];
        if (referent->kind != REFERENT_LITERAL)
            continue;
        result = front_choose(parser, front_points_to(parser, reference, referent->alone),
                              literal_single(parser, referent), result);
        result.referents = referents_without(parser, result.referents, referent->alone);
    }
    return result;
}

IrValue *single_length(Parser *parser, const Referent *single, uint32_t depth)
{
    Parameter length = {.kind = PARAMETER_LENGTH,
                        'I',
                        single->single.id,
                        depth,
                        .name = front_derived_name(parser, single->name, depth ? "_row_length" : "_length")};
    IrValue *value = front_parameter_for(parser, NULL, length);
    if (single->space != SPACE_PRIVATE)
        return value;
    return ir_binary(&parser->ir, IR_MIN, value, ir_int(&parser->ir, (int32_t)single->private_length));
}

char single_local_element(Parser *parser, const Referent *single)
{
    const Class *type = single->type;
    while (type->component && type->component->element)
        type = type->component;
    if (type->component && strcmp(type->component->name, "java/util/concurrent/atomic/AtomicInteger") != 0)
        front_refuse(parser, "use a local array for each of their fields",
                     "the local array '%s' holds objects", single->name);
    if (type->component)
        return 'I';
    return type->element;
}

uint32_t single_memory(Parser *parser, const Referent *single)
{
    Memory memory = {.kind = MEMORY_ARRAY,
                     .element = single->type->element,
                     .single = single->single.id,
                     .name = single->name};
    if (single->space == SPACE_LOCAL) {
        memory.kind = MEMORY_LOCAL;
        memory.element = single_local_element(parser, single);
    } else if (single->space == SPACE_PRIVATE) {
        memory.kind = MEMORY_PRIVATE;
        memory.capacity = single->private_length;
        memory.banks = 1;
    }
    return front_memory_for(parser, single, memory);
}
