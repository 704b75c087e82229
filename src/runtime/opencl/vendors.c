/* Reads the .icd files and the variables that name drivers' libraries. */
#include "runtime/opencl/vendors.h"

#include "os/files.h"
#include "os/process.h"
#include "runtime/opencl/quirk_table.h"

#include <string.h>

/* Windows lists its drivers in the registry, which only its loader reads, and macOS has only its own. */
#if defined _WIN32
static const char LOADER[] = "OpenCL.dll";
static const bool HAS_ICD_FILES = false;
#elif defined __APPLE__
static const char LOADER[] = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
static const bool HAS_ICD_FILES = false;
#else
static const char LOADER[] = "libOpenCL.so.1";
static const bool HAS_ICD_FILES = true;
#endif
static const char NVIDIA[] = "libnvidia-opencl.so.1";

typedef struct {
    Vendor *vendors;
    size_t count;
} List;

static void add_library(List *list, const char *name, size_t length)
{
    if (length == 0 || length >= VENDOR_NAME_BYTES || list->count == MAX_VENDORS)
        return;
    Vendor *vendor = &list->vendors[list->count++];
    *vendor = (Vendor){0};
    memcpy(vendor->library, name, length);
    vendor->is_mainly_for_cpus = strstr(vendor->library, "pocl") || strstr(vendor->library, "intelocl");
    vendor->needs_privileges = strstr(vendor->library, PRIVILEGED_LIBRARY) != NULL;
}

static bool is_icd_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".icd") == 0;
}

static bool add_icd_file(List *list, const char *folder, const char *name)
{
    char path[MAX_PATH_BYTES];
    bool fits =
        (size_t)snprintf(path, sizeof path, "%s/%s", name[0] == '/' ? "" : folder, name) < sizeof path;
    FILE *file = fits ? file_open(path, false) : NULL;
    if (!file)
        return false;
    char line[VENDOR_NAME_BYTES];
    if (fgets(line, sizeof line, file))
        add_library(list, line, strcspn(line, "\r\n"));
    (void)fclose(file);
    return true;
}

typedef struct {
    List *list;
    const char *folder;
} FolderSearch;

static void add_if_icd(void *data, const char *name)
{
    const FolderSearch *search = data;
    if (is_icd_name(name))
        add_icd_file(search->list, search->folder, name);
}

static bool add_folder(List *list, const char *folder)
{
    return folder_visit(folder, add_if_icd, &(FolderSearch){list, folder});
}

static void add_libraries(List *list, const char *names)
{
    while (*names) {
        size_t length = strcspn(names, PATH_LIST_SEPARATOR);
        add_library(list, names, length);
        names += length + (names[length] != '\0');
    }
}

/* Returns false if the user has chosen where to look. */
static bool add_icd_files(List *list)
{
    char chosen[MAX_PATH_BYTES], moved_folder[MAX_PATH_BYTES];
    bool is_moved = process_variable("OPENCL_VENDOR_PATH", moved_folder, sizeof moved_folder);
    const char *folder = is_moved ? moved_folder : "/etc/OpenCL/vendors";
    if (!process_variable("OCL_ICD_VENDORS", chosen, sizeof chosen)) {
        add_folder(list, folder);
        return !is_moved;
    }
    if (is_icd_name(chosen))
        (void)(add_icd_file(list, folder, chosen) || add_icd_file(list, ".", chosen));
    else if (!add_folder(list, chosen))
        add_library(list, chosen, strlen(chosen));
    return false;
}

size_t vendors_find(Vendor *vendors)
{
    List list = {vendors, 0};
    add_libraries(&list, LOADER);
    char extra[MAX_PATH_BYTES];
    if (process_variable("OCL_ICD_FILENAMES", extra, sizeof extra))
        add_libraries(&list, extra);
    bool may_guess = HAS_ICD_FILES && add_icd_files(&list);

    size_t listed = list.count - 1;
    size_t privileged = 0;
    for (Vendor *vendor = vendors + 1; vendor <= vendors + listed; vendor++)
        privileged += vendor->needs_privileges;
    vendors->is_loader = vendors->is_guess = true;
    vendors->needs_privileges = listed && privileged == listed;
    /* Given several, a loader asks each for its devices at once, before PoCL would have its variables. */
    for (Vendor *vendor = vendors + 1; listed > 1 && !vendors->needs_privileges && vendor <= vendors + listed;
         vendor++)
        vendor->needs_own_start = vendor->needs_privileges || strstr(vendor->library, "pocl");

    /* Containers get NVIDIA's library without its .icd file. */
    if (may_guess && !privileged && list.count < MAX_VENDORS) {
        add_libraries(&list, NVIDIA);
        vendors[list.count - 1].is_guess = true;
    }
    return list.count;
}
