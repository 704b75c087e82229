/* The classes in a jar, a Spring Boot jar, a war or a jmod, chosen as a JVM would choose them. Any of these
 * may fail through an arena. */
#ifndef JCL_CLI_ARCHIVE_H
#define JCL_CLI_ARCHIVE_H

#include "base/table.h"
#include "cli/files.h"

typedef struct Jar {
    const char *path; /* such as app.jar!/BOOT-INF/lib/shapes.jar */
    struct zip *zip;
    uint8_t *contents; /* null unless it lies within another jar */
    struct Jar *next;
} Jar;

/* Start with the path set. */
typedef struct {
    const char *path;
    Jar *jars;     /* the file itself, and the libraries in it */
    Table entries; /* by class name */
    Strings class_names;
} Archive;

/* Where a Spring Boot jar and a war keep their classes and their jars. Each ends with a slash. */
extern const char *const archive_class_folders[2], *const archive_library_folders[3];

/* Whether a path from the top of a jar or folder leads into META-INF or its like, which is no package. */
bool archive_is_outside_packages(const char *path);
/* The archive must be closed even if this fails. */
void archive_open(Archive *archive, Arena *arena);
/* The bytes are null if it has no such class. */
Bytes archive_read_class(const Archive *archive, Arena *arena, const char *name);
void archive_close(Archive *archive);

#endif
