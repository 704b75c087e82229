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

typedef struct {
    const Referent *original;
    Value copy;
} Copy;

typedef VECTOR(Copy) Copies;

/* recipes.c refuses the other kinds, or knows that they do not change. */
static bool needs_copy(Parser *parser, const Referent *object)
{
    return object->kind == REFERENT_MADE &&
           (object->layout->kind == LAYOUT_INSTANCE || object->layout->kind == LAYOUT_REFERENCES) &&
           !class_descends_from(parser, object->type, FAMILY_BOX | FAMILY_THROWABLE);
}

static Value copy_of(Parser *parser, Copies *copies, const Referent *object)
{
    front_spend(parser, 1 + copies->count / 16);
    for (uint32_t i = 0; i < copies->count; i++)
        if (copies->items[i].original == object)
            return copies->items[i].copy;
    Value copy = front_object_new(parser, object->layout, front_object_fields(parser, object));
    VECTOR_PUSH(parser->scratch, copies, (Copy){object, copy});
    return copy;
}

static Value with_copies(Parser *parser, Copies *copies, Value value)
{
    Value result = value;
    for (uint32_t i = 0; value.referents && i < value.referents->count; i++) {
        const Referent *object = value.referents->items[i];
        if (!needs_copy(parser, object))
            continue;
        result = front_choose(parser, front_points_to(parser, value, object->alone),
                              copy_of(parser, copies, object), result);
        result.referents = referents_without(parser, result.referents, object->alone);
    }
    return result;
}

/* Text shows what its objects held when it was built. So it gets copies of the new ones, which nothing else
 * can change. */
static const Value *as_they_are_now(Parser *parser, const Value *parts, size_t count)
{
    Copies copies = {0};
    Value *settled = ARENA_ARRAY(parser->scratch, Value, count);
    for (size_t i = 0; i < count; i++)
        settled[i] = with_copies(parser, &copies, parts[i]);
    for (uint32_t c = 0; c < copies.count; c++) {
        const Referent *copy = first_referent(copies.items[c].copy);
        for (uint32_t i = 0; i < layout_own_fields(copy->layout); i++) {
            Value field = front_object_fields(parser, copy)[i];
            Value copied = with_copies(parser, &copies, field);
            if (copied.referents != field.referents)
                front_object_set(parser, copy, i, copied);
        }
    }
    return settled;
}

Value front_defer_concat(Parser *parser, const char *template, const char *part_types, const Value *parts)
{
    return defer(parser, class_named(parser, "java/lang/String"),
                 (Recipe){.kind = RECIPE_CONCAT, .text = template}, part_types,
                 as_they_are_now(parser, parts, strlen(part_types)));
}

Value front_defer_call(Parser *parser, Class *owner, const char *name, const char *descriptor, Value receiver,
                       const Value *arguments)
{
    MethodType type = method_type_read(parser->scratch, descriptor);
    Value *parts = ARENA_ARRAY(parser->scratch, Value, 1 + type.parameter_count);
    uint32_t count = 0;
    Text letters = {.arena = parser->scratch};
    if (receiver.ir) {
        parts[count++] = receiver;
        text_add(&letters, "L");
    }
    for (uint32_t i = 0; i < type.parameter_count; i++) {
        parts[count++] = arguments[i];
        text_add_bytes(&letters, type.parameters[i], 1);
    }
    Recipe recipe = {.kind = RECIPE_CALL, .text = name, .owner = owner->name, .descriptor = descriptor};
    /* A user's constructor may keep the objects themselves, so recipes.c refuses those that change. */
    return defer(parser, class_named(parser, "java/lang/String"), recipe, text_string(&letters),
                 class_is_jdk(owner->name) ? as_they_are_now(parser, parts, count) : parts);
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
