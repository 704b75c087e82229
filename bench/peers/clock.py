"""What the peers in Python share: the clock, and the line that measure/Figures.java describes."""

import time
from collections.abc import Callable

Work = Callable[[], object]

WINDOW_SECONDS = 0.04


def share(work: Work, wait: Work) -> float:
    """The milliseconds of one call, as a share of a series that fills the window and ends with one wait."""
    work()
    calls = 1
    while True:
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        spent = time.perf_counter() - start
        if spent >= WINDOW_SECONDS:
            return spent / calls * 1e3
        calls = max(calls + 1, int(calls * 1.2 * WINDOW_SECONDS / spent))


def report(row: str, **times: float) -> None:
    print("figures", row, *(f"{name}={value:.4g}" for name, value in times.items()), sep="\t", flush=True)
