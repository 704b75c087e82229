/* jcl-translate: class files or jars in, OpenCL C out. It translates through the public C API alone. */
#include "cli/arguments.h"
#include "cli/class_path.h"
#include "cli/devices.h"
#include "cli/offload.h"
#include "cli/report.h"
#include "os/command.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_DONE = 0, EXIT_CANNOT = 1, EXIT_BAD_INPUT = 2 };
enum { PASS_LIST_BYTES = 4096 };

/* Everything that must be released, however the run ends. */
typedef struct {
    Failure failure;
    Arena arena;
    int word_count;
    char **words;
    Arguments arguments;
    ClassPath class_path;
    JclOptions *options;
    JclTranslation *translation;
    JclError *error;
    FILE *output;
    char passes_seen[PASS_LIST_BYTES];
    bool has_dumped;
    int status;
} Run;

static _Noreturn void fail_to_write(Run *run)
{
    const char *name = run->arguments.output ? run->arguments.output : "the output";
    fail(&run->failure, FAILURE_BAD_INPUT, "cannot write %s: %s", name, strerror(errno));
}

/* The file is opened only once there is something to put in it, so that a failure leaves an old one alone. */
static FILE *output_of(Run *run)
{
    if (!run->output)
        run->output = run->arguments.output ? file_open(run->arguments.output, true) : stdout;
    return run->output;
}

/* Each name in the list follows a comma and a space. */
static bool is_listed(const char *list, const char *name)
{
    for (size_t length; *list; list += length) {
        list += strspn(list, ", ");
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

/* Called from within the library, so it must not fail. */
static void trace(void *data, const char *pass, const char *ir)
{
    Run *run = data;
    size_t used = strlen(run->passes_seen);
    if (!is_listed(run->passes_seen, pass))
        (void)snprintf(run->passes_seen + used, sizeof run->passes_seen - used, ", %s", pass);
    if (strcmp(run->arguments.dump, pass) != 0 && strcmp(run->arguments.dump, "all") != 0)
        return;
    run->has_dumped = true;
    if (output_of(run))
        fprintf(run->output, "; after %s\n%s\n", pass, ir);
}

static void set_options(Run *run)
{
    run->options = jcl_options_new();
    bool has_memory = run->options != NULL;
    for (uint32_t i = 0; has_memory && i < run->arguments.assumptions.count; i++) {
        const char *text = run->arguments.assumptions.items[i];
        const char *equals = strchr(text, '=');
        if (!equals || equals == text || !equals[1])
            fail(&run->failure, FAILURE_BAD_INPUT, "--assume takes TYPE=CLASS, not %s", text);
        const char *type = arena_string(&run->arena, text, (size_t)(equals - text));
        has_memory = jcl_options_assume(run->options, class_path_resolve(&run->class_path, type),
                                        class_path_resolve(&run->class_path, equals + 1), NULL);
    }
    if (!has_memory)
        fail(&run->failure, FAILURE_NO_MEMORY, "out of memory");
    if (run->arguments.dump)
        jcl_options_trace(run->options, trace, run);
}

/* Those that the user named, then the places where sources usually are. */
static Strings source_folders(Run *run)
{
    static const char *const usual[] = {".", "src", "src/main/java"};
    Strings folders = run->arguments.source_path;
    for (uint32_t i = 0; i < run->class_path.entries.count; i++)
        if (run->class_path.entries.items[i].folder)
            VECTOR_PUSH(&run->arena, &folders, run->class_path.entries.items[i].folder);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        VECTOR_PUSH(&run->arena, &folders, usual[i]);
    return folders;
}

/* Writes what was asked for, and returns the exit status. */
static int write_result(Run *run, const char *source)
{
    const char *pass = run->arguments.dump;
    if (pass && !run->has_dumped) {
        /* The list is too long for a Failure. */
        report_problem(arena_format(&run->arena, "no pass is called %s; try all%s", pass, run->passes_seen));
        return EXIT_BAD_INPUT;
    }
    if (!output_of(run))
        fail_to_write(run);
    if (!pass)
        fputs(source, run->output);
    return EXIT_DONE;
}

static int translate_offloaded(Run *run)
{
    ClassPath *path = &run->class_path;
    Text sources = {.arena = &run->arena};
    bool all_have_source =
        offload_translate_loops(path, path->kernel, run->options, source_folders(run), &sources);
    int status = sources.length ? write_result(run, text_string(&sources)) : EXIT_DONE;
    return status == EXIT_DONE && !all_have_source ? EXIT_CANNOT : status;
}

static int translate_kernel(Run *run)
{
    const Arguments *arguments = &run->arguments;
    class_path_open(&run->class_path);
    for (uint32_t i = 0; i < arguments->class_path.count; i++)
        class_path_add(&run->class_path, arguments->class_path.items[i]);
    const char *name = class_path_find_kernel(&run->class_path, arguments->kernel);
    set_options(run);

    run->translation = jcl_translate(run->class_path.classes, name, run->options, &run->error);
    class_path_check(&run->class_path);
    if (!run->translation) {
        bool is_no_kernel = jcl_error_kind(run->error) == JCL_ERROR_BAD_INPUT ||
                            jcl_error_kind(run->error) == JCL_ERROR_MISSING_CLASS;
        if (is_no_kernel && offload_has_methods(run->class_path.kernel))
            return translate_offloaded(run);
        if (jcl_error_kind(run->error) == JCL_ERROR_BAD_INPUT)
            fail(&run->failure, FAILURE_BAD_INPUT, "%s", jcl_error_message(run->error));
        report_diagnostic(&run->arena, report_diagnostic_of(run->error), source_folders(run));
        return EXIT_CANNOT;
    }
    return write_result(run, jcl_translation_source(run->translation));
}

static void run_command(void *data)
{
    Run *run = data;
    run->arguments = arguments_parse(&run->arena, run->word_count, run->words);
    switch (run->arguments.command) {
    case COMMAND_TRANSLATE: run->status = translate_kernel(run); break;
    case COMMAND_DEVICES: run->status = cli_list_devices() ? EXIT_DONE : EXIT_CANNOT; break;
    case COMMAND_HELP: fputs(arguments_usage_text, stdout); break;
    case COMMAND_VERSION: printf("jcl-translate %s\n", jcl_version()); break;
    }
    FILE *output = run->output ? run->output : stdout;
    if (fflush(output) != 0 || ferror(output))
        fail_to_write(run);
}

int main(int count, char **words)
{
    command_start(&count, &words);
    Run run = {
        .arena.failure = &run.failure, .class_path.arena = &run.arena, .word_count = count, .words = words};
    if (!failure_guard(&run.failure, run_command, &run)) {
        report_problem(run.failure.reason);
        run.status = run.failure.kind == FAILURE_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_CANNOT;
    }
    if (run.output && run.output != stdout)
        fclose(run.output);
    jcl_error_free(run.error);
    jcl_translation_free(run.translation);
    jcl_options_free(run.options);
    class_path_close(&run.class_path);
    arena_release(&run.arena);
    return run.status;
}
