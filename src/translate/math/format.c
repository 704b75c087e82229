/* The bits of floats and doubles. Exponents are ints in both, since few devices are quick with longs. */
#include "translate/math/format.h"

#include <string.h>

double two_to(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static int top_digits(const Formula *formula)
{
    return (formula->digits - 1) % 32;
}

int32_t format_top_unit(const Formula *formula)
{
    return 1 << top_digits(formula);
}

Term format_bits(Term x)
{
    return term_cast(IR_BITCAST, x.formula->type == IR_FLOAT ? IR_INT : IR_LONG, x);
}

static Term from_bits(Term bits)
{
    return term_cast(IR_BITCAST, bits.formula->type, bits);
}

static Term bits_of_constant(Formula *formula, double number)
{
    return term_integer(formula, formula->type == IR_FLOAT ? IR_INT : IR_LONG,
                        ir_real(formula->at.lowering->function, formula->type, number)->bits);
}

Term format_top(Term x)
{
    return x.formula->type == IR_FLOAT ? format_bits(x) : CONVERT(IR_INT, USHR(format_bits(x), 32));
}

static Term top_in_place(Term top)
{
    return top.formula->type == IR_FLOAT ? top : SHL(CONVERT(IR_LONG, top), 32);
}

Term format_from_top(Term top)
{
    return from_bits(top_in_place(top));
}

Term format_has_sign(Term x)
{
    return LESS(format_top(x), 0);
}

Term format_is_nan(Term x)
{
    return UNEQUAL(x, x);
}

Term format_with_sign_of(Term x, Term value)
{
    Term sign = AND(format_bits(x), bits_of_constant(x.formula, -0.0));
    return from_bits(XOR(format_bits(value), sign));
}

Term format_at_most(Term x, double limit)
{
    return SELECT(GREATER(x, limit), limit, x);
}

Term format_at_least(Term x, double limit)
{
    return SELECT(LESS(x, limit), limit, x);
}

Term format_unless_small(Term x, int exponent, Term value)
{
    return SELECT(LESS(ABS(x), two_to(exponent)), x, value);
}

/* A device that flushes may do so in ABS too. */
static Term size_of(Term x)
{
    return x.formula->flushes ? format_with_sign_of(x, x) : ABS(x);
}

Term format_comparable(Term x)
{
    Formula *formula = x.formula;
    if (!formula->flushes)
        return x;
    Term least_normal = bits_of_constant(formula, two_to(1 - formula->bias));
    Term is_denormal = APPLY2(IR_BELOW, SUB(format_bits(size_of(x)), 1), SUB(least_normal, 1));
    return SELECT(is_denormal, from_bits(OR(format_bits(x), least_normal)), x);
}

/* Gives a denormal over the least normal number. Its digits, put after a leading 1, are 1 plus that. */
static Term enlarged_denormal(Term size)
{
    Formula *formula = size.formula;
    if (!formula->flushes)
        return MUL(size, two_to(formula->bias - 1));
    return SUB(from_bits(OR(format_bits(size), bits_of_constant(formula, 1))), 1);
}

Split format_split(Term x, double least)
{
    Formula *formula = x.formula;
    int shift = top_digits(formula);
    Term size = size_of(x);
    Term is_denormal = LESS(size, two_to(1 - formula->bias));
    Term normal = SELECT(is_denormal, enlarged_denormal(size), size);
    int32_t least_top = (int32_t)((formula->bias - 2 + 2 * least) * format_top_unit(formula));
    Term exponent = SHR(SUB(format_top(normal), least_top), shift);
    Term fraction = from_bits(SUB(format_bits(normal), top_in_place(SHL(exponent, shift))));
    return (Split){fraction, SELECT(is_denormal, ADD(exponent, 1 - formula->bias), exponent)};
}

Term format_power_of_two(Term exponent)
{
    return format_from_top(SHL(ADD(exponent, exponent.formula->bias), top_digits(exponent.formula)));
}

/* The low bits of `biased` are the exponent plus twice the bias. The others are shifted out. */
static Scale scale_of(Term biased)
{
    int shift = top_digits(biased.formula);
    Term first = AND(SHL(biased, shift - 1), -format_top_unit(biased.formula));
    Term second = SUB(SHL(biased, shift), first);
    return (Scale){format_from_top(first), format_from_top(second)};
}

Scale format_scale(Term exponent)
{
    return scale_of(ADD(exponent, 2 * exponent.formula->bias));
}

/* A sum with this has an ulp of 1, and so has a whole number in its low bits. */
static double shifter(const Formula *formula)
{
    return 3 * two_to(formula->digits - 2) + 2 * formula->bias;
}

static Whole whole_of(Term shifted)
{
    Formula *formula = shifted.formula;
    Term bits = format_bits(shifted);
    Term integer = CONVERT(IR_INT, SUB(bits, bits_of_constant(formula, shifter(formula))));
    return (Whole){SUB(shifted, shifter(formula)), integer, scale_of(CONVERT(IR_INT, bits)), shifted};
}

Whole format_nearest_whole(Term x, double factor)
{
    return whole_of(FMA(x, factor, shifter(x.formula)));
}

Whole format_add_to_whole(Whole whole, Term x, double factor)
{
    return whole_of(FMA(x, factor, whole.shifted));
}

/* `a * b` is the result over the least normal number. If that is below 1, adding 1 rounds it as a denormal is
 * rounded, and leaves that denormal's digits. */
static Term unless_denormal(Term a, Term b, Term normal)
{
    Term denormal = from_bits(SUB(format_bits(FMA(a, b, 1)), bits_of_constant(a.formula, 1)));
    return SELECT(LESS(MUL(a, b), 1), denormal, normal);
}

Term format_last_product(Term x, Term power)
{
    Term product = MUL(x, power);
    if (!x.formula->flushes)
        return product;
    return unless_denormal(x, MUL(power, two_to(x.formula->bias - 1)), product);
}

Term format_scaled(Term x, Term exponent)
{
    Formula *formula = x.formula;
    int limit = formula->bias + formula->digits + 3;
    Scale scale = format_scale(LEAST(GREATEST(exponent, -limit), limit));
    return format_last_product(MUL(x, scale.first), scale.second);
}

Term format_square(Term x)
{
    if (!x.formula->flushes)
        return MUL(x, x);
    Term enlarged = MUL(x, two_to((x.formula->bias - 1) / 2));
    return unless_denormal(enlarged, enlarged, MUL(x, x));
}

/* A top is nearly linear in the logarithm. The tenth centres the error. */
Term format_rough_inverse(Term x)
{
    int32_t sum = (int32_t)((2 * x.formula->bias - 0.1) * format_top_unit(x.formula));
    return format_from_top(SUB(sum, format_top(x)));
}
