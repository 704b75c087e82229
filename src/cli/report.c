/* Prints refusals and errors as a compiler does, with the line of Java that caused them. */
#include "cli/report.h"

#include "cli/files.h"

#include <stdio.h>
#include <string.h>

enum { MAX_QUOTED_BYTES = 4096 };

/* Names come from class files, so they may hold characters that would command the terminal. */
static void print_line(const char *label, const char *text, size_t length)
{
    fputs(label, stderr);
    for (size_t i = 0; i < length; i++) {
        bool is_control = ((unsigned char)text[i] < ' ' && text[i] != '\t') || text[i] == '\x7f';
        fputc(is_control ? '?' : text[i], stderr);
    }
    fputc('\n', stderr);
}

static void print_text(const char *label, const char *text)
{
    if (*text)
        print_line(label, text, strlen(text));
}

void report_problem(const char *message)
{
    print_text("jcl-translate: ", message);
}

/* `file` is such as com/acme/Squares.java. Small programs often keep it outside its package's folder. */
static const char *find_source(Arena *arena, const char *file, Strings folders)
{
    const char *slash = strrchr(file, '/');
    const char *names[] = {file, slash ? slash + 1 : file};
    for (size_t k = 0; k < COUNT_OF(names) && path_is_confined(file); k++) {
        for (uint32_t i = 0; i < folders.count; i++) {
            const char *path = arena_format(arena, "%s/%s", folders.items[i], names[k]);
            if (path_is_regular_file(path))
                return path;
        }
    }
    return NULL;
}

static void quote_line(Arena *arena, const char *path, int number)
{
    const char *label = arena_format(arena, "%5d | ", number);
    FILE *file = file_open(path, false);
    if (!file)
        return;
    for (int current = 1, byte = 0; current < number && byte != EOF; current += byte == '\n')
        byte = fgetc(file);
    char line[MAX_QUOTED_BYTES];
    if (fgets(line, sizeof line, file))
        print_line(label, line, strcspn(line, "\r\n"));
    fclose(file);
}

static const char *advice_for(const JclError *error)
{
    switch (jcl_error_kind(error)) {
    case JCL_ERROR_MISSING_CLASS:
        return "add the folder or jar that holds it with -cp; the JDK's classes are in its "
               "jmods/java.base.jmod";
    case JCL_ERROR_UNKNOWN_TYPE:
        return "name its class with --assume TYPE=CLASS, and supply that class with -cp";
    case JCL_ERROR_INTERNAL: return "this is a bug in jcl, or a class file that a JVM would reject";
    default: return jcl_error_advice(error);
    }
}

Diagnostic report_diagnostic_of(const JclError *error)
{
    return (Diagnostic){jcl_error_file(error), jcl_error_line(error), jcl_error_message(error),
                        jcl_error_calls(error), advice_for(error)};
}

void report_diagnostic(Arena *arena, Diagnostic diagnostic, Strings source_folders)
{
    bool has_line = *diagnostic.file && diagnostic.line > 0;
    const char *place = *diagnostic.file ? diagnostic.file : "jcl-translate";
    if (has_line)
        place = arena_format(arena, "%s:%d", diagnostic.file, diagnostic.line);
    print_text("", arena_format(arena, "%s: error: %s", place, diagnostic.reason));

    const char *source = has_line ? find_source(arena, diagnostic.file, source_folders) : NULL;
    if (source)
        quote_line(arena, source, diagnostic.line);
    for (const char *call = diagnostic.calls; *call;) {
        size_t length = strcspn(call, "\n");
        print_line("    at ", call, length);
        call += length + (call[length] == '\n');
    }
    print_text("advice: ", diagnostic.advice);
}
