/* sin, cos and tan. With x = k pi / 2 + r and |r| at most pi / 4, each is made from sin r and cos r. Near a
 * multiple of pi / 2 nearly all of x cancels, so the reduction works to three times the precision. */
#include "translate/math/functions.h"

enum { MAX_WINDOW_WORDS = 3, CHUNK_BITS = 24 };

typedef struct {
    Term k; /* an int, of which the last two bits count */
    Pair r;
} Reduced;

/* Above this, three parts of pi / 2 are too few, or k is too often not the nearest. */
static Term is_huge(Term x)
{
    return GREATER(ABS(x), x.formula->type == IR_FLOAT ? 0x1p17 : 0x1p36);
}

static Reduced reduce(Term x)
{
    const double *half_pi = x.formula->constants->half_pi;
    Whole k = format_nearest_whole(x, 1 / (half_pi[0] + half_pi[1]));
    Term exact = FMA(k.real, -half_pi[0], x);
    Pair correction = pair_times((Pair){TERM(-half_pi[1]), TERM(-half_pi[2])}, k.real);
    return (Reduced){k.integer, pair_add(exact, correction)};
}

/* Finds `count` words of 1 / (2 pi), from the bit at `position` on. The table is shifted by each bit of the
 * position in turn, so it needs no memory. */
static void find_window(Term position, int count, Term *window)
{
    Formula *formula = position.formula;
    int length = count + 1 + (formula->bias - formula->digits + 66) / 64;
    Term words[INVERSE_TURN_WORDS];
    for (int i = 0; i < INVERSE_TURN_WORDS; i++)
        words[i] = term_integer(formula, IR_LONG, (int64_t)MATH_INVERSE_TURN[i]);
    for (int step = 16; step; step /= 2) {
        Term moves = UNEQUAL(AND(position, 64 * step), 0);
        for (int i = 0; count + step < length && i + step < length; i++)
            words[i] = SELECT(moves, words[i + step], words[i]);
    }
    for (int i = 0; i < count; i++)
        window[i] = OR(SHL(words[i], position), USHR(USHR(words[i + 1], 1), XOR(position, 63)));
}

/* A fraction of a turn, in 128 bits. */
typedef struct {
    Term high, low;
} Turns;

/* |x| is a whole number times 2^e. The bits of 1 / (2 pi) before the e-th only add whole turns. */
static Turns turns_of(Term x)
{
    Formula *formula = x.formula;
    Split split = format_split(x, 1);
    int64_t leading = (int64_t)1 << (formula->digits - 1);
    Term whole = OR(AND(CONVERT(IR_LONG, format_bits(x)), (double)(leading - 1)), (double)leading);
    Term window[MAX_WINDOW_WORDS];
    find_window(ADD(split.exponent, 64 - (formula->digits - 1)), formula->type == IR_FLOAT ? 2 : 3, window);
    Term high = ADD(MUL(whole, window[0]), APPLY2(IR_UNSIGNED_MUL_HIGH, whole, window[1]));
    Term low = MUL(whole, window[1]);
    if (formula->type == IR_FLOAT)
        return (Turns){high, low};
    Term sum = ADD(low, APPLY2(IR_UNSIGNED_MUL_HIGH, whole, window[2]));
    return (Turns){SELECT(APPLY2(IR_BELOW, sum, low), ADD(high, 1), high), sum};
}

static Turns shifted(Turns turns, int count)
{
    return (Turns){OR(SHL(turns.high, count), USHR(turns.low, 64 - count)), SHL(turns.low, count)};
}

/* Reads the bits as a fraction with a sign, in chunks that convert exactly. */
static Pair fraction_of(Turns bits)
{
    Formula *formula = bits.high.formula;
    Term first = CONVERT(formula->type, CONVERT(IR_INT, SHR(bits.high, 64 - CHUNK_BITS)));
    Pair sum = {MUL(first, two_to(-CHUNK_BITS)), TERM(0)};
    for (int done = CHUNK_BITS; done < 5 * formula->digits / 2; done += CHUNK_BITS) {
        bits = shifted(bits, CHUNK_BITS);
        Term chunk = CONVERT(formula->type, CONVERT(IR_INT, USHR(bits.high, 64 - CHUNK_BITS)));
        sum = pair_add(sum.high, (Pair){MUL(chunk, two_to(-done - CHUNK_BITS)), sum.low});
    }
    return sum;
}

/* Reduces |x|. */
static Reduced reduce_huge(Term x)
{
    Turns turns = turns_of(x);
    Term eighths = CONVERT(IR_INT, USHR(turns.high, 61));
    Pair r = pair_product(fraction_of(shifted(turns, 2)), pair_constant(x.formula->constants->half_pi));
    /* An infinity has no remainder. */
    r.high = ADD(r.high, SUB(x, x));
    return (Reduced){SHR(ADD(eighths, 1), 1), r};
}

typedef struct {
    Pair sin, cos;
} Both;

static Both both_of(Pair r)
{
    const Constants *constants = r.high.formula->constants;
    Term square = MUL(r.high, r.high);
    Pair start = pair_add_square(TERM(1), -0.5, r.high);
    Term sin_series = term_polynomial(&constants->sin, square);
    Term sin_rest = FMA(MUL(square, r.high), sin_series, MUL(r.low, start.high));
    Term cos_series = term_polynomial(&constants->cos, square);
    Term cos_rest = FMA(MUL(square, square), cos_series, FMA(NEG(r.high), r.low, start.low));
    return (Both){{r.high, sin_rest}, {start.high, cos_rest}};
}

/* Gives the sine of the angle that is `quarters` of a turn further on. */
static Term sine(Reduced reduced, int quarters)
{
    Both both = both_of(reduced.r);
    Term k = quarters ? ADD(reduced.k, quarters) : reduced.k;
    Term size = SELECT(EQUAL(AND(k, 1), 0), pair_rounded(both.sin), pair_rounded(both.cos));
    return format_with_sign_of(format_from_top(SHL(k, 30)), size);
}

static Pair choose(Term condition, Pair a, Pair b)
{
    return (Pair){SELECT(condition, a.high, b.high), SELECT(condition, a.low, b.low)};
}

static Term tangent(Reduced reduced)
{
    Both both = both_of(reduced.r);
    Pair sin = pair_normalised(both.sin);
    Pair cos = pair_normalised(both.cos);
    Term is_even = EQUAL(AND(reduced.k, 1), 0);
    Term size = pair_rounded(pair_quotient(choose(is_even, sin, cos), choose(is_even, cos, sin)));
    return format_with_sign_of(format_from_top(SHL(reduced.k, 31)), size);
}

Term math_sin(Term x)
{
    Term usual = format_unless_small(x, -x.formula->digits / 2 - 1, sine(reduce(x), 0));
    return term_unless_rare(usual, is_huge(x), IR_SIN_OF_HUGE, x);
}

Term math_cos(Term x)
{
    Term usual = sine(reduce(x), 1);
    return term_unless_rare(usual, is_huge(x), IR_COS_OF_HUGE, x);
}

Term math_tan(Term x)
{
    Term usual = format_unless_small(x, -x.formula->digits / 2 - 1, tangent(reduce(x)));
    return term_unless_rare(usual, is_huge(x), IR_TAN_OF_HUGE, x);
}

Term math_sin_of_huge(Term x)
{
    return format_with_sign_of(x, sine(reduce_huge(x), 0));
}

Term math_cos_of_huge(Term x)
{
    return sine(reduce_huge(x), 1);
}

Term math_tan_of_huge(Term x)
{
    return format_with_sign_of(x, tangent(reduce_huge(x)));
}
