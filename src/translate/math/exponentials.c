/* The exponentials and the hyperbolic functions. With x = k ln 2 + r and |r| at most ln(2) / 2, e^x is 2^k
 * e^r.
 *
 * Each polynomial is only a small correction to terms that are exact. Its rounding errors are then less than
 * the step to the next argument, which keeps the exponentials monotonic. */
#include "translate/math/functions.h"

typedef struct {
    Whole k;
    Pair r; /* `high` is exact, and `low` is what the rounding of ln 2 has left out */
} Reduced;

static Reduced reduce_by(Term x, Whole k)
{
    const Constants *constants = x.formula->constants;
    Term high = FMA(k.real, -constants->ln2[0], x);
    return (Reduced){k, {high, MUL(k.real, -constants->ln2[1])}};
}

static Reduced reduce(Term x)
{
    return reduce_by(x, format_nearest_whole(x, x.formula->constants->log2_e[0]));
}

static Term rounded_rest(Reduced reduced)
{
    return FMA(reduced.k.real, -reduced.k.real.formula->constants->ln2[1], reduced.r.high);
}

/* Beyond this, even half of e^x is infinite. */
static double greatest_argument(const Formula *formula)
{
    return (formula->bias + 3) * formula->constants->ln2[0];
}

/* Beyond this, e^-x is lost in the rounding of 1. */
static double saturating_argument(const Formula *formula)
{
    return (formula->digits + 3) * formula->constants->ln2[0];
}

static Term clamped(Term x)
{
    const Formula *formula = x.formula;
    double least = -(formula->bias + formula->digits + 2) * formula->constants->ln2[0];
    return format_at_least(format_at_most(x, greatest_argument(formula)), least);
}

/* Gives (e^r - 1 - r) / r^2. */
static Term series_after_r(Term r)
{
    return FMA(r, term_polynomial(&r.formula->constants->expm1, r), 0.5);
}

/* Gives e^r - 1 to a twentieth of an ulp. */
static Pair small_expm1(Term r)
{
    Pair start = pair_add_square(r, 0.5, r);
    Term cube = MUL(MUL(r, r), r);
    return (Pair){start.high, FMA(cube, term_polynomial(&r.formula->constants->expm1, r), start.low)};
}

static Pair expm1_of_pair(Pair r)
{
    Pair result = small_expm1(r.high);
    return (Pair){result.high, ADD(result.low, FMA(r.low, result.high, r.low))};
}

Term math_exp(Term x)
{
    Reduced reduced = reduce(clamped(x));
    Term r = rounded_rest(reduced);
    Term series = series_after_r(r);
    Scale scale = reduced.k.power;
    /* The shorter way is so near its bound that only a trial of every argument can vouch for it. */
    if (x.formula->type == IR_FLOAT)
        return format_last_product(FMA(FMA(MUL(r, r), series, r), scale.first, scale.first), scale.second);
    Pair start = pair_add(TERM(1), reduced.r);
    Term power = ADD(start.high, FMA(MUL(r, r), series, start.low));
    return format_last_product(MUL(power, scale.first), scale.second);
}

static Term rounded_rest_with(Reduced reduced, Term low)
{
    return ADD(reduced.r.high, ADD(reduced.r.low, low));
}

/* The product may move by far less than the errors of the polynomial, so two things keep this monotonic: r is
 * rounded first, and a second reduction makes k change at the same r every time. */
Term math_exp_of_product(Pair factor, Term y)
{
    Pair product = pair_times(factor, y);
    Term high = clamped(product.high);
    Term low = SELECT(EQUAL(high, product.high), product.low, 0);
    Reduced rough = reduce(high);
    Whole k = format_add_to_whole(rough.k, rounded_rest_with(rough, low), y.formula->constants->log2_e[0]);
    Reduced reduced = reduce_by(high, k);
    Term r = rounded_rest_with(reduced, low);
    Term power = pair_rounded(pair_add(TERM(1), small_expm1(r)));
    Scale scale = reduced.k.power;
    return format_last_product(MUL(power, scale.first), scale.second);
}

Term math_exp2(Term x)
{
    return math_exp_of_product(pair_constant(x.formula->constants->ln2), x);
}

Term math_exp10(Term x)
{
    return math_exp_of_product(pair_constant(x.formula->constants->ln10), x);
}

static Term scaled(Term x, Scale scale)
{
    return MUL(MUL(x, scale.first), scale.second);
}

/* Gives 2^-k, or something as negligible. */
static Term inverse_power(Term k)
{
    return format_power_of_two(NEG(LEAST(k, 2 * k.formula->digits)));
}

/* This is 2^k ((1 - 2^-k) + (e^r - 1)). */
Term math_expm1(Term x)
{
    Formula *formula = x.formula;
    Term bounded =
        format_at_least(format_at_most(x, greatest_argument(formula)), -saturating_argument(formula));
    Reduced reduced = reduce(bounded);
    Pair offset = pair_sum(TERM(1), NEG(inverse_power(reduced.k.integer)));
    Pair sum = pair_add(offset.high, expm1_of_pair(pair_normalised(reduced.r)));
    Term result = scaled(ADD(sum.high, ADD(sum.low, offset.low)), reduced.k.power);
    return format_unless_small(x, -formula->digits - 1, result);
}

/* Sums every other term of the polynomial, from `first` on, as powers of `square`. */
static Term alternate_terms(const Polynomial *polynomial, int first, Term square)
{
    Polynomial half = {0};
    for (int k = first; k < polynomial->count; k += 2)
        half.coefficients[half.count++] = polynomial->coefficients[k];
    return term_polynomial(&half, square);
}

/* Gives (e^|x| + sign e^-|x|) / 2. With w = sign 4^-k, that is 2^(k-1) ((1 + w) cosh r + (1 - w) sinh r).
 * What 1 + w loses of a very small w is put back, times the start of the series of e^-r. */
static Term hyperbolic(Term x, double sign)
{
    const Polynomial *series = &x.formula->constants->expm1;
    Reduced reduced = reduce(format_at_most(ABS(x), greatest_argument(x.formula)));
    Term r = rounded_rest(reduced);
    Term square = MUL(r, r);
    Term cosh_rest = MUL(square, FMA(square, alternate_terms(series, 1, square), 0.5));
    Term sinh_rest = FMA(MUL(square, r), alternate_terms(series, 0, square), reduced.r.low);
    Pair greater = pair_ordered_sum(TERM(1), inverse_power(SHL(reduced.k.integer, 1)));
    Term lesser = SUB(2, greater.high);
    Term of_cosh = sign > 0 ? greater.high : lesser;
    Term of_sinh = sign > 0 ? lesser : greater.high;
    Pair start = pair_add_product(of_cosh, of_sinh, reduced.r.high);
    Term low = FMA(greater.low, FMA(r, -sign, sign), start.low);
    Term rest = FMA(of_cosh, cosh_rest, FMA(of_sinh, sinh_rest, low));
    return scaled(ADD(start.high, rest), format_scale(SUB(reduced.k.integer, 1)));
}

Term math_sinh(Term x)
{
    return format_unless_small(x, -x.formula->digits / 2 - 1, format_with_sign_of(x, hyperbolic(x, -1)));
}

Term math_cosh(Term x)
{
    return hyperbolic(x, 1);
}

/* Gives 1 / x to about an ulp. Each of Newton's steps doubles the digits, and on a GPU they cost less than an
 * exact division. */
static Term near_inverse(Term x)
{
    Term inverse = format_rough_inverse(x);
    for (int digits = 4; digits < x.formula->digits; digits *= 2)
        inverse = FMA(inverse, FMA(NEG(x), inverse, 1), inverse);
    return inverse;
}

/* This is h / (h + 1), with h = (e^(2 |x|) - 1) / 2, whose terms up to that in r add up exactly. A rough
 * quotient q leaves the remainder h (1 - q) - q, and q is rounded so that 1 - q is exact. */
Term math_tanh(Term x)
{
    Formula *formula = x.formula;
    Reduced reduced = reduce(format_at_most(MUL(ABS(x), 2), saturating_argument(formula)));
    Term r = reduced.r.high;
    Term power = format_power_of_two(SUB(reduced.k.integer, 1));
    Pair h = {FMA(r, power, SUB(power, 0.5)), MUL(FMA(MUL(r, r), series_after_r(r), reduced.r.low), power)};
    Term rounded = pair_rounded(h);
    Term inverse = near_inverse(ADD(rounded, 1));
    Term complement = SUB(1, MUL(rounded, inverse));
    Term quotient = SUB(1, complement);
    Term remainder = FMA(h.low, complement, FMA(h.high, complement, NEG(quotient)));
    Term size = FMA(remainder, inverse, quotient);
    return format_unless_small(x, -formula->digits / 2 - 1, format_with_sign_of(x, size));
}
