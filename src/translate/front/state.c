/* The current state: its operand stack and objects, and forking it. */
#include "translate/front/join.h"

#include <string.h>

uint32_t slot_count(char letter)
{
    return letter == 'V' ? 0 : letter == 'J' || letter == 'D' ? 2 : 1;
}

uint32_t parameter_slot_count(MethodType type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < type.parameter_count; i++)
        count += slot_count(type.parameters[i][0]);
    return count;
}

void push(Parser *parser, Value value)
{
    VECTOR_PUSH(parser->scratch, &parser->state.slots, value);
    if (value.ir->type == IR_LONG || value.ir->type == IR_DOUBLE)
        VECTOR_PUSH(parser->scratch, &parser->state.slots, (Value){0});
}

void push_primitive(Parser *parser, IrValue *ir)
{
    push(parser, primitive(ir->type == IR_BOOL ? ir_convert(&parser->ir, IR_INT, ir) : ir));
}

Value expect(Parser *parser, Value value, char letter)
{
    bool wants_reference = letter == 'A' || is_reference(letter);
    if (!value.ir || wants_reference != (value.targets != NULL) || value.ir->type != ir_type_of(letter))
        malformed(parser, "an operand has the wrong type");
    return value;
}

Value *stack_top(Parser *parser, uint32_t count)
{
    Slots *slots = &parser->state.slots;
    uint32_t locals = parser->frame ? parser->frame->flow->code->max_locals : 0;
    if (slots->count < locals + count)
        malformed(parser, "the operand stack is empty");
    return count ? &slots->items[slots->count - count] : NULL;
}

Value pop(Parser *parser, char letter)
{
    uint32_t count = letter == 'V' ? 1 : slot_count(letter);
    Value value = expect(parser, *stack_top(parser, count), letter);
    parser->state.slots.count -= count;
    return value;
}

Value narrow(Parser *parser, Value reference, const Targets *targets)
{
    Slots *slots = &parser->state.slots;
    if (targets->count == reference.targets->count)
        return reference;
    spend(parser, slots->count / 16);
    for (uint32_t i = 0; i < slots->count; i++)
        if (slots->items[i].ir == reference.ir && slots->items[i].targets == reference.targets)
            slots->items[i].targets = targets;
    return (Value){reference.ir, targets};
}

Value object_new(Parser *parser, const Layout *layout, const Value *fields)
{
    Target *target = target_new(parser, TARGET_MADE, layout->type);
    target->layout = layout;
    spend(parser, layout->field_count / 4);
    Object object = {target, arena_copy(parser->scratch, fields, layout->field_count, sizeof *fields)};
    VECTOR_PUSH(parser->scratch, &parser->state.objects, object);
    return reference_to(parser, target);
}

Object *state_object(const State *state, const Target *target)
{
    for (uint32_t low = 0, high = state->objects.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        Object *object = &state->objects.items[middle];
        if (object->target == target)
            return object;
        if (object->target->id < target->id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const Value *object_fields(Parser *parser, const Target *target)
{
    const Object *object = state_object(&parser->state, target);
    if (!object)
        fail_at(parser->arena->failure, FAILURE_INTERNAL, parser->ir.source, NULL, "an object was lost");
    return object->fields;
}

void object_set(Parser *parser, const Target *target, uint32_t index, Value value)
{
    uint32_t count = target->layout->field_count;
    Value *fields = arena_copy(parser->scratch, object_fields(parser, target), count, sizeof *fields);
    spend(parser, count / 4);
    fields[index] = value;
    state_object(&parser->state, target)->fields = fields;
}

State *state_copy(Parser *parser, const State *state)
{
    enum { ROOM_TO_PUSH = 4 };
    spend(parser, 1 + (state->slots.count + state->objects.count) / 4);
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
    parser->ir.block = &parser->round.nowhere;
    parser->is_live = false;
    return state;
}

State *fork_on(Parser *parser, IrValue *condition)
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

static bool is_in_group(Parser *parser, const Target *target, const void *data)
{
    const CaseGroup *group = data;
    return group->key(parser, target, group->data) == group->wanted;
}

static const Targets *first_group(Parser *parser, const Targets *targets, CaseKey key, void *data)
{
    if (!key || targets->count == 1)
        return targets->items[0]->alone;
    CaseGroup group = {key, data, key(parser, targets->items[0], data)};
    return targets_where(parser, targets, is_in_group, &group);
}

void for_each_case(Parser *parser, Value reference, CaseKey key, CaseBody body, void *data)
{
    if (!parser->is_live)
        return;
    if (reference.targets->count == 0) {
        end_unreachable(parser);
        return;
    }
    const Targets *group = first_group(parser, reference.targets, key, data);
    if (group->count == reference.targets->count) {
        body(parser, reference, data);
        return;
    }
    State **ends = ARENA_NEW(parser->scratch, State *); /* a loop's next try may still refer to it */
    for (;;) {
        State *rest = fork_on(parser, points_to(parser, reference, group));
        if (parser->is_live)
            body(parser, (Value){reference.ir, group}, data);
        if (parser->is_live)
            wait_at(parser, ends, state_suspend(parser));
        if (!rest)
            break;
        state_resume(parser, rest);
        reference.targets = targets_without(parser, reference.targets, group);
        group = first_group(parser, reference.targets, key, data);
    }
    join_paths(parser, ends);
}
