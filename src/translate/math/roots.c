/* cbrt and hypot. Each works on numbers near 1, and then puts the exponent back. */
#include "translate/math/functions.h"

#include <math.h>

/* The rounded-down quotient, by way of a positive dividend. */
static Term third_of(Term exponent)
{
    int offset = exponent.formula->bias;
    return SUB(DIV(ADD(exponent, 3 * offset), 3), offset);
}

/* A top is nearly linear in the logarithm, which gives m^(-1/3) to 4%. With e = 1 - m y^3, the true value is
 * y (1 - e)^(-1/3), and the start of that series gives 15 bits the first time, and 53 the second. */
static Term inverse_cube_root(Term m)
{
    static const Polynomial SERIES = {3, {1.0 / 3, 2.0 / 9, 14.0 / 81}};
    Formula *formula = m.formula;
    int32_t start = (int32_t)((formula->bias - 0.05) * 4 / 3 * format_top_unit(formula));
    Term y = format_from_top(SUB(start, DIV(format_top(m), 3)));
    for (int round = 0; round < (formula->type == IR_FLOAT ? 1 : 2); round++) {
        Term e = FMA(NEG(MUL(m, y)), MUL(y, y), 1);
        y = FMA(MUL(y, e), term_polynomial(&SERIES, e), y);
    }
    return y;
}

/* One step of Newton's method, with an exact residual, doubles the bits. */
Term math_cbrt(Term x)
{
    Split split = format_split(x, 1);
    Term exponent = third_of(split.exponent);
    Term m = MUL(split.fraction, format_power_of_two(SUB(split.exponent, MUL(exponent, 3))));
    Term inverse = inverse_cube_root(m);
    Term inverse_square = MUL(inverse, inverse);
    Term root = MUL(m, inverse_square);
    Pair square = pair_square(root);
    Term residual = FMA(NEG(root), square.low, FMA(NEG(root), square.high, m));
    root = FMA(residual, MUL(inverse_square, 1.0 / 3), root);
    Term is_ordinary = AND(UNEQUAL(format_comparable(x), 0), LESS(ABS(x), INFINITY));
    return SELECT(is_ordinary, format_with_sign_of(x, MUL(root, format_power_of_two(exponent))), x);
}

/* The square of the number over 2^exponent, or of something as negligible. */
static Pair scaled_square(Split split, Term exponent)
{
    Term gap = GREATEST(SUB(split.exponent, exponent), -exponent.formula->digits);
    return pair_square(MUL(split.fraction, format_power_of_two(gap)));
}

/* The sum of the squares is rounded only once, which adds 0.36 ulp to the error of the root. */
Term math_hypot(Term x, Term y)
{
    Split a = format_split(x, 1);
    Split b = format_split(y, 1);
    Term exponent = GREATEST(a.exponent, b.exponent);
    Pair first = scaled_square(a, exponent);
    Pair second = scaled_square(b, exponent);
    Pair sum = pair_sum(first.high, second.high);
    Term root = SQRT(ADD(sum.high, ADD(sum.low, ADD(first.low, second.low))));
    Term length = SELECT(OR(format_is_nan(x), format_is_nan(y)), NAN, format_scaled(root, exponent));
    return SELECT(OR(EQUAL(ABS(x), INFINITY), EQUAL(ABS(y), INFINITY)), INFINITY, length);
}
