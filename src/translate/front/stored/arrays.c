/* Arrays of references whose elements are a column (stored.h). */
#include "translate/front/stored/stored.h"

enum { MAX_KNOWN_DEPTH = 8 };

/* The key outlasts a parse, unlike the path of a frame. */
static void **step_of(Parser *parser, const Frame *frame)
{
    if (!frame)
        return NULL;
    uintptr_t key[] = {(uintptr_t)step_of(parser, frame->caller), (uintptr_t)frame->method->member,
                       frame->at};
    front_spend(parser, 1);
    return table_place(&parser->allocations, parser->scratch, key, sizeof key);
}

Allocation *front_allocation_here(Parser *parser, const Class *type)
{
    const void *key[] = {step_of(parser, parser->frame), type};
    Allocation **allocation =
        (Allocation **)table_place(&parser->allocations, parser->scratch, key, sizeof key);
    if (!*allocation) {
        *allocation = ARENA_NEW(parser->scratch, Allocation);
        (*allocation)->elements = (Column){.letter = type->element, .may_be_null = true};
    }
    return *allocation;
}

/* Whether a launch can bound it. */
static bool is_known_at_launch(Parser *parser, const IrValue *value, int depth)
{
    if (ir_is_leaf(value))
        return true;
    if (ir_is_access(value))
        return front_memory_at(parser, value->index)->kind == MEMORY_ROW_LENGTHS;
    if (value->op == IR_PHI || ir_is_real(value->type) || depth == MAX_KNOWN_DEPTH)
        return false;
    uint32_t known = 0;
    for (uint32_t i = 0; i < value->arg_count; i++)
        known += is_known_at_launch(parser, value->args[i], depth + 1);
    front_spend(parser, 1);
    return known == value->arg_count;
}

static Value array_new(Parser *parser, ObjectLayout model, IrValue *length, IrValue *cleared)
{
    Value array = front_banked_array_new(parser, model, length);
    Place start = front_element_place(parser, array, ir_int(&parser->ir, 0));
    column_reserve(parser, &model.allocation->elements, start.memory, length);
    ir_emit(&parser->ir, IR_CLEAR, IR_VOID, start.memory, 2, (IrValue *[]){start.position, cleared});
    return array;
}

IrValue *stored_bounded_length(Parser *parser, IrValue *length, uint32_t element_bytes)
{
    IrBuilder *ir = &parser->ir;
    int32_t most = column_usual_length(element_bytes);
    front_hand_back_if(
        parser, ir_binary(ir, IR_GT, length, ir_int(ir, most)),
        "make it with new, with a length that depends only on constants, fields and ids",
        arena_format(parser->scratch, "an array that the kernel makes has more than %d elements", most));
    return ir_binary(ir, IR_MIN, length, ir_int(ir, most));
}

/* The JDK may be copying a collection of the host's, whose size is known but large. */
Value stored_array_new(Parser *parser, Class *type, IrValue *length)
{
    ObjectLayout model = {.kind = LAYOUT_STORED, type, .allocation = front_allocation_here(parser, type)};
    if (parser->frame->jdk_steps || !is_known_at_launch(parser, length, 0))
        length = stored_bounded_length(parser, length, column_bytes(&model.allocation->elements));
    return array_new(parser, model, length, length);
}

Value stored_collection_array(Parser *parser, Class *type, IrValue *wanted, bool is_cleared, int32_t spare)
{
    IrBuilder *ir = &parser->ir;
    ObjectLayout model = {.kind = LAYOUT_STORED, type, .allocation = front_allocation_here(parser, type)};
    uint32_t bytes = column_bytes(&model.allocation->elements);
    IrValue *usual = ir_int(ir, column_usual_length(bytes) + spare);
    IrValue *length = usual;
    if (is_known_at_launch(parser, wanted, 0))
        length = ir_binary(
            ir, IR_MAX,
            ir_binary(ir, IR_MIN, wanted, ir_int(ir, MAX_STORED_BYTES / 2 / (int32_t)bytes + spare)), usual);
    model.has_usual_length = length == usual;
    return array_new(parser, model, length, is_cleared ? length : ir_int(ir, 1));
}

Cell stored_element(Parser *parser, Value array, IrValue *index)
{
    const Referent *referent = first_referent(array);
    if (referent->kind == REFERENT_POOLED)
        return pool_element(parser, array, index);
    Place place = front_element_place(parser, array, index);
    return (Cell){&referent->layout->allocation->elements, place.memory, place.position};
}
