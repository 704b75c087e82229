/* Arrays that the kernel makes. Each `new` of an array of primitives has a private memory, with a bank for
 * each of its arrays that can be alive at once: a loop may keep the last round's array while it makes the
 * next. */
#include "translate/front/stored/stored.h"

/* Only the address matters: it keeps apart what is interned here. */
static const char LAYOUTS = 0;

IrValue *front_bank_start(Parser *parser, uint32_t memory, IrValue *bank)
{
    IrBuilder *ir = &parser->ir;
    uint32_t capacity = front_memory_at(parser, memory)->capacity;
    return ir_binary(ir, IR_MUL, bank,
                     capacity ? ir_int(ir, (int32_t)capacity)
                              : ir_leaf(ir->function, IR_CAPACITY, IR_INT, memory));
}

static IrValue *free_bank(Parser *parser, const ObjectLayout *layout)
{
    IrBuilder *ir = &parser->ir;
    VECTOR(IrValue *) taken = {0};
    front_spend(parser, parser->state.objects.count / 8);
    for (uint32_t i = 0; i < parser->state.objects.count; i++) {
        Object object = parser->state.objects.items[i];
        if (layout_has_bank(object.referent->layout) && object.referent->layout->memory == layout->memory)
            VECTOR_PUSH(parser->scratch, &taken, object.fields[PRIMITIVES_BANK].ir);
    }
    Memory *memory = front_memory_at(parser, layout->memory);
    if (memory->banks <= taken.count)
        memory->banks = taken.count + 1;

    /* Of one bank more than there are arrays, at least one is free. */
    IrValue *bank = ir_int(ir, 0);
    for (uint32_t candidate = 1; candidate <= taken.count; candidate++) {
        IrValue *number = ir_int(ir, (int32_t)candidate);
        IrValue *is_free = ir_bool(ir, true);
        for (uint32_t i = 0; i < taken.count && !ir_is_constant(is_free, 0); i++)
            is_free = taken.items[i] == number ? ir_bool(ir, false)
                      : taken.items[i]->op == IR_CONSTANT
                          ? is_free
                          : ir_binary(ir, IR_AND, is_free, ir_binary(ir, IR_NE, taken.items[i], number));
        front_spend(parser, 1 + taken.count / 32);
        bank = ir_select(ir, is_free, number, bank);
    }
    return bank;
}

Value front_banked_array_new(Parser *parser, ObjectLayout model, IrValue *length)
{
    Class *type = model.type;
    bool is_fixed = length->op == IR_CONSTANT;
    if (is_fixed && length->bits > MAX_PRIVATE_ARRAY)
        front_refuse(parser, "make it before the launch, with a part for each item",
                     "an array made in the kernel has more than %d elements", MAX_PRIVATE_ARRAY);
    uint32_t capacity = !is_fixed ? 0 : length->bits ? (uint32_t)length->bits : 1;
    ObjectLayout **layout = (ObjectLayout **)front_interned_here(parser, type, capacity);
    if (!*layout) {
        Memory memory = {.kind = MEMORY_PRIVATE,
                         .element = type->component ? 'I' : type->element,
                         .single = NO_SINGLE,
                         .capacity = capacity};
        model.field_count = PRIMITIVES_FIELD_COUNT;
        model.memory = front_memory_new(parser, memory);
        *layout = front_layout_new(parser, model);
    }
    return front_object_new(parser, *layout,
                            (Value[]){[PRIMITIVES_LENGTH] = primitive(length),
                                      [PRIMITIVES_BANK] = primitive(free_bank(parser, *layout))});
}

static Value primitives_new(Parser *parser, Class *type, IrValue *length)
{
    Allocation *allocation = front_allocation_here(parser, type);
    if (allocation->pool)
        return pool_new_array(parser, allocation->pool, length, NULL);
    if (parser->frame->method->owner->family & FAMILY_GROWING)
        length = stored_bounded_length(parser, length, (uint32_t)element_size(type->element));
    Value array = front_banked_array_new(
        parser, (ObjectLayout){.kind = LAYOUT_PRIMITIVES, type, .allocation = allocation}, length);
    Place start = front_element_place(parser, array, ir_int(&parser->ir, 0));
    ir_emit(&parser->ir, IR_CLEAR, IR_VOID, start.memory, 2, (IrValue *[]){start.position, length});
    return array;
}

static Value matrix_object(Parser *parser, ObjectLayout model, IrValue *length, IrValue *bank, IrValue *last)
{
    ObjectLayout **layout = (ObjectLayout **)front_interned(parser, model.type, &LAYOUTS, model.memory);
    model.field_count = MATRIX_FIELD_COUNT;
    if (!*layout)
        *layout = front_layout_new(parser, model);
    return front_object_new(parser, *layout, (Value[]){primitive(length), primitive(bank), primitive(last)});
}

/* The count of elements saturates, and so large an array is refused. */
static Value matrix_new(Parser *parser, Class *type, IrValue *rows, IrValue *width)
{
    IrBuilder *ir = &parser->ir;
    IrValue *count = ir_binary(ir, IR_MUL, ir_convert(ir, IR_LONG, rows), ir_convert(ir, IR_LONG, width));
    count = ir_convert(ir, IR_INT, ir_binary(ir, IR_MIN, count, ir_long(ir, INT32_MAX)));
    const Referent *all = first_referent(primitives_new(parser, type->component, count));
    IrValue *bank = front_object_fields(parser, all)[PRIMITIVES_BANK].ir;
    /* The matrix takes over the bank of that array, which is the state's newest object. */
    parser->state.objects.count--;
    return matrix_object(
        parser,
        (ObjectLayout){.kind = LAYOUT_MATRIX, type, .memory = all->layout->memory, all->layout->allocation},
        rows, bank, width);
}

Value front_matrix_row(Parser *parser, const Referent *matrix, IrValue *index)
{
    const Value *fields = front_object_fields(parser, matrix);
    IrValue *width = fields[MATRIX_WIDTH].ir;
    ObjectLayout row = {.kind = LAYOUT_MATRIX_ROW,
                        matrix->type->component,
                        .memory = matrix->layout->memory,
                        matrix->layout->allocation};
    Value result = matrix_object(parser, row, width, fields[PRIMITIVES_BANK].ir,
                                 ir_binary(&parser->ir, IR_MUL, index, width));
    /* A row has the place of its matrix. */
    if (matrix->layout->has_place && first_referent(result)->layout->has_place)
        front_object_set(parser, first_referent(result), MATRIX_FIELD_COUNT, fields[MATRIX_FIELD_COUNT]);
    return result;
}

/* Makes the levels below an array of references in pools. It is one of arrays that have `count` elements in
 * all. */
static Value fill_with_rows(Parser *parser, Value array, IrValue *const *lengths, uint32_t levels,
                            IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    if (levels == 1 || !parser->is_live)
        return array;
    Class *type = first_referent(array)->type->component;
    if (!type || !type->element)
        front_malformed(parser, "an array has fewer dimensions than are made");
    Allocation *allocation = front_allocation_here(parser, type);
    pool_adopt_arrays(parser, allocation, type);
    IrValue *most = ir_int(ir, INT16_MAX);
    IrValue *below =
        ir_binary(ir, IR_MUL, ir_binary(ir, IR_MIN, count, most), ir_binary(ir, IR_MIN, lengths[1], most));
    IrCountedLoop loop = ir_loop_begin(ir, lengths[0], "row");
    Value row = fill_with_rows(parser, pool_new_array(parser, allocation->pool, lengths[1], count),
                               lengths + 1, levels - 1, below);
    column_store(parser, stored_element(parser, array, loop.index), row);
    ir_loop_end(ir, loop);
    return array;
}

/* `lengths` has one for this level and for each that is made below it. None is negative. */
static Value nested_new(Parser *parser, Class *type, IrValue *const *lengths, uint32_t levels)
{
    if (!type->element || (levels > 1 && !type->component))
        front_malformed(parser, "an array has fewer dimensions than are made");
    if (!type->component)
        return primitives_new(parser, type, lengths[0]);
    Value roomy = front_collection_array(parser, lengths[0]);
    if (roomy.ir)
        return roomy;
    bool is_short = lengths[0]->op == IR_CONSTANT && lengths[0]->bits <= MAX_REFERENCE_ARRAY &&
                    !(parser->stores_hash_tables && (type->component->family & FAMILY_HASH_NODE));
    if (!is_short && levels == 2 && type->component->element && !type->component->component &&
        !front_allocation_here(parser, type->component)->pool)
        return matrix_new(parser, type, lengths[0], lengths[1]);
    if (!is_short)
        return fill_with_rows(parser, stored_array_new(parser, type, lengths[0]), lengths, levels,
                              lengths[0]);
    uint32_t count = (uint32_t)lengths[0]->bits;
    ObjectLayout **layout = (ObjectLayout **)front_interned(parser, &LAYOUTS, type, count);
    if (!*layout)
        *layout = front_layout_new(parser, (ObjectLayout){.kind = LAYOUT_REFERENCES, type, count});
    Value *elements = ARENA_ARRAY(parser->scratch, Value, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = levels > 1 ? nested_new(parser, type->component, lengths + 1, levels - 1)
                                 : front_zero_value(parser, 'L');
    return front_object_new(parser, *layout, elements);
}

static Value checked_new(Parser *parser, Class *type, IrValue *const *lengths, uint32_t levels)
{
    IrBuilder *ir = &parser->ir;
    for (uint32_t i = 0; i < levels; i++)
        if (!front_check(parser, ir_binary(ir, IR_GE, lengths[i], ir_int(ir, 0)), FAULT_NEGATIVE_SIZE,
                         &lengths[i]))
            return front_zero_value(parser, 'L');
    return nested_new(parser, type, lengths, levels);
}

Value front_array_new(Parser *parser, Class *type, IrValue *length)
{
    return checked_new(parser, type, &length, 1);
}

void front_run_new_array(Parser *parser, const Instruction *instruction)
{
    uint32_t levels = instruction->opcode == OP_MULTIANEWARRAY ? (uint32_t)instruction->operand : 1;
    IrValue **lengths = ARENA_ARRAY(parser->scratch, IrValue *, levels);
    for (uint32_t i = levels; i-- > 0;)
        lengths[i] = front_pop(parser, 'I').ir;
    Class *type = instruction->opcode == OP_NEWARRAY
                      ? class_named(parser, (char[]){'[', instruction->type, 0})
                  : instruction->opcode == OP_ANEWARRAY ? class_array_of(parser, instruction->constant->text)
                                                        : class_named(parser, instruction->constant->text);
    front_push(parser, checked_new(parser, type, lengths, levels));
}
