/* Class sources. */
#include "api/handles.h"
#include "classfile/classfile.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const uint8_t *bytes; /* null if the class was only listed */
    size_t size;
} KnownClass;

typedef struct {
    JclClasses *classes;
    KnownClass given;
    const char *stored_name;
} Addition;

JclClasses *jcl_classes_new(JclLoader loader, void *data)
{
    JclClasses *classes = malloc(sizeof *classes);
    if (classes)
        *classes = (JclClasses){.arena.failure = &classes->failure, .loader = loader, .loader_data = data};
    return classes;
}

static KnownClass *enter(JclClasses *classes, const char *name)
{
    size_t length = strlen(name);
    void **place = table_place(&classes->by_name, &classes->arena, name, length);
    if (!*place) {
        KnownClass *known = ARENA_NEW(&classes->arena, KnownClass);
        known->name = arena_string(&classes->arena, name, length);
        VECTOR_PUSH(&classes->arena, &classes->names, known->name);
        *place = known;
    }
    return *place;
}

static void add_checked(Arena *scratch, void *data)
{
    Addition *addition = data;
    KnownClass given = addition->given;
    KnownClass *known = enter(addition->classes, class_read(scratch, given.bytes, given.size)->name);
    known->bytes = arena_copy(&addition->classes->arena, given.bytes, given.size, 1);
    known->size = given.size;
    addition->stored_name = known->name;
}

static void add(void *data)
{
    Addition *addition = data;
    arena_with_scratch(&addition->classes->failure, add_checked, addition);
}

const char *jcl_classes_add(JclClasses *classes, const uint8_t *bytes, size_t size, JclError **error)
{
    Addition addition = {.classes = classes, .given = {.bytes = bytes, .size = size}};
    return error_guard(error, &classes->failure, add, &addition) ? addition.stored_name : NULL;
}

static void list(void *data)
{
    Addition *addition = data;
    enter(addition->classes, addition->given.name);
}

bool jcl_classes_list(JclClasses *classes, const char *name, JclError **error)
{
    return error_guard(error, &classes->failure, list, &(Addition){.classes = classes, .given.name = name});
}

bool classes_load(const JclClasses *classes, const char *name, const uint8_t **bytes, size_t *size)
{
    const KnownClass *known = table_find(&classes->by_name, name, strlen(name));
    if (!known || !known->bytes)
        return classes->loader && classes->loader(classes->loader_data, name, bytes, size);
    *bytes = known->bytes;
    *size = known->size;
    return true;
}

void jcl_classes_free(JclClasses *classes)
{
    if (classes)
        arena_release(&classes->arena);
    free(classes);
}
