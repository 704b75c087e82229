/* The process on Windows. */
#include "os/process.h"

#include "os/windows/win32.h"

#include <stdlib.h>

int64_t process_core_count(void)
{
    DWORD_PTR own, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own ? __builtin_popcountll(own) : 1;
}

int64_t process_page_bytes(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

/* The program's header says. */
int64_t process_thread_stack_bytes(void)
{
    const IMAGE_DOS_HEADER *program = (const IMAGE_DOS_HEADER *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers = (const IMAGE_NT_HEADERS *)((const char *)program + program->e_lfanew);
    return (int64_t)headers->OptionalHeader.SizeOfStackReserve;
}

bool process_variable(const char *name, char *value, size_t room)
{
    WideText found;
    DWORD length = GetEnvironmentVariableW(win32_widen(name).chars, found.chars, MAX_PATH_BYTES);
    return length > 0 && length < MAX_PATH_BYTES &&
           WideCharToMultiByte(CP_UTF8, 0, found.chars, -1, value, (int)room, NULL, NULL);
}

/* This sets the C library's copy, and the system's too. */
void process_set_variable(const char *name, const char *value)
{
    _wputenv_s(win32_widen(name).chars, win32_widen(value).chars);
}

void process_default_variable(const char *name, const char *value)
{
    if (!getenv(name))
        process_set_variable(name, value);
}

bool process_is_in_wsl(void)
{
    return false;
}

bool process_is_in_wine(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
}
