/* Copying arrays, and direct buffers, which are arrays to a kernel. */
#include "translate/front/intrinsics.h"

typedef struct {
    Value from, to;
    IrValue *from_start, *to_start, *count;
} Copy;

/* The state is not joined round this loop: it touches only memory. */
static void copy_elements(Parser *parser, Place from, Place to, IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    IrValue *goes_down = ir_bool(ir, false);
    if (from.memory == to.memory)
        goes_down = ir_binary(ir, IR_GT, to.position, from.position);
    IrValue *last = ir_binary(ir, IR_SUB, count, ir_int(ir, 1));
    IrBlock *head = ir_block_new(ir->function);
    IrBlock *body = ir_block_new(ir->function);
    IrBlock *after = ir_block_new(ir->function);
    ir_jump(ir, head);
    ir->block = head;
    IrValue *done = ir_phi_new(ir->function, head, IR_INT, 2);
    done->name = "copied";
    ir_branch(ir, ir_binary(ir, IR_LT, done, count), body, after);

    ir->block = body;
    IrValue *offset = ir_select(ir, goes_down, ir_binary(ir, IR_SUB, last, done), done);
    from.position = ir_binary(ir, IR_ADD, from.position, ir_convert(ir, from.position->type, offset));
    to.position = ir_binary(ir, IR_ADD, to.position, ir_convert(ir, to.position->type, offset));
    store(parser, to, load(parser, from));
    done->args[0] = ir_int(ir, 0);
    done->args[1] = ir_binary(ir, IR_ADD, done, ir_int(ir, 1));
    ir_jump(ir, head);
    ir->block = after;
}

static bool check_span(Parser *parser, Value array, IrValue *start, IrValue *count)
{
    if (!parser->is_live)
        return false;
    IrBuilder *ir = &parser->ir;
    IrValue *length = array_length(parser, array);
    IrValue *has_signs = ir_binary(ir, IR_GE, ir_binary(ir, IR_MIN, start, count), ir_int(ir, 0));
    IrValue *fits = ir_binary(ir, IR_LE, count, ir_binary(ir, IR_SUB, length, start));
    return check(parser, ir_binary(ir, IR_AND, has_signs, fits), FAULT_COPY,
                 (IrValue *[]){count, start, length});
}

static void refuse_unless_primitives(Parser *parser, Value array)
{
    if (first_target(array)->type->component)
        refuse(parser, "copy the elements in a loop",
               "an array of objects or rows cannot be copied whole on the device");
}

static void copy_to_case(Parser *parser, Value to, void *data)
{
    const Copy *copy = data;
    const Class *type = first_target(to)->type;
    refuse_unless_primitives(parser, copy->from);
    if (!check(parser, ir_bool(&parser->ir, type->element && type == first_target(copy->from)->type),
               FAULT_ARRAY_STORE, NULL) ||
        !check_span(parser, copy->from, copy->from_start, copy->count) ||
        !check_span(parser, to, copy->to_start, copy->count))
        return;
    Place source = element_place(parser, copy->from, copy->from_start);
    copy_elements(parser, source, element_place(parser, to, copy->to_start), copy->count);
}

static void copy_from_case(Parser *parser, Value from, void *data)
{
    Copy copy = *(const Copy *)data;
    copy.from = from;
    for_each_case(parser, copy.to, NULL, copy_to_case, &copy);
}

static IrValue *array_copy(const Call *call)
{
    Value from = require_object(call->parser, call->arguments[0]);
    Copy copy = {from, require_object(call->parser, call->arguments[2]), call->b, call->arguments[3].ir,
                 call->arguments[4].ir};
    for_each_case(call->parser, from, NULL, copy_from_case, &copy);
    return NULL;
}

static void clone_case(Parser *parser, Value array, void *unused)
{
    (void)unused;
    refuse_unless_primitives(parser, array);
    IrValue *length = array_length(parser, array);
    IrValue *zero = ir_int(&parser->ir, 0);
    Value twin = array_new(parser, first_target(array)->type, length);
    if (!parser->is_live)
        return;
    Place source = element_place(parser, array, zero);
    copy_elements(parser, source, element_place(parser, twin, zero), length);
    push(parser, twin);
}

static IrValue *array_clone(const Call *call)
{
    for_each_case(call->parser, expect(call->parser, call->receiver, 'A'), NULL, clone_case, NULL);
    return NULL;
}

static void buffer_case(Parser *parser, Value buffer, void *data)
{
    const Call *call = data;
    const Target *target = first_target(buffer);
    if (!target->single.buffer_element)
        refuse(parser, "use a direct buffer in ByteOrder.nativeOrder(), kept in a field or captured",
               "this %s cannot be used on the device", java_name(parser, call->method->owner->name));
    if (!call->a) {
        push_primitive(parser, array_length(parser, buffer));
        return;
    }
    char element = (call->b ? call->method->type.parameters[1] : call->method->type.result)[0];
    if (element != target->single.buffer_element)
        malformed(parser, "a buffer has the wrong type of element");
    if (!check(parser, ir_bool(&parser->ir, !call->b || !target->single.is_read_only), FAULT_READ_ONLY,
               NULL) ||
        !check_index(parser, buffer, call->a))
        return;
    if (!call->b) {
        push_primitive(parser, load(parser, element_place(parser, buffer, call->a)));
        return;
    }
    store(parser, element_place(parser, buffer, call->a), call->b);
    push(parser, buffer);
}

static IrValue *buffer_access(const Call *call)
{
    for_each_case(call->parser, expect(call->parser, call->receiver, 'A'), NULL, buffer_case, (void *)call);
    return NULL;
}

static IrValue *buffer_cursor(const Call *call)
{
    refuse(call->parser, "use get(index), put(index, value) and limit(), on a view of the element's type",
           "%s.%s cannot run on the device", java_name(call->parser, call->method->owner->name),
           call->method->name);
}

const Intrinsic ARRAY_INTRINSICS[] = {
    {FAMILY_UTILITY, "arraycopy", "(" OBJECT_TYPE "I" OBJECT_TYPE "II)V", NULL, array_copy, 0},
    {FAMILY_ARRAY, "clone", "()" OBJECT_TYPE, NULL, array_clone, 0},
    {FAMILY_BUFFER, "get", "(I)T", "BCSIJFD", buffer_access, 0},
    {FAMILY_BUFFER, "put", "(IT)L*", "BCSIJFD", buffer_access, 0},
    {FAMILY_BUFFER, "limit", "()I", NULL, buffer_access, 0},
    {FAMILY_BUFFER, "get", "*", NULL, buffer_cursor, 0},
    {FAMILY_BUFFER, "put", "*", NULL, buffer_cursor, 0},
    {0},
};
