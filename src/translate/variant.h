/* One OpenCL C program for a translation: for one kind of device, with some checks dropped. */
#ifndef JCL_TRANSLATE_VARIANT_H
#define JCL_TRANSLATE_VARIANT_H

#include "base/bitset.h"
#include "translate/translation.h"

/* What the target can do, without saying which device it is. */
typedef struct {
    bool is_cpu;
    bool has_doubles;
    bool has_float_denormals;
    bool has_exact_float_division; /* it will be built with -cl-fp32-correctly-rounded-divide-sqrt */
    bool has_long_atomics;
    uint32_t argument_bytes;
    uint32_t local_bytes;
} Target;

typedef struct {
    Target target;
    BitSet dropped;             /* fault sites to leave unchecked */
    const uint32_t *capacities; /* by memory, for the private ones that have none; may be null */
    bool is_windowed;           /* buffers hold only a part of their memory, from ARGUMENT_WINDOW on */
    bool is_padded; /* the range is rounded up, and items from ARGUMENT_ID_END on must do nothing */
    bool validate;
    IrDump dump;
} VariantRequest;

typedef enum {
    ARGUMENT_BUFFER,       /* memory `index` */
    ARGUMENT_LOCAL,        /* the size of the local memory `index`, one element at least */
    ARGUMENT_WINDOW,       /* long: the index of the first element that the buffer of memory `index` holds */
    ARGUMENT_PARAMETER,    /* parameter `index`: 8 bytes for J and D, else the low 4 */
    ARGUMENT_PARAMETERS,   /* a buffer with all parameters, 8 bytes each, when they do not fit as arguments */
    ARGUMENT_FAULT_RECORD, /* a buffer with a FaultRecord */
    ARGUMENT_GLOBAL_SIZE,  /* int: of the whole launch, in dimension `index` */
    ARGUMENT_ID_FIRST,     /* int: the id of this enqueue's first item; OpenCL's own offset is never used */
    ARGUMENT_ID_END,       /* int: the id after its last */
    ARGUMENT_PASS,         /* int */
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    uint32_t index;
} Argument;

typedef struct {
    Arena arena;
    const char *source;
    const char *kernel_name;
    VECTOR(Argument) arguments; /* in the kernel's order */
    bool can_fault;
    size_t private_bytes; /* in arrays, for each work-item */
} Variant;

/* Null on failure. */
Variant *variant_new(const Translation *translation, const VariantRequest *request, Failure *failure);
void variant_free(Variant *variant);

#endif
