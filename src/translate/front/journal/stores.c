/* Stores of references, and loads that may see them. Other items cannot, as in Java without synchronisation.
 *
 * For each *destination* that is also loaded from, the state has the item's latest stores, and a box round
 * the holders and indices of all earlier ones. A load from within that box hands the item back. */
#include "translate/front/journal.h"

#include "translate/ir/items.h"

#include <string.h>

enum { REMEMBERED = 2, NO_INDEX = -1 };
enum { HOLDER, INDEX, VALUE, FIELDS_PER_STORE };
/* From a destination's first field: the stores, the latest first, and then the box, by HOLDER and INDEX. */
enum { LOWEST = REMEMBERED * FIELDS_PER_STORE, HIGHEST = LOWEST + 2, FIELDS_PER_DESTINATION = HIGHEST + 2 };

/* A field, one array that is a single, or all arrays of a class in the object table. */
typedef struct Destination {
    Field *field;
    Class *array_class;
    int32_t single;
    /* For one parse: */
    const Referent *array;
    uint32_t code;
    uint32_t first; /* its first field in the parse's `journal`; 0 if it has none */
} Destination;

static Destination destination_of(Location location)
{
    const Referent *holder = first_referent(location.holder);
    bool is_single = !location.field && holder->kind == REFERENT_SINGLE;
    return (Destination){location.field, location.field ? NULL : holder->type,
                         is_single ? holder->single.id : NO_SINGLE, .array = holder};
}

static bool *loaded_flag(const Destination *destination)
{
    return destination->field ? &destination->field->is_loaded : &destination->array_class->is_loaded;
}

static bool may_overlap(const Destination *one, const Destination *other)
{
    return one->field == other->field && one->array_class == other->array_class &&
           (one->single == other->single || one->single == NO_SINGLE || other->single == NO_SINGLE);
}

static const Value *memory_of(Parser *parser, const Destination *destination)
{
    return front_object_fields(parser, first_referent(parser->parse.journal)) + destination->first;
}

void journal_begin(Parser *parser)
{
    if (!parser->destinations.count)
        return;
    IrBuilder *ir = &parser->ir;
    Slots fields = {0};
    while (fields.count <= JOURNAL_HAS_WAITED)
        VECTOR_PUSH(parser->scratch, &fields, primitive(ir_int(ir, 0)));
    for (uint32_t i = 0; i < parser->destinations.count; i++) {
        Destination *destination = parser->destinations.items[i];
        destination->code = 0;
        destination->first = *loaded_flag(destination) ? fields.count : 0;
        for (uint32_t k = 0; destination->first && k < FIELDS_PER_DESTINATION; k++) {
            bool is_value = k < LOWEST && k % FIELDS_PER_STORE == VALUE;
            Value number = primitive(ir_int(ir, k >= LOWEST && k < HIGHEST ? INT32_MAX : NO_INDEX));
            VECTOR_PUSH(parser->scratch, &fields, is_value ? front_zero_value(parser, 'L') : number);
        }
    }
    Parse *parse = &parser->parse;
    /* Any class would do that is never published. */
    ObjectLayout layout = {.kind = LAYOUT_REFERENCES, &parser->private_fields, fields.count};
    parse->journal = front_object_new(parser, front_layout_new(parser, layout), fields.items);
    parse->journal_memory = front_memory_new(
        parser, (Memory){.kind = MEMORY_JOURNAL, .element = 'I', .single = NO_SINGLE, .name = "journal"});
    parse->journal_stride = front_parameter_for(
        parser, NULL,
        (Parameter){.kind = PARAMETER_JOURNAL_STRIDE, 'I', NO_SINGLE, .name = "journal_stride"});
    IrBuilder start = ir_builder_before(ir->function, ir->function->blocks.items[0]->last);
    IrValue *factors[] = {ir_leaf(ir->function, IR_GLOBAL_ID, IR_INT, 0), parse->journal_stride};
    parse->journal_start = ir_emit(&start, IR_MUL, IR_INT, 0, COUNT_OF(factors), factors);
}

/* An item that has drawn random numbers cannot be handed back, so the planner must find room for it. */
static void trust_planner_after_draws(Parser *parser, const Signature *signature)
{
    for (uint32_t i = 0; parser->journals_in_loops && i < signature->parameters.count; i++) {
        const Parameter *parameter = &signature->parameters.items[i];
        if (parameter->kind == PARAMETER_FIELD && strcmp(parameter->field.name, LAUNCH_SEED) == 0 &&
            !parser->journal_is_unchecked)
            parser->journal_is_unchecked = parser->must_restart = true;
    }
}

void journal_end(Parser *parser)
{
    IrValue *start = parser->parse.journal_start;
    if (!start)
        return;
    IrFunction *function = parser->ir.function;
    IrBuilder ir = ir_builder_before(function, start);
    function->signature->marked_dimensions = ir_count_dimensions(function);
    trust_planner_after_draws(parser, function->signature);
    function->signature->checks_journal = parser->journals_in_loops && !parser->journal_is_unchecked;
    start->args[0] = ir_item_number(&ir, IR_INT);
}

static IrValue *handle_of(Parser *parser, Value holder)
{
    const Referent *referent = first_referent(holder);
    return referent->kind == REFERENT_SINGLE ? object_table_add(parser, referent).ir : holder.ir;
}

static IrValue *holder_word(Parser *parser, const Destination *destination, Location location)
{
    return destination->single == NO_SINGLE ? handle_of(parser, location.holder) : ir_int(&parser->ir, 0);
}

static IrValue *is_at(IrBuilder *ir, const Value *store, IrValue *const *key)
{
    return ir_binary(ir, IR_AND, ir_binary(ir, IR_EQ, store[INDEX].ir, key[INDEX]),
                     ir_binary(ir, IR_EQ, store[HOLDER].ir, key[HOLDER]));
}

static void remember(Parser *parser, const Destination *destination, IrValue *const *key, Value value)
{
    IrBuilder *ir = &parser->ir;
    Value fields[FIELDS_PER_DESTINATION];
    memcpy(fields, memory_of(parser, destination), sizeof fields);
    if (!ir_is_constant(is_at(ir, fields, key), 1)) {
        const Value *oldest = &fields[LOWEST - FIELDS_PER_STORE];
        IrValue *is_empty = ir_binary(ir, IR_EQ, oldest[INDEX].ir, ir_int(ir, NO_INDEX));
        for (uint32_t k = HOLDER; k <= INDEX; k++) {
            IrValue **low = &fields[LOWEST + k].ir;
            IrValue **high = &fields[HIGHEST + k].ir;
            *low = ir_select(ir, is_empty, *low, ir_binary(ir, IR_MIN, *low, oldest[k].ir));
            *high = ir_select(ir, is_empty, *high, ir_binary(ir, IR_MAX, *high, oldest[k].ir));
        }
        memmove(fields + FIELDS_PER_STORE, fields, (LOWEST - FIELDS_PER_STORE) * sizeof *fields);
    }
    fields[HOLDER] = primitive(key[HOLDER]);
    fields[INDEX] = primitive(key[INDEX]);
    fields[VALUE] = value;
    for (uint32_t k = 0; k < FIELDS_PER_DESTINATION; k++)
        front_object_set(parser, first_referent(parser->parse.journal), destination->first + k, fields[k]);
}

static Destination *find_or_add(Parser *parser, Destination wanted)
{
    front_spend(parser, parser->destinations.count / 8);
    for (uint32_t i = 0; i < parser->destinations.count; i++) {
        Destination *known = parser->destinations.items[i];
        if (may_overlap(known, &wanted) && known->single == wanted.single) {
            known->array = wanted.array;
            return known;
        }
    }
    parser->must_restart = true;
    VECTOR_PUSH(parser->scratch, &parser->destinations,
                arena_copy(parser->scratch, &wanted, 1, sizeof wanted));
    return parser->destinations.items[parser->destinations.count - 1];
}

static uint32_t code_of(Parser *parser, Destination *destination)
{
    if (destination->code)
        return destination->code;
    Field *field = destination->field;
    JournalEntry entry = {field ? ENTRY_FIELD : ENTRY_ELEMENT, destination->single,
                          field ? field->owner->name : destination->array_class->name,
                          .field_count = field != NULL};
    entry.fields = field ? arena_copy(parser->arena, &field->name, 1, sizeof field->name) : NULL;
    return destination->code = journal_code_new(parser, entry);
}

/* After a barrier, Java's items would see what the others of their group have stored, and overwrite it. */
static void check_barriers(Parser *parser)
{
    if (!parser->journals_before_barrier)
        return;
    const Value *fields = front_object_fields(parser, first_referent(parser->parse.journal));
    front_hand_back_if(parser,
                       ir_binary(&parser->ir, IR_NE, fields[JOURNAL_HAS_WAITED].ir, ir_int(&parser->ir, 0)),
                       "pass numbers between the items, and store the objects after the last barrier",
                       "references are stored into the host's data before a barrier, and used after it");
}

void journal_store(Parser *parser, Location location, Value value)
{
    check_barriers(parser);
    Destination *destination = find_or_add(parser, destination_of(location));
    IrValue *key[] = {[HOLDER] = holder_word(parser, destination, location),
                      [INDEX] = location.index ? location.index : ir_int(&parser->ir, 0)};
    if (journal_can_publish(parser, value)) {
        bool has_holder = destination->single == NO_SINGLE;
        journal_add_store(parser, code_of(parser, destination), has_holder ? key : key + INDEX,
                          (uint32_t)has_holder + (location.index != NULL), value);
    }
    if (destination->first)
        remember(parser, destination, key, value);
}

static IrValue *is_in_box(IrBuilder *ir, const Value *fields, IrValue *const *key)
{
    IrValue *is_in = ir_bool(ir, !ir_is_constant(fields[HIGHEST + INDEX].ir, NO_INDEX));
    for (uint32_t k = HOLDER; k <= INDEX; k++) {
        is_in = ir_binary(ir, IR_AND, is_in, ir_binary(ir, IR_GE, key[k], fields[LOWEST + k].ir));
        is_in = ir_binary(ir, IR_AND, is_in, ir_binary(ir, IR_LE, key[k], fields[HIGHEST + k].ir));
    }
    return is_in;
}

/* A single may also be in the object table, and nothing says in which order it was stored into as each. */
static void check_other_view(Parser *parser, const Destination *other, Location location)
{
    IrBuilder *ir = &parser->ir;
    const Value *fields = memory_of(parser, other);
    IrValue *key[] = {[HOLDER] = holder_word(parser, other, location), [INDEX] = location.index};
    IrValue *is_stored = is_in_box(ir, fields, key);
    for (const Value *store = fields; store < fields + LOWEST; store += FIELDS_PER_STORE)
        is_stored = ir_binary(ir, IR_OR, is_stored, is_at(ir, store, key));
    if (other->single != NO_SINGLE)
        is_stored =
            ir_binary(ir, IR_AND, is_stored,
                      ir_binary(ir, IR_EQ, location.holder.ir, object_table_add(parser, other->array).ir));
    front_hand_back_if(parser, is_stored, "keep the object in a local variable",
                       "an item stores a reference into an array, and loads it by another way to that array");
}

static Value recall(Parser *parser, const Destination *destination, Location location,
                    Value (*original)(Parser *parser, Location location))
{
    IrBuilder *ir = &parser->ir;
    const Value *fields = memory_of(parser, destination);
    IrValue *key[] = {[HOLDER] = holder_word(parser, destination, location),
                      [INDEX] = location.index ? location.index : ir_int(ir, 0)};
    IrValue *matches[REMEMBERED];
    IrValue *is_known = ir_bool(ir, false);
    for (size_t i = 0; i < REMEMBERED; i++) {
        const Value *store = &fields[i * FIELDS_PER_STORE];
        matches[i] = ir_is_constant(store[INDEX].ir, NO_INDEX) ? ir_bool(ir, false) : is_at(ir, store, key);
        is_known = ir_binary(ir, IR_OR, is_known, matches[i]);
    }
    Value value = {ir_int(ir, 0), &FRONT_NO_REFERENTS};
    if (!ir_is_constant(is_known, 1)) {
        IrValue *is_lost = ir_binary(ir, IR_AND, ir_unary(ir, IR_NOT, is_known), is_in_box(ir, fields, key));
        front_hand_back_if(
            parser, is_lost, "keep the object in a local variable",
            "an item loads a reference that it may have stored, before its last two stores there");
        value = original(parser, location);
    }
    for (size_t i = REMEMBERED; i-- > 0;)
        value = front_choose(parser, matches[i], fields[i * FIELDS_PER_STORE + VALUE], value);
    return value;
}

Value journal_load(Parser *parser, Location location, Value (*original)(Parser *parser, Location location))
{
    Destination wanted = destination_of(location);
    const Destination *own = NULL;
    *loaded_flag(&wanted) = true;
    front_spend(parser, parser->destinations.count / 8);
    for (uint32_t i = 0; i < parser->destinations.count; i++) {
        const Destination *known = parser->destinations.items[i];
        if (!may_overlap(known, &wanted))
            continue;
        check_barriers(parser);
        parser->must_restart |= !known->first;
        /* To go on would ask the host about contents that the next parse may have no use for. */
        if (!known->first && known->single == wanted.single) {
            front_end_unreachable(parser);
            return front_zero_value(parser, 'L');
        }
        if (!known->first || ir_is_constant(memory_of(parser, known)[INDEX].ir, NO_INDEX))
            continue;
        if (known->single == wanted.single)
            own = known;
        else
            check_other_view(parser, known, location);
    }
    return own ? recall(parser, own, location, original) : original(parser, location);
}

void journal_note_barrier(Parser *parser)
{
    if (!parser->parse.journal.ir)
        return;
    const Referent *journal = first_referent(parser->parse.journal);
    if (!ir_is_constant(front_object_fields(parser, journal)[JOURNAL_CURSOR].ir, 0) &&
        !parser->journals_before_barrier)
        parser->journals_before_barrier = parser->must_restart = true;
    front_object_set(parser, journal, JOURNAL_HAS_WAITED, primitive(ir_int(&parser->ir, 1)));
}
