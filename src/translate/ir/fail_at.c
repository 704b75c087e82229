/* Failures that name a line of Java and the calls that lead to it. */
#include "translate/ir/ir.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void note_file(Failure *failure, const SourcePoint *source)
{
    const char *slash = strrchr(source->class_name, '/');
    int package_length = slash ? (int)(slash + 1 - source->class_name) : 0;
    if (source->file)
        (void)snprintf(failure->file, sizeof failure->file, "%.*s%s", package_length, source->class_name,
                       source->file);
    failure->line = source->line;
}

static void note_chain(Failure *failure, const SourcePoint *source)
{
    for (size_t used = 0; source && used + 1 < sizeof failure->chain; source = source->caller) {
        char line[16] = "";
        if (source->file && source->line)
            (void)snprintf(line, sizeof line, ":%d", source->line);
        (void)snprintf(failure->chain + used, sizeof failure->chain - used, "%s.%s(%s%s)%s",
                       source->class_name, source->method_name,
                       source->file ? source->file : "Unknown Source", line, source->caller ? "\n" : "");
        for (; failure->chain[used]; used++)
            if (failure->chain[used] == '/')
                failure->chain[used] = '.';
    }
}

_Noreturn void fail_at(Failure *failure, FailureKind kind, const SourcePoint *source, const char *advice,
                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure->reason, sizeof failure->reason, format, arguments);
    va_end(arguments);
    (void)snprintf(failure->advice, sizeof failure->advice, "%s", advice ? advice : "");
    if (source) {
        note_file(failure, source);
        note_chain(failure, source);
    }
    failure->kind = kind;
    failure_resume(failure);
}
