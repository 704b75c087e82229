/* Saves a frame's values on the private stack, and gets them back.
 *
 * A reference is saved as its int. An object that was made within the loop has no lasting int, so its fields
 * are saved too, and a new object takes its place. That is exact unless the callee can reach the old one and
 * tell the difference, by changing it or by comparing it. */
#include "translate/front/recursion/recursion.h"

#include "translate/front/journal.h"

#include <string.h>

enum { NO_MEMORY = UINT32_MAX };

/* One value. It is dead if its type is void. */
typedef struct {
    IrType type;
    IrValue *known; /* if it need not be stored */
    uint32_t memory;
    const Referents *lasting; /* of a reference: its referents, less the saved objects */
    VECTOR(uint32_t) objects; /* and the numbers of those */
} SavedValue;

struct SavedFrame {
    uint32_t slot_count;
    VECTOR(SavedValue) values; /* the slots, then the fields of each object */
    VECTOR(const Referent *) objects;
    Text description; /* tells all that restoring depends on */
};

typedef struct {
    Parser *parser;
    Stack *stack;
    IrValue *height;
    SavedFrame *saved;
    uint32_t counts[IR_DOUBLE + 1];
} Saver;

uint32_t stack_memory(Parser *parser, Stack *stack, IrType type, uint32_t number)
{
    static const char LETTERS[] = {[IR_INT] = 'I', [IR_LONG] = 'J', [IR_FLOAT] = 'F', [IR_DOUBLE] = 'D'};
    while (stack->memories[type].count <= number) {
        Memory memory = front_private_memory(LETTERS[type], 1, "stack");
        VECTOR_PUSH(parser->scratch, &stack->memories[type], front_memory_new(parser, memory));
    }
    return stack->memories[type].items[number];
}

static void mark_shared(Parser *parser, const Value *values, uint32_t count)
{
    VECTOR(Value) due = {0};
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(parser->scratch, &due, values[i]);
    while (due.count) {
        Value value = due.items[--due.count];
        front_spend(parser, 1);
        for (uint32_t i = 0; value.referents && i < value.referents->count; i++) {
            Referent *referent = value.referents->items[i];
            if (referent->kind != REFERENT_MADE || referent->visit == parser->referent_visit)
                continue;
            referent->visit = parser->referent_visit;
            for (uint32_t k = 0; k < referent->layout->field_count; k++)
                VECTOR_PUSH(parser->scratch, &due, front_object_fields(parser, referent)[k]);
        }
    }
}

static uint32_t number_object(Saver *saver, const Referent *object)
{
    Parser *parser = saver->parser;
    SavedFrame *saved = saver->saved;
    front_spend(parser, 1 + saved->objects.count / 8);
    for (uint32_t i = 0; i < saved->objects.count; i++)
        if (saved->objects.items[i] == object)
            return i;
    if (layout_has_bank(object->layout) ||
        (object->visit == parser->referent_visit && !front_take_as_value(parser, object)))
        front_refuse(parser, "make it before the recursion begins",
                     "a recursive method makes %s that changes, and uses it after calling itself",
                     object->type->element ? "an array" : "an object");
    VECTOR_PUSH(parser->scratch, &saved->objects, object);
    return saved->objects.count - 1;
}

/* A loop over `node = node.next` would bring one more single to each call. */
static bool is_link_of_chain(const Referent *referent)
{
    if (referent->kind != REFERENT_SINGLE || referent->type->element)
        return false;
    for (const Referent *above = referent->parent; above; above = above->parent)
        if (above->type == referent->type)
            return true;
    return false;
}

/* Returns the int to store. */
static IrValue *sort_referents(Saver *saver, SavedValue *kept, Value reference)
{
    Parser *parser = saver->parser;
    IrValue *word = reference.ir;
    kept->lasting = &FRONT_NO_REFERENTS;
    for (uint32_t i = 0; i < reference.referents->count; i++) {
        const Referent *referent = reference.referents->items[i];
        Value other = {NULL, referent->alone};
        if (referent->kind == REFERENT_MADE && referent->id >= saver->stack->first_referent) {
            uint32_t number = number_object(saver, referent);
            VECTOR_PUSH(parser->scratch, &kept->objects, number);
            text_format(&saver->saved->description, "#%u", number);
            other = (Value){front_copy_code(parser, number), &FRONT_NO_REFERENTS};
        } else if (is_link_of_chain(referent)) {
            other = object_table_add(parser, referent);
        }
        kept->lasting = referents_union(parser, kept->lasting, other.referents);
        if (other.ir)
            word =
                ir_select(&parser->ir, front_points_to(parser, reference, referent->alone), other.ir, word);
    }
    for (uint32_t i = 0; i < kept->lasting->count; i++)
        text_format(&saver->saved->description, "@%u", kept->lasting->items[i]->id);
    return word;
}

/* A constant is stored like any number, since a counter would otherwise give a new frame for each value. */
static IrValue *known_value(Parser *parser, const SavedValue *kept, IrValue *value)
{
    if (!kept->lasting)
        return ir_is_leaf(value) && value->op != IR_CONSTANT ? value : NULL;
    if (kept->lasting->count + kept->objects.count > 1)
        return NULL;
    if (!kept->lasting->count)
        return front_copy_code(parser, kept->objects.count ? kept->objects.items[0] : 0);
    const Referent *only = kept->lasting->items[0];
    return is_one_object(only) ? ir_int(&parser->ir, only->tag) : NULL;
}

static void save_value(Saver *saver, Value value)
{
    Parser *parser = saver->parser;
    SavedValue kept = {value.ir ? value.ir->type : IR_VOID, .memory = NO_MEMORY};
    IrValue *word = value.referents ? sort_referents(saver, &kept, value) : value.ir;
    kept.known = word ? known_value(parser, &kept, word) : NULL;
    if (word && !kept.known) {
        kept.memory = stack_memory(parser, saver->stack, kept.type, saver->counts[kept.type]++);
        front_store(parser, (Place){.memory = kept.memory, saver->height}, word);
    }
    text_format(&saver->saved->description, "%c%d:%d ", kept.lasting ? 'A' : 'P', kept.type,
                kept.known ? (int)kept.known->id : -1);
    VECTOR_PUSH(parser->scratch, &saver->saved->values, kept);
}

/* The callee may publish an object that it shares, and the copy must not then become a second one. */
static IrValue *place_of_copy(Parser *parser, const Referent *object)
{
    IrBuilder *ir = &parser->ir;
    IrValue *place = front_object_fields(parser, object)[layout_own_fields(object->layout)].ir;
    if (object->visit != parser->referent_visit)
        return place;
    return ir_select(ir, ir_binary(ir, IR_EQ, place, ir_int(ir, UNPUBLISHED)), ir_int(ir, UNPUBLISHABLE),
                     place);
}

const SavedFrame *frame_save(Parser *parser, Stack *stack, IrValue *height, Slots values, Slots shared)
{
    SavedFrame *saved = ARENA_NEW(parser->scratch, SavedFrame);
    *saved = (SavedFrame){values.count, .description = {.arena = parser->scratch}};
    /* The first int of each frame is the loop's own. */
    Saver saver = {parser, stack, height, saved, .counts = {[IR_INT] = 1}};
    parser->referent_visit++;
    mark_shared(parser, shared.items, shared.count);
    for (uint32_t i = 0; i < parser->state.objects.count; i++) {
        Object object = parser->state.objects.items[i];
        if (object.referent->id < stack->first_referent)
            mark_shared(parser, object.fields, object.referent->layout->field_count);
    }
    for (uint32_t i = 0; i < values.count; i++)
        save_value(&saver, values.items[i]);
    for (uint32_t k = 0; k < saved->objects.count; k++) {
        const Referent *object = saved->objects.items[k];
        text_format(&saved->description, "%p ", (const void *)object->layout);
        for (uint32_t i = 0; i < layout_own_fields(object->layout); i++)
            save_value(&saver, front_object_fields(parser, object)[i]);
        if (object->layout->has_place)
            save_value(&saver, primitive(place_of_copy(parser, object)));
    }
    return saved;
}

bool frames_are_alike(const SavedFrame *one, const SavedFrame *other)
{
    return strcmp(text_string(&one->description), text_string(&other->description)) == 0;
}

static Value restore_value(Parser *parser, const SavedValue *kept, IrValue *height, const Value *objects)
{
    if (kept->type == IR_VOID)
        return (Value){0};
    IrValue *word = kept->known ? kept->known : front_load(parser, (Place){.memory = kept->memory, height});
    Value value = {word, kept->lasting};
    for (uint32_t i = 0; i < kept->objects.count; i++) {
        Value object = objects[kept->objects.items[i]];
        IrValue *is_it = ir_binary(&parser->ir, IR_EQ, word, front_copy_code(parser, kept->objects.items[i]));
        value = (Value){ir_select(&parser->ir, is_it, object.ir, value.ir),
                        referents_union(parser, value.referents, object.referents)};
    }
    return value;
}

Slots frame_restore(Parser *parser, const SavedFrame *saved, IrValue *height)
{
    Value *objects = ARENA_ARRAY(parser->scratch, Value, saved->objects.count);
    for (uint32_t k = 0; k < saved->objects.count; k++) {
        const ObjectLayout *layout = saved->objects.items[k]->layout;
        objects[k] =
            front_object_new(parser, layout, ARENA_ARRAY(parser->scratch, Value, layout->field_count));
    }
    const SavedValue *kept = saved->values.items;
    Slots slots = {0};
    while (slots.count < saved->slot_count)
        VECTOR_PUSH(parser->scratch, &slots, restore_value(parser, kept++, height, objects));
    for (uint32_t k = 0; k < saved->objects.count; k++) {
        const Referent *object = first_referent(objects[k]);
        for (uint32_t i = 0; i < object->layout->field_count; i++)
            front_object_set(parser, object, i, restore_value(parser, kept++, height, objects));
    }
    return slots;
}
