/* The command line of jcl-translate. */
#ifndef JCL_CLI_ARGUMENTS_H
#define JCL_CLI_ARGUMENTS_H

#include "base/text.h"

typedef enum { COMMAND_TRANSLATE, COMMAND_DEVICES, COMMAND_HELP, COMMAND_VERSION } Command;

typedef struct {
    Command command;
    const char *kernel; /* a class file, or a class's name */
    Strings class_path, source_path;
    Strings assumptions; /* each TYPE=CLASS */
    const char *output;  /* or null */
    const char *dump;    /* a pass's name, "all" or null */
} Arguments;

extern const char arguments_usage_text[];

/* Fails through the arena if they make no sense. */
Arguments arguments_parse(Arena *arena, int count, char **words);

#endif
