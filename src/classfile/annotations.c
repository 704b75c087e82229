/* Reads the annotations of classes, fields and methods. */
#include "classfile/annotations.h"

#include <string.h>

static Annotation read_annotation(const ConstantPool *pool, Cursor *cursor, int depth);

static uint32_t tag_of_element(uint8_t letter)
{
    switch (letter) {
    case 'Z':
    case 'B':
    case 'C':
    case 'S':
    case 'I': return TAG(INTEGER);
    case 'J': return TAG(LONG);
    case 'F': return TAG(FLOAT);
    case 'D': return TAG(DOUBLE);
    case 's': return TAG(UTF8);
    default: return 0;
    }
}

/* Returns the value if it is a primitive or a string. */
static const Constant *read_element(const ConstantPool *pool, Cursor *cursor, int depth)
{
    if (depth > ANNOTATION_MAX_DEPTH)
        fail(pool->arena->failure, FAILURE_REFUSED, "an annotation nests more than %d deep",
             ANNOTATION_MAX_DEPTH);
    uint8_t letter = cursor_u1(cursor);
    switch (letter) {
    case 'e': cursor_take(cursor, 4); return NULL;
    case 'c': cursor_take(cursor, 2); return NULL;
    case '@': read_annotation(pool, cursor, depth + 1); return NULL;
    case '[':
        for (uint32_t left = cursor_u2(cursor); left > 0; left--)
            read_element(pool, cursor, depth + 1);
        return NULL;
    default: return constant_pool_at(pool->arena, pool->file, cursor_u2(cursor), tag_of_element(letter));
    }
}

static Annotation read_annotation(const ConstantPool *pool, Cursor *cursor, int depth)
{
    Annotation annotation = {.descriptor =
                                 constant_pool_text(pool, cursor_u2(cursor), FORM_FIELD_DESCRIPTOR)};
    for (uint32_t left = cursor_u2(cursor); left > 0; left--) {
        const char *name = constant_pool_at(pool->arena, pool->file, cursor_u2(cursor), TAG(UTF8))->text;
        const Constant *value = read_element(pool, cursor, depth);
        if (strcmp(name, "value") == 0)
            annotation.value = value;
    }
    return annotation;
}

void annotations_read(const ConstantPool *pool, Attribute *attribute, Annotations *annotations)
{
    if (!attribute_is(attribute, "RuntimeVisibleAnnotations") &&
        !attribute_is(attribute, "RuntimeInvisibleAnnotations"))
        return;
    uint32_t count = annotations->count + cursor_count(&attribute->body, 4);
    Annotation *items = ARENA_ARRAY(pool->arena, Annotation, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] =
            i < annotations->count ? annotations->items[i] : read_annotation(pool, &attribute->body, 0);
    *annotations = (Annotations){items, count};
}

const Annotation *annotations_find(Annotations annotations, const char *descriptor)
{
    for (uint32_t i = 0; i < annotations.count; i++)
        if (strcmp(annotations.items[i].descriptor, descriptor) == 0)
            return &annotations.items[i];
    return NULL;
}
