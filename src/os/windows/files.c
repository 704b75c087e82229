/* Files on Windows. */
#include "os/files.h"

#include "os/windows/win32.h"

FILE *file_open(const char *path, bool is_for_writing)
{
    return _wfopen(win32_path(path, NULL).chars, is_for_writing ? L"wbN" : L"rbN");
}

static bool examine(const char *path, bool follows_links, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE file = win32_open(win32_path(path, NULL).chars, FILE_READ_ATTRIBUTES, follows_links);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool is_known = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return is_known;
}

FileKind file_kind(const char *path, bool follows_links)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (!examine(path, follows_links, &facts))
        return FILE_ABSENT;
    if (!follows_links && facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return FILE_OTHER;
    return facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

bool file_is_same(const char *path, const char *other_path)
{
    BY_HANDLE_FILE_INFORMATION one, other;
    return examine(path, true, &one) && examine(other_path, true, &other) &&
           one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

typedef struct {
    void (*visit)(void *data, const char *name);
    void *data;
} Visitor;

static void visit_name(void *data, const WIN32_FIND_DATAW *entry)
{
    const Visitor *visitor = data;
    visitor->visit(visitor->data, win32_narrow(entry->cFileName).chars);
}

/* NTFS keeps names in order. */
bool folder_visit(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    return win32_list(path, visit_name, &(Visitor){visit, data});
}
