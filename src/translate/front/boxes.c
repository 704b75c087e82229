/* Boxing and unboxing. A box is a made object like any other, but for its identity (identity.c). */
#include "translate/front/parser.h"

Value box(Parser *parser, char letter, IrValue *value)
{
    Class *type = class_box(parser, letter);
    Layout **layout = (Layout **)interned(parser, type, NULL, 0);
    if (!*layout) {
        *layout = arena_copy(parser->scratch, instance_layout(parser, type), 1, sizeof **layout);
        (*layout)->is_cached_box = !ir_is_real(value->type);
    }
    return object_new(parser, *layout, &(Value){.ir = value});
}

static void unbox_case(Parser *parser, Value boxed, void *data)
{
    char letter = *(const char *)data;
    Class *type = first_target(boxed)->type;
    if (!(type->family & FAMILY_BOX)) {
        check(parser, ir_bool(&parser->ir, false), FAULT_CAST, NULL);
        return;
    }
    Field *field = class_link(parser, type)->fields.items[0];
    read_field(parser, boxed, field);
    IrValue *value = ir_convert(&parser->ir, ir_type_of(letter), pop(parser, field->name.descriptor[0]).ir);
    push_primitive(parser, field->name.descriptor[0] == letter ? value : truncate_to(parser, letter, value));
}

void push_unboxed(Parser *parser, Value boxed, char letter)
{
    for_each_case(parser, require_object(parser, boxed), NULL, unbox_case, &letter);
}
