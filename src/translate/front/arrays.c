/* Lengths and elements of arrays, wherever they live: a single's own memory, the object table's rows, a part
 * of a local or flat array, a bank of private memory, a pool, or the fields of a made array of references. */
#include "translate/front/journal.h"
#include "translate/front/stored/stored.h"

#include <string.h>

typedef struct {
    char letter; /* as the instruction has it */
    IrValue *index;
    Value value; /* to be stored */
} Access;

static IrValue *row_fact(Parser *parser, MemoryKind kind, Value row)
{
    const Class *type = first_referent(row)->type;
    return front_load(parser, (Place){.memory = object_table_rows(parser, kind, type),
                                      object_table_position(parser, row.ir, type)});
}

IrValue *front_array_length(Parser *parser, Value array)
{
    const Referent *referent = first_referent(array);
    if (!referent->type->element)
        front_malformed(parser, "an object is used as an array");
    switch (referent->kind) {
    case REFERENT_SINGLE: return single_length(parser, referent, 0);
    case REFERENT_IN_TABLE: return row_fact(parser, MEMORY_ROW_LENGTHS, array);
    case REFERENT_PART: return single_length(parser, referent->parent, referent->depth);
    case REFERENT_POOLED: return pool_array_length(parser, array);
    case REFERENT_MADE:
        return layout_has_bank(referent->layout)
                   ? front_object_fields(parser, referent)[PRIMITIVES_LENGTH].ir
                   : ir_int(&parser->ir, (int32_t)layout_own_fields(referent->layout));
    default: front_refuse(parser, NULL, "JaCoCo's probes cannot be read on the device");
    }
}

Place front_element_place(Parser *parser, Value array, IrValue *index)
{
    IrBuilder *ir = &parser->ir;
    const Referent *referent = first_referent(array);
    if (referent->kind == REFERENT_SINGLE)
        return (Place){.memory = single_memory(parser, referent), index};
    if (referent->kind == REFERENT_IN_TABLE) {
        IrValue *start = row_fact(parser, MEMORY_ROW_STARTS, array);
        return (Place){.memory = object_table_rows(parser, MEMORY_ROWS, referent->type),
                       ir_binary(ir, IR_ADD, start, ir_convert(ir, IR_LONG, index)),
                       array};
    }
    if (referent->kind == REFERENT_PART)
        return front_place_in_part(parser, array, index);
    if (referent->kind == REFERENT_POOLED)
        return column_place(parser, pool_element(parser, array, index));
    uint32_t memory = referent->layout->memory;
    IrValue *start =
        front_bank_start(parser, memory, front_object_fields(parser, referent)[PRIMITIVES_BANK].ir);
    IrValue *first = start;
    if (referent->layout->kind == LAYOUT_MATRIX_ROW)
        first = ir_binary(ir, IR_ADD, start, front_object_fields(parser, referent)[MATRIX_ROW_OFFSET].ir);
    return (Place){.memory = memory,
                   ir_binary(ir, IR_ADD, first, index),
                   .entry = journal_place_of(parser, referent),
                   start};
}

bool front_check_index(Parser *parser, Value array, IrValue *index)
{
    const Referent *referent = first_referent(array);
    IrValue *length = front_array_length(parser, array);
    /* Aparapi gives each item the declared number of elements, even if the Java array is a shorter
     * placeholder. */
    if (referent->space == SPACE_PRIVATE)
        length = ir_int(&parser->ir, (int32_t)referent->private_length);
    return front_check(parser, ir_binary(&parser->ir, IR_BELOW, index, length), FAULT_INDEX,
                       (IrValue *[]){index, length});
}

static void length_case(Parser *parser, Value array, void *unused)
{
    (void)unused;
    front_push_primitive(parser, front_array_length(parser, array));
}

void front_push_length(Parser *parser, Value array)
{
    front_for_each_case(parser, front_require_object(parser, array), NULL, length_case, NULL);
}

static bool begin_access(Parser *parser, Value array, const Access *access)
{
    char element = first_referent(array)->type->element;
    if (element != access->letter && !(element == 'Z' && access->letter == 'B') &&
        !(is_reference(element) && access->letter == 'A'))
        front_malformed(parser, "an array has the wrong type of element");
    return front_check_index(parser, array, access->index);
}

static IrValue *is_element(Parser *parser, IrValue *index, uint32_t element)
{
    return ir_binary(&parser->ir, IR_EQ, index, ir_int(&parser->ir, (int32_t)element));
}

static Value made_element(Parser *parser, const Referent *array, IrValue *index)
{
    const Value *elements = front_object_fields(parser, array);
    uint32_t last = layout_own_fields(array->layout) - 1;
    Value element = elements[last];
    front_spend(parser, last);
    for (uint32_t i = last; i-- > 0;)
        element = front_choose(parser, is_element(parser, index, i), elements[i], element);
    return element;
}

static Value original_element(Parser *parser, Location location)
{
    if (front_has_parts(parser, first_referent(location.holder)))
        return front_part_at(parser, location.holder, location.index);
    return object_table_element(parser, location.holder, location.index);
}

static Value reference_element(Parser *parser, Value array, IrValue *index)
{
    const Referent *referent = first_referent(array);
    if (is_stored_array(referent))
        return column_load(parser, stored_element(parser, array, index));
    if (referent->kind == REFERENT_MADE)
        return referent->layout->kind == LAYOUT_MATRIX ? front_matrix_row(parser, referent, index)
                                                       : made_element(parser, referent, index);
    if (referent->kind == REFERENT_PART || referent->space == SPACE_LOCAL)
        return front_part_at(parser, array, index);
    return journal_load(parser, (Location){array, .index = index}, original_element);
}

static void load_case(Parser *parser, Value array, void *data)
{
    const Access *access = data;
    if (!begin_access(parser, array, access))
        return;
    if (access->letter == 'A')
        front_push(parser, reference_element(parser, array, access->index));
    else
        front_push_primitive(parser, front_load(parser, front_element_place(parser, array, access->index)));
}

void front_push_element(Parser *parser, Value array, char letter, IrValue *index)
{
    front_for_each_case(parser, front_require_object(parser, array), NULL, load_case,
                        &(Access){.letter = letter, index});
}

/* Any other change of a collection would race with those of other items. */
static bool only_replaces_elements(const Method *method)
{
    return text_starts_with(method->owner->name, "java/util/Array") &&
           (text_starts_with(method->name, "set") || strcmp(method->name, "fill") == 0);
}

static void store_into_host(Parser *parser, Value array, const Access *access)
{
    const Referent *referent = first_referent(array);
    if (parser->frame->jdk_steps && !only_replaces_elements(parser->frame->method))
        front_refuse_host_collection(parser);
    if (parser->options->hands_back)
        front_unflatten(parser, referent);
    if (!parser->options->hands_back || referent->kind == REFERENT_PART || referent->space != SPACE_GLOBAL ||
        referent->is_constant_array)
        front_refuse_reference_store(
            parser,
            referent->name ? arena_format(parser->scratch, "the array '%s'", referent->name) : "an array");
    /* Parallel.map stores what the user's code has returned, so that line is the one to blame. */
    if (text_starts_with(parser->frame->method->owner->name, "jcl/internal/kernels/") &&
        parser->parse.latest_return)
        parser->ir.source = parser->parse.latest_return;
    Value value = front_require_type(parser, access->value, referent->type->component, FAULT_ARRAY_STORE);
    if (parser->is_live)
        journal_store(parser, (Location){array, .index = access->index}, value);
}

static void store_reference(Parser *parser, const Referent *array, const Access *access)
{
    /* From the next parse on, its rows are arrays of their own. */
    if (array->layout->kind == LAYOUT_MATRIX) {
        pool_adopt_arrays(parser, array->layout->allocation, array->type->component);
        return;
    }
    /* Following a node into every bin of a hash table takes more steps than one call may. */
    if (parser->options->hands_back && (array->type->component->family & FAMILY_HASH_NODE) &&
        access->index->op != IR_CONSTANT) {
        parser->stores_hash_tables = parser->must_restart = true;
        front_end_unreachable(parser);
        return;
    }
    Value value = front_require_type(parser, access->value, array->type->component, FAULT_ARRAY_STORE);
    if (!parser->is_live)
        return;
    uint32_t count = array->layout->field_count;
    Value *elements = arena_copy(parser->scratch, front_object_fields(parser, array), count, sizeof(Value));
    front_spend(parser, count);
    for (uint32_t i = 0; i < layout_own_fields(array->layout); i++)
        elements[i] = front_choose(parser, is_element(parser, access->index, i), value, elements[i]);
    state_object(&parser->state, array)->fields = elements;
    journal_note_change(parser, array, access->index, value);
}

static void store_case(Parser *parser, Value array, void *data)
{
    const Access *access = data;
    const Referent *referent = first_referent(array);
    if (referent->kind == REFERENT_PROBES || !begin_access(parser, array, access))
        return;
    if (access->letter == 'A' && is_stored_array(referent)) {
        Value value = front_require_type(parser, access->value, referent->type->component, FAULT_ARRAY_STORE);
        if (parser->is_live)
            column_store(parser, stored_element(parser, array, access->index), value);
        return;
    }
    if (access->letter == 'A') {
        if (referent->kind == REFERENT_MADE)
            store_reference(parser, referent, access);
        else
            store_into_host(parser, array, access);
        return;
    }
    IrValue *value =
        referent->type->element == 'Z' ? front_truncate_to(parser, 'Z', access->value.ir) : access->value.ir;
    front_store(parser, front_element_place(parser, array, access->index), value);
}

void front_run_array_access(Parser *parser, const Instruction *instruction)
{
    bool is_store = instruction->action == ACTION_STORE_ELEMENT;
    Access access = {.letter = instruction->type};
    if (is_store)
        access.value = front_pop(parser, instruction->type);
    access.index = front_pop(parser, 'I').ir;
    front_for_each_case(parser, front_require_object(parser, front_pop(parser, 'A')), NULL,
                        is_store ? store_case : load_case, &access);
}
