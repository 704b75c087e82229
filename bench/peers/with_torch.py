"""Times the programs, and some workloads, in PyTorch: with_torch.py [NAME...].

`eager` is PyTorch as it is, on cuBLAS, cuSPARSE and its own kernels. `best` is the fastest of that, torch.compile and
the replay of a CUDA graph of either. Each form of a program has a process, so that all compile side by side. When all
have done so, they are timed one at a time.
"""

import multiprocessing
import os
import sys
import time
import warnings
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import cast

import torch

import torch_kernels
import torch_programs
from clock import Work, report, share
from torch_programs import Form, Function

FORMS = torch_programs.FORMS | torch_kernels.FORMS
# A graph cannot hold the wait that ends a call of these.
WAITING = {form for forms in torch_kernels.FORMS.values() for form in forms}
PREPARATION_SECONDS = 105


def captured(work: Work) -> Work:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return lambda: graph.replay()


def compiled(function: Function) -> Function:
    return cast(Function, torch.compile(function, dynamic=False))


def measure(form: Form, parent: Connection) -> None:
    """Says when it is ready, waits for its turn, and sends the eager time and the best."""
    works = [form(lambda function: function), form(compiled)]
    for work in works:
        work()
    torch.cuda.synchronize()
    torch.cuda.empty_cache()
    parent.send(None)
    parent.recv()
    times = [share(work, torch.cuda.synchronize) for work in works]
    if form not in WAITING:
        times += [share(captured(work), torch.cuda.synchronize) for work in works]
    torch.cuda.empty_cache()
    parent.send((times[0], min(times)))
    parent.recv()  # To end now would disturb the next form's times.


def start(form: Form) -> tuple[BaseProcess, Connection]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=measure, args=(form, theirs), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def is_ready(process: BaseProcess, child: Connection, deadline: float) -> bool:
    """A child that fails prints why, one that is late is ended, and the others go on."""
    with suppress(EOFError):
        if child.poll(max(0, deadline - time.monotonic())):
            child.recv()
            return True
    process.kill()
    return False


def main(names: list[str]) -> None:
    if unknown := set(names) - set(FORMS):
        sys.exit(f"no program is named {unknown.pop()}; there are {', '.join(FORMS)}")
    warnings.simplefilter("ignore", UserWarning)
    # Only the children load the compiler: loading it starts CUDA, which does not survive a fork.
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    children = {form: start(form) for form in dict.fromkeys(form for name in names for form in FORMS[name])}
    deadline = time.monotonic() + PREPARATION_SECONDS
    ready = {form: child for form, (process, child) in children.items() if is_ready(process, child, deadline)}
    times: dict[Form, tuple[float, float]] = {}
    for name in names:
        for form in FORMS[name]:
            if child := ready.pop(form, None):
                child.send(None)
                with suppress(EOFError):
                    times[form] = child.recv()
        # Without all its forms, a figure might not be PyTorch's best.
        if all(form in times for form in FORMS[name]):
            eager, best = map(min, zip(*(times[form] for form in FORMS[name]), strict=True))
            report(name, eager=eager, best=best)
    if len(times) < len(children):
        sys.exit("some forms failed")


if __name__ == "__main__":
    main(sys.argv[1:] or list(FORMS))
