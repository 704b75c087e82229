/* NIO buffers. A direct one is a view (host.h), and one on the heap is an ordinary object. Also the
 * VarHandles that read and write wider values in a byte[]. */
#include "translate/front/intrinsics/intrinsics.h"

#include <string.h>

static void run_own_code(Parser *parser, Value buffer, const Call *call)
{
    const Method *method = call->method;
    Class *type = first_referent(buffer)->type;
    front_push(parser, buffer);
    for (uint32_t i = 0; i < method->type.parameter_count; i++)
        front_push(parser, call->arguments[i]);
    front_inline_method(parser, method_resolve(parser, type, method->name, method->descriptor),
                        1 + front_parameter_slot_count(method->type));
}

static IrValue *limit_of(Parser *parser, Value buffer)
{
    const Referent *referent = first_referent(buffer);
    if (referent->kind == REFERENT_SINGLE && referent->type->view_element)
        return single_length(parser, referent, 0);
    front_read_field(parser, buffer, front_field_find(parser, referent->type, "limit", "I"));
    return front_pop(parser, 'I').ir;
}

static void access_view(Parser *parser, Value buffer, const Call *call)
{
    IrBuilder *ir = &parser->ir;
    const Class *type = first_referent(buffer)->type;
    char element = type->view_element;
    if (element != (call->b ? call->method->type.parameters[1] : call->method->type.result)[0])
        front_malformed(parser, "a buffer has the wrong type of element");
    IrValue *limit = limit_of(parser, buffer);
    if (!front_check(parser, ir_bool(ir, !call->b || !type->is_read_only), FAULT_READ_ONLY, NULL) ||
        !front_check(parser, ir_binary(ir, IR_BELOW, call->a, limit), FAULT_RANGE_INDEX,
                     (IrValue *[]){call->a, limit}))
        return;
    IrValue *offset =
        ir_binary(ir, IR_MUL, ir_convert(ir, IR_LONG, call->a), ir_long(ir, (int64_t)element_size(element)));
    Place place = view_place(parser, buffer, offset, element, true);
    IrValue *value = call->b ? call->b : view_load(parser, place, element);
    value = type->is_swapped ? view_swap_bytes(parser, value, element) : value;
    if (call->b)
        view_store(parser, place, element, value);
    front_push(parser, call->b ? buffer : primitive(value));
}

static void buffer_case(Parser *parser, Value buffer, void *data)
{
    const Call *call = data;
    const Referent *referent = first_referent(buffer);
    if (!call->a)
        front_push_primitive(parser, limit_of(parser, buffer));
    else if (text_starts_with(referent->type->name, "java/nio/Heap"))
        run_own_code(parser, buffer, call);
    else if (!referent->type->view_element)
        front_refuse(parser, "use the ByteBuffer's own accessors, such as getInt(index), or a direct buffer",
                     "a %s that is a view of bytes on the heap cannot be used on the device",
                     front_java_name(parser, call->method->owner->name));
    else if (referent->kind != REFERENT_SINGLE && referent->kind != REFERENT_IN_TABLE)
        front_refuse(parser, "make it before the launch, or add its offset to the index",
                     "a view of a direct buffer is made in the kernel");
    else
        access_view(parser, buffer, call);
}

static IrValue *buffer_access(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, buffer_case, (void *)call);
    return NULL;
}

static IrValue *buffer_cursor(const Call *call)
{
    front_refuse(call->parser, "use get(index), put(index, value) and limit()",
                 "%s.%s cannot run on the device", front_java_name(call->parser, call->method->owner->name),
                 call->method->name);
}

typedef struct {
    const Call *call;
    char letter;
    IrValue *is_swapped;
} WideAccess;

static void bytes_case(Parser *parser, Value bytes, void *data)
{
    const WideAccess *access = data;
    const Call *call = access->call;
    if (first_referent(bytes)->type->element != 'B')
        front_malformed(parser, "an array has the wrong type of element");
    Place place = front_element_place(parser, bytes, call->b);
    IrValue *value = call->detail ? call->arguments[2].ir : view_load(parser, place, access->letter);
    value = ir_select(call->ir, access->is_swapped, view_swap_bytes(parser, value, access->letter), value);
    if (call->detail)
        view_store(parser, place, access->letter, value);
    else
        front_push_primitive(parser, value);
}

/* The JDK's own check gives its exception. The array waits on the stack, where a join can find it. */
static IrValue *wide_access(const Call *call)
{
    Parser *parser = call->parser;
    Class *handle = call->method->owner;
    char letter = (call->detail ? call->method->type.parameters[2] : call->method->type.result)[0];
    if (strstr(handle->name, "ArrayAs")[strlen("ArrayAs")] != (letter == 'J' ? 'L' : letter))
        front_refuse(parser, "use the handle's own type", "a VarHandle's value is converted to another type");
    front_push(parser, call->arguments[0]);
    front_read_field(parser, receiver_of(call), front_field_find(parser, handle, "be", "Z"));
    WideAccess access = {call, letter,
                         ir_binary(call->ir, IR_NE, front_pop(parser, 'Z').ir, ir_int(call->ir, 0))};
    front_push(parser, *front_stack_top(parser, 1));
    front_push_primitive(parser, call->b);
    front_invoke(parser, HANDLE_INVOKE_STATIC, handle, "index", "([BI)I");
    if (!parser->is_live)
        return NULL;
    front_pop(parser, 'I');
    front_for_each_case(parser, front_require_object(parser, front_pop(parser, 'A')), NULL, bytes_case,
                        &access);
    return NULL;
}

const Intrinsic FRONT_BUFFER_INTRINSICS[] = {
    {FAMILY_BUFFER, "get", "(I)T", "BCSIJFD", buffer_access, 0},
    {FAMILY_BUFFER, "put", "(IT)L*", "BCSIJFD", buffer_access, 0},
    {FAMILY_BUFFER, "limit", "()I", NULL, buffer_access, 0},
    {FAMILY_BUFFER, "get", "*", NULL, buffer_cursor, 0},
    {FAMILY_BUFFER, "put", "*", NULL, buffer_cursor, 0},
    {FAMILY_BYTE_HANDLE, "get", "([BI)T", "CSIJFD", wide_access, 0},
    {FAMILY_BYTE_HANDLE, "set", "([BIT)V", "CSIJFD", wide_access, 1},
    {0},
};
