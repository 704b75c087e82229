#include "cli/report.h"

#include "cli/files.h"
#include "runtime/inventory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Names come from class files, so they may hold characters that would command the terminal. */
static void print_line(const char *label, const char *text, size_t length)
{
    fputs(label, stderr);
    for (size_t i = 0; i < length; i++) {
        bool is_control = ((unsigned char)text[i] < ' ' && text[i] != '\t') || text[i] == '\x7f';
        fputc(is_control ? '?' : text[i], stderr);
    }
    fputc('\n', stderr);
}

static void print_text(const char *label, const char *text)
{
    if (*text)
        print_line(label, text, strlen(text));
}

void report_problem(const char *message)
{
    print_text("jcl-translate: ", message);
}

/* `file` is such as com/acme/Squares.java. Small programs often keep it outside its package's folder. */
static const char *find_source(Arena *arena, const char *file, Strings folders)
{
    const char *slash = strrchr(file, '/');
    const char *names[] = {file, slash ? slash + 1 : file};
    for (size_t k = 0; k < COUNT_OF(names) && is_confined(file); k++) {
        for (uint32_t i = 0; i < folders.count; i++) {
            const char *path = arena_format(arena, "%s/%s", folders.items[i], names[k]);
            if (is_regular_file(path))
                return path;
        }
    }
    return NULL;
}

static void quote_line(Arena *arena, const char *path, int number)
{
    const char *label = arena_format(arena, "%5d | ", number);
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    int current = 0;
    while (current < number && getline(&line, &capacity, file) >= 0)
        current++;
    if (line && current == number)
        print_line(label, line, strcspn(line, "\r\n"));
    free(line);
    fclose(file);
}

static const char *advice_for(const JclError *error)
{
    switch (jcl_error_kind(error)) {
    case JCL_ERROR_MISSING_CLASS:
        return "add the folder or jar that holds it with -cp; the JDK's classes are in its "
               "jmods/java.base.jmod";
    case JCL_ERROR_UNKNOWN_TYPE:
        return "name its class with --assume TYPE=CLASS, and supply that class with -cp";
    case JCL_ERROR_INTERNAL: return "this is a bug in jcl, or a class file that a JVM would reject";
    default: return jcl_error_advice(error);
    }
}

void report_refusal(Arena *arena, const JclError *error, Strings source_folders)
{
    const char *file = jcl_error_file(error);
    int line = jcl_error_line(error);
    const char *place = *file ? file : "jcl-translate";
    if (*file && line > 0)
        place = arena_format(arena, "%s:%d", file, line);
    print_text("", arena_format(arena, "%s: error: %s", place, jcl_error_message(error)));

    const char *source = *file && line > 0 ? find_source(arena, file, source_folders) : NULL;
    if (source)
        quote_line(arena, source, line);
    for (const char *call = jcl_error_calls(error); *call;) {
        size_t length = strcspn(call, "\n");
        print_line("    at ", call, length);
        call += length + (call[length] == '\n');
    }
    print_text("advice: ", advice_for(error));
}

static void print_device(void *data, const DeviceFacts *device)
{
    static const char *const types[] = {
        [DEVICE_GPU] = "GPU", [DEVICE_ACCELERATOR] = "accelerator", [DEVICE_CPU] = "CPU"};
    (void)data;
    printf("%s\n    %s, %u compute units, %llu MiB\n    %s, driver %s\n", device->name, types[device->type],
           device->compute_units, (unsigned long long)(device->global_bytes >> 20), device->platform_name,
           device->driver_version);
}

bool report_devices(void)
{
    if (inventory_visit(print_device, NULL) > 0)
        return true;
    report_problem(inventory_advice());
    return false;
}
