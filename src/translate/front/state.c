/* The current state: its operand stack and objects, and forking it. */
#include "translate/front/join.h"
#include "translate/front/journal.h"

#include <string.h>

uint32_t front_slot_count(char letter)
{
    return letter == 'V' ? 0 : letter == 'J' || letter == 'D' ? 2 : 1;
}

uint32_t front_parameter_slot_count(MethodType type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < type.parameter_count; i++)
        count += front_slot_count(type.parameters[i][0]);
    return count;
}

void front_push(Parser *parser, Value value)
{
    VECTOR_PUSH(parser->scratch, &parser->state.slots, value);
    if (value.ir->type == IR_LONG || value.ir->type == IR_DOUBLE)
        VECTOR_PUSH(parser->scratch, &parser->state.slots, (Value){0});
}

void front_push_primitive(Parser *parser, IrValue *ir)
{
    front_push(parser, primitive(ir->type == IR_BOOL ? ir_convert(&parser->ir, IR_INT, ir) : ir));
}

Value front_expect(Parser *parser, Value value, char letter)
{
    bool wants_reference = letter == 'A' || is_reference(letter);
    if (!value.ir || wants_reference != (value.referents != NULL) || value.ir->type != ir_type_of(letter))
        front_malformed(parser, "an operand has the wrong type");
    return value;
}

Value *front_stack_top(Parser *parser, uint32_t count)
{
    Slots *slots = &parser->state.slots;
    uint32_t locals = parser->frame ? parser->frame->flow->code->max_locals : 0;
    if (slots->count < locals + count)
        front_malformed(parser, "the operand stack is empty");
    return count ? &slots->items[slots->count - count] : NULL;
}

Value front_pop(Parser *parser, char letter)
{
    uint32_t count = letter == 'V' ? 1 : front_slot_count(letter);
    Value value = front_expect(parser, *front_stack_top(parser, count), letter);
    parser->state.slots.count -= count;
    return value;
}

Value *front_pop_arguments(Parser *parser, MethodType type)
{
    Value *arguments = ARENA_ARRAY(parser->scratch, Value, type.parameter_count);
    for (uint32_t i = type.parameter_count; i-- > 0;)
        arguments[i] = front_pop(parser, type.parameters[i][0]);
    return arguments;
}

Value front_narrow(Parser *parser, Value reference, const Referents *referents)
{
    Slots *slots = &parser->state.slots;
    if (referents->count == reference.referents->count)
        return reference;
    front_spend(parser, slots->count / 16);
    for (uint32_t i = 0; i < slots->count; i++)
        if (slots->items[i].ir == reference.ir && slots->items[i].referents == reference.referents)
            slots->items[i].referents = referents;
    return (Value){reference.ir, referents};
}

ObjectLayout *front_layout_new(Parser *parser, ObjectLayout model)
{
    model.has_place = model.type->is_published;
    model.field_count += model.has_place;
    return arena_copy(parser->scratch, &model, 1, sizeof model);
}

Value front_object_new(Parser *parser, const ObjectLayout *layout, const Value *fields)
{
    Referent *referent = referent_new(parser, REFERENT_MADE, layout->type);
    referent->layout = layout;
    front_spend(parser, layout->field_count / 4);
    Value *all = ARENA_ARRAY(parser->scratch, Value, layout->field_count);
    for (uint32_t i = 0; i < layout->field_count; i++)
        all[i] = i < layout_own_fields(layout) ? fields[i] : primitive(ir_int(&parser->ir, UNPUBLISHED));
    VECTOR_PUSH(parser->scratch, &parser->state.objects, (Object){referent, all});
    return front_reference_to(parser, referent);
}

Object *state_object(const State *state, const Referent *referent)
{
    for (uint32_t low = 0, high = state->objects.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        Object *object = &state->objects.items[middle];
        if (object->referent == referent)
            return object;
        if (object->referent->id < referent->id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const Value *front_object_fields(Parser *parser, const Referent *referent)
{
    const Object *object = state_object(&parser->state, referent);
    if (!object)
        fail_at(parser->arena->failure, FAILURE_INTERNAL, parser->ir.source, NULL, "an object was lost");
    return object->fields;
}

void front_object_set(Parser *parser, const Referent *referent, uint32_t index, Value value)
{
    uint32_t count = referent->layout->field_count;
    Value *fields = arena_copy(parser->scratch, front_object_fields(parser, referent), count, sizeof *fields);
    front_spend(parser, count / 4);
    fields[index] = value;
    state_object(&parser->state, referent)->fields = fields;
}

State *state_copy(Parser *parser, const State *state)
{
    enum { ROOM_TO_PUSH = 4 };
    front_spend(parser, 1 + (state->slots.count + state->objects.count) / 4);
    State *copy = ARENA_NEW(parser->scratch, State);
    copy->block = state->block;
    copy->slots.count = state->slots.count;
    copy->slots.capacity = state->slots.count + ROOM_TO_PUSH;
    copy->slots.items = ARENA_ARRAY(parser->scratch, Value, copy->slots.capacity);
    if (state->slots.count)
        memcpy(copy->slots.items, state->slots.items, state->slots.count * sizeof(Value));
    copy->objects.count = copy->objects.capacity = state->objects.count;
    copy->objects.items =
        arena_copy(parser->scratch, state->objects.items, state->objects.count, sizeof(Object));
    return copy;
}

void state_resume(Parser *parser, const State *state)
{
    parser->state = *state;
    parser->ir.block = state->block;
    parser->is_live = true;
}

State *state_suspend(Parser *parser)
{
    State *state = arena_copy(parser->scratch, &parser->state, 1, sizeof *state);
    state->block = parser->ir.block;
    state->next = NULL;
    parser->state = (State){0};
    parser->ir.block = &parser->parse.nowhere;
    parser->is_live = false;
    return state;
}

State *front_fork_on(Parser *parser, IrValue *condition)
{
    if (!parser->is_live || ir_is_constant(condition, 1))
        return NULL;
    if (ir_is_constant(condition, 0))
        return state_suspend(parser);
    IrBlock *if_true = ir_block_new(parser->ir.function);
    State *other = state_copy(parser, &parser->state);
    other->block = ir_block_new(parser->ir.function);
    ir_branch(&parser->ir, condition, if_true, other->block);
    parser->ir.block = if_true;
    return other;
}

typedef struct {
    CaseKey key;
    void *data;
    const void *wanted;
} CaseGroup;

static bool is_in_group(Parser *parser, const Referent *referent, const void *data)
{
    const CaseGroup *group = data;
    return group->key(parser, referent, group->data) == group->wanted;
}

static const Referents *first_group(Parser *parser, const Referents *referents, CaseKey key, void *data)
{
    if (!key || referents->count == 1)
        return referents->items[0]->alone;
    CaseGroup group = {key, data, key(parser, referents->items[0], data)};
    return referents_where(parser, referents, is_in_group, &group);
}

typedef struct {
    CaseBody body;
    Value narrowed;
    void *data;
} Case;

static void run_case(Parser *parser, void *data)
{
    const Case *one = data;
    one->body(parser, one->narrowed, one->data);
}

void front_for_each_case(Parser *parser, Value reference, CaseKey key, CaseBody body, void *data)
{
    if (!parser->is_live)
        return;
    if (reference.referents->count == 0) {
        front_end_unreachable(parser);
        return;
    }
    const Referents *group = first_group(parser, reference.referents, key, data);
    if (group->count == reference.referents->count) {
        body(parser, reference, data);
        return;
    }
    State **ends = ARENA_NEW(parser->scratch, State *); /* a loop's next try may still refer to it */
    for (;;) {
        State *rest = front_fork_on(parser, front_points_to(parser, reference, group));
        if (parser->is_live)
            front_attempt(parser, run_case, &(Case){body, {reference.ir, group}, data});
        if (parser->is_live)
            front_wait_at(parser, ends, state_suspend(parser));
        if (!rest)
            break;
        state_resume(parser, rest);
        reference.referents = referents_without(parser, reference.referents, group);
        group = first_group(parser, reference.referents, key, data);
    }
    join_paths(parser, ends);
}
