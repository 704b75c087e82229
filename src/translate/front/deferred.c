/* Strings and exceptions exist on the device only as descriptions: made objects whose fields are the parts
 * from which the host could build them. recipes.c deals with one that is thrown out of the kernel. */
#include "translate/front/parser.h"

#include <string.h>

/* Any other object's toString may read whatever it can reach. */
static bool has_fixed_text(Value part)
{
    for (uint32_t i = 0; part.referents && i < part.referents->count; i++) {
        const Referent *referent = part.referents->items[i];
        if (referent->kind != REFERENT_NULL &&
            !(referent->type->family & (FAMILY_STRING | FAMILY_BOX | FAMILY_CLASS)))
            return false;
    }
    return true;
}

/* `part_types` has a descriptor letter for each part. */
static Value defer(Parser *parser, Class *type, Recipe recipe, const char *part_types, const Value *parts)
{
    const char *identity =
        arena_format(parser->scratch, "%s %s %s %s", part_types, recipe.owner ? recipe.owner : "",
                     recipe.descriptor ? recipe.descriptor : "", recipe.text);
    ObjectLayout **layout =
        (ObjectLayout **)front_interned_here(parser, front_keep(parser, identity), recipe.kind);
    if (!*layout) {
        recipe.text = front_keep(parser, recipe.text);
        recipe.descriptor = front_keep(parser, recipe.descriptor);
        *layout = ARENA_NEW(parser->scratch, ObjectLayout);
        **layout = (ObjectLayout){.kind = LAYOUT_DEFERRED,
                                  type,
                                  (uint32_t)strlen(part_types),
                                  .recipe = recipe,
                                  front_keep(parser, part_types),
                                  parser->ir.source};
    }
    for (uint32_t i = 0; part_types[i]; i++)
        parser->ir.function->has_unseen_reads |= !has_fixed_text(parts[i]);
    return front_object_new(parser, *layout, parts);
}

/* What an object in a message shows is what it held then, so a builder gives way to its text. */
static Value as_part(Parser *parser, Value part)
{
    const Referent *only = part.referents && part.referents->count == 1 ? first_referent(part) : NULL;
    bool is_builder = only && only->kind == REFERENT_MADE && (only->type->family & FAMILY_BUILDER);
    return is_builder ? front_object_fields(parser, only)[0] : part;
}

Value front_defer_concat(Parser *parser, const char *template, const char *part_types, const Value *parts)
{
    Value *settled = ARENA_ARRAY(parser->scratch, Value, strlen(part_types));
    for (size_t i = 0; part_types[i]; i++)
        settled[i] = as_part(parser, parts[i]);
    return defer(parser, class_named(parser, "java/lang/String"),
                 (Recipe){.kind = RECIPE_CONCAT, .text = template}, part_types, settled);
}

Value front_defer_call(Parser *parser, Class *owner, const char *name, const char *descriptor, Value receiver,
                       const Value *arguments)
{
    MethodType type = method_type_read(parser->scratch, descriptor);
    VECTOR(Value) parts = {0};
    Text letters = {.arena = parser->scratch};
    if (receiver.ir) {
        VECTOR_PUSH(parser->scratch, &parts, receiver);
        text_add(&letters, "L");
    }
    for (uint32_t i = 0; i < type.parameter_count; i++) {
        VECTOR_PUSH(parser->scratch, &parts, as_part(parser, arguments[i]));
        text_add_bytes(&letters, type.parameters[i], 1);
    }
    Recipe recipe = {.kind = RECIPE_CALL, .text = name, .owner = owner->name, .descriptor = descriptor};
    return defer(parser, class_named(parser, "java/lang/String"), recipe, text_string(&letters), parts.items);
}

bool front_throwable_construct(Parser *parser, Class *owner, const char *descriptor)
{
    if (!class_descends_from(parser, owner, FAMILY_THROWABLE))
        return false;
    MethodType type = method_type_read(parser->scratch, descriptor);
    uint32_t height = parser->state.slots.count;
    const Value *arguments = front_pop_arguments(parser, type);
    Value self = front_pop(parser, 'A');
    if (self.referents->count != 1 || first_referent(self)->kind != REFERENT_MADE ||
        !class_descends_from(parser, first_referent(self)->type, FAMILY_THROWABLE))
        front_malformed(parser, "a constructor is called on the wrong object");
    /* The outermost constructor is the one that the host will call. */
    if (ir_is_constant(front_object_fields(parser, first_referent(self))[0].ir, 0))
        front_object_set(parser, first_referent(self), 0,
                         front_defer_call(parser, owner, "<init>", descriptor, (Value){0}, arguments));
    /* The user's own constructors run too, since a handler may read the fields that they set. */
    if (class_is_jdk(owner->name))
        return true;
    parser->state.slots.count = height;
    return false;
}
