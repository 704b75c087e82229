/* A *premise* is a fact about the launch that a rewritten variant relies on. variant_geometry checks each
 * launch against the premises. */
#ifndef JCL_TRANSLATE_REWRITE_PREMISES_H
#define JCL_TRANSLATE_REWRITE_PREMISES_H

#include "translate/lower/tree/tree.h"

typedef enum {
    PREMISE_EQUALS,     /* the term is `index` */
    PREMISE_ROW_LENGTH, /* the flat id is split by the term */
    PREMISE_ID_BELOW,   /* the id in dimension `index` is below the term; the flat one, if it is split */
    PREMISE_MULTIPLE,   /* the term is a multiple of `index` */
    PREMISE_AT_LEAST,   /* the term is `index` or more */
    PREMISE_NEAR_ZERO,  /* the term is between `-index` and `index` */
    PREMISE_NONZERO,    /* the term may also compare two terms by < or <= */
    PREMISE_DIAGONAL,   /* only items whose id in dimension `index`, plus the term, is at most their other
                           id do anything */
    PREMISE_SPANNED_DISTANCE, /* the term is the length of the loop that an item's groups share */
    PREMISE_FITS_BINS,        /* the memory `index` has no more elements than the term */
} PremiseKind;

typedef struct {
    PremiseKind kind;
    uint32_t index;
    const IrValue *term;
} Premise;

typedef struct Premises {
    VECTOR(Premise) list;
} Premises;

/* Whether it is a short formula of ints that are fixed for a launch. */
bool premise_is_launch_term(const IrValue *value);
/* The term is copied into the variant. */
void premise_add(Lowering *lowering, PremiseKind kind, uint32_t index, const IrValue *term);
int32_t premise_term_value(const IrValue *term, const LaunchFacts *facts);

#endif
