/* Shared libraries on Windows. */
#include "os/library.h"

#include "os/windows/win32.h"

#include <string.h>

enum { ERROR_BYTES = 1024, REASON_LENGTH = 256 };

static _Thread_local char latest_error[ERROR_BYTES];

static void note_error(const char *name, DWORD code)
{
    wchar_t reason[REASON_LENGTH] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, reason, REASON_LENGTH, NULL);
    (void)snprintf(latest_error, sizeof latest_error, "%s: %s(error %lu)", name, win32_narrow(reason).chars,
                   code);
}

/* A bare name is looked for only beside the program and among the system's libraries, since anybody may have
 * left one in the current folder. */
void *library_open(const char *name)
{
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = strpbrk(name, FOLDER_SEPARATORS)
                          ? LoadLibraryExW(win32_path(name, NULL).chars, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                          : LoadLibraryExW(win32_widen(name).chars, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library)
        note_error(name, GetLastError());
    SetThreadErrorMode(mode, NULL);
    return library;
}

const char *library_error(void)
{
    return latest_error;
}

void *library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

bool library_holds(const char *part_of_path, const void *address)
{
    HMODULE library;
    WideText path;
    return address &&
           GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              address, &library) &&
           GetModuleFileNameW(library, path.chars, MAX_PATH_BYTES) &&
           strstr(win32_narrow(path.chars).chars, part_of_path);
}
