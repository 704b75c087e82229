"""The work of the Java programs as a PyTorch user would write it, in full float precision, with data on the GPU.

Each function makes the data and returns the work. It takes a decorator for the parts that a compiler may fuse.
"""

from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from clock import Work

Function = TypeVar("Function", bound=Callable[..., object])


class Fuser(Protocol):
    def __call__(self, function: Function, /) -> Function: ...


Form = Callable[[Fuser], Work]


def floats(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.rand(*shape, dtype=dtype, device="cuda") - 0.5


def matvec(_: Fuser) -> Work:
    a, x = floats(16384, 16384), floats(16384)
    return lambda: a @ x


def matvec_as_sum(fused: Fuser) -> Work:
    a, x = floats(16384, 16384), floats(16384)
    return fused(lambda: (a * x).sum(1))


def softmax(fused: Fuser) -> Work:
    a = floats(16384, 4096)
    return fused(lambda: a.softmax(1))


def transpose(fused: Fuser) -> Work:
    a = floats(8192, 8192)
    return fused(lambda: a.t().contiguous())


def matmul(_: Fuser) -> Work:
    a, b = floats(2048, 2048), floats(2048, 2048)
    return lambda: a @ b


def rows_matmul(_: Fuser) -> Work:
    a, b = floats(1536, 1536, dtype=torch.float64), floats(1536, 1536, dtype=torch.float64)
    return lambda: a @ b


def jacobi(fused: Fuser) -> Work:
    grids = floats(1024, 1024), floats(1024, 1024)

    @fused
    def step(old: Tensor, new: Tensor) -> None:
        new[1:-1, 1:-1] = 0.25 * (old[1:-1, :-2] + old[1:-1, 2:] + old[:-2, 1:-1] + old[2:, 1:-1])

    return lambda: [step(grids[i % 2], grids[1 - i % 2]) for i in range(200)]


def chain(fused: Fuser) -> Work:
    x = floats(1 << 26)
    return fused(lambda: ((x * 3 + 1).clamp(min=0).square() + x).clamp(max=4) - x)


def gradient(fused: Fuser) -> Work:
    b = floats(1024, 1024, dtype=torch.float64)

    @fused
    def step(x: Tensor, r: Tensor, p: Tensor, norm: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        wide = functional.pad(p, (1, 1, 1, 1))
        q = 4 * p - wide[1:-1, :-2] - wide[1:-1, 2:] - wide[:-2, 1:-1] - wide[2:, 1:-1]
        alpha = norm / (p * q).sum()
        r = r - alpha * q
        after = (r * r).sum()
        return x + alpha * p, r, r + after / norm * p, after

    def solve() -> object:
        state = torch.zeros_like(b), b.clone(), b.clone(), (b * b).sum()
        for _ in range(100):
            state = step(*state)
        return state

    return solve


def pagerank(_: Fuser) -> Work:
    n = 1 << 20
    degree = 8 + n // 4 // (1 + torch.arange(n, device="cuda") * 7919 % n)
    start = torch.cat([degree.new_zeros(1), degree.cumsum(0)]).int()
    edges = int(start[-1])
    source = torch.randint(n, (edges,), dtype=torch.int32, device="cuda")
    graph = torch.sparse_csr_tensor(start, source, torch.ones(edges, device="cuda"), (n, n))

    def rounds() -> object:
        rank = torch.ones(n, device="cuda")
        for _ in range(10):
            rank = 0.15 + 0.85 * n / edges * torch.mv(graph, rank)
        return rank

    return rounds


def particles(fused: Fuser) -> Work:
    x, y, vx, vy = (floats(1 << 22) for _ in range(4))

    @fused
    def advance() -> None:
        vy.sub_(9.81 * 0.05)
        x.add_(vx * 0.05)
        y.add_(vy * 0.05)
        vy.copy_(torch.where(y < 0, -vy, vy))
        y.abs_()

    return lambda: [advance() for _ in range(10)]


def decode(fused: Fuser) -> Work:
    layers = [(floats(8192, 2048), floats(8192, 2048), floats(2048, 8192)) for _ in range(16)]
    token = floats(2048)

    @fused
    def layer(x: Tensor, gate: Tensor, up: Tensor, down: Tensor) -> Tensor:
        normal = x * (0.1 / (x.square().mean() + 1e-5).sqrt())
        return x + 0.01 * (down @ (functional.silu(gate @ normal) * (up @ normal)))

    def through() -> object:
        x = token
        for weights in layers:
            x = layer(x, *weights)
        return x

    return through


def layernorm(fused: Fuser) -> Work:
    a, gain, bias = floats(32768, 2048), floats(2048), floats(2048)
    return fused(lambda: functional.layer_norm(a, (2048,), gain, bias))


def q8_matvec(fused: Fuser, *, by_block: bool) -> Work:
    weights = torch.randint(-128, 128, (32768, 512, 32), dtype=torch.int8, device="cuda")
    scales, x = floats(32768, 512), floats(512, 32)
    if by_block:
        return fused(lambda: ((weights * x).sum(2) * scales).sum(1))
    return fused(lambda: (weights * scales[:, :, None] * x).sum((1, 2)))


def attention_data() -> tuple[Tensor, Tensor, Tensor]:
    return floats(1, 32, 4, 128), floats(1, 32, 16384, 128), floats(1, 32, 16384, 128)


def attention(fused: Fuser) -> Work:
    query, keys, values = attention_data()
    return fused(lambda: (query @ keys.mT / 128**0.5).softmax(-1) @ values)


def attention_built_in(_: Fuser) -> Work:
    data = attention_data()
    return lambda: functional.scaled_dot_product_attention(*data)


def attention_split(fused: Fuser) -> Work:
    """Cuts the cache into pieces, since 32 heads alone cannot fill the device."""
    query, keys, values = attention_data()

    def attend() -> Tensor:
        shares = (keys @ query.mT / 128**0.5).mT.softmax(-1).view(32, 4, 64, 256).transpose(1, 2)
        return (shares @ values.view(32, 64, 256, 128)).sum(1)

    return fused(attend)


def covariance(fused: Fuser) -> Work:
    data = floats(4096, 1000)

    def product() -> Tensor:
        centred = data - data.mean(0)
        return centred.T @ centred / 4095

    return fused(product)


def stencil(fused: Fuser) -> Work:
    cubes = floats(256, 256, 256), floats(256, 256, 256)

    @fused
    def step(old: Tensor, new: Tensor) -> None:
        m = slice(1, -1)
        around = old[:-2, m, m] + old[2:, m, m] + old[m, :-2, m] + old[m, 2:, m] + old[m, m, :-2] + old[m, m, 2:]
        new[m, m, m] = 0.4 * old[m, m, m] + 0.1 * around

    return lambda: [step(cubes[i % 2], cubes[1 - i % 2]) for i in range(4)]


def totals(fused: Fuser, *, keys: int, copies: int) -> Work:
    """Neighbouring amounts go to different copies of the totals, which lessens contention."""
    n = 1 << 26
    key, amount = torch.randint(keys, (n,), dtype=torch.int32, device="cuda"), floats(n)

    def add() -> Tensor:
        place = key if copies == 1 else key + torch.arange(n, dtype=torch.int32, device="cuda") % copies * keys
        return torch.zeros(copies * keys, device="cuda").index_add_(0, place, amount).view(copies, keys).sum(0)

    return fused(add)


def statistics(fused: Fuser) -> Work:
    """It adds in floats, where the Java program adds in doubles."""
    columns = floats(12, 8_000_000)
    return fused(lambda: (torch.var_mean(columns, 1), torch.aminmax(columns, dim=1)))


def nearest(fused: Fuser) -> Work:
    """Expands the square of the distance, which makes most of the work a matrix product."""
    query, points = floats(2048, 16), floats(65536, 16)
    return fused(lambda: torch.addmm(points.square().sum(1), query, points.T, alpha=-2).argmin(1))


def nearest_direct(fused: Fuser) -> Work:
    query, points = floats(16, 2048, 1), floats(16, 1, 65536)
    return fused(
        lambda: sum(((query[d] - points[d]).square() for d in range(1, 16)), (query[0] - points[0]).square()).argmin(1)
    )


def column_sums(fused: Fuser) -> Work:
    a = floats(32768, 4096)
    return fused(lambda: a.sum(0))


# The forms of each program. The best is the fastest of them all.
FORMS: dict[str, list[Form]] = {
    "matvec": [matvec, matvec_as_sum],
    "matvec-fast": [matvec, matvec_as_sum],
    "softmax": [softmax],
    "transpose": [transpose],
    "matmul": [matmul],
    "rows-matmul": [rows_matmul],
    "flat-matmul": [rows_matmul],
    "pagerank": [pagerank],
    "jacobi": [jacobi],
    "chain": [chain],
    "gradient": [gradient],
    "particles": [particles],
    "decode": [decode],
    "layernorm": [layernorm],
    "q8-matvec": [partial(q8_matvec, by_block=True), partial(q8_matvec, by_block=False)],
    "attention": [attention, attention_built_in, attention_split],
    "covariance": [covariance],
    "stencil": [stencil],
    "totals": [partial(totals, keys=10_000, copies=1), partial(totals, keys=10_000, copies=16)],
    "counters": [partial(totals, keys=64, copies=1), partial(totals, keys=64, copies=1024)],
    "statistics": [statistics],
    "nearest": [nearest, nearest_direct],
    "column-sums": [column_sums],
}
