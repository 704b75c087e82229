/* Finds supertypes and subtypes among the classes that the caller of the C API supplied. */
#include "api/hierarchy.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Hierarchy *hierarchy;
    const char *name;
    const uint8_t *bytes;
    size_t size;
    Outline *outline;
} Reading;

static void keep_constants(Arena *arena, Outline *outline, const ClassFile *file)
{
    for (const Member *field = file->fields; field < file->fields + file->field_count; field++) {
        bool is_constant = (field->access & ACCESS_STATIC) && (field->access & ACCESS_FINAL);
        if (is_constant && field->constant_value && field->constant_value->tag != CONSTANT_STRING)
            *table_place(&outline->constants, arena, field->name, strlen(field->name)) =
                arena_copy(arena, &field->constant_value->bits, 1, sizeof(int64_t));
    }
}

/* A search may read thousands of classes, so only their outlines outlive the scratch arena. */
static void read_outline(Arena *scratch, void *data)
{
    Reading *reading = data;
    Arena *arena = reading->hierarchy->arena;
    const ClassFile *file = class_read(scratch, reading->bytes, reading->size);
    if (strcmp(file->name, reading->name) != 0)
        return;
    Outline *outline = ARENA_NEW(arena, Outline);
    outline->name = arena_strdup(arena, file->name);
    outline->access = file->access;
    if (file->super_name)
        VECTOR_PUSH(arena, &outline->supertypes, arena_strdup(arena, file->super_name));
    for (uint32_t i = 0; i < file->interface_count; i++)
        VECTOR_PUSH(arena, &outline->supertypes, arena_strdup(arena, file->interfaces[i]));
    outline->super_name = file->super_name ? outline->supertypes.items[0] : NULL;
    keep_constants(arena, outline, file);
    reading->outline = outline;
}

static void read_with_scratch(void *data)
{
    Reading *reading = data;
    arena_with_scratch(reading->hierarchy->arena->failure, read_outline, reading);
}

static Outline *read_class(Hierarchy *hierarchy, const char *name)
{
    Reading reading = {.hierarchy = hierarchy, .name = name};
    if (!classes_load(hierarchy->classes, name, &reading.bytes, &reading.size))
        return NULL;
    Failure *failure = hierarchy->arena->failure;
    if (!failure_guard(failure, read_with_scratch, &reading)) {
        const char *reason = arena_strdup(hierarchy->arena, failure->reason);
        fail(failure, failure->kind, "%s: %s", syntax_dotted_name(hierarchy->arena, name), reason);
    }
    return reading.outline;
}

static Outline *outline_of(Hierarchy *hierarchy, const char *name)
{
    Outline ***place = (Outline ***)table_place(&hierarchy->outlines, hierarchy->arena, name, strlen(name));
    if (!*place) {
        Outline *outline = read_class(hierarchy, name);
        *place = arena_copy(hierarchy->arena, &outline, 1, sizeof outline);
    }
    return **place;
}

const Outline *hierarchy_outline(Hierarchy *hierarchy, const char *name)
{
    return outline_of(hierarchy, name);
}

bool hierarchy_is_subtype(Hierarchy *hierarchy, const char *name, const char *supertype)
{
    /* Marking each class once keeps the search short, and ends it even if damaged classes form a cycle. */
    uint32_t search = ++hierarchy->search_count;
    Strings *pending = &hierarchy->pending;
    pending->count = 0;
    VECTOR_PUSH(hierarchy->arena, pending, name);
    while (pending->count > 0) {
        const char *next = pending->items[--pending->count];
        if (strcmp(next, supertype) == 0)
            return true;
        Outline *outline = outline_of(hierarchy, next);
        if (!outline || outline->last_search == search)
            continue;
        outline->last_search = search;
        for (uint32_t i = 0; i < outline->supertypes.count; i++)
            VECTOR_PUSH(hierarchy->arena, pending, outline->supertypes.items[i]);
    }
    return false;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Strings hierarchy_concrete_subtypes(Hierarchy *hierarchy, const char *type)
{
    Strings found = {0};
    const Outline *declared = outline_of(hierarchy, type);
    if (declared && outline_is_concrete(declared))
        VECTOR_PUSH(hierarchy->arena, &found, declared->name);
    if (declared && (declared->access & ACCESS_FINAL))
        return found;
    const Strings *known = &hierarchy->classes->names;
    for (uint32_t i = 0; i < known->count; i++) {
        const Outline *outline = outline_of(hierarchy, known->items[i]);
        if (outline && outline != declared && outline_is_concrete(outline) &&
            hierarchy_is_subtype(hierarchy, outline->name, type))
            VECTOR_PUSH(hierarchy->arena, &found, outline->name);
    }
    if (found.count > 1)
        qsort(found.items, found.count, sizeof *found.items, compare_names);
    return found;
}
