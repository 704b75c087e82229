#include "fixture_host.h"

#include <stdio.h>

enum { MAX_CLASS_BYTES = 16 << 10, MAX_PATH_BYTES = 4096 };

static bool class_bytes(void *data, const char *name, const uint8_t **bytes, size_t *size)
{
    static uint8_t contents[MAX_CLASS_BYTES];
    char path[MAX_PATH_BYTES];
    (void)data;
    (void)snprintf(path, sizeof path, "%s/%s.class", FIXTURES_DIR, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    *bytes = contents;
    *size = fread(contents, 1, sizeof contents, file);
    return fclose(file) == 0;
}

static bool initialize(void *data, const char *class_name)
{
    (void)data, (void)class_name;
    return true;
}

static bool single(void *data, int32_t owner, const FieldName *field, SingleFacts *facts)
{
    (void)data, (void)owner;
    *facts = (SingleFacts){.id = field->name[0], .class_name = field->descriptor};
    return true;
}

static void add_to_object_table(void *data, int32_t single)
{
    (void)data, (void)single;
}

static bool element_classes(void *data, int32_t single, const char *array_class, ObjectTableFacts *facts)
{
    (void)data, (void)single, (void)array_class;
    *facts = (ObjectTableFacts){.may_be_null = true};
    return true;
}

static bool is_flat(void *data, int32_t single)
{
    (void)data;
    return single == 'g';
}

Translation *fixture_translate(const TranslateOptions *options, Failure *failure)
{
    Host host = {.is_live = true,
                 .class_bytes = class_bytes,
                 .initialize = initialize,
                 .single = single,
                 .add_to_object_table = add_to_object_table,
                 .element_classes = element_classes,
                 .is_flat = is_flat};
    return translate(&host, options, failure);
}
