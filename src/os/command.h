/* What a command needs of the system, and a library does not. */
#ifndef JCL_OS_COMMAND_H
#define JCL_OS_COMMAND_H

#include "os/files.h"

/* On Windows, replaces main's words with ones in UTF-8, which last until the process ends. */
void command_start(int *count, char ***words);
/* The path of the running program. False if it is unknown or does not fit. */
bool command_own_path(char *path, size_t room);
/* Runs a program, from the PATH if need be, with those files as its standard input and output, and waits.
 * Returns 0, or why it did not run as an errno. */
int command_run(char *const *words, FILE *input, FILE *output, bool *has_succeeded);

#endif
