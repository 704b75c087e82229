/* The numbers in jcl's own Math functions, for one format. tools/coefficients.py works them out. */
#ifndef JCL_TRANSLATE_MATH_CONSTANTS_H
#define JCL_TRANSLATE_MATH_CONSTANTS_H

#include "translate/ir/ir.h"

enum { MAX_COEFFICIENTS = 20, INVERSE_TURN_WORDS = 20 };

typedef struct {
    int count;
    double coefficients[MAX_COEFFICIENTS]; /* from the constant term up */
} Polynomial;

typedef struct {
    /* Each of these is the sum of its parts, and the first part is the nearest number to it. */
    double ln2[2], ln10[2], log2_e[2], log10_e[2], two_thirds[2], half_pi[3];
    Polynomial expm1;        /* e^x - 1 = x + x^2 / 2 + x^3 P(x), for |x| up to ln(2) / 2 */
    Polynomial log1p;        /* ln(1 + x) = x - x^2 / 2 + x^3 P(x), for 1 + x from sqrt(1/2) to sqrt(2) */
    Polynomial log_of_ratio; /* ln((1 + x) / (1 - x)) = 2 x + 2/3 x^3 + x^5 P(x^2), for a ratio as above */
    Polynomial sin;          /* sin(x) = x + x^3 P(x^2), for |x| up to pi / 4 */
    Polynomial cos;          /* cos(x) = 1 - x^2 / 2 + x^4 P(x^2), for the same */
    Polynomial asin;         /* asin(x) = x + x^3 P(x^2), for |x| up to 1/2 */
    Polynomial atan;         /* atan(x) = x + x^3 P(x^2), for the same */
} Constants;

const Constants *math_constants(IrType type);

/* The bits of 1 / (2 pi), with the point after the first word. */
extern const uint64_t MATH_INVERSE_TURN[INVERSE_TURN_WORDS];

#endif
