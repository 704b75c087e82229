/* The rounding error of a sum or a product is itself a number of the format, and these functions keep it. */
#include "translate/math/pairs.h"

Pair pair_ordered_sum(Term a, Term b)
{
    Term sum = ADD(a, b);
    return (Pair){sum, ADD(SUB(a, sum), b)};
}

Pair pair_sum(Term a, Term b)
{
    Term sum = ADD(a, b);
    Term from_b = SUB(sum, a);
    Term from_a = SUB(sum, from_b);
    return (Pair){sum, ADD(SUB(a, from_a), SUB(b, from_b))};
}

Pair pair_square(Term a)
{
    Term square = MUL(a, a);
    return (Pair){square, FMA(a, a, NEG(square))};
}

Pair pair_normalised(Pair a)
{
    return pair_ordered_sum(a.high, a.low);
}

Pair pair_add(Term a, Pair b)
{
    Pair sum = pair_ordered_sum(a, b.high);
    return (Pair){sum.high, ADD(sum.low, b.low)};
}

Pair pair_add_multiple(Pair a, Term count, const double constant[2])
{
    Term high = FMA(count, constant[0], a.high);
    Term error = ADD(FMA(count, constant[0], NEG(high)), a.high);
    return (Pair){high, ADD(error, FMA(count, constant[1], a.low))};
}

Pair pair_times(Pair a, Term b)
{
    Term high = MUL(a.high, b);
    Term error = FMA(a.high, b, NEG(high));
    return (Pair){high, FMA(a.low, b, error)};
}

Pair pair_product(Pair a, Pair b)
{
    Pair product = pair_times(a, b.high);
    return (Pair){product.high, FMA(a.high, b.low, product.low)};
}

Pair pair_quotient(Pair a, Pair b)
{
    Term inverse = DIV(1, b.high);
    Term high = MUL(a.high, inverse);
    Term negated = NEG(high);
    Term rest = ADD(FMA(negated, b.high, a.high), FMA(negated, b.low, a.low));
    return (Pair){high, MUL(rest, inverse)};
}

Pair pair_add_product(Term start, Term a, Term b)
{
    Term high = FMA(a, b, start);
    return (Pair){high, FMA(a, b, SUB(start, high))};
}

Pair pair_add_square(Term start, double factor, Term x)
{
    return pair_add_product(start, MUL(x, factor), x);
}
