/* What a class source says about its classes: who extends whom, and which constants they declare.
 * A class is read when it is first asked about. Any of these may fail through the arena. */
#ifndef JCL_API_HIERARCHY_H
#define JCL_API_HIERARCHY_H

#include "api/handles.h"
#include "classfile/classfile.h"

typedef struct {
    const char *name;
    uint16_t access;
    const char *super_name; /* or null */
    Strings supertypes;     /* direct ones, the superclass among them */
    Table constants;        /* a static final primitive's name, to its bits */
    uint32_t last_search;
} Outline;

/* Start with the first two fields set. */
typedef struct {
    Arena *arena;
    const JclClasses *classes;
    Table outlines;
    uint32_t search_count;
    Strings pending;
} Hierarchy;

/* Null if the source lacks the class. */
const Outline *hierarchy_outline(Hierarchy *hierarchy, const char *name);
/* As far as the source's classes tell. A class is a subtype of itself. */
bool hierarchy_is_subtype(Hierarchy *hierarchy, const char *name, const char *supertype);
/* The type itself and its added or listed subtypes, those that can have instances, sorted by name. */
Strings hierarchy_concrete_subtypes(Hierarchy *hierarchy, const char *type);

static inline bool outline_is_concrete(const Outline *outline)
{
    return !(outline->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE));
}

#endif
