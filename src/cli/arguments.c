/* Parses the command line of jcl-translate, and holds its usage text. */
#include "cli/arguments.h"

#include "cli/files.h"

#include <string.h>

const char arguments_usage_text[] =
    "usage: jcl-translate [OPTION...] FILE.class\n"
    "       jcl-translate [OPTION...] -cp PATH CLASS\n"
    "       jcl-translate --devices\n"
    "\n"
    "Prints the OpenCL C for a subclass of jcl.Kernel or of Aparapi's Kernel,\n"
    "or for the loops of a class's @Offload methods.\n"
    "\n"
    "  -cp, --class-path PATH  folders, jars, wars and jmods with classes, separated by '" PATH_LIST_SEPARATOR
    "'\n"
    "      --source-path PATH  folders to find the Java source in, for quoting it in errors\n"
    "      --assume TYPE=CLASS take what is declared as TYPE to be a CLASS; may be repeated\n"
    "  -o, --output FILE       write to FILE; '-', the default, is the standard output\n"
    "      --dump-ir PASS      print the intermediate representation after PASS instead;\n"
    "                          'all' prints it after every pass\n"
    "      --devices           list the OpenCL devices, the preferred one first\n"
    "  -h, --help              show this text\n"
    "      --version           show the version\n"
    "\n"
    "Examples:\n"
    "  jcl-translate Squares.class\n"
    "  jcl-translate -cp app.jar com.acme.Squares -o squares.cl\n"
    "\n"
    "The exit status is 0 for success, 1 if the kernel cannot be translated or there is no\n"
    "device to list, and 2 for bad input or usage.\n";

#define SEE_HELP " (see jcl-translate --help)"

typedef struct {
    Arena *arena;
    char **next; /* ends with null */
    const char *word;
} Parser;

static bool is_flag(const Parser *parser, const char *name)
{
    return strcmp(parser->word, name) == 0;
}

/* If the current word is this option, takes its value: the next word, or what follows "=" in a long one. */
static bool takes_value(Parser *parser, const char *name, const char **value)
{
    size_t length = strlen(name);
    if (name[1] == '-' && text_starts_with(parser->word, name) && parser->word[length] == '=')
        *value = parser->word + length + 1;
    else if (is_flag(parser, name))
        *value = *parser->next ? *parser->next++ : "";
    else
        return false;
    if (!**value)
        fail(parser->arena->failure, FAILURE_BAD_INPUT, "%s needs a value" SEE_HELP, name);
    return true;
}

/* As for java, an empty entry is the current folder. */
static void add_path(Arena *arena, Strings *entries, const char *path)
{
    for (const char *entry = path; entry;) {
        const char *end = entry + strcspn(entry, PATH_LIST_SEPARATOR);
        VECTOR_PUSH(arena, entries, end == entry ? "." : arena_string(arena, entry, (size_t)(end - entry)));
        entry = *end ? end + 1 : NULL;
    }
}

static void parse_option(Parser *parser, Arguments *arguments)
{
    Arena *arena = parser->arena;
    const char *value = NULL;
    if (is_flag(parser, "-h") || is_flag(parser, "--help"))
        arguments->command = COMMAND_HELP;
    else if (is_flag(parser, "--version"))
        arguments->command = COMMAND_VERSION;
    else if (is_flag(parser, "--devices"))
        arguments->command = COMMAND_DEVICES;
    else if (takes_value(parser, "-cp", &value) || takes_value(parser, "--class-path", &value))
        add_path(arena, &arguments->class_path, value);
    else if (takes_value(parser, "--source-path", &value))
        add_path(arena, &arguments->source_path, value);
    else if (takes_value(parser, "--assume", &value))
        VECTOR_PUSH(arena, &arguments->assumptions, value);
    else if (takes_value(parser, "-o", &value) || takes_value(parser, "--output", &value))
        arguments->output = strcmp(value, "-") == 0 ? NULL : value;
    else if (takes_value(parser, "--dump-ir", &value))
        arguments->dump = value;
    else
        fail(arena->failure, FAILURE_BAD_INPUT, "unknown option %s" SEE_HELP, parser->word);
}

static bool is_archive_name(const char *path)
{
    return text_ends_with(path, ".jar") || text_ends_with(path, ".war") || text_ends_with(path, ".jmod");
}

/* An input can have any name: a jar that starts with a script often has no suffix. */
static bool is_java_file(const Arguments *arguments, const char *path)
{
    for (uint32_t i = 0; i < arguments->class_path.count; i++)
        if (file_is_same(path, arguments->class_path.items[i]))
            return true;
    return file_is_same(path, arguments->kernel) || is_archive_name(path) || text_ends_with(path, ".class") ||
           text_ends_with(path, ".java");
}

static void check_translation(Failure *failure, const Arguments *arguments)
{
    const char *kernel = arguments->kernel;
    const char *output = arguments->output;
    if (!kernel)
        fail(failure, FAILURE_BAD_INPUT, "name a class file, or a class and its -cp" SEE_HELP);
    if (is_archive_name(kernel))
        fail(failure, FAILURE_BAD_INPUT, "name the kernel in that jar: jcl-translate -cp %s CLASS", kernel);
    if (text_ends_with(kernel, ".java"))
        fail(failure, FAILURE_BAD_INPUT, "%s is source: compile it with javac -g, and name the class file",
             kernel);
    if (output && is_java_file(arguments, output))
        fail(failure, FAILURE_BAD_INPUT, "will not write OpenCL C over %s: -o names the output", output);
}

Arguments arguments_parse(Arena *arena, int count, char **words)
{
    Arguments arguments = {0};
    Parser parser = {.arena = arena, .next = words + (count > 0)};
    bool has_options = true;
    while (*parser.next) {
        parser.word = *parser.next++;
        if (has_options && is_flag(&parser, "--"))
            has_options = false;
        else if (has_options && parser.word[0] == '-')
            parse_option(&parser, &arguments);
        else if (arguments.kernel)
            fail(arena->failure, FAILURE_BAD_INPUT,
                 "name one kernel, not both %s and %s; -cp supplies other classes", arguments.kernel,
                 parser.word);
        else
            arguments.kernel = parser.word;
    }
    if (arguments.command == COMMAND_TRANSLATE)
        check_translation(arena->failure, &arguments);
    return arguments;
}
