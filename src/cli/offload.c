/* Translates the loops of a class's @Offload methods. */
#include "cli/offload.h"

#include "cli/java.h"
#include "cli/report.h"

#include <string.h>

/* One way to run a loop, in the order in which jcl.rewriter.Preview writes its parts. */
typedef struct {
    uint32_t dimensions; /* 0 if there is no kernel */
    bool is_last;        /* of its loop */
    const char *method;
    Diagnostic obstacle; /* without one, only the loop's place */
    Bytes kernel;
} Attempt;

typedef struct {
    Arena *arena;
    Bytes rest;
} Reader;

static const uint8_t *take(Reader *reader, size_t size)
{
    if (size > reader->rest.size)
        fail(reader->arena->failure, FAILURE_BAD_INPUT,
             "jcl.jar's answer is cut short; is it of this version?");
    reader->rest = (Bytes){reader->rest.bytes + size, reader->rest.size - size};
    return reader->rest.bytes - size;
}

static uint32_t read_number(Reader *reader)
{
    const uint8_t *bytes = take(reader, 4);
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static Bytes read_bytes(Reader *reader)
{
    uint32_t size = read_number(reader);
    return (Bytes){take(reader, size), size};
}

static const char *read_text(Reader *reader)
{
    Bytes text = read_bytes(reader);
    return arena_string(reader->arena, (const char *)text.bytes, text.size);
}

static Attempt read_attempt(Reader *reader)
{
    Attempt attempt = {.dimensions = read_number(reader), .obstacle.calls = ""};
    attempt.is_last = read_number(reader);
    attempt.method = read_text(reader);
    attempt.obstacle.file = read_text(reader);
    attempt.obstacle.line = (int)read_number(reader);
    attempt.obstacle.reason = read_text(reader);
    attempt.obstacle.advice = read_text(reader);
    attempt.kernel = read_bytes(reader);
    return attempt;
}

bool offload_has_methods(Bytes class_file)
{
    static const char annotation[] = "Ljcl/Offload;";
    for (size_t at = 0; at + strlen(annotation) <= class_file.size; at++)
        if (memcmp(class_file.bytes + at, annotation, strlen(annotation)) == 0)
            return true;
    return false;
}

static void add_source(Text *output, const Attempt *attempt, const JclTranslation *translation)
{
    text_format(output, "%s// The loop at line %d of %s, in %u dimension%s.\n%s", output->length ? "\n" : "",
                attempt->obstacle.line, attempt->method, attempt->dimensions,
                attempt->dimensions == 1 ? "" : "s", jcl_translation_source(translation));
}

/* Returns whether the attempt has given its OpenCL C. */
static bool translate_attempt(ClassPath *path, const Attempt *attempt, const JclOptions *options,
                              Text *output, JclError **error)
{
    if (!attempt->dimensions)
        return false;
    const char *name = jcl_classes_add(path->classes, attempt->kernel.bytes, attempt->kernel.size, error);
    JclTranslation *translation = name ? jcl_translate(path->classes, name, options, error) : NULL;
    if (!translation)
        return false;
    add_source(output, attempt, translation);
    jcl_translation_free(translation);
    return true;
}

bool offload_translate_loops(ClassPath *path, Bytes class_file, const JclOptions *options,
                             Strings source_folders, Text *output)
{
    Reader reader = {path->arena, cli_run_jar(path->arena, "--preview", class_file)};
    Bytes rewritten = read_bytes(&reader);
    if (!jcl_classes_add(path->classes, rewritten.bytes, rewritten.size, NULL))
        fail(path->arena->failure, FAILURE_BAD_INPUT, "the class file is damaged");
    bool all_have_source = reader.rest.size > 0;
    if (!all_have_source)
        report_problem("no @Offload method of the class has a loop");
    for (bool is_settled = false; reader.rest.size > 0;) {
        Attempt attempt = read_attempt(&reader);
        JclError *error = NULL;
        bool has_source = is_settled || translate_attempt(path, &attempt, options, output, &error);
        if (!has_source && attempt.is_last) {
            report_diagnostic(path->arena, error ? report_diagnostic_of(error) : attempt.obstacle,
                              source_folders);
            all_have_source = false;
        }
        is_settled = has_source && !attempt.is_last;
        jcl_error_free(error);
        class_path_check(path);
    }
    return all_have_source;
}
