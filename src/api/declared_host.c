/* Answers the translator's questions from declared types, for translation without a JVM. */
#include "api/declared_host.h"

#include <string.h>

static bool class_bytes(void *data, const char *name, const uint8_t **bytes, size_t *size)
{
    const DeclaredHost *host = data;
    /* Reading the outline first makes the error for a damaged class name it. */
    return hierarchy_outline(host->hierarchy, name) &&
           classes_load(host->hierarchy->classes, name, bytes, size);
}

static bool initialize(void *data, const char *class_name)
{
    (void)data;
    (void)class_name;
    return true;
}

static bool constant(void *data, const FieldName *field, int64_t *bits)
{
    const DeclaredHost *host = data;
    const Outline *owner = hierarchy_outline(host->hierarchy, field->owner);
    const int64_t *value = owner ? table_find(&owner->constants, field->name, strlen(field->name)) : NULL;
    if (value)
        *bits = *value;
    return value != NULL;
}

static const char *type_name(Arena *arena, const char *descriptor)
{
    return descriptor[0] == 'L' ? arena_string(arena, descriptor + 1, strlen(descriptor) - 2) : descriptor;
}

static Strings assumed_classes(const DeclaredHost *host, const char *type)
{
    Strings names = {0};
    for (uint32_t i = 0; i < host->options->assumptions.count; i++) {
        Assumption assumption = host->options->assumptions.items[i];
        if (strcmp(assumption.type, type) == 0)
            VECTOR_PUSH(host->hierarchy->arena, &names, assumption.class_name);
    }
    return names;
}

/* The classes that an object of the declared type may have. A field is taken at its word where it can be. */
static Strings possible_classes(const DeclaredHost *host, const char *type, bool is_field)
{
    Strings names = assumed_classes(host, type);
    if (names.count > 0)
        return names;
    const Outline *outline = type[0] == '[' ? NULL : hierarchy_outline(host->hierarchy, type);
    if (outline && !(is_field && outline_is_concrete(outline)))
        return hierarchy_concrete_subtypes(host->hierarchy, type);
    /* The translator knows some classes without their bytes, and names the others as missing. */
    VECTOR_PUSH(host->hierarchy->arena, &names, type);
    return names;
}

static bool give_up(DeclaredHost *host, const char *what, const char *type, Strings candidates)
{
    Arena *arena = host->hierarchy->arena;
    const char *detail = "no known class implements it";
    if (candidates.count > 0)
        detail = arena_format(
            arena, "it may be a %s or a %s%s", syntax_dotted_name(arena, candidates.items[0]),
            syntax_dotted_name(arena, candidates.items[1]), candidates.count > 2 ? ", among others" : "");
    host->unknown_type =
        arena_format(arena, "%s is declared as %s, and %s", what, syntax_dotted_name(arena, type), detail);
    return false;
}

static bool is_buffer(const char *type)
{
    static const char *const BUFFERS[] = {
        "java/nio/ByteBuffer", "java/nio/CharBuffer",  "java/nio/ShortBuffer", "java/nio/IntBuffer",
        "java/nio/LongBuffer", "java/nio/FloatBuffer", "java/nio/DoubleBuffer"};
    for (size_t i = 0; i < COUNT_OF(BUFFERS); i++)
        if (strcmp(BUFFERS[i], type) == 0)
            return true;
    return false;
}

static bool describe_single(DeclaredHost *host, const char *name, const char *descriptor, SingleFacts *facts)
{
    Arena *arena = host->hierarchy->arena;
    const char *type = type_name(arena, arena_strdup(arena, descriptor));
    *facts = (SingleFacts){.class_name = type};
    if (!is_buffer(type)) {
        Strings candidates = possible_classes(host, type, true);
        if (candidates.count != 1)
            return give_up(host, name, type, candidates);
        facts->class_name = candidates.items[0];
    }
    facts->id = ++host->single_count;
    return facts->id < MAX_SINGLES;
}

/* Each field of each single holds an object of its own. */
static bool find_single(DeclaredHost *host, int32_t owner, const FieldName *member, const char *descriptor,
                        SingleFacts *facts)
{
    Arena *arena = host->hierarchy->arena;
    const char *key =
        arena_format(arena, "%d.%s.%s.%s", owner, member->owner, member->name, member->descriptor);
    void **known = table_place(&host->singles, arena, key, strlen(key));
    if (!*known && describe_single(host, member->name, descriptor, facts))
        *known = arena_copy(arena, facts, 1, sizeof *facts);
    if (*known)
        *facts = *(const SingleFacts *)*known;
    return *known != NULL;
}

static bool single(void *data, int32_t owner, const FieldName *field, SingleFacts *facts)
{
    return find_single(data, owner, field, field->descriptor, facts);
}

static bool table(void *data, const FieldName *method, SingleFacts *facts)
{
    return find_single(data, NO_SINGLE, method, method->descriptor + strlen("()"), facts);
}

static void add_to_object_table(void *data, int32_t single_id)
{
    (void)data;
    (void)single_id;
}

static bool describe_objects(DeclaredHost *host, const char *what, const char *descriptor,
                             ObjectTableFacts *facts)
{
    const char *type = type_name(host->hierarchy->arena, descriptor);
    Strings candidates = possible_classes(host, type, false);
    *facts = (ObjectTableFacts){candidates.items, candidates.count, .may_be_null = true};
    return candidates.count > 0 || give_up(host, what, type, candidates);
}

static bool field_classes(void *data, const FieldName *field, ObjectTableFacts *facts)
{
    return describe_objects(data, field->name, field->descriptor, facts);
}

static bool element_classes(void *data, int32_t single_id, const char *array_class, ObjectTableFacts *facts)
{
    (void)single_id;
    return describe_objects(data, "an array's element", array_class + 1, facts);
}

Host declared_host(DeclaredHost *host)
{
    return (Host){.data = host,
                  .class_bytes = class_bytes,
                  .initialize = initialize,
                  .constant = constant,
                  .single = single,
                  .table = table,
                  .add_to_object_table = add_to_object_table,
                  .field_classes = field_classes,
                  .element_classes = element_classes};
}
