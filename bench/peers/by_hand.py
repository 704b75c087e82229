"""Times and checks the kernels of by_hand.cu, through CuPy: by_hand.py [PROGRAM...]."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cupy as cp

from clock import report, share

TOLERANCE = 1e-3


@dataclass
class Launch:
    """A kernel in groups of 256. The program launches it `rounds` times."""

    kernel: str
    groups: tuple[int, ...]
    arguments: tuple[object, ...]
    out: cp.ndarray
    expected: cp.ndarray
    rounds: int = 1


def floats(*shape: int, dtype: type = cp.float32) -> cp.ndarray:
    return cp.random.random(shape, dtype=dtype) - 0.5


def matvec(kernel: str, groups: int) -> Launch:
    a, x, y = floats(16384, 16384), floats(16384), floats(16384)
    return Launch(kernel, (groups,), (a, x, y, 16384), y, a @ x)


def softmax() -> Launch:
    a, out = floats(16384, 4096), floats(16384, 4096)
    return Launch("softmax_team", (16384,), (a, out, 4096), out, cp.exp(a) / cp.exp(a).sum(1, keepdims=True))


def matmul(kernel: str, n: int, tile: int, dtype: type) -> Launch:
    a, b, c = (floats(n, n, dtype=dtype) for _ in range(3))
    return Launch(kernel, (n // tile, n // tile), (a, b, c, n), c, a @ b)


def pagerank() -> Launch:
    n = 1 << 20
    degree = 8 + n // 4 // (1 + cp.arange(n) * 7919 % n)
    start = cp.concatenate([cp.zeros(1, int), degree.cumsum()]).astype(cp.int32)
    source, x, y = cp.random.randint(0, n, int(start[-1]), cp.int32), floats(n) + 1, floats(n)
    sums = cp.diff(cp.concatenate([cp.zeros(1), x[source].astype(float).cumsum()])[start])
    return Launch("pagerank_shared", (n // 256,), (start, source, x, y, cp.float32(0.07)), y, 0.15 + 0.07 * sums, 10)


LAUNCHES: dict[str, Callable[[], Launch]] = {
    "matvec": partial(matvec, "matvec_in_order", 512),
    "matvec-fast": partial(matvec, "matvec_team", 16384),
    "softmax": softmax,
    "matmul": partial(matmul, "matmul_fused", 2048, 128, cp.float32),
    "rows-matmul": partial(matmul, "matmul_exact_double", 1536, 64, cp.float64),
    "flat-matmul": partial(matmul, "matmul_exact_double", 1536, 64, cp.float64),
    "pagerank": pagerank,
}


def millis(module: cp.RawModule, launch: Launch) -> float:
    """The program's share of a series, with one wait at its end."""
    call = partial(module.get_function(launch.kernel), launch.groups, (256,), launch.arguments)
    launch.out.fill(cp.nan)
    call()
    error = float(abs(launch.out - launch.expected).max() / abs(launch.expected).max())
    if not error <= TOLERANCE:
        sys.exit(f"{launch.kernel} is wrong by {error:.2g}")
    return share(call, cp.cuda.runtime.deviceSynchronize) * launch.rounds


def main(names: list[str]) -> None:
    module = cp.RawModule(code=Path(__file__).with_suffix(".cu").read_text(), options=("--fmad=false",))
    for name in names:
        if name in LAUNCHES:
            report(name, time=millis(module, LAUNCHES[name]()))


if __name__ == "__main__":
    main(sys.argv[1:] or list(LAUNCHES))
