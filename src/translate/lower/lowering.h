/* The state that all passes share while one variant is made. The kernel is a graph in `function` at first,
 * and from lower_structure on a tree of statements in `body`. */
#ifndef JCL_TRANSLATE_LOWER_LOWERING_H
#define JCL_TRANSLATE_LOWER_LOWERING_H

#include "translate/ir/ir.h"
#include "translate/variant.h"

typedef VECTOR(IrValue *) Values;

typedef struct Lowering {
    Arena *arena;
    IrFunction *function;
    const VariantRequest *request;
    Variant *variant;
    /* Whether the emitter can print it. */
    bool (*can_spell)(const struct Lowering *lowering, const IrValue *operation);
    struct Statement *body;   /* the tree, once lower_structure has made it */
    bool validates;           /* the kernel is checked after every pass */
    uint32_t statement_count; /* every id is below it */
    IrValue *item[3];         /* the ids that a fault reports */
    BitSet dropped;           /* the fault sites that go unchecked */
    uint32_t scratch;         /* the memory of ARGUMENT_SCRATCH, if the variant has several phases */
    bool has_dispatch;        /* some blocks run by a dispatch variable; see block_order.h */
    bool is_split;            /* the flat id has become a column and a row */
    bool has_long_atomics;
    bool must_suspend;     /* items may reach different barriers, or none */
    IrValue *is_padding;   /* a variable, if padding work-items must help to fetch tiles */
    const IrValue *opaque; /* a variable that the driver must not reason about, or null */
    struct Parts *parts;   /* null if the kernel is one function */
    Values arguments;      /* a leaf for each argument of the variant */

    const IrValue *call;                /* if this is a routine and not the kernel, one of its calls */
    uint32_t call_count;                /* of a routine */
    VECTOR(struct Lowering *) routines; /* of the kernel, each after those that it calls */
} Lowering;

static inline Memory *memory_of(const Lowering *lowering, const IrValue *access)
{
    return &lowering->function->signature->memories.items[access->index];
}

/* The other inexact operations are the driver's. Only Aparapi has rsqrt, which is there to reach a GPU's one
 * instruction for it. */
static inline bool is_routine_call(const IrValue *value)
{
    return ir_has_trait(value, TRAIT_INEXACT) && !value->is_fast && value->op != IR_RSQRT &&
           value->op != IR_RSQRT_OF_NORMAL;
}

static inline bool is_declared_in_kernel(const Memory *memory)
{
    return memory->kind == MEMORY_PRIVATE || (memory->kind == MEMORY_LOCAL && memory->capacity);
}

/* The element that holds a value of that type. A bool takes an int. */
static inline char element_of_type(IrType type)
{
    return "VIIJFD"[type];
}

static inline IrValue *lowering_int(const Lowering *lowering, int64_t number)
{
    return ir_constant(lowering->function, IR_INT, number);
}

#endif
