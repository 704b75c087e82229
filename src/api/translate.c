/* jcl_translate: runs the translator against a declared host, and emits the one variant that keeps all
 * checks. */
#include "api/declared_host.h"
#include "api/loop_preview.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Target api_portable_target = {.is_cpu = true,
                                    .runs_groups_as_loops = true,
                                    .fuses_constant_products = true,
                                    .has_doubles = true,
                                    .has_float_denormals = true,
                                    .has_long_atomics = true,
                                    .argument_bytes = 1024,
                                    .local_bytes = 32 << 10};

static const struct {
    const char *name;
    OwnFields own_fields;
} kernel_bases[] = {{"jcl/Kernel", OWN_FIELDS_RACE},
                    {"com/aparapi/Kernel", OWN_FIELDS_PRIVATE},
                    {"com/amd/aparapi/Kernel", OWN_FIELDS_PRIVATE}};

enum { MAX_SUPERCLASSES = 256 };

typedef struct {
    const char *name;
    DeclaredHost host;
    JclTranslation result;
} TranslateCall;

/* Finds the base class of the kernel, which sets the rule for its own fields. */
static OwnFields own_fields_of(Hierarchy *hierarchy, const char *name)
{
    Arena *arena = hierarchy->arena;
    const Outline *outline = hierarchy_outline(hierarchy, name);
    if (!outline)
        fail(arena->failure, FAILURE_BAD_INPUT, "cannot find the class %s", syntax_dotted_name(arena, name));
    for (int depth = 0; depth < MAX_SUPERCLASSES; depth++) {
        const char *super_name = outline->super_name;
        if (!super_name || text_starts_with(super_name, "java/"))
            fail(arena->failure, FAILURE_BAD_INPUT,
                 "%s is not a kernel: it extends neither jcl.Kernel nor Aparapi's Kernel",
                 syntax_dotted_name(arena, name));
        for (size_t i = 0; i < COUNT_OF(kernel_bases); i++)
            if (strcmp(super_name, kernel_bases[i].name) == 0)
                return kernel_bases[i].own_fields;
        outline = hierarchy_outline(hierarchy, super_name);
        if (!outline)
            fail(arena->failure, FAILURE_MISSING_CLASS, "cannot find %s, a superclass of %s",
                 syntax_dotted_name(arena, super_name), syntax_dotted_name(arena, name));
    }
    fail(arena->failure, FAILURE_BAD_INPUT, "%s has more than %d superclasses, or is its own",
         syntax_dotted_name(arena, name), MAX_SUPERCLASSES);
}

static void check_assumptions(Hierarchy *hierarchy, const JclOptions *options)
{
    Arena *arena = hierarchy->arena;
    for (uint32_t i = 0; i < options->assumptions.count; i++) {
        Assumption assumption = options->assumptions.items[i];
        const Outline *outline = hierarchy_outline(hierarchy, assumption.class_name);
        if (!outline || !outline_is_concrete(outline) ||
            !hierarchy_is_subtype(hierarchy, assumption.class_name, assumption.type))
            fail(
                arena->failure, FAILURE_BAD_INPUT, "the assumed class %s is not a known, concrete kind of %s",
                syntax_dotted_name(arena, assumption.class_name), syntax_dotted_name(arena, assumption.type));
    }
}

static void run(void *data)
{
    TranslateCall *call = data;
    Hierarchy *hierarchy = call->host.hierarchy;
    Failure *failure = hierarchy->arena->failure;
    const JclOptions *options = call->host.options;
    check_assumptions(hierarchy, options);

    IrDump dump = {options->tracer ? "all" : NULL, options->tracer, options->tracer_data};
    TranslateOptions request = {.class_name = call->name,
                                .own_fields = own_fields_of(hierarchy, call->name),
                                .hands_back = options->hands_back,
                                .dump = dump};
#ifndef NDEBUG
    request.validate = true;
#endif
    const Outline *kernel = hierarchy_outline(hierarchy, call->name);
    if (!outline_is_concrete(kernel))
        fail(failure, FAILURE_BAD_INPUT, "%s is abstract: name one of its subclasses",
             syntax_dotted_name(hierarchy->arena, call->name));
    Host host = declared_host(&call->host);
    call->result.translation = translate(&host, &request, failure);
    if (!call->result.translation)
        failure_resume(failure);
    loop_preview_check(hierarchy->arena, kernel, call->result.translation);
    VariantRequest variant = {.target = api_portable_target, .dump = dump};
    call->result.variant = variant_new(call->result.translation, &variant, failure);
    if (!call->result.variant)
        failure_resume(failure);
}

static void release(const JclTranslation *translation)
{
    if (translation->variant)
        variant_free(translation->variant);
    if (translation->translation)
        translation_free(translation->translation);
}

/* The translator knows where it asked, and only the host knows why there was no answer. */
static void report(JclError **error, Failure *failure, const DeclaredHost *host)
{
    JclErrorKind kind = error_kind_of(failure);
    if (host->unknown_type && kind == JCL_ERROR_UNSUPPORTED) {
        kind = JCL_ERROR_UNKNOWN_TYPE;
        (void)snprintf(failure->reason, sizeof failure->reason, "%s", host->unknown_type);
        failure->advice[0] = '\0';
    }
    error_report(error, kind, failure);
}

JclTranslation *jcl_translate(const JclClasses *classes, const char *name, const JclOptions *options,
                              JclError **error)
{
    static const JclOptions defaults;
    Failure failure = {.kind = FAILURE_NO_MEMORY, .reason = "out of memory"};
    Arena arena = {.failure = &failure};
    Hierarchy hierarchy = {.arena = &arena, .classes = classes};
    TranslateCall call = {.name = name,
                          .host = {.hierarchy = &hierarchy, .options = options ? options : &defaults}};

    JclTranslation *translation = malloc(sizeof *translation);
    if (translation && failure_guard(&failure, run, &call)) {
        *translation = call.result;
    } else {
        report(error, &failure, &call.host);
        release(&call.result);
        free(translation);
        translation = NULL;
    }
    arena_release(&arena);
    return translation;
}

const char *jcl_translation_source(const JclTranslation *translation)
{
    return translation->variant->source;
}

const char *jcl_translation_kernel_name(const JclTranslation *translation)
{
    return translation->variant->kernel_name;
}

void jcl_translation_free(JclTranslation *translation)
{
    if (translation)
        release(translation);
    free(translation);
}

const char *jcl_version(void)
{
    return JCL_VERSION;
}
