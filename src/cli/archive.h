/* The classes in a jar or a jmod, chosen as a JVM would choose them. Any of these may fail through an arena.
 */
#ifndef JCL_CLI_ARCHIVE_H
#define JCL_CLI_ARCHIVE_H

#include "base/table.h"
#include "cli/arguments.h"
#include "cli/files.h"

/* Start with the path set. */
typedef struct {
    const char *path;
    struct zip *zip;
    Table entries; /* by class name */
    Strings class_names;
} Archive;

/* The archive must be closed even if this fails. */
void archive_open(Archive *archive, Arena *arena);
/* The bytes are null if it has no such class. */
Bytes archive_read_class(const Archive *archive, Arena *arena, const char *name);
void archive_close(Archive *archive);

#endif
