/* Commands on POSIX. */
#include "os/command.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char **environ;
#endif

void command_start(int *count, char ***words) // NOLINT(readability-non-const-parameter)
{
    (void)count;
    (void)words;
}

bool command_own_path(char *path, size_t room)
{
#ifdef __APPLE__
    char link[MAX_PATH_BYTES];
    if (_NSGetExecutablePath(link, &(uint32_t){sizeof link}) != 0)
        return false;
#else
    const char *link = "/proc/self/exe";
#endif
    char *real = realpath(link, NULL);
    bool fits = real && (size_t)snprintf(path, room, "%s", real) < room;
    free(real);
    return fits;
}

int command_run(char *const *words, FILE *input, FILE *output, bool *has_succeeded)
{
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem)
        return problem;
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t process = 0;
    problem = posix_spawnp(&process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    if (!problem && waitpid(process, &status, 0) < 0)
        return errno;
    *has_succeeded = status == 0;
    return problem;
}
