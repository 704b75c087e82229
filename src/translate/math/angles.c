/* The inverse trigonometric functions. Each is a multiple of pi / 4 plus a series in a number up to 1/2. */
#include "translate/math/functions.h"

#include <math.h>

static Term add_eighths(Pair angle, Term eighths)
{
    const double *half_pi = eighths.formula->constants->half_pi;
    return pair_rounded(pair_add_multiple(angle, eighths, (double[]){half_pi[0] / 2, half_pi[1] / 2}));
}

static Term either(Term condition, double if_true, double if_false)
{
    return SELECT(condition, term_real(condition.formula, if_true), if_false);
}

/* Gives `factor` times asin |x|, or if x is steep, times asin sqrt((1 - |x|) / 2), which is half of
 * acos |x|. */
static Pair small_arcsine(Term x, Term is_steep, Term factor)
{
    Term size = ABS(x);
    Term half_rest = FMA(size, -0.5, 0.5);
    Term root = SQRT(half_rest);
    Term root_error = MUL(FMA(NEG(root), root, half_rest), MUL(format_rough_inverse(root), 0.5));
    Term sine = SELECT(is_steep, root, size);
    Term square = SELECT(is_steep, half_rest, MUL(x, x));
    Term series = term_polynomial(&x.formula->constants->asin, square);
    Term rest = FMA(MUL(sine, square), series, SELECT(is_steep, root_error, 0));
    return (Pair){MUL(sine, factor), MUL(rest, factor)};
}

Term math_asin(Term x)
{
    Term is_steep = GREATER(ABS(x), 0.5);
    Pair angle = small_arcsine(x, is_steep, either(is_steep, -2, 1));
    Term size = add_eighths(angle, either(is_steep, 2, 0));
    return format_unless_small(x, -x.formula->digits / 2 - 1, format_with_sign_of(x, size));
}

Term math_acos(Term x)
{
    Term is_steep = GREATER(ABS(x), 0.5);
    Pair angle = small_arcsine(x, is_steep, format_with_sign_of(x, either(is_steep, 2, -1)));
    return add_eighths(angle, SELECT(is_steep, either(LESS(x, 0), 4, 0), 2));
}

/* The angle of the point (x, y), or if `is_left` is not null and holds, of (-x, y). Neither is negative.
 * Near the diagonal, the point is first turned back by pi / 4. */
static Term angle_of(Term y, Term x, const Term *is_left)
{
    Term is_steep = GREATER(y, x);
    Term lesser = SELECT(is_steep, x, y);
    Term greater = SELECT(is_steep, y, x);
    Term turned = either(GREATER(ADD(lesser, lesser), greater), 1, 0);
    Term rise = FMA(NEG(turned), greater, lesser);
    Pair run = pair_ordered_sum(greater, MUL(turned, lesser));
    Term eighths = SELECT(is_steep, SUB(2, turned), turned);
    rise = SELECT(is_steep, NEG(rise), rise);
    if (is_left) {
        eighths = SELECT(*is_left, SUB(4, eighths), eighths);
        rise = SELECT(*is_left, NEG(rise), rise);
    }
    Pair slope = pair_quotient((Pair){rise, TERM(0)}, run);
    Term square = MUL(slope.high, slope.high);
    Term low = FMA(FMA(square, square, NEG(square)), slope.low, slope.low);
    Term series = term_polynomial(&y.formula->constants->atan, square);
    return add_eighths((Pair){slope.high, FMA(MUL(square, slope.high), series, low)}, eighths);
}

/* A slope beyond 2 to this power gives the same angle as an infinite one. */
static int steepest(const Formula *formula)
{
    return formula->digits + 8;
}

Term math_atan(Term x)
{
    Formula *formula = x.formula;
    Term size = angle_of(format_at_most(ABS(x), two_to(steepest(formula))), term_real(formula, 1), NULL);
    return format_unless_small(x, -formula->digits / 2 - 1, format_with_sign_of(x, size));
}

/* An infinity is like a number that is far greater than any other. */
static Term exponent_of(Term x, Split split)
{
    return SELECT(EQUAL(ABS(x), INFINITY), 4 * x.formula->bias, split.exponent);
}

/* A very small angle is proportional to its slope, so it is worked out for a greater one, and scaled back. */
Term math_atan2(Term y, Term x)
{
    Formula *formula = x.formula;
    Split rise = format_split(y, 1);
    Split run = format_split(x, 1);
    Term gap = SUB(exponent_of(y, rise), exponent_of(x, run));
    gap = SELECT(EQUAL(format_comparable(y), 0), -4 * formula->bias, gap);
    Term bounded = LEAST(GREATEST(gap, -steepest(formula)), steepest(formula));
    Term is_left = format_has_sign(x);
    Term angle = angle_of(MUL(rise.fraction, format_power_of_two(bounded)), run.fraction, &is_left);
    Term size = format_scaled(angle, SELECT(is_left, 0, LEAST(SUB(gap, bounded), 0)));
    return SELECT(OR(format_is_nan(x), format_is_nan(y)), NAN, format_with_sign_of(y, size));
}
