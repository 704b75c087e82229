/* Writes the entries of the journal, and keeps those of published objects up to date.
 *
 * Often only the device can tell which object a reference points to, or whether that has an entry yet. The
 * code then works under a condition, and never forks the state, since a join could move the objects. */
#include "translate/front/journal.h"

enum { MAX_PUBLISHED_DEPTH = 64 };
enum {
    HOST_ONLY = FAMILY_KERNEL | FAMILY_ENUM | FAMILY_STRING | FAMILY_BUILDER | FAMILY_THROWABLE |
                FAMILY_ATOMIC | FAMILY_ATOMIC_ARRAY | FAMILY_BUFFER | FAMILY_THREAD_RANDOM | FAMILY_ADDER |
                FAMILY_SEGMENT
};

/* The objects whose entries are being written, innermost first. */
typedef struct Ancestor {
    const Referent *object;
    const struct Ancestor *next;
    uint32_t depth;
} Ancestor;

static IrValue *plus(Parser *parser, IrValue *value, uint32_t number)
{
    return ir_binary(&parser->ir, IR_ADD, value, ir_int(&parser->ir, (int32_t)number));
}

static IrValue *both(Parser *parser, IrValue *left, IrValue *right)
{
    return ir_binary(&parser->ir, IR_AND, left, right);
}

static IrValue *cursor_of(Parser *parser)
{
    return front_object_fields(parser, first_referent(parser->parse.journal))[JOURNAL_CURSOR].ir;
}

static uint32_t words_of(IrType type)
{
    return type == IR_LONG || type == IR_DOUBLE ? 2 : 1;
}

/* Starts code that only touches memory, and only where the condition holds. */
static IrBlock *begin_if(IrBuilder *ir, IrValue *condition)
{
    if (ir_is_constant(condition, 1))
        return NULL;
    IrBlock *then = ir_block_new(ir->function);
    IrBlock *after = ir_block_new(ir->function);
    ir_branch(ir, condition, then, after);
    ir->block = then;
    return after;
}

static void end_if(IrBuilder *ir, IrBlock *after)
{
    if (!after)
        return;
    ir_jump(ir, after);
    ir->block = after;
}

static void put_word(Parser *parser, IrValue *at, IrValue *word)
{
    IrValue *position = ir_binary(&parser->ir, IR_ADD, parser->parse.journal_start, at);
    front_store(parser, (Place){.memory = parser->parse.journal_memory, position}, word);
}

static void put(Parser *parser, IrValue *at, IrValue *value)
{
    IrBuilder *ir = &parser->ir;
    value = ir_bits_of(ir, value);
    put_word(parser, at, ir_convert(ir, IR_INT, value));
    if (value->type == IR_LONG)
        put_word(parser, plus(parser, at, 1),
                 ir_convert(ir, IR_INT, ir_binary(ir, IR_USHR, value, ir_int(ir, 32))));
}

/* Returns where the entry starts, if it is needed. Without loops, the planner finds room for all entries. */
static IrValue *reserve(Parser *parser, IrValue *is_needed, IrValue *size)
{
    IrBuilder *ir = &parser->ir;
    IrValue *start = cursor_of(parser);
    parser->must_restart |= parser->trial_depth && !parser->journals_in_loops;
    parser->journals_in_loops |= parser->trial_depth > 0;
    if (parser->journals_in_loops && !parser->journal_is_unchecked) {
        IrValue *before_end = ir_binary(ir, IR_SUB, parser->parse.journal_stride, ir_int(ir, 1));
        IrValue *last = ir_binary(ir, IR_AND, before_end, ir_int(ir, INT32_MAX));
        IrValue *overflows = ir_binary(ir, IR_GT, ir_binary(ir, IR_SUB, size, ir_int(ir, 1)),
                                       ir_binary(ir, IR_SUB, last, start));
        front_hand_back_if(parser, both(parser, is_needed, overflows),
                           "store from a loop with a known number of rounds, or use more items",
                           "an item stores more objects than there is room for");
    }
    IrValue *end = ir_binary(ir, IR_ADD, start, ir_select(ir, is_needed, size, ir_int(ir, 0)));
    front_object_set(parser, first_referent(parser->parse.journal), JOURNAL_CURSOR, primitive(end));
    return start;
}

uint32_t journal_code_new(Parser *parser, JournalEntry entry)
{
    Signature *signature = parser->ir.function->signature;
    VECTOR_PUSH(parser->arena, &signature->entries, entry);
    return signature->entries.count;
}

static JournalEntry describe(Parser *parser, const ObjectLayout *layout)
{
    Class *type = layout->type;
    JournalEntry entry = {layout->kind == LAYOUT_MATRIX ? ENTRY_MATRIX : ENTRY_ARRAY, NO_SINGLE, type->name,
                          .field_count = 0};
    if (type->element)
        return entry;
    FieldName *fields = ARENA_ARRAY(parser->arena, FieldName, type->fields.count);
    for (uint32_t i = 0; i < type->fields.count; i++)
        fields[i] = type->fields.items[i]->name;
    entry.fields = fields;
    entry.field_count = type->fields.count;
    bool is_box = layout->is_cached_box ||
                  ((type->family & FAMILY_BOX) && ir_is_real(ir_type_of(fields[0].descriptor[0])));
    entry.kind = is_box ? ENTRY_BOX : ENTRY_OBJECT;
    if (!class_descends_from(parser, type, FAMILY_BOX) && !(type->family & FAMILY_OBJECT))
        journal_find_constructor(parser, type, &entry);
    return entry;
}

static IrValue *code_of(Parser *parser, const ObjectLayout *layout)
{
    static const char CODES = 0;
    IrValue **code =
        (IrValue **)front_interned(parser, &CODES, layout->type, 2 * layout->kind + layout->is_cached_box);
    if (!*code)
        *code = ir_int(&parser->ir, (int32_t)journal_code_new(parser, describe(parser, layout)));
    return *code;
}

/* Null if the host can have the referent; else what a message calls it. */
static const char *obstacle_of(Parser *parser, const Referent *referent)
{
    const ObjectLayout *layout = referent->layout;
    if (referent->kind == REFERENT_PART || referent->kind == REFERENT_PROBES ||
        referent->space != SPACE_GLOBAL)
        return "a local or private array";
    if (referent->is_constant_array)
        return "the result of values()";
    if (referent->kind == REFERENT_POOLED)
        return "an object of a kind that the kernel changes or links in its collections and arrays";
    if (referent->kind != REFERENT_MADE)
        return NULL;
    if (layout->kind == LAYOUT_REFERENCES || layout->kind == LAYOUT_PRIMITIVES ||
        layout->kind == LAYOUT_MATRIX)
        return NULL;
    if (referent->type->element)
        return "a collection, an array of objects or a row of a matrix, which the kernel made without a "
               "small constant length,";
    if (referent->type->lambda_site || text_starts_with(referent->type->name, SUBSTITUTES))
        return "a lambda, stream or collection that the kernel made";
    if (layout->kind == LAYOUT_INSTANCE && !class_descends_from(parser, referent->type, HOST_ONLY) &&
        !(class_link(parser, referent->type)->outline->access & ACCESS_ABSTRACT))
        return NULL;
    return arena_format(parser->scratch, "a %s that the kernel made",
                        front_java_name(parser, referent->type->name));
}

bool journal_can_publish(Parser *parser, Value value)
{
    bool is_ready = parser->parse.journal.ir != NULL;
    VECTOR(Value) due = {0};
    VECTOR_PUSH(parser->scratch, &due, value);
    parser->referent_visit++;
    while (due.count) {
        Value next = due.items[--due.count];
        front_spend(parser, 1);
        for (uint32_t i = 0; next.referents && i < next.referents->count; i++) {
            Referent *object = next.referents->items[i];
            if (object->kind != REFERENT_MADE || object->visit == parser->referent_visit ||
                obstacle_of(parser, object))
                continue;
            object->visit = parser->referent_visit;
            if (!object->type->is_published)
                object->type->layout = NULL;
            object->type->is_published = true;
            if (object->layout->kind == LAYOUT_MATRIX) {
                is_ready &= object->type->component->is_published;
                object->type->component->is_published = true;
            }
            is_ready &= object->layout->has_place;
            for (uint32_t k = 0; k < object->layout->field_count; k++)
                VECTOR_PUSH(parser->scratch, &due, front_object_fields(parser, object)[k]);
        }
    }
    parser->must_restart |= !is_ready;
    return is_ready;
}

static IrValue *publish(Parser *parser, Value value, IrValue *is_needed, const Ancestor *ancestors);

/* The words from an entry's place to one of the layout's fields, or with their count to its end. */
static uint32_t offset_of(Parser *parser, const Referent *object, uint32_t index)
{
    uint32_t offset = object->type->element != 0;
    for (uint32_t i = 0; i < index; i++)
        offset += words_of(front_object_fields(parser, object)[i].ir->type);
    return offset;
}

/* These two are for an array of primitives or a matrix. */
static IrValue *element_count(Parser *parser, const Referent *array)
{
    const Value *fields = front_object_fields(parser, array);
    return array->layout->kind == LAYOUT_MATRIX
               ? ir_binary(&parser->ir, IR_MUL, fields[PRIMITIVES_LENGTH].ir, fields[MATRIX_WIDTH].ir)
               : fields[PRIMITIVES_LENGTH].ir;
}

static IrValue *element_words(Parser *parser, const Referent *array, IrValue *count)
{
    uint32_t each = words_of(ir_type_of(front_memory_at(parser, array->layout->memory)->element));
    return ir_binary(&parser->ir, IR_MUL, count, ir_int(&parser->ir, (int32_t)each));
}

static void put_elements(Parser *parser, IrValue *place, const Referent *array)
{
    IrBuilder *ir = &parser->ir;
    Value whole = front_reference_to(parser, array);
    IrValue *count = element_count(parser, array);
    IrValue *first = plus(parser, place, 1);
    put(parser, place, count);
    IrCountedLoop loop = ir_loop_begin(ir, count, "published");
    put(parser, ir_binary(ir, IR_ADD, first, element_words(parser, array, loop.index)),
        front_load(parser, front_element_place(parser, whole, loop.index)));
    ir_loop_end(ir, loop);
    if (array->layout->kind == LAYOUT_MATRIX)
        put(parser, ir_binary(ir, IR_ADD, first, element_words(parser, array, count)),
            front_array_length(parser, whole));
}

static IrValue *size_of(Parser *parser, const Referent *object)
{
    if (!layout_has_bank(object->layout))
        return ir_int(&parser->ir,
                      (int32_t)(1 + offset_of(parser, object, layout_own_fields(object->layout))));
    return plus(parser, element_words(parser, object, element_count(parser, object)),
                2 + (object->layout->kind == LAYOUT_MATRIX));
}

/* The rows that the item has taken from a matrix so far get its place too. */
static void place_rows(Parser *parser, const Referent *matrix, IrValue *is_new, IrValue *place)
{
    IrBuilder *ir = &parser->ir;
    IrValue *bank = front_object_fields(parser, matrix)[PRIMITIVES_BANK].ir;
    front_spend(parser, parser->state.objects.count / 8);
    for (uint32_t i = 0; i < parser->state.objects.count; i++) {
        Object row = parser->state.objects.items[i];
        const ObjectLayout *layout = row.referent->layout;
        if (layout->kind != LAYOUT_MATRIX_ROW || layout->memory != matrix->layout->memory ||
            !layout->has_place)
            continue;
        IrValue *is_its = both(parser, is_new, ir_binary(ir, IR_EQ, row.fields[PRIMITIVES_BANK].ir, bank));
        front_object_set(parser, row.referent, MATRIX_FIELD_COUNT,
                         primitive(ir_select(ir, is_its, place, row.fields[MATRIX_FIELD_COUNT].ir)));
    }
}

/* Two objects that a column has copied (stored/stored.h) may be one in Java. */
static void allow_only_one(Parser *parser, const Class *type, IrValue *is_new)
{
    IrBuilder *ir = &parser->ir;
    Memory memory = front_private_memory('I', 1, "published");
    Place count = {.memory = front_memory_for(parser, type, memory), ir_int(ir, 0)};
    IrValue *total = ir_binary(ir, IR_ADD, front_load(parser, count), ir_convert(ir, IR_INT, is_new));
    front_hand_back_if(parser, ir_binary(ir, IR_GT, total, ir_int(ir, 1)), "store their numbers instead",
                       arena_format(parser->scratch,
                                    "an item keeps objects of %s in a collection or a long array, and "
                                    "stores more than one into the host's data",
                                    front_java_name(parser, type->name)));
    front_store(parser, count, total);
}

static void add_entry(Parser *parser, const Referent *object, IrValue *is_new, const Ancestor *ancestors)
{
    IrBuilder *ir = &parser->ir;
    Ancestor own = {object, ancestors, ancestors ? ancestors->depth + 1 : 1};
    if (own.depth > MAX_PUBLISHED_DEPTH)
        front_refuse(parser, "store fewer levels", "a stored object links to new ones more than %d deep",
                     MAX_PUBLISHED_DEPTH);
    if (object->type->is_stored)
        allow_only_one(parser, object->type, is_new);
    uint32_t last = layout_own_fields(object->layout);
    IrValue *start = reserve(parser, is_new, size_of(parser, object));
    IrValue *place = plus(parser, start, 1);
    front_object_set(parser, object, last,
                     primitive(ir_select(ir, is_new, place, front_object_fields(parser, object)[last].ir)));
    if (object->layout->kind == LAYOUT_MATRIX)
        place_rows(parser, object, is_new, place);
    uint32_t count = layout_has_bank(object->layout) ? 0 : last;
    IrValue **values = ARENA_ARRAY(parser->scratch, IrValue *, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = publish(parser, front_object_fields(parser, object)[i], is_new, &own);

    IrBlock *after = begin_if(ir, is_new);
    put(parser, start, code_of(parser, object->layout));
    if (layout_has_bank(object->layout))
        put_elements(parser, place, object);
    else if (object->type->element)
        put(parser, place, ir_int(ir, (int32_t)count));
    for (uint32_t i = 0, offset = offset_of(parser, object, 0); i < count;
         offset += words_of(values[i++]->type))
        put(parser, plus(parser, place, offset), values[i]);
    end_if(ir, after);
}

static IrValue *publish_object(Parser *parser, const Referent *object, IrValue *is_it,
                               const Ancestor *ancestors)
{
    IrBuilder *ir = &parser->ir;
    uint32_t last = layout_own_fields(object->layout);
    const Ancestor *same = ancestors;
    while (same && same->object != object)
        same = same->next;
    IrValue *place = front_object_fields(parser, object)[last].ir;
    if (!same && parser->recursive_methods.count)
        front_hand_back_if(parser,
                           both(parser, is_it, ir_binary(ir, IR_EQ, place, ir_int(ir, UNPUBLISHABLE))),
                           "store a new object instead",
                           "an object is stored that a recursive method has made and passed to itself");
    IrValue *is_new = both(parser, is_it, ir_binary(ir, IR_EQ, place, ir_int(ir, UNPUBLISHED)));
    if (!same && !ir_is_constant(is_new, 0))
        add_entry(parser, object, is_new, ancestors);
    return ir_binary(ir, IR_MUL, front_object_fields(parser, object)[last].ir, ir_int(ir, -2));
}

/* Returns the word for a reference, which is right where it is needed. A primitive stays as it is. */
static IrValue *publish(Parser *parser, Value value, IrValue *is_needed, const Ancestor *ancestors)
{
    if (!value.referents)
        return value.ir;
    value = single_for_literals(parser, value);
    IrValue *word = value.ir;
    for (uint32_t i = 0; i < value.referents->count; i++) {
        const Referent *referent = value.referents->items[i];
        front_spend(parser, 4);
        if (referent->kind == REFERENT_NULL || referent->kind == REFERENT_IN_TABLE)
            continue;
        front_unflatten(parser, referent);
        IrValue *points = front_points_to(parser, value, referent->alone);
        IrValue *is_it = both(parser, is_needed, points);
        const char *obstacle = obstacle_of(parser, referent);
        if (obstacle) {
            front_hand_back_if(parser, is_it, "store its numbers instead, and make it after the launch",
                               arena_format(parser->scratch, "%s is stored into the host's data", obstacle));
            continue;
        }
        IrValue *own = referent->kind == REFERENT_SINGLE ? ir_int(&parser->ir, -2 * referent->single.id - 1)
                                                         : publish_object(parser, referent, is_it, ancestors);
        word = ir_select(&parser->ir, points, own, word);
    }
    return word;
}

void journal_add_store(Parser *parser, uint32_t code, IrValue *const *words, uint32_t count, Value value)
{
    IrBuilder *ir = &parser->ir;
    IrValue *word = publish(parser, value, ir_bool(ir, true), NULL);
    IrValue *start = reserve(parser, ir_bool(ir, true), ir_int(ir, (int32_t)count + 2));
    put(parser, start, ir_int(ir, (int32_t)code));
    for (uint32_t i = 0; i <= count; i++)
        put(parser, plus(parser, start, 1 + i), i < count ? words[i] : word);
}

IrValue *journal_place_of(Parser *parser, const Referent *object)
{
    if (!object->layout->has_place || !parser->parse.journal.ir || ir_is_constant(cursor_of(parser), 0))
        return NULL;
    IrValue *place = front_object_fields(parser, object)[layout_own_fields(object->layout)].ir;
    return place->op == IR_CONSTANT && place->bits <= UNPUBLISHED ? NULL : place;
}

/* The entry lies before the cursor. Saying so lets the planner find the journal's size. */
static void rewrite(Parser *parser, IrValue *place, IrValue *offset, Value value)
{
    IrBuilder *ir = &parser->ir;
    IrValue *is_published = ir_binary(ir, IR_GT, place, ir_int(ir, UNPUBLISHED));
    IrValue *word = publish(parser, value, is_published, NULL);
    IrBlock *after = begin_if(ir, is_published);
    IrValue *last = ir_binary(ir, IR_SUB, cursor_of(parser), ir_int(ir, (int32_t)words_of(word->type)));
    IrValue *at = ir_binary(ir, IR_MIN, ir_binary(ir, IR_ADD, place, offset), last);
    put(parser, ir_binary(ir, IR_MAX, at, ir_int(ir, 0)), word);
    end_if(ir, after);
}

void journal_note_change(Parser *parser, const Referent *object, IrValue *index, Value value)
{
    IrValue *place = journal_place_of(parser, object);
    if (!place || !journal_can_publish(parser, value))
        return;
    IrValue *offset = object->type->element
                          ? plus(parser, index, 1)
                          : ir_int(&parser->ir, (int32_t)offset_of(parser, object, (uint32_t)index->bits));
    rewrite(parser, place, offset, value);
}

void journal_note_element(Parser *parser, Place place, IrValue *value)
{
    IrBuilder *ir = &parser->ir;
    if (!place.entry)
        return;
    IrValue *index = ir_binary(ir, IR_SUB, place.position, place.start);
    IrValue *offset = ir_binary(ir, IR_MUL, index, ir_int(ir, (int32_t)words_of(value->type)));
    rewrite(parser, place.entry, plus(parser, offset, 1), primitive(value));
}
