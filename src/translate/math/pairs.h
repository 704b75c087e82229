/* Arithmetic on numbers that are held as the sum of two, for about twice the precision. */
#ifndef JCL_TRANSLATE_MATH_PAIRS_H
#define JCL_TRANSLATE_MATH_PAIRS_H

#include "translate/math/terms.h"

/* `low` is much the smaller, but need not be below an ulp of `high`. */
typedef struct {
    Term high, low;
} Pair;

static inline Pair pair_constant(const double parts[2])
{
    return (Pair){TERM(parts[0]), TERM(parts[1])};
}

static inline Term pair_rounded(Pair a)
{
    return ADD(a.high, a.low);
}

/* These three are exact. The first needs `a` to be the greater in size, or a multiple of the ulp of `b`. */
Pair pair_ordered_sum(Term a, Term b);
Pair pair_sum(Term a, Term b);
Pair pair_square(Term a);
/* The same number, with `low` below an ulp of `high`. Products and quotients need that of their operands. */
Pair pair_normalised(Pair a);

/* `a` is as for pair_ordered_sum. */
Pair pair_add(Term a, Pair b);
/* Adds a whole multiple of a constant that is between 1/2 and 1. `a` is at most 1 in size. */
Pair pair_add_multiple(Pair a, Term count, const double constant[2]);
Pair pair_times(Pair a, Term b);
Pair pair_product(Pair a, Pair b);
Pair pair_quotient(Pair a, Pair b);
/* Gives `start + a * b`. The rounded sum must differ from `start` by a number of the format. */
Pair pair_add_product(Term start, Term a, Term b);
/* Gives `start + factor * x * x`, where the factor is 1/2 or -1/2, and the first term is the greater. */
Pair pair_add_square(Term start, double factor, Term x);

#endif
