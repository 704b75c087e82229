#!/usr/bin/env python3
"""Works out the constants and polynomials of jcl's own Math functions. It needs mpmath.

usage: tools/coefficients.py > src/translate/math/constants.def

Each polynomial is fitted by least squares at Chebyshev nodes, which is within a bit of the best fit. The error is
weighted so that it is relative to the function that the polynomial is a part of. The coefficients are rounded one
at a time from the lowest, and the others are fitted again each time, so they make up for most of the rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from mpmath import mp, mpf

Real: TypeAlias = mpf
NODES = 200
INVERSE_TURN_WORDS = 20


@dataclass(frozen=True)
class Series:
    """Describes P in `whole(x) = start(x) + x**power * P(x**step)`, for x from `low` to `high`."""

    name: str
    whole: Callable[[Real], Real]
    start: Callable[[Real], Real]
    power: int
    step: int
    low: float
    high: float
    terms: tuple[int, int]  # for float and for double


# Each range is a little wider than that of the reduced argument, since the reductions round.
SERIES = [
    Series("expm1", mp.expm1, lambda x: x + x**2 / 2, 3, 1, -0.3467, 0.3467, (5, 10)),
    Series("log1p", mp.log1p, lambda x: x - x**2 / 2, 3, 1, -0.293, 0.4143, (8, 20)),
    Series("log_of_ratio", lambda x: 2 * mp.atanh(x), lambda x: 2 * x + 2 * x**3 / 3, 5, 2, 0, 0.1716, (3, 8)),
    Series("sin", mp.sin, lambda x: x, 3, 2, 0, 0.795, (4, 7)),
    Series("cos", mp.cos, lambda x: 1 - x**2 / 2, 4, 2, 0, 0.795, (3, 6)),
    Series("asin", mp.asin, lambda x: x, 3, 2, 0, 0.5, (6, 13)),
    Series("atan", mp.atan, lambda x: x, 3, 2, 0, 0.5001, (6, 13)),
]


def rounded(number: Real, digits: int) -> Real:
    with mp.workprec(digits):
        return +number


def fit(series: Series, count: int, digits: int) -> tuple[list[Real], Real]:
    """Returns the coefficients, and the greatest relative error at the nodes."""
    low, high = mpf(series.low) ** series.step, mpf(series.high) ** series.step
    angles = [mp.pi * (2 * k + 1) / (2 * NODES) for k in range(NODES)]
    nodes = [((high + low + (high - low) * mp.cos(angle)) / 2) ** (mpf(1) / series.step) for angle in angles]
    wanted = [1 - series.start(x) / series.whole(x) for x in nodes]
    columns = [[x ** (series.power + k * series.step) / series.whole(x) for x in nodes] for k in range(count)]
    products = mp.matrix([[mp.fdot(left, right) for right in columns] for left in columns])
    coefficients = []
    for k in range(count):
        solution = mp.lu_solve(products[k:, k:], [mp.fdot(column, wanted) for column in columns[k:]])
        coefficients.append(rounded(solution[0], digits))
        wanted = [rest - coefficients[k] * part for rest, part in zip(wanted, columns[k], strict=True)]
    return coefficients, max(abs(rest) for rest in wanted)


def parts(number: Real, count: int, digits: int) -> list[Real]:
    """Returns numbers of the format, each the nearest to what those before it leave of `number`."""
    found: list[Real] = []
    for _ in range(count):
        found.append(rounded(number - sum(found), digits))
    return found


def in_c(number: Real) -> str:
    fraction, exponent = float(number).hex().split("p")
    return f"{fraction.rstrip('0').rstrip('.')}p{exponent}"


def in_rows(items: list[str], indent: str) -> str:
    return f",\n{indent}".join(", ".join(items[k : k + 4]) for k in range(0, len(items), 4))


def print_format(name: str, digits: int, which: int) -> None:
    print(f"\nstatic const Constants {name} = {{")
    for field, number, count in [
        ("ln2", mp.ln2, 2),
        ("ln10", mp.ln10, 2),
        ("log2_e", 1 / mp.ln2, 2),
        ("log10_e", 1 / mp.ln10, 2),
        ("two_thirds", mpf(2) / 3, 2),
        ("half_pi", mp.pi / 2, 3),
    ]:
        print(f"    .{field} = {{{', '.join(map(in_c, parts(number, count, digits)))}}},")
    for series in SERIES:
        coefficients, error = fit(series, series.terms[which], digits)
        print(f"    /* The relative error is 2^{float(mp.log(error, 2)):.1f}. */")
        print(f"    .{series.name} = {{{len(coefficients)}, {{")
        print(f"        {in_rows(list(map(in_c, coefficients)), ' ' * 8)}}}}},")
    print("};")


def print_inverse_turn() -> None:
    """The first word is the whole part, and the others are the fraction."""
    with mp.workprec(64 * INVERSE_TURN_WORDS + 64):
        bits = int(mp.ldexp(1 / (2 * mp.pi), 64 * (INVERSE_TURN_WORDS - 1)))
    words = [f"0x{bits >> 64 * k & (1 << 64) - 1:016x}" for k in reversed(range(INVERSE_TURN_WORDS))]
    print(f"\nconst uint64_t MATH_INVERSE_TURN[INVERSE_TURN_WORDS] = {{\n    {in_rows(words, ' ' * 4)}}};")


def main() -> None:
    mp.prec = 400
    print("/* tools/coefficients.py writes this file. constants.h says what the numbers are. */")
    print_format("OF_FLOAT", 24, 0)
    print_format("OF_DOUBLE", 53, 1)
    print_inverse_turn()


if __name__ == "__main__":
    main()
