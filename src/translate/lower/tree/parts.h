/* How a large final tree is divided among functions. The tree itself stays whole. */
#ifndef JCL_TRANSLATE_LOWER_TREE_PARTS_H
#define JCL_TRANSLATE_LOWER_TREE_PARTS_H

#include "translate/lower/tree/tree.h"

typedef enum {
    INPUT_VARIABLE, /* the address of `value`, which may not have been assigned yet */
    INPUT_ARGUMENT, /* the kernel's argument at the place `index` */
    INPUT_ARRAY,    /* the memory `index`, which the kernel declares */
    INPUT_CONSTANT, /* `value`, which the function knows as `formal` */
} InputKind;

typedef struct {
    InputKind kind;
    uint32_t index;
    IrValue *value, *formal;
} Input;

/* A run of neighbouring statements that is replaced by a call. It may call other parts. */
typedef struct Part {
    uint32_t number;
    Statement *first, *end;   /* `end` is the one after its last, or null */
    struct Part *inner;       /* a shorter part with the same first statement, or null */
    const struct Part *model; /* the part whose function it calls: itself, or an earlier one that is alike */
    unsigned jumps;           /* a bit for each kind of statement by which control may leave it */
    VECTOR(Input) inputs;
    Values declared; /* the variables that it declares and later statements use, so a caller holds them */
} Part;

typedef struct Parts {
    VECTOR(Part *) all; /* each after those that it calls */
    Part **starts;      /* by statement id: the longest part that begins there, or null */
    IrValue **sites;    /* by value id: the formal that holds a fault's site plus 1, if its callers' differ */
} Parts;

/* The part that is called in place of a statement, in the function of `caller`, or of the kernel for null. */
static inline Part *part_called_at(const Lowering *lowering, const Part *caller, const Statement *statement)
{
    if (caller && caller->first == statement)
        return caller->inner;
    return lowering->parts ? lowering->parts->starts[statement->id] : NULL;
}

#endif
