/* Converts text and paths, and opens and lists what they name. */
#include "os/windows/win32.h"

#include <wchar.h>

WideText win32_widen(const char *text)
{
    WideText wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.chars, MAX_PATH_BYTES))
        wide.chars[0] = L'\0';
    return wide;
}

NarrowText win32_narrow(const wchar_t *text)
{
    NarrowText narrow;
    if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow.chars, MAX_PATH_BYTES, NULL, NULL))
        narrow.chars[0] = '\0';
    return narrow;
}

WideText win32_path(const char *path, const char *name)
{
    static const wchar_t LONG_LOCAL[] = L"\\\\?\\", LONG_REMOTE[] = L"\\\\?\\UNC";
    char joined[MAX_PATH_BYTES];
    WideText full = {0};
    DWORD room = MAX_PATH_BYTES - ARRAYSIZE(LONG_REMOTE);
    if ((size_t)snprintf(joined, sizeof joined, name ? "%s\\%s" : "%s", path, name) >= sizeof joined)
        return full;
    DWORD length = GetFullPathNameW(win32_widen(joined).chars, room, full.chars, NULL);
    if (length >= room)
        return (WideText){0};
    bool is_remote = full.chars[0] == L'\\';
    /* A folder must leave room for a short name. */
    if (length < MAX_PATH - sizeof "12345678.123" || (is_remote && wcschr(L"?.", full.chars[2])))
        return full;
    WideText prefixed;
    wcscat(wcscpy(prefixed.chars, is_remote ? LONG_REMOTE : LONG_LOCAL), full.chars + is_remote);
    return prefixed;
}

HANDLE win32_open(const wchar_t *path, DWORD access, bool follows_links)
{
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT), NULL);
}

bool win32_list(const char *folder, void (*visit)(void *data, const WIN32_FIND_DATAW *entry), void *data)
{
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(win32_path(folder, "*").chars, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do
        visit(data, &entry);
    while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}
