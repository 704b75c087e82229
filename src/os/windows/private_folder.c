/* Private folders on Windows. One is held by its path, so that the user can delete it at any time. Another in
 * its place does no harm, because the owner and the access list of each file are checked as it is read. */
#include "os/files.h"

#include "os/clock.h"
#include "os/windows/win32.h"

#include <aclapi.h>
#include <inttypes.h>
#include <sddl.h>
#include <stdlib.h>

typedef struct {
    NarrowText path;
    union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    SECURITY_ATTRIBUTES only_for_user;
} Folder;

static Folder *folder_of(PrivateFolder folder)
{
    return private_folder_is_open(folder) ? (Folder *)folder.handle : NULL;
}

/* Administrators can do anything anyway, and own what an elevated program makes. */
static bool is_trusted(const Folder *folder, PSID someone)
{
    return EqualSid(someone, folder->user.token.User.Sid) || IsWellKnownSid(someone, WinLocalSystemSid) ||
           IsWellKnownSid(someone, WinBuiltinAdministratorsSid) ||
           IsWellKnownSid(someone, WinCreatorOwnerRightsSid);
}

static bool lets_others_write(const Folder *folder, ACCESS_ALLOWED_ACE *entry)
{
    static const DWORD WRITING = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | WRITE_DAC |
                                 WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    if (entry->Header.AceType == ACCESS_DENIED_ACE_TYPE || entry->Header.AceFlags & INHERIT_ONLY_ACE)
        return false;
    return entry->Mask & WRITING &&
           (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(folder, &entry->SidStart));
}

static bool is_private(const Folder *folder, HANDLE file)
{
    PSID owner;
    ACL *list;
    PSECURITY_DESCRIPTOR security;
    if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                        NULL, &list, NULL, &security) != ERROR_SUCCESS)
        return false;
    /* Without a list, everybody may do everything. */
    bool is_safe = owner && list && is_trusted(folder, owner);
    for (DWORD i = 0; is_safe && i < list->AceCount; i++) {
        void *entry;
        is_safe = GetAce(list, i, &entry) && !lets_others_write(folder, entry);
    }
    LocalFree(security);
    return is_safe;
}

static bool learn_user(Folder *folder)
{
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool is_known = GetTokenInformation(token, TokenUser, &folder->user, sizeof folder->user, &(DWORD){0});
    CloseHandle(token);
    char *user;
    if (!is_known || !ConvertSidToStringSidA(folder->user.token.User.Sid, &user))
        return false;
    /* It inherits nothing, and gives full access to the user and to the system. */
    char rules[MAX_PATH];
    (void)snprintf(rules, sizeof rules, "D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", user);
    LocalFree(user);
    folder->only_for_user.nLength = sizeof folder->only_for_user;
    return ConvertStringSecurityDescriptorToSecurityDescriptorA(
        rules, SDDL_REVISION_1, &folder->only_for_user.lpSecurityDescriptor, NULL);
}

static bool create_and_check(Folder *folder, const char *path)
{
    WideText full = win32_path(path, NULL);
    folder->path = win32_narrow(full.chars);
    for (wchar_t *end = full.chars; *end; end++)
        if (*end == L'\\') {
            *end = L'\0';
            CreateDirectoryW(full.chars, &folder->only_for_user);
            *end = L'\\';
        }
    CreateDirectoryW(full.chars, &folder->only_for_user);
    HANDLE opened = win32_open(full.chars, READ_CONTROL | FILE_LIST_DIRECTORY, true);
    if (opened == INVALID_HANDLE_VALUE)
        return false;
    bool is_fit = file_kind(path, true) == FILE_FOLDER && is_private(folder, opened);
    CloseHandle(opened);
    return is_fit;
}

PrivateFolder private_folder_open(const char *path)
{
    Folder *own = path ? calloc(1, sizeof *own) : NULL;
    PrivateFolder folder = {own ? (intptr_t)own : -1};
    if (own && !(learn_user(own) && create_and_check(own, path)))
        private_folder_close(&folder);
    return folder;
}

void private_folder_close(PrivateFolder *folder)
{
    Folder *own = folder_of(*folder);
    if (own)
        LocalFree(own->only_for_user.lpSecurityDescriptor);
    free(own);
    folder->handle = -1;
}

static uint8_t *read_whole(HANDLE file, int64_t max_bytes, size_t *size)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(file, &facts) || facts.nFileSizeHigh || facts.nFileSizeLow > max_bytes ||
        facts.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT))
        return NULL;
    *size = facts.nFileSizeLow;
    uint8_t *contents = malloc(*size + 1);
    DWORD count;
    if (contents && ReadFile(file, contents, facts.nFileSizeLow, &count, NULL) && count == *size)
        return contents;
    free(contents);
    return NULL;
}

uint8_t *private_folder_read(PrivateFolder folder, const char *name, int64_t max_bytes, size_t *size)
{
    const Folder *own = folder_of(folder);
    HANDLE file =
        own ? win32_open(win32_path(own->path.chars, name).chars, GENERIC_READ | FILE_WRITE_ATTRIBUTES, false)
            : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    uint8_t *contents = is_private(own, file) ? read_whole(file, max_bytes, size) : NULL;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    if (contents)
        SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
    return contents;
}

void private_folder_write(PrivateFolder folder, const char *name, const FilePart *parts, size_t count)
{
    Folder *own = folder_of(folder);
    if (!own)
        return;
    char longer_name[MAX_PATH];
    (void)snprintf(longer_name, sizeof longer_name, "%s.%lu.%" PRIx64, name, GetCurrentThreadId(),
                   (uint64_t)clock_nanos());
    WideText temporary = win32_path(own->path.chars, longer_name);
    HANDLE file = CreateFileW(temporary.chars, GENERIC_WRITE, 0, &own->only_for_user, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < count; i++) {
        DWORD written;
        is_whole =
            WriteFile(file, parts[i].bytes, (DWORD)parts[i].size, &written, NULL) && written == parts[i].size;
    }
    if (!CloseHandle(file) || !is_whole ||
        !MoveFileExW(temporary.chars, win32_path(own->path.chars, name).chars, MOVEFILE_REPLACE_EXISTING))
        DeleteFileW(temporary.chars);
}

void private_folder_remove(PrivateFolder folder, const char *name)
{
    if (private_folder_is_open(folder))
        DeleteFileW(win32_path(folder_of(folder)->path.chars, name).chars);
}

typedef struct {
    void (*visit)(void *data, FileFacts file);
    void *data;
} Visitor;

static int64_t join(DWORD high, DWORD low)
{
    return (int64_t)((uint64_t)high << 32 | low);
}

static void visit_file(void *data, const WIN32_FIND_DATAW *entry)
{
    const Visitor *visitor = data;
    if (entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return;
    NarrowText name = win32_narrow(entry->cFileName);
    visitor->visit(visitor->data, (FileFacts){name.chars, join(entry->nFileSizeHigh, entry->nFileSizeLow),
                                              join(entry->ftLastWriteTime.dwHighDateTime,
                                                   entry->ftLastWriteTime.dwLowDateTime)});
}

void private_folder_visit(PrivateFolder folder, void (*visit)(void *data, FileFacts file), void *data)
{
    if (private_folder_is_open(folder))
        win32_list(folder_of(folder)->path.chars, visit_file, &(Visitor){visit, data});
}
