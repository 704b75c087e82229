/* Loading classes, their hierarchy and their fields. */
#include "translate/front/parser.h"

#include <string.h>

enum { MAX_HIERARCHY_DEPTH = 128, MAX_ARRAY_DIMENSIONS = 255 };

Class *class_named(Parser *parser, const char *name)
{
    size_t length = strlen(name);
    front_spend(parser, 1 + length / 64);
    Class **place = (Class **)table_place(&parser->classes, parser->scratch, name, length);
    if (*place)
        return *place;
    if (strspn(name, "[") > MAX_ARRAY_DIMENSIONS)
        front_malformed(parser, "an array type has too many dimensions");
    Class *type = *place = ARENA_NEW(parser->scratch, Class);
    type->name = arena_string(parser->arena, name, length);
    if (name[0] == '[') {
        type->element = name[1];
        type->component = class_of_descriptor(parser, name + 1);
    } else {
        class_recognize(parser->scratch, type);
    }
    return type;
}

Class *class_of_descriptor(Parser *parser, const char *descriptor)
{
    if (descriptor[0] == 'L' && descriptor[1])
        return class_named(parser, arena_string(parser->scratch, descriptor + 1, strlen(descriptor) - 2));
    return descriptor[0] == '[' ? class_named(parser, descriptor) : NULL;
}

Class *class_array_of(Parser *parser, const char *name)
{
    return class_named(parser, arena_format(parser->scratch, name[0] == '[' ? "[%s" : "[L%s;", name));
}

Class *class_box(Parser *parser, char letter)
{
    static const char LETTERS[] = "ZBCSIJFD";
    static const char *const NAMES[] = {"Boolean", "Byte", "Character", "Short",
                                        "Integer", "Long", "Float",     "Double"};
    const char *found = letter ? strchr(LETTERS, letter) : NULL;
    if (!found)
        front_malformed(parser, "a primitive was expected");
    const char *name = arena_format(parser->scratch, "java/lang/%s", NAMES[found - LETTERS]);
    return class_link(parser, class_named(parser, name));
}

bool class_is_jdk(const char *name)
{
    return text_starts_with(name, "java/") || text_starts_with(name, "jdk/") ||
           text_starts_with(name, "sun/");
}

const char *front_java_name(Parser *parser, const char *name)
{
    return syntax_dotted_name(parser->scratch, name);
}

const ClassFile *class_file(Parser *parser, Class *type)
{
    if (type->file)
        return type->file;
    const uint8_t *bytes = NULL;
    size_t size = 0;
    if (!parser->host->class_bytes(parser->host->data, type->name, &bytes, &size))
        front_refuse_missing(parser, type->name);
    front_spend(parser, size / 64);
    type->file = class_read(parser->scratch, bytes, size);
    return type->file;
}

static Field *field_of(Parser *parser, Class *owner, const Member *member)
{
    Field **place = (Field **)table_place(&parser->fields, parser->scratch, &member, sizeof(Member *));
    if (!*place) {
        *place = ARENA_NEW(parser->scratch, Field);
        FieldName name = {owner->name, front_keep(parser, member->name),
                          front_keep(parser, member->descriptor)};
        **place = (Field){.name = name, .owner = owner, .member = member};
    }
    return *place;
}

Field *front_computed_field(Parser *parser, Class *owner, const char *name, const char *descriptor)
{
    Member **member = (Member **)front_interned(parser, front_keep(parser, name), owner, 0);
    if (!*member) {
        *member = ARENA_NEW(parser->scratch, Member);
        **member = (Member){.name = name, .descriptor = descriptor};
    }
    return field_of(parser, owner, *member);
}

static void link_within(Parser *parser, Class *type, uint32_t depth)
{
    if (type->is_linked)
        return;
    if (depth > MAX_HIERARCHY_DEPTH)
        front_malformed(parser, "a class has more than 128 superclasses, or is its own");
    if (!type->outline)
        type->outline =
            type->element ? class_named(parser, "java/lang/Cloneable")->outline : class_file(parser, type);
    if (type->outline->super_name) {
        type->super = class_named(parser, type->outline->super_name);
        link_within(parser, type->super, depth + 1);
        front_spend(parser, type->super->fields.count);
        for (uint32_t i = 0; i < type->super->fields.count; i++)
            VECTOR_PUSH(parser->scratch, &type->fields, type->super->fields.items[i]);
    }
    for (uint32_t i = 0; i < type->outline->field_count; i++) {
        if (type->outline->fields[i].access & ACCESS_STATIC)
            continue;
        Field *field = field_of(parser, type, &type->outline->fields[i]);
        field->index = type->fields.count;
        VECTOR_PUSH(parser->scratch, &type->fields, field);
    }
    type->is_linked = true;
}

Class *class_link(Parser *parser, Class *type)
{
    link_within(parser, type, 0);
    return type;
}

void class_initialize(Parser *parser, Class *type)
{
    if (type->is_initialized || (type->family & ~(FAMILY_PRECONDITIONS | FAMILY_THREAD_RANDOM)) ||
        (type->outline && type->outline != type->file))
        return;
    if (!parser->host->initialize(parser->host->data, type->name))
        front_refuse(parser, NULL, "the static initialiser of %s throws",
                     front_java_name(parser, type->name));
    type->is_initialized = true;
}

static void add_ancestor(Parser *parser, ClassList *list, Class *type)
{
    if (type && type->visit != parser->class_visit) {
        type->visit = parser->class_visit;
        VECTOR_PUSH(parser->scratch, list, type);
    }
}

void class_add_supertypes(Parser *parser, ClassList *list, Class *type)
{
    const ClassFile *outline = class_link(parser, type)->outline;
    add_ancestor(parser, list, type->super);
    for (uint32_t i = 0; i < outline->interface_count; i++)
        add_ancestor(parser, list, class_named(parser, outline->interfaces[i]));
}

/* Breadth first, and past JDK classes only when one is wanted, so as to load as little as possible. */
static bool has_ancestor(Parser *parser, Class *type, const Class *wanted)
{
    ClassList list = {0};
    parser->class_visit++;
    add_ancestor(parser, &list, type);
    for (uint32_t i = 0; i < list.count && wanted->visit != parser->class_visit; i++)
        if (class_is_jdk(wanted->name) || !text_starts_with(list.items[i]->name, "java/"))
            class_add_supertypes(parser, &list, list.items[i]);
    return wanted->visit == parser->class_visit;
}

bool class_is_subtype(Parser *parser, Class *type, const Class *wanted)
{
    if (type == wanted || strcmp(wanted->name, "java/lang/Object") == 0)
        return true;
    if (wanted->element)
        return type->component && wanted->component &&
               class_is_subtype(parser, type->component, wanted->component);
    if (type->element)
        return strcmp(wanted->name, "java/lang/Cloneable") == 0 ||
               strcmp(wanted->name, "java/io/Serializable") == 0;
    const Class *key[] = {type, wanted};
    void **answer = table_place(&parser->subtypes, parser->scratch, key, sizeof key);
    if (!*answer)
        *answer = has_ancestor(parser, type, wanted) ? (void *)type : (void *)parser;
    return *answer == type;
}

bool class_descends_from(Parser *parser, Class *type, unsigned families)
{
    for (; type; type = class_link(parser, type)->super)
        if (type->family & families)
            return true;
    return false;
}

static Field *declared_field(Parser *parser, Class *type, const char *name, const char *descriptor)
{
    const ClassFile *outline = class_link(parser, type)->outline;
    front_spend(parser, outline->field_count / 16);
    const Member *member = class_find_field(outline, name, descriptor);
    if (member || outline == type->file || !(type->family & (FAMILY_BOX | FAMILY_ATOMIC)))
        return member ? field_of(parser, type, member) : NULL;
    member = class_find_field(class_file(parser, type), name, descriptor);
    return member && (member->access & ACCESS_STATIC) ? field_of(parser, type, member) : NULL;
}

Field *front_field_find(Parser *parser, Class *type, const char *name, const char *descriptor)
{
    ClassList list = {0};
    Field *field = declared_field(parser, type, name, descriptor);
    /* javac rejects a name that both a superclass and an interface supply, so their order does not matter. */
    for (Class *above = type->super; above && !field; above = above->super)
        field = declared_field(parser, above, name, descriptor);
    if (field)
        return field;
    parser->class_visit++;
    add_ancestor(parser, &list, type);
    for (uint32_t i = 0; i < list.count; i++) {
        field = declared_field(parser, list.items[i], name, descriptor);
        if (field)
            return field;
        class_add_supertypes(parser, &list, list.items[i]);
    }
    front_refuse(parser, NULL, "the field %s.%s cannot be used on the device",
                 front_java_name(parser, type->name), name);
}
