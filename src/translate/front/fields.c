/* Fields. A made object's are values in the state. A single's are parameters unless the kernel writes them;
 * then, like those of objects in the object table, they are elements of the field's column. */
#include "translate/front/journal.h"
#include "translate/front/stored/stored.h"

#include <string.h>

typedef struct {
    Field *field;
    Value value; /* to be written */
} Access;

const ObjectLayout *front_instance_layout(Parser *parser, Class *type)
{
    if (!type->layout)
        type->layout = front_layout_new(
            parser, (ObjectLayout){.kind = LAYOUT_INSTANCE, type, class_link(parser, type)->fields.count});
    return type->layout;
}

Value front_instance_new(Parser *parser, Class *type)
{
    if (type->element)
        front_malformed(parser, "new is applied to an array type");
    if (class_descends_from(parser, type, FAMILY_KERNEL))
        front_refuse(parser, "make it before the launch, and keep it in a field",
                     "a kernel cannot make another kernel");
    class_initialize(parser, type);
    const ObjectLayout *layout = front_instance_layout(parser, type);
    Value *fields = ARENA_ARRAY(parser->scratch, Value, layout->field_count);
    for (uint32_t i = 0; i < layout_own_fields(layout); i++)
        fields[i] = front_zero_value(parser, type->fields.items[i]->name.descriptor[0]);
    return front_object_new(parser, layout, fields);
}

static const Field *declared_at(const ObjectLayout *layout, uint32_t index)
{
    return layout->kind == LAYOUT_INSTANCE && !layout->type->lambda_site && index < layout->type->fields.count
               ? layout->type->fields.items[index]
               : NULL;
}

const char *front_field_hint(Parser *parser, const Referent *object, uint32_t index)
{
    enum { MAX_HINT = 40 };
    const Field *field = declared_at(object->layout, index);
    if (!field || !object->name)
        return field ? field->name.name : object->name;
    return front_keep(parser, arena_format(parser->scratch, "%.*s_%.*s", MAX_HINT, object->name, MAX_HINT,
                                           field->name.name));
}

bool front_field_is_reassigned(const ObjectLayout *layout, uint32_t index)
{
    const Field *field = declared_at(layout, index);
    return field && (field->is_reassigned || field->is_private_to_item);
}

static void note_field_written(Parser *parser, Field *field)
{
    parser->must_restart |= field->was_taken_as_unwritten && !field->is_written;
    field->is_written = true;
}

Place front_field_place(Parser *parser, Value object, Field *field)
{
    const Referent *referent = first_referent(object);
    if (referent->kind == REFERENT_PART)
        return (Place){.memory = single_memory(parser, referent->parent),
                       front_part_number(parser, object.ir, referent)};
    if (referent->kind != REFERENT_SINGLE && referent->kind != REFERENT_IN_TABLE)
        front_refuse_strings(parser);
    return object_table_column(
        parser, referent->kind == REFERENT_IN_TABLE ? object.ir : object_table_add(parser, referent).ir,
        field);
}

/* A volatile field is read as it was at the launch, as if every item had run at that moment. */
static void note_read(const Parser *parser, const Field *field)
{
    if (!(field->member->access & ACCESS_VOLATILE))
        return;
    parser->ir.function->reads_volatile = true;
    if (parser->trial_depth)
        parser->result->polled = (PolledField){.name = field->name.name, parser->ir.source};
}

static bool is_kernel(const Referent *referent)
{
    return referent->kind == REFERENT_SINGLE && referent->single.id == KERNEL_SINGLE;
}

/* Where the private fields' holder has the field; its field count if it has none yet. */
static uint32_t private_index(const Parser *parser, const Field *field)
{
    const ObjectLayout *layout = first_referent(parser->parse.private_fields)->layout;
    uint32_t index = 0;
    while (index < layout->field_count && layout->type->fields.items[index] != field)
        index++;
    return index;
}

static bool has_private_copy(const Parser *parser, const Referent *referent, const Field *field)
{
    return field->is_private_to_item && is_kernel(referent) &&
           private_index(parser, field) < first_referent(parser->parse.private_fields)->layout->field_count;
}

static void write_kernel_field(Parser *parser, Field *field, Value value)
{
    if (parser->options->own_fields == OWN_FIELDS_RACE)
        fail_at(parser->arena->failure, FAILURE_DATA_RACE, parser->ir.source,
                "use a local variable, or give each item its own element of an array",
                "the kernel writes its field '%s', which all items share", field->name.name);
    if (!field->is_private_to_item) {
        field->is_private_to_item = parser->must_restart = true;
        VECTOR_PUSH(parser->scratch, &parser->private_fields.fields, field);
        VECTOR_PUSH(parser->arena, &parser->result->private_fields,
                    (PrivateField){field->name.owner, field->name.name, parser->ir.source});
    }
    const Referent *holder = first_referent(parser->parse.private_fields);
    if (private_index(parser, field) < holder->layout->field_count)
        front_object_set(parser, holder, private_index(parser, field), value);
}

/* Objects of the object table share their columns, whatever their class. */
static const void *storage_of(Parser *parser, const Referent *referent, void *data)
{
    const Access *access = data;
    if (referent->kind == REFERENT_MADE && referent->layout->kind == LAYOUT_DEFERRED)
        return referent;
    bool has_field = class_link(parser, referent->type)->fields.count > access->field->index &&
                     referent->type->fields.items[access->field->index] == access->field;
    if (!has_field || (referent->kind == REFERENT_MADE && referent->layout->kind != LAYOUT_INSTANCE))
        front_malformed(parser, "an object lacks the field that is used");
    return referent->kind == REFERENT_IN_TABLE ? data : referent;
}

static Value host_field(Parser *parser, Value object, Field *field)
{
    const Referent *referent = first_referent(object);
    note_read(parser, field);
    if (referent->kind == REFERENT_SINGLE && !field->is_written) {
        field->was_taken_as_unwritten = true;
        return single_field(parser, referent, field);
    }
    if (field->name.descriptor[0] == '[' && front_is_declared_local(parser, field->member))
        front_refuse(parser, "keep that object in a field of the kernel",
                     "the local array '%s' belongs to an element of an array or to a linked object",
                     field->name.name);
    const Referents *referents =
        is_reference(field->name.descriptor[0]) ? object_table_field_referents(parser, field) : NULL;
    IrValue *value = front_load(parser, front_field_place(parser, object, field));
    value->name = field->name.name;
    return (Value){value, referents};
}

static Value original_field(Parser *parser, Location location)
{
    return host_field(parser, location.holder, location.field);
}

static void read_case(Parser *parser, Value object, void *data)
{
    Field *field = ((Access *)data)->field;
    const Referent *referent = first_referent(object);
    storage_of(parser, referent, data);
    if (referent->kind == REFERENT_MADE && referent->layout->kind == LAYOUT_DEFERRED)
        front_refuse_strings(parser);
    /* The constructors of the JDK's exceptions are left to the host. */
    if (class_is_jdk(field->owner->name) && class_descends_from(parser, field->owner, FAMILY_THROWABLE))
        front_refuse(parser, NULL, "the details of an exception are known only to the host");
    if (referent->kind == REFERENT_MADE)
        front_push(parser, front_object_fields(parser, referent)[field->index]);
    else if (referent->kind == REFERENT_POOLED)
        front_push(parser, column_load(parser, pool_field(parser, object, field)));
    else if (has_private_copy(parser, referent, field))
        front_push(parser,
                   front_object_fields(
                       parser, first_referent(parser->parse.private_fields))[private_index(parser, field)]);
    else if (is_reference(field->name.descriptor[0]))
        front_push(parser, journal_load(parser, (Location){object, .field = field}, original_field));
    else
        front_push(parser, host_field(parser, object, field));
}

void front_read_field(Parser *parser, Value object, Field *field)
{
    front_for_each_case(parser, single_for_literals(parser, front_require_object(parser, object)), storage_of,
                        read_case, &(Access){.field = field});
}

static void identity_hash_case(Parser *parser, Value object, void *field)
{
    const Referent *referent = first_referent(object);
    if (referent->kind == REFERENT_MADE)
        front_show_identity(parser, referent->type);
    if (!parser->host->is_live || referent->type->element ||
        (referent->kind != REFERENT_SINGLE && referent->kind != REFERENT_IN_TABLE))
        front_refuse(parser, "give the class a hashCode method", "this %s has no identity hash on the device",
                     front_java_name(parser, referent->type->name));
    front_push(parser, host_field(parser, object, field));
}

void front_push_identity_hash(Parser *parser, Value object)
{
    Field *field = front_computed_field(parser, class_named(parser, "java/lang/Object"), IDENTITY_HASH, "I");
    front_for_each_case(parser, single_for_literals(parser, object), NULL, identity_hash_case, field);
}

/* Either the field's name, or that with a word before it, as in `sequencedKeySet`. */
static bool names_view(const char *method, const char *field)
{
    size_t length = strlen(field);
    return length && strlen(method) >= length && strcmp(method + strlen(method) - length + 1, field + 1) == 0;
}

/* As in `keySet()`, which stores a new view in the field `keySet`, and then returns it. */
static bool caches_view(const Parser *parser, const Field *field)
{
    const Method *method = parser->frame->method;
    return text_starts_with(method->owner->name, "java/util/") &&
           (field->member->access & ACCESS_TRANSIENT) && names_view(method->name, field->name.name) &&
           method->type.parameter_count == 0 && is_reference(method->type.result[0]) &&
           is_reference(field->name.descriptor[0]);
}

/* A reference in a static field or a single is shared by all items. Mostly one stores it as a lazy
 * initialiser, which Java had better run once. */
static void refuse_unless_writable(Parser *parser, const Referent *holder, const Field *field)
{
    bool can_journal = parser->options->hands_back && holder && holder->kind == REFERENT_IN_TABLE &&
                       !parser->frame->jdk_steps;
    if (is_reference(field->name.descriptor[0]) && !can_journal)
        front_refuse_reference_store(parser,
                                     arena_format(parser->scratch, "the field '%s'", field->name.name));
    if (field->member->access & ACCESS_VOLATILE)
        front_refuse(parser, "use an AtomicInteger, or an element of an array",
                     "the field '%s' is volatile, and a device cannot write it so", field->name.name);
}

static void note_made_field_written(Parser *parser, const Referent *object, Field *field)
{
    const Frame *frame = parser->frame;
    bool is_mutation = !frame->constructs || first_referent(frame->arguments[0]) != object;
    field->is_reassigned |= !frame->constructs;
    parser->must_restart |= is_mutation && field->was_taken_as_fixed && !field->is_mutated;
    field->is_mutated |= is_mutation;
}

/* Clearing a cache that is empty changes nothing, and BufferedImage does so for every pixel. */
static bool holds_already(Parser *parser, const Referent *object, const Access *access)
{
    const Referents *null = parser->parse.null->alone;
    return object->kind == REFERENT_SINGLE && access->value.referents == null &&
           journal_load(parser, (Location){front_reference_to(parser, object), .field = access->field},
                        original_field)
                   .referents == null;
}

static void write_case(Parser *parser, Value object, void *data)
{
    const Access *access = data;
    const Referent *referent = first_referent(object);
    storage_of(parser, referent, data);
    /* The only field of a string that changes is the cache of its hash. */
    if ((referent->type->family & FAMILY_STRING) && !parser->frame->constructs)
        return;
    if (referent->kind == REFERENT_MADE) {
        note_made_field_written(parser, referent, access->field);
        front_object_set(parser, referent, access->field->index, access->value);
        journal_note_change(parser, referent, ir_int(&parser->ir, (int32_t)access->field->index),
                            access->value);
        return;
    }
    if (referent->kind == REFERENT_POOLED) {
        column_store(parser, pool_field(parser, object, access->field), access->value);
        return;
    }
    if (caches_view(parser, access->field)) {
        front_return(parser, access->value);
        return;
    }
    if (holds_already(parser, referent, access))
        return;
    refuse_unless_writable(parser, referent, access->field);
    if (access->value.referents) {
        journal_store(parser, (Location){object, .field = access->field}, access->value);
        return;
    }
    if (is_kernel(referent)) {
        write_kernel_field(parser, access->field, access->value);
        return;
    }
    note_field_written(parser, access->field);
    front_store(parser, front_field_place(parser, object, access->field), access->value.ir);
}

void front_read_static(Parser *parser, Field *field)
{
    const Member *member = field->member;
    IrType type = ir_type_of(member->descriptor[0]);
    bool is_constant = (member->access & ACCESS_FINAL) && !is_reference(member->descriptor[0]);
    int64_t bits = 0;
    class_initialize(parser, field->owner);
    note_read(parser, field);
    if (is_constant && member->constant_value) {
        front_push_primitive(parser, ir_constant(parser->ir.function, type, member->constant_value->bits));
    } else if (is_constant && parser->host->constant(parser->host->data, &field->name, &bits)) {
        front_push_primitive(parser, ir_constant(parser->ir.function, type, bits));
    } else if (field->is_written) {
        front_push_primitive(parser, front_load(parser, front_static_place(parser, field)));
    } else {
        field->was_taken_as_unwritten = true;
        front_push(parser, single_field(parser, NULL, field));
    }
}

static void write_static(Parser *parser, Field *field, Value value)
{
    class_initialize(parser, field->owner);
    refuse_unless_writable(parser, NULL, field);
    note_field_written(parser, field);
    front_store(parser, front_static_place(parser, field), value.ir);
}

void front_run_field_access(Parser *parser, const Instruction *instruction)
{
    const Constant *reference = instruction->constant;
    Class *owner = front_class_referred_to(parser, reference->owner);
    Field *field = front_field_find(parser, owner, reference->name, reference->descriptor);
    bool is_static = instruction->opcode == OP_GETSTATIC || instruction->opcode == OP_PUTSTATIC;
    if (is_static != ((field->member->access & ACCESS_STATIC) != 0))
        front_malformed(parser, "a field is used as static and is not, or the other way round");
    if (instruction->action == ACTION_GET_FIELD) {
        if (is_static)
            front_read_static(parser, field);
        else
            front_read_field(parser, front_pop(parser, 'A'), field);
        return;
    }
    Value value = front_pop(parser, reference->descriptor[0]);
    value.ir = front_truncate_to(parser, reference->descriptor[0], value.ir);
    if (is_static)
        write_static(parser, field, value);
    else
        front_for_each_case(parser, front_require_object(parser, front_pop(parser, 'A')), storage_of,
                            write_case, &(Access){field, value});
}
