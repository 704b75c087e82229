"""The README's workloads in PyTorch. As for jcl, a call copies the inputs up and the results down, and then waits.

The host's tensors are pinned. Where the work can be cut, it is also tried in slices whose copies overlap.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from clock import Work
from torch_programs import Form, Fuser, floats

SLICES = 8
STREAMS = 3


def pinned(tensor: Tensor) -> Tensor:
    return tensor.cpu().pin_memory()


def up(tensor: Tensor) -> Tensor:
    return tensor.to("cuda", non_blocking=True)


def with_copies(function: Callable[..., tuple[Tensor, ...]], slices: int, cut: Tensor, *shared: Tensor) -> Work:
    """The function takes some rows of `cut` and all of the shared tensors, and gives those rows of each result."""
    rows = pinned(cut).chunk(slices)
    others = [pinned(tensor) for tensor in shared]
    results = [[pinned(result) for result in function(up(part), *shared)] for part in rows]
    streams = [torch.cuda.Stream() for _ in range(STREAMS)]

    def call() -> None:
        common = [up(tensor) for tensor in others]
        for k, part in enumerate(rows):
            streams[k % STREAMS].wait_stream(torch.cuda.default_stream())
            with torch.cuda.stream(streams[k % STREAMS]):
                for host, result in zip(results[k], function(up(part), *common), strict=True):
                    host.copy_(result, non_blocking=True)
        torch.cuda.synchronize()

    return call


def squares(fused: Fuser, *, slices: int) -> Work:
    numbers = torch.randint(-40_000, 40_000, (1 << 25,), dtype=torch.int32, device="cuda")
    return with_copies(fused(lambda part: (part * part,)), slices, numbers)


def normal(x: Tensor) -> Tensor:
    t = 1 / (1 + 0.2316419 * x.abs())
    series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))))
    tail = 0.39894228 * (-0.5 * x * x).exp() * series
    return torch.where(x < 0, tail, 1 - tail)


def blackscholes(fused: Fuser, *, slices: int) -> Work:
    def prices(spot: Tensor) -> tuple[Tensor, Tensor]:
        years = spot * 0.02
        spread = 0.3 * years.sqrt()
        d1 = ((spot / 50).log() + 0.065 * years) / spread
        d2, discounted = d1 - spread, 50 * (-0.02 * years).exp()
        return spot * normal(d1) - discounted * normal(d2), discounted * normal(-d2) - spot * normal(-d1)

    return with_copies(fused(prices), slices, 55 + 90 * floats(1 << 24))


def matmul(_: Fuser, *, slices: int) -> Work:
    return with_copies(lambda a, b: (a @ b,), slices, floats(2048, 2048), floats(2048, 2048))


def matmul_resident(_: Fuser) -> Work:
    a, b = floats(2048, 2048), floats(2048, 2048)
    return lambda: (a @ b, torch.cuda.synchronize())


def nbody(fused: Fuser) -> Work:
    """All pairs at once would not fit in memory unless fused, so it takes 2,048 bodies at a time."""

    @fused
    def attract(own: Tensor, bodies: Tensor) -> Tensor:
        dx, dy, dz = (bodies[axis] - own[:, axis, None] for axis in range(3))
        pull = (dx * dx + dy * dy + dz * dz + 1).rsqrt() ** 3
        return torch.stack([(pull * dx).sum(1), (pull * dy).sum(1), (pull * dz).sum(1)], 1)

    def accelerate(position: Tensor) -> tuple[Tensor]:
        bodies = position.T.contiguous()
        return (torch.cat([attract(own, bodies) for own in position.split(2048)]),)

    return with_copies(accelerate, 1, 200 * floats(65536, 3))


def mandelbrot(fused: Fuser) -> Work:
    """A tensor has no loop for each element, so every pixel takes all 1,024 steps, 16 to a pass."""
    side = 4096
    host = pinned(torch.zeros(side, side, dtype=torch.int32))

    @fused
    def advance(x: Tensor, y: Tensor, counts: Tensor, cx: Tensor, cy: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        for _ in range(16):
            xx, yy = x * x, y * y
            counts = counts + (xx + yy < 4)
            x, y = xx - yy + cx, 2 * x * y + cy
        return x, y, counts

    def call() -> None:
        axis = torch.arange(side, device="cuda") * 3 / side
        cx, cy = axis - 2.25, axis[:, None] - 1.5
        x, y = torch.zeros(side, side, device="cuda"), torch.zeros(side, side, device="cuda")
        counts = torch.zeros_like(x, dtype=torch.int32)
        for _ in range(1024 // 16):
            x, y, counts = advance(x, y, counts, cx, cy)
        host.copy_(counts, non_blocking=True)
        torch.cuda.synchronize()

    return call


FORMS: dict[str, list[Form]] = {
    "squares-whole": [partial(squares, slices=count) for count in (1, SLICES)],
    "blackscholes-whole": [partial(blackscholes, slices=count) for count in (1, SLICES)],
    "matmul-whole": [partial(matmul, slices=count) for count in (1, SLICES // 2)],
    "matmul-resident": [matmul_resident],
    "nbody-whole": [nbody],
    "mandelbrot-whole": [mandelbrot],
}
