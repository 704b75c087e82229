/* The folders and archives in which jcl-translate finds classes, as a class source of the C API. */
#ifndef JCL_CLI_CLASS_PATH_H
#define JCL_CLI_CLASS_PATH_H

#include "cli/archive.h"
#include "jcl/jcl.h"

typedef struct {
    const char *folder; /* null for an archive */
    Archive archive;
} PathEntry;

/* Start with the arena set. */
typedef struct {
    Arena *arena;
    JclClasses *classes;
    VECTOR(PathEntry) entries;
    /* The loader runs inside the library, which it must not unwind: it keeps its failure here. */
    Failure load_failure;
    Arena loaded; /* holds the latest class */
    Bytes kernel; /* the class that class_path_find_kernel found, if it found one */
} ClassPath;

/* These fail through the arena. The class path must be closed even then. */
void class_path_open(ClassPath *path);
/* A folder, an archive, or a folder and an asterisk for all the jars in it. */
void class_path_add(ClassPath *path, const char *entry);
/* Takes in the class that a file or a Java name denotes, and returns its internal name. */
const char *class_path_find_kernel(ClassPath *path, const char *file_or_name);
/* The internal name for a Java name, in which a nested class may follow a dot or a dollar sign. */
const char *class_path_resolve(ClassPath *path, const char *java_name);
/* Fails if the loader has met a class that it could not read. */
void class_path_check(const ClassPath *path);

void class_path_close(ClassPath *path);

#endif
