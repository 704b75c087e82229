/* A Host with no live objects: it answers from the types that fields are declared with. */
#ifndef JCL_API_DECLARED_HOST_H
#define JCL_API_DECLARED_HOST_H

#include "api/hierarchy.h"
#include "translate/host.h"

/* Start with the first two fields set. The hierarchy's arena must fail through the translator's Failure. */
typedef struct {
    Hierarchy *hierarchy;
    const JclOptions *options;
    Table singles; /* by owner and field */
    int32_t single_count;
    /* Why the latest question could not be answered, if that was for want of an object's class. */
    const char *unknown_type;
} DeclaredHost;

Host declared_host(DeclaredHost *host);

#endif
