/* The logarithms and pow. With x = 2^k (1 + f) and 1 + f from sqrt(1/2) to sqrt(2), ln x is
 * k ln 2 + ln(1 + f). */
#include "translate/math/functions.h"

#include <math.h>

typedef struct {
    Term k, f;
} Reduced;

static Reduced reduce(Term x)
{
    Split split = format_split(x, 0.70710678);
    return (Reduced){CONVERT(x.formula->type, split.exponent), SUB(split.fraction, 1)};
}

/* This is right to a fifth of an ulp. */
static Pair logarithm(Reduced reduced)
{
    Term f = reduced.f;
    const Constants *constants = f.formula->constants;
    Pair start = pair_add_square(f, -0.5, f);
    Term cube = MUL(MUL(f, f), f);
    Pair small = {start.high, FMA(cube, term_polynomial(&constants->log1p, f), start.low)};
    return pair_add_multiple(small, reduced.k, constants->ln2);
}

/* Gives `value`, unless x is zero, infinite or NaN. */
static Term unless_extreme(Term x, Term value)
{
    Term size = ABS(x);
    return SELECT(EQUAL(x, 0), -INFINITY, SELECT(LESS(size, INFINITY), value, size));
}

static Term with_special_cases(Term x, Term value)
{
    Term comparable = format_comparable(x);
    return SELECT(LESS(comparable, 0), NAN, unless_extreme(comparable, value));
}

Term math_log(Term x)
{
    return with_special_cases(x, pair_rounded(logarithm(reduce(x))));
}

static Term logarithm_times(Term x, const double factor[2])
{
    Pair natural = logarithm(reduce(x));
    Term rest = FMA(natural.low, factor[0], MUL(natural.high, factor[1]));
    return with_special_cases(x, FMA(natural.high, factor[0], rest));
}

Term math_log2(Term x)
{
    return logarithm_times(x, x.formula->constants->log2_e);
}

Term math_log10(Term x)
{
    return logarithm_times(x, x.formula->constants->log10_e);
}

/* Where k is 0, f is x. Elsewhere the rounding error of 1 + x is put back, times the derivative. */
Term math_log1p(Term x)
{
    int digits = x.formula->digits;
    Pair sum = pair_sum(x, TERM(1));
    Reduced reduced = reduce(sum.high);
    Term is_near = EQUAL(reduced.k, 0);
    Pair result = logarithm((Reduced){reduced.k, SELECT(is_near, x, reduced.f)});
    Term derivative = format_rough_inverse(format_at_most(sum.high, two_to(2 * digits)));
    result.low = FMA(SELECT(is_near, 0, sum.low), derivative, result.low);
    return format_unless_small(x, -digits - 1, with_special_cases(sum.high, pair_rounded(result)));
}

/* pow multiplies the error of its logarithm by up to the range of the exponents, so this one has 12 bits
 * more. It is a series in s = f / (2 + f), whose first two terms are worked out in pairs. */
static Pair long_logarithm(Reduced reduced)
{
    const Constants *constants = reduced.f.formula->constants;
    Pair s = pair_quotient((Pair){reduced.f, TERM(0)}, pair_ordered_sum(TERM(2), reduced.f));
    Pair square = pair_product(s, s);
    Pair series = pair_times(square, term_polynomial(&constants->log_of_ratio, square.high));
    series = pair_add(TERM(constants->two_thirds[0]), series);
    series.low = ADD(series.low, constants->two_thirds[1]);
    series = pair_add(TERM(2), pair_product(square, series));
    return pair_normalised(pair_add_multiple(pair_product(s, series), reduced.k, constants->ln2));
}

/* It is true of infinity. */
static Term is_whole(Term size)
{
    double least_whole = two_to(size.formula->digits - 1);
    Term bounded = format_at_most(size, least_whole);
    return EQUAL(SUB(ADD(bounded, least_whole), least_whole), bounded);
}

/* Most special cases follow from the logarithms of zero and infinity. A square is the product, which is what
 * a constant exponent of 2 is folded to. */
Term math_pow(Term x, Term y)
{
    Term base = format_comparable(x);
    Term exponent = format_comparable(y);
    Pair logarithm = long_logarithm(reduce(x));
    logarithm.high = unless_extreme(base, logarithm.high);
    Term size = math_exp_of_product(logarithm, exponent);
    Term is_integer = is_whole(ABS(exponent));
    Term is_odd = AND(is_integer, NOT(is_whole(MUL(ABS(exponent), 0.5))));
    Term power = SELECT(is_odd, format_with_sign_of(x, size), size);
    Term is_negative = AND(LESS(base, 0), GREATER(base, -INFINITY));
    power = SELECT(AND(is_negative, NOT(is_integer)), NAN, power);
    power = SELECT(EQUAL(exponent, 2), format_square(x), power);
    return SELECT(EQUAL(exponent, 0), 1, power);
}
