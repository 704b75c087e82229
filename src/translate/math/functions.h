/* jcl's own Math functions. Each keeps the error bound, the special cases and the monotonicity of its
 * Javadoc, and in floats each is within one ulp. That also makes every representable result exact.
 *
 * They use only exact operations, so the bits are the same on every device. They do not branch, but to reduce
 * a huge angle. tests/accuracy measures them, and holds a checksum that any change here alters. */
#ifndef JCL_TRANSLATE_MATH_FUNCTIONS_H
#define JCL_TRANSLATE_MATH_FUNCTIONS_H

#include "translate/math/format.h"
#include "translate/math/pairs.h"

/* exponentials.c */
Term math_exp(Term x);
Term math_exp2(Term x);
Term math_exp10(Term x);
Term math_expm1(Term x);
Term math_sinh(Term x);
Term math_cosh(Term x);
Term math_tanh(Term x);
/* Gives e^(factor * y). */
Term math_exp_of_product(Pair factor, Term y);

/* logarithms.c */
Term math_log(Term x);
Term math_log2(Term x);
Term math_log10(Term x);
Term math_log1p(Term x);
Term math_pow(Term x, Term y);

/* trigonometry.c */
Term math_sin(Term x);
Term math_cos(Term x);
Term math_tan(Term x);
Term math_sin_of_huge(Term x);
Term math_cos_of_huge(Term x);
Term math_tan_of_huge(Term x);

/* angles.c */
Term math_asin(Term x);
Term math_acos(Term x);
Term math_atan(Term x);
Term math_atan2(Term y, Term x);

/* roots.c */
Term math_cbrt(Term x);
Term math_hypot(Term x, Term y);

#endif
