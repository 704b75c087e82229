/* Starts a JVM on jcl.jar, for the work of the command-line tool that is written in Java. */
#include "cli/java.h"

#include "os/command.h"
#include "os/process.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Arena *arena;
    char *words[5];
    Bytes input, output;
    FILE *input_file, *output_file;
} Child;

/* It lies beside the command in a build, and under the same prefix once installed. */
static char *find_jar(Arena *arena)
{
    static const char *const places[] = {"jcl.jar", "../share/java/jcl.jar"};
    char command[MAX_PATH_BYTES];
    bool is_known = command_own_path(command, sizeof command);
    for (size_t i = 0; is_known && i < COUNT_OF(places); i++) {
        char *jar =
            arena_format(arena, "%.*s%s", (int)(path_last_part(command) - command), command, places[i]);
        if (path_is_regular_file(jar))
            return jar;
    }
    fail(arena->failure, FAILURE_BAD_INPUT,
         "@Offload methods need jcl.jar, beside this command or in ../share/java");
}

static void run(void *data)
{
    Child *child = data;
    Failure *failure = child->arena->failure;
    if (!child->input_file || !child->output_file ||
        fwrite(child->input.bytes, 1, child->input.size, child->input_file) != child->input.size ||
        fseek(child->input_file, 0, SEEK_SET) != 0)
        fail(failure, FAILURE_BAD_INPUT, "cannot write a temporary file: %s", strerror(errno));
    bool has_succeeded = false;
    int problem = command_run(child->words, child->input_file, child->output_file, &has_succeeded);
    if (problem)
        fail(failure, FAILURE_BAD_INPUT,
             "@Offload methods need Java 17 or later, in JAVA_HOME or the PATH; cannot run %s: %s",
             child->words[0], strerror(problem));
    if (fseek(child->output_file, 0, SEEK_SET) != 0)
        fail(failure, FAILURE_BAD_INPUT, "cannot read a temporary file: %s", strerror(errno));
    child->output = path_read_rest(child->arena, child->output_file, "jcl.jar's answer");
    if (!has_succeeded)
        fail(failure, FAILURE_BAD_INPUT, "cannot rewrite the class: %.*s",
             (int)strcspn((const char *)child->output.bytes, "\n"), (const char *)child->output.bytes);
}

Bytes cli_run_jar(Arena *arena, const char *option, Bytes input)
{
    char home[MAX_PATH_BYTES];
    char *java =
        process_variable("JAVA_HOME", home, sizeof home) ? arena_format(arena, "%s/bin/java", home) : "java";
    Child child = {.arena = arena, .words = {java, "-jar", find_jar(arena), (char *)option}, .input = input};
    child.input_file = tmpfile();
    child.output_file = tmpfile();
    bool has_run = failure_guard(arena->failure, run, &child);
    if (child.input_file)
        fclose(child.input_file);
    if (child.output_file)
        fclose(child.output_file);
    if (!has_run)
        failure_resume(arena->failure);
    return child.output;
}
