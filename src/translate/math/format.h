/* Takes numbers apart and puts them together by their bits. This is all that ever meets a denormal, so it is
 * what makes the functions right on a device that flushes them. */
#ifndef JCL_TRANSLATE_MATH_FORMAT_H
#define JCL_TRANSLATE_MATH_FORMAT_H

#include "translate/math/terms.h"

/* For an exponent of a normal double. */
double two_to(int exponent);

Term format_bits(Term x);
/* The int with the sign, the exponent and the first digits. */
Term format_top(Term x);
/* The number that has this top, and zeros after it. */
Term format_from_top(Term top);
/* What a doubling adds to the top. */
int32_t format_top_unit(const Formula *formula);

/* It is also true of -0. */
Term format_has_sign(Term x);
Term format_is_nan(Term x);
/* Negates `value` if x has a sign. */
Term format_with_sign_of(Term x, Term value);
/* A NaN passes through these two. */
Term format_at_most(Term x, double limit);
Term format_at_least(Term x, double limit);
/* For a function that rounds to x below 2^exponent in size: gives x there, and `value` elsewhere. */
Term format_unless_small(Term x, int exponent, Term value);
/* The same as x, but that a denormal may become another very small number, which no device takes for zero. */
Term format_comparable(Term x);

typedef struct {
    Term fraction, exponent;
} Split;

/* Writes |x| as `fraction * 2^exponent`, with the fraction from about `least` up to twice that, where `least`
 * is between 1/2 and 1. Zero gets an exponent far below any other, and infinity and NaN the one above. */
Split format_split(Term x, double least);

/* For the exponent of a normal number. */
Term format_power_of_two(Term exponent);

/* Two normal powers of two, whose product need not be one. */
typedef struct {
    Term first, second;
} Scale;

/* The exponent is below twice the bias in size. */
Scale format_scale(Term exponent);

typedef struct {
    Term real, integer; /* the int has only the low bits of a large number */
    Scale power;        /* 2 to that number */
    Term shifted;       /* the sum by which it was rounded */
} Whole;

/* Rounds `x * factor`, which is below a quarter of 2^digits in size. */
Whole format_nearest_whole(Term x, double factor);
/* Rounds `whole + x * factor`. */
Whole format_add_to_whole(Whole whole, Term x, double factor);

/* Multiplies a positive normal number by a power of two. The result may be denormal. */
Term format_last_product(Term x, Term power);
/* Gives `x * 2^exponent` for any exponent, and a positive x that is within 2^40 of 1. */
Term format_scaled(Term x, Term exponent);
/* Gives `x * x`, which may be denormal. */
Term format_square(Term x);
/* Gives 1 / x to within 6%, and a finite number for 0. x is not negative, nor near the greatest number. */
Term format_rough_inverse(Term x);

#endif
