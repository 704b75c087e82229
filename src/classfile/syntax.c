/* Checks and parses the names and descriptors in a class file. */
#include "classfile/syntax.h"

#include "base/text.h"
#include "classfile/classfile.h"
#include "classfile/cursor.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255, MAX_PARAMETER_SLOTS = 255 };

bool syntax_is_modified_utf8(const uint8_t *bytes, size_t size)
{
    int continuations = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = bytes[i];
        bool is_continuation = (byte & 0xc0) == 0x80;
        if (byte == 0 || byte >= 0xf0 || is_continuation != (continuations > 0))
            return false;
        if (is_continuation)
            continuations--;
        else
            continuations = (byte >= 0xc0) + (byte >= 0xe0);
    }
    return continuations == 0;
}

/* Each of these returns where the thing at the start of `text` ends, or null if there is no such thing. */

static const char *skip_member_name(const char *text)
{
    size_t length = strcspn(text, ".;[/");
    return length ? text + length : NULL;
}

static const char *skip_class_name(const char *text)
{
    const char *end = skip_member_name(text);
    while (end && *end == '/')
        end = skip_member_name(end + 1);
    return end;
}

static const char *skip_field_descriptor(const char *text)
{
    size_t dimensions = strspn(text, "[");
    const char *element = text + dimensions;
    if (dimensions > MAX_DIMENSIONS || !*element)
        return NULL;
    if (*element != 'L')
        return strchr("ZBCSIJFD", *element) ? element + 1 : NULL;
    const char *end = skip_class_name(element + 1);
    return end && *end == ';' ? end + 1 : NULL;
}

static const char *skip_parameters(const char *text, uint32_t *slots)
{
    if (*text != '(')
        return NULL;
    const char *next = text + 1;
    while (next && *next != ')') {
        *slots += *next == 'J' || *next == 'D' ? 2 : 1;
        next = skip_field_descriptor(next);
    }
    return next && *slots <= MAX_PARAMETER_SLOTS ? next + 1 : NULL;
}

static const char *skip_method_descriptor(const char *text)
{
    uint32_t slots = 0;
    const char *result = skip_parameters(text, &slots);
    if (!result)
        return NULL;
    return *result == 'V' ? result + 1 : skip_field_descriptor(result);
}

static bool is_end(const char *text)
{
    return text && !*text;
}

uint8_t syntax_text_forms(const char *text)
{
    uint8_t forms = 0;
    if (is_end(skip_member_name(text)))
        forms |= FORM_MEMBER_NAME;
    if (is_end(skip_class_name(text)))
        forms |= FORM_CLASS_NAME;
    if (is_end(skip_field_descriptor(text)))
        forms |= FORM_FIELD_DESCRIPTOR | (*text == '[' ? FORM_ARRAY_DESCRIPTOR : 0);
    if (is_end(skip_method_descriptor(text)))
        forms |= FORM_METHOD_DESCRIPTOR;
    return forms;
}

uint32_t syntax_parameter_slots(const char *descriptor)
{
    uint32_t slots = 0;
    skip_parameters(descriptor, &slots);
    return slots;
}

MethodType method_type_read(Arena *arena, const char *descriptor)
{
    require_sound(arena, is_end(skip_method_descriptor(descriptor)), "a method's descriptor is malformed");
    MethodType type = {.parameters = ARENA_ARRAY(arena, const char *, syntax_parameter_slots(descriptor))};
    const char *next = descriptor + 1;
    while (*next != ')') {
        const char *end = skip_field_descriptor(next);
        type.parameters[type.parameter_count++] = arena_string(arena, next, (size_t)(end - next));
        next = end;
    }
    type.result = next + 1;
    return type;
}

const char *syntax_dotted_name(Arena *arena, const char *name)
{
    return text_replace(arena, name, '/', '.');
}
