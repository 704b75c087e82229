/* Commands on Windows. */
#include "os/command.h"

#include "os/windows/win32.h"

#include <errno.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

/* If memory runs out, the words stay in the system's code page. */
void command_start(int *count, char ***words)
{
    /* Or else a program would be looked for in the current folder first. */
    SetEnvironmentVariableW(L"NoDefaultCurrentDirectoryInExePath", L"1");
    int wide_count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    char **narrow = wide ? calloc((size_t)wide_count + 1, sizeof *narrow) : NULL;
    for (int i = 0; narrow && i < wide_count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        narrow[i] = malloc((size_t)size);
        if (!narrow[i] || !WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, narrow[i], size, NULL, NULL))
            narrow = NULL;
    }
    LocalFree(wide);
    if (narrow) {
        *count = wide_count;
        *words = narrow;
    }
}

bool command_own_path(char *path, size_t room)
{
    WideText wide;
    return GetModuleFileNameW(NULL, wide.chars, MAX_PATH_BYTES) &&
           WideCharToMultiByte(CP_UTF8, 0, wide.chars, -1, path, (int)room, NULL, NULL);
}

static HANDLE inheritable(FILE *file)
{
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file));
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

int command_run(char *const *words, FILE *input, FILE *output, bool *has_succeeded)
{
    char line[MAX_PATH_BYTES];
    size_t used = 0;
    for (; *words; words++) {
        /* No path of a file has a quote or ends with a backslash, so there is nothing to escape. */
        if (!**words || strchr(*words, '"') || (*words)[strlen(*words) - 1] == '\\')
            return EINVAL;
        used += (size_t)snprintf(line + used, sizeof line - used, "\"%s\" ", *words);
        if (used >= sizeof line)
            return E2BIG;
    }
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable(input),
                          .hStdOutput = inheritable(output),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    WideText wide = win32_widen(used ? line : "");
    if (!CreateProcessW(NULL, wide.chars, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
        return GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
    DWORD status;
    WaitForSingleObject(child.hProcess, INFINITE);
    *has_succeeded = GetExitCodeProcess(child.hProcess, &status) && status == 0;
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return 0;
}
