/* Direct NIO buffers, which are arrays to a kernel. */
#include "translate/front/intrinsics.h"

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

const Intrinsic BUFFER_INTRINSICS[] = {
    {FAMILY_BUFFER, "get", "(I)T", "BCSIJFD", buffer_access, 0},
    {FAMILY_BUFFER, "put", "(IT)L*", "BCSIJFD", buffer_access, 0},
    {FAMILY_BUFFER, "limit", "()I", NULL, buffer_access, 0},
    {FAMILY_BUFFER, "get", "*", NULL, buffer_cursor, 0},
    {FAMILY_BUFFER, "put", "*", NULL, buffer_cursor, 0},
    {0},
};
