#!/usr/bin/env python3
"""Compares the references of the accuracy check with mpmath.

usage: tests/accuracy/run --references | tests/accuracy/check_references.py
"""

import sys

from mpmath import mp, mpf

# That is a thousandth of a double's ulp.
TOLERANCE = 2.0**-63


def exact(name: str, x: mpf, y: mpf) -> mpf:
    if name == "cbrt":
        return mp.sign(x) * mp.cbrt(abs(x))
    if name in ("pow", "atan2", "hypot"):
        return getattr(mp, "power" if name == "pow" else name)(x, y)
    return getattr(mp, name)(x)


def main() -> int:
    mp.prec = 200
    worst: dict[str, float] = {}
    for line in sys.stdin:
        name, *numbers, exponent = line.split()
        x, y, high, low = (mpf(float.fromhex(number)) for number in numbers)
        error = abs(mp.ldexp(high + low, int(exponent)) / exact(name, x, y) - 1)
        worst[name] = max(worst.get(name, 0.0), float(error))
    for name, relative in worst.items():
        print(f"{name:6} {relative:.1e}")
    return 0 if worst and max(worst.values()) < TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
