/* Implements JclOptions, the settings of a translation in the public C API. */
#include "api/handles.h"

#include <stdlib.h>

JclOptions *jcl_options_new(void)
{
    JclOptions *options = malloc(sizeof *options);
    if (options)
        *options = (JclOptions){.arena.failure = &options->failure};
    return options;
}

typedef struct {
    JclOptions *options;
    Assumption given;
} Assuming;

static void assume(void *data)
{
    const Assuming *assuming = data;
    Arena *arena = &assuming->options->arena;
    Assumption given = assuming->given;
    Assumption copy = {arena_strdup(arena, given.type), arena_strdup(arena, given.class_name)};
    VECTOR_PUSH(arena, &assuming->options->assumptions, copy);
}

bool jcl_options_assume(JclOptions *options, const char *type, const char *name, JclError **error)
{
    return error_guard(error, &options->failure, assume, &(Assuming){options, {type, name}});
}

void jcl_options_trace(JclOptions *options, JclTracer tracer, void *data)
{
    options->tracer = tracer;
    options->tracer_data = data;
}

void jcl_options_free(JclOptions *options)
{
    if (options)
        arena_release(&options->arena);
    free(options);
}
