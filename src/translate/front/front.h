/* The front end: bytecode in, one function of IR out. It runs the kernel's methods over symbolic values, so
 * it follows only paths that can be taken, inlines every call, and keeps the fields of objects that the
 * kernel makes as plain values. parser.h is the map of its files. */
#ifndef JCL_TRANSLATE_FRONT_FRONT_H
#define JCL_TRANSLATE_FRONT_FRONT_H

#include "translate/ir/ir.h"
#include "translate/translation.h"

/* A scalar field of the kernel of which each item has a copy. It starts as the parameter of the same name. */
typedef struct {
    const char *owner, *name;
    const SourcePoint *source; /* where it is written */
} PrivateField;

/* A volatile field or an atomic that is read in a loop; zeroed if there is none. */
typedef struct {
    const char *name; /* null for an atomic */
    const SourcePoint *source;
    bool is_atomic;
} PolledField;

typedef struct {
    IrFunction *function;
    PolledField polled;
    VECTOR(PrivateField) private_fields;
} Parsed;

Parsed front_parse(Arena *arena, Signature *signature, const Host *host, const TranslateOptions *options);

/* Refuses the kernel if, once optimised and pruned, it still needs the first value of a private field: in
 * Java that would be whatever an earlier item left there. */
void front_check_private_fields(const Parsed *parsed);

/* Refuses the kernel if, once optimised, it has a loop that only a change of a volatile field could end. */
void front_check_waiting(const Parsed *parsed);

#endif
