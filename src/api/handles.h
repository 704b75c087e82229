/* What lies behind the opaque handles of include/jcl/jcl.h. */
#ifndef JCL_API_HANDLES_H
#define JCL_API_HANDLES_H

#include "base/table.h"
#include "base/text.h"
#include "jcl/jcl.h"
#include "translate/variant.h"

struct JclClasses {
    Failure failure;
    Arena arena;
    JclLoader loader;
    void *loader_data;
    Table by_name;
    Strings names; /* added or listed, each once */
};

typedef struct {
    const char *type;
    const char *class_name;
} Assumption;

struct JclOptions {
    Failure failure;
    Arena arena;
    VECTOR(Assumption) assumptions;
    JclTracer tracer;
    void *tracer_data;
    bool hands_back; /* only the fuzzer sets it, since a C program cannot run items in Java */
};

struct JclTranslation {
    Translation *translation;
    Variant *variant;
};

/* The least that OpenCL 1.2 promises, with what Java's types need. The driver is unknown, so it asks for the
 * guards against the faults of each: PoCL's, which any CPU gets, and NVIDIA's. They do no harm elsewhere. */
extern const Target api_portable_target;

bool classes_load(const JclClasses *classes, const char *name, const uint8_t **bytes, size_t *size);

JclErrorKind error_kind_of(const Failure *failure);
/* Stores a new error, unless `error` is null. */
void error_report(JclError **error, JclErrorKind kind, const Failure *failure);
/* Runs body under a guard, and reports its failure. */
bool error_guard(JclError **error, Failure *failure, void (*body)(void *data), void *data);

#endif
