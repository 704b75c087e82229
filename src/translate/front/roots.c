/* The host's objects: asks about them once for each parse, and enters what the kernel needs in the signature.
 */
#include "translate/front/parser.h"

#include <stdlib.h>
#include <string.h>

/* Only the addresses matter: they keep apart the kinds of thing that are interned here. */
enum { SINGLES, FIELDS, POOLS, CONTENTS, PARAMETERS, MEMORIES, PARTS, KIND_COUNT };
static const char KINDS[KIND_COUNT] = "";

static _Noreturn void refuse_unanswered(Parser *parser, const char *what)
{
    refuse(parser, "pass the data in an array of primitives", "the contents of %s cannot be determined",
           what);
}

Memory *memory_at(Parser *parser, uint32_t index)
{
    return &parser->ir.function->signature->memories.items[index];
}

uint32_t memory_new(Parser *parser, Memory memory)
{
    Signature *signature = parser->ir.function->signature;
    memory.source = parser->ir.source;
    memory.holds_handles = is_reference(memory.element);
    if (memory.holds_handles)
        memory.element = 'I';
    VECTOR_PUSH(parser->arena, &signature->memories, memory);
    return signature->memories.count - 1;
}

static uint32_t memory_for(Parser *parser, const void *subject, Memory memory)
{
    uint32_t **index = (uint32_t **)interned(parser, &KINDS[MEMORIES], subject, memory.kind);
    if (!*index) {
        *index = ARENA_NEW(parser->scratch, uint32_t);
        **index = memory_new(parser, memory);
    }
    return **index;
}

static IrValue *parameter_for(Parser *parser, const void *subject, Parameter parameter)
{
    int64_t number = (int64_t)parameter.single * (1 << 16) + (int64_t)parameter.depth * 16 + parameter.kind;
    IrValue **value = (IrValue **)interned(parser, &KINDS[PARAMETERS], subject, number);
    if (!*value) {
        Signature *signature = parser->ir.function->signature;
        *value = ir_leaf(parser->ir.function, IR_PARAMETER, ir_type_of(parameter.type),
                         signature->parameters.count);
        parameter.name = keep(parser, parameter.name);
        VECTOR_PUSH(parser->arena, &signature->parameters, parameter);
    }
    return *value;
}

static const char *hint(Parser *parser, const char *name, const char *suffix)
{
    const char *slash = strrchr(name, '/');
    const char *dollar = strrchr(slash ? slash : name, '$');
    const char *simple = dollar && dollar[1] > '9' ? dollar + 1 : slash ? slash + 1 : name;
    return keep(parser, arena_format(parser->scratch, "%.64s%s", simple, suffix));
}

/* Without what compilers and Aparapi add to a field's name. */
static const char *plain_name(Parser *parser, const char *name)
{
    name += starts_with(name, "val$") ? strlen("val$") : 0;
    const char *suffix = strstr(name, "_$");
    return keep(parser, suffix ? arena_string(parser->scratch, name, (size_t)(suffix - name)) : name);
}

static Target *pool_of(Parser *parser, Class *type)
{
    Target **target = (Target **)interned(parser, &KINDS[POOLS], type, 0);
    if (!*target)
        *target = target_new(parser, TARGET_POOL, type);
    return *target;
}

Value single_in_pool(Parser *parser, const Target *single)
{
    parser->host->pool(parser->host->data, single->single.id);
    Parameter handle = {
        .kind = PARAMETER_HANDLE, 'I', single->single.id, .name = hint(parser, single->name, "_handle")};
    return (Value){parameter_for(parser, NULL, handle), pool_of(parser, single->type)->alone};
}

typedef struct {
    const char *name;
    const Target *parent;
    Space space;
    uint32_t private_length;
} Origin;

static Value single_value(Parser *parser, SingleFacts facts, Origin origin)
{
    if (facts.id == NO_SINGLE)
        return zero_value(parser, 'L');
    Class *type = class_named(parser, facts.class_name);
    if (!type->element)
        origin.space = SPACE_GLOBAL;
    Target **single =
        (Target **)interned(parser, &KINDS[SINGLES], NULL, (int64_t)facts.id * 4 + origin.space);
    if (!*single) {
        Target *target = *single = target_new(parser, TARGET_SINGLE, type);
        target->single = facts;
        target->single.class_name = type->name;
        target->name = origin.name;
        target->parent = origin.parent;
        target->space = origin.space;
        target->private_length = origin.private_length;
    }
    return facts.is_row && origin.space == SPACE_GLOBAL ? single_in_pool(parser, *single)
                                                        : reference_to(parser, *single);
}

Value kernel_single(Parser *parser)
{
    SingleFacts facts = {.id = KERNEL_SINGLE, .class_name = parser->options->class_name};
    return single_value(parser, facts, (Origin){.name = "this"});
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

static Origin origin_of(Parser *parser, const Target *owner, const Member *field)
{
    Origin origin = {.name = plain_name(parser, field->name), .parent = owner};
    const Annotation *private_space = aparapi_annotation(parser, field, "PrivateMemorySpace");
    const char *private_suffix = strstr(field->name, "_$private$");
    const char *local_suffix = strstr(field->name, "_$local$");
    if (private_space || private_suffix) {
        int64_t length = private_suffix         ? strtol(private_suffix + strlen("_$private$"), NULL, 10)
                         : private_space->value ? private_space->value->bits
                                                : 0;
        if (length < 1 || length > MAX_PRIVATE_ARRAY || is_reference(field->descriptor[1]))
            refuse(parser, "make the array in run() instead",
                   "the private array '%s' must hold 1 to %d primitives", field->name, MAX_PRIVATE_ARRAY);
        origin.space = SPACE_PRIVATE;
        origin.private_length = (uint32_t)length;
    } else if (annotations_find(field->annotations, "Ljcl/Local;") ||
               aparapi_annotation(parser, field, "Local") ||
               (local_suffix && strcmp(local_suffix, "_$local$") == 0)) {
        origin.space = SPACE_LOCAL;
    }
    return origin;
}

Value single_field(Parser *parser, const Target *single, Field *field)
{
    int32_t owner = single ? single->single.id : NO_SINGLE;
    char letter = field->name.descriptor[0];
    Value **value = (Value **)interned(parser, &KINDS[FIELDS], field, owner);
    if (*value)
        return **value;
    *value = ARENA_NEW(parser->scratch, Value);
    if (!is_reference(letter)) {
        Parameter parameter = {.kind = PARAMETER_FIELD,
                               letter,
                               owner,
                               .field = field->name,
                               .name = plain_name(parser, field->name.name)};
        return **value = primitive(parameter_for(parser, field, parameter));
    }
    SingleFacts facts = {0};
    spend(parser, 64);
    if (!parser->host->single(parser->host->data, owner, &field->name, &facts))
        refuse_unanswered(parser, arena_format(parser->scratch, "the field '%s'", field->name.name));
    return **value = single_value(parser, facts, origin_of(parser, single, field->member));
}

Value single_table(Parser *parser, const Method *method)
{
    Value **value = (Value **)interned(parser, &KINDS[FIELDS], method, 0);
    if (!*value) {
        FieldName name = {method->owner->name, method->name, method->descriptor};
        SingleFacts facts = {0};
        if (!parser->host->table(parser->host->data, &name, &facts))
            refuse_unanswered(parser, method->name);
        *value = ARENA_NEW(parser->scratch, Value);
        **value = single_value(parser, facts, (Origin){.name = hint(parser, method->name, "_table")});
    }
    return **value;
}

IrValue *single_length(Parser *parser, const Target *single, uint32_t depth)
{
    Parameter length = {.kind = PARAMETER_LENGTH,
                        'I',
                        single->single.id,
                        depth,
                        .name = hint(parser, single->name, depth ? "_row_length" : "_length")};
    IrValue *value = parameter_for(parser, NULL, length);
    if (single->space != SPACE_PRIVATE)
        return value;
    return ir_binary(&parser->ir, IR_MIN, value, ir_int(&parser->ir, (int32_t)single->private_length));
}

static char local_element_of(Parser *parser, const Target *single)
{
    const Class *type = single->type;
    while (type->component && type->component->element)
        type = type->component;
    if (type->component && strcmp(type->component->name, "java/util/concurrent/atomic/AtomicInteger") != 0)
        refuse(parser, "use a local array for each of their fields", "the local array '%s' holds objects",
               single->name);
    if (type->component)
        return 'I';
    return type->element;
}

uint32_t single_memory(Parser *parser, const Target *single)
{
    Memory memory = {.kind = MEMORY_ARRAY,
                     .element = single->type->element,
                     .single = single->single.id,
                     .name = single->name};
    if (single->single.buffer_element)
        memory.element = single->single.buffer_element;
    if (single->space == SPACE_LOCAL) {
        memory.kind = MEMORY_LOCAL;
        memory.element = local_element_of(parser, single);
    } else if (single->space == SPACE_PRIVATE) {
        memory.kind = MEMORY_PRIVATE;
        memory.capacity = single->private_length;
        memory.banks = 1;
    }
    uint32_t known = parser->ir.function->signature->memories.count;
    uint32_t index = memory_for(parser, single, memory);
    if (index == known && memory.kind == MEMORY_PRIVATE) {
        IrBuilder start = ir_builder_before(parser->ir.function, parser->ir.function->blocks.items[0]->last);
        ir_emit(&start, IR_CLEAR, IR_VOID, index, 2,
                (IrValue *[]){ir_int(&start, 0), ir_int(&start, (int32_t)memory.capacity)});
    }
    return index;
}

static const Targets *pool_targets(Parser *parser, PoolFacts facts)
{
    const Targets *targets = facts.may_be_null ? parser->round.null->alone : &NO_TARGETS;
    for (uint32_t i = 0; i < facts.class_count; i++)
        targets =
            targets_union(parser, targets, pool_of(parser, class_named(parser, facts.class_names[i]))->alone);
    return targets;
}

const Targets *pool_field_targets(Parser *parser, Field *field)
{
    const Targets **targets = (const Targets **)interned(parser, &KINDS[CONTENTS], field, 0);
    PoolFacts facts = {0};
    if (*targets)
        return *targets;
    if (!parser->host->field_classes(parser->host->data, &field->name, &facts))
        refuse_unanswered(parser, arena_format(parser->scratch, "the field '%s'", field->name.name));
    return *targets = pool_targets(parser, facts);
}

const Targets *pool_element_targets(Parser *parser, const Target *array)
{
    const Targets **targets = (const Targets **)interned(parser, &KINDS[CONTENTS], array, 0);
    PoolFacts facts = {0};
    if (*targets)
        return *targets;
    int32_t single = array->kind == TARGET_SINGLE ? array->single.id : NO_SINGLE;
    if (!parser->host->element_classes(parser->host->data, single, array->type->name, &facts))
        refuse_unanswered(parser, array->name ? arena_format(parser->scratch, "the array '%s'", array->name)
                                              : "an array");
    return *targets = pool_targets(parser, facts);
}

static IrValue *class_parameter(Parser *parser, ParameterKind kind, const Class *type, const char *suffix)
{
    Parameter parameter = {.kind = kind,
                           'I',
                           NO_SINGLE,
                           .class_name = type->name,
                           .name = hint(parser, type->element ? "rows" : type->name, suffix)};
    return parameter_for(parser, type, parameter);
}

IrValue *pool_position(Parser *parser, IrValue *handle, const Class *type)
{
    return ir_binary(&parser->ir, IR_SUB, handle,
                     class_parameter(parser, PARAMETER_CLASS_FIRST, type, "_first"));
}

IrValue *pool_count(Parser *parser, const Class *type)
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
    return memory_for(parser, field, memory);
}

Place column_place(Parser *parser, IrValue *handle, Field *field)
{
    Parameter first = {.kind = PARAMETER_COLUMN_FIRST,
                       'I',
                       NO_SINGLE,
                       .field = field->name,
                       .name = hint(parser, field->name.name, "_first")};
    return (Place){field_memory(parser, MEMORY_COLUMN, field),
                   ir_binary(&parser->ir, IR_SUB, handle, parameter_for(parser, field, first))};
}

Place static_place(Parser *parser, Field *field)
{
    return (Place){field_memory(parser, MEMORY_STATIC, field), ir_int(&parser->ir, 0)};
}

uint32_t rows_memory(Parser *parser, MemoryKind kind, const Class *type)
{
    Memory memory = {.kind = kind,
                     .element = type->element,
                     .single = NO_SINGLE,
                     .class_name = type->name,
                     .name = "rows"};
    if (kind != MEMORY_ROWS) {
        memory.element = kind == MEMORY_ROW_STARTS ? 'J' : 'I';
        memory.name = kind == MEMORY_ROW_STARTS ? "row_starts" : "row_lengths";
    }
    return memory_for(parser, type, memory);
}

Value local_part(Parser *parser, const Target *array, IrValue *offset)
{
    Target **part = (Target **)interned(parser, &KINDS[PARTS], array, 0);
    if (!*part) {
        *part = target_new(parser, TARGET_LOCAL_PART, array->type->component);
        (*part)->parent = array->kind == TARGET_LOCAL_PART ? array->parent : array;
        (*part)->depth = array->depth + 1;
        (*part)->space = SPACE_LOCAL;
        local_element_of(parser, (*part)->parent);
    }
    return (Value){ir_binary(&parser->ir, IR_ADD, offset, ir_int(&parser->ir, (*part)->tag)), (*part)->alone};
}

IrValue *local_part_offset(Parser *parser, IrValue *reference, const Target *part)
{
    return ir_binary(&parser->ir, IR_ADD, reference,
                     ir_constant(parser->ir.function, IR_INT, -(int64_t)part->tag));
}

void name_capture(Parser *parser, Value value, const char *name)
{
    const char **current = NULL;
    if (value.ir->op == IR_PARAMETER)
        current = &parser->ir.function->signature->parameters.items[value.ir->index].name;
    else if (value.targets && value.targets->count == 1 && first_target(value)->kind == TARGET_SINGLE)
        current = &first_target(value)->name;
    if (name && current && starts_with(*current, "arg$"))
        *current = name;
    else
        name_value(value.ir, name);
}
