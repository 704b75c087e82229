/* What the files for Windows share: its header, and its UTF-16. */
#ifndef JCL_OS_WINDOWS_WIN32_H
#define JCL_OS_WINDOWS_WIN32_H

#include "os/files.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Each is empty if the text does not fit, and so names no file. */
typedef struct {
    wchar_t chars[MAX_PATH_BYTES];
} WideText;

typedef struct {
    char chars[MAX_PATH_BYTES];
} NarrowText;

WideText win32_widen(const char *text);
NarrowText win32_narrow(const wchar_t *text);
/* The absolute path of a file, in a form that may be longer than 260 characters. `name` may be null. */
WideText win32_path(const char *path, const char *name);
/* Opens a file or folder that exists, and lets others do as they like with it meanwhile. */
HANDLE win32_open(const wchar_t *path, DWORD access, bool follows_links);
/* Returns false if the folder cannot be listed. */
bool win32_list(const char *folder, void (*visit)(void *data, const WIN32_FIND_DATAW *entry), void *data);

#endif
