"""Runs a program in real Python once for each outcome of its draws.

`torch.empty(1)` stands for data, and gives -1 or 1 by a pattern. A float that is drawn is one of three, which lie
on every side of the thresholds that the random programs have.
"""

import itertools
import random
import signal
import sys
import types
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import numpy as np
import torch
import torch.utils.data

from shapeproof._run import current

FLOATS = (0.1, 0.4, 0.8)
DATA_PATTERNS = list(itertools.product((-1.0, 1.0), repeat=3))
Chooser = Callable[[int], int]


class OutOfTimeError(BaseException):
    """No handler of a program's catches it."""


class Run:
    """Its first draws are given, and a function of their number of options makes the others."""

    active: "Run"

    def __init__(self, given: Sequence[int], choose: Chooser, data: Sequence[float]) -> None:
        self._given, self._choose, self._data = given, choose, itertools.cycle(data)
        self.draws: list[tuple[int, int]] = []  # What was chosen, among how many.
        self.reads_data = False
        self.observed: tuple[object, ...] | None = None
        self.error: str | None = None

    def draw[T](self, options: Sequence[T]) -> T:
        at = len(self.draws)
        self.draws.append((self._given[at] if at < len(self._given) else self._choose(len(options)), len(options)))
        return options[self.draws[-1][0]]

    def read(self) -> float:
        self.reads_data = True
        return next(self._data)

    def execute(self, code: types.CodeType, n: int) -> "Run":
        Run.active, current.dims = self, {"n": n}
        variables = {"__builtins__": _BUILTINS, "OBSERVE": lambda *values: setattr(self, "observed", values)}
        try:
            exec(code, variables)
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"[:150]
        return self


def _permutation(count: int, generator: object = None) -> torch.Tensor:
    left = list(range(count))
    return torch.tensor([left.pop(Run.active.draw(range(len(left)))) for _ in range(count)], dtype=torch.long)


def _changed(module: types.ModuleType, **members: object) -> types.SimpleNamespace:
    return types.SimpleNamespace(**vars(module) | members)


_STAND_INS = {
    "random": types.SimpleNamespace(
        random=lambda: Run.active.draw(FLOATS),
        randint=lambda lo, hi: Run.active.draw(range(lo, hi + 1)),
        randrange=lambda stop: Run.active.draw(range(stop)),
        choice=lambda options: Run.active.draw(options),
    ),
    "numpy": _changed(np, random=types.SimpleNamespace(rand=lambda: Run.active.draw(FLOATS))),
    "torch": _changed(
        torch,
        rand=lambda size: torch.full((size,), Run.active.draw(FLOATS)),
        empty=lambda size: torch.full((size,), Run.active.read()),
    ),
}
_BUILTINS = vars(sys.modules["builtins"]) | {
    "__import__": lambda name, *rest: _STAND_INS.get(name) or __import__(name, *rest),
    "__name__": "__main__",
}


@contextmanager
def _controlled(seconds: float) -> Iterator[None]:
    """Shuffles are draws too, and the CPU time is limited."""

    def stop(*details: Any) -> None:
        raise OutOfTimeError

    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(mock.patch("torch.randperm", _permutation))
        stack.enter_context(mock.patch("torch.utils.data.dataset.randperm", _permutation))
        stack.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, stop))
        stack.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
        yield


def observe(source: str, n: int, rng: random.Random) -> tuple[object, ...] | None:
    """What one run passes to `OBSERVE`. None if it fails first."""
    choose, data = random.Random(rng.random()).randrange, rng.choice(DATA_PATTERNS)
    try:
        with _controlled(seconds=5):
            return Run((), choose, data).execute(compile(source, "<program>", "exec"), n).observed
    except OutOfTimeError:
        return None


def _runs(code: types.CodeType, n: int, data: Sequence[float]) -> Iterator[Run]:
    """Every outcome of the draws. Some extreme and some random ones come first, in case there is no time for all."""
    first = Run((), lambda count: 0, data).execute(code, n)
    yield first
    if len(first.draws) > 3:
        turns = itertools.count()
        choosers: list[Chooser] = [lambda count: count - 1, lambda count: next(turns) % count]
        for choose in [*choosers, *[random.Random(seed).randrange for seed in range(4)]]:
            yield Run((), choose, data).execute(code, n)
    draws = first.draws
    while True:
        while draws and draws[-1][0] + 1 == draws[-1][1]:
            draws.pop()
        if not draws:
            return
        run = Run([*[chosen for chosen, _ in draws[:-1]], draws[-1][0] + 1], lambda count: 0, data).execute(code, n)
        yield run
        draws = run.draws


def refute(source: str, n: int, breaks: bool, seconds: float) -> str | None:
    """Why a claim is wrong, or None. May raise OutOfTimeError.

    A program breaks if some draws make it fail whatever the data is, and is proved if no draws and no data do.
    """
    code = compile(source, "<program>", "exec")
    with _controlled(seconds):
        # The two constant patterns come first.
        for data in sorted(DATA_PATTERNS, key=lambda pattern: len(set(pattern))):
            reads_data, error = False, None
            for run in _runs(code, n, data):
                reads_data, error = reads_data or run.reads_data, run.error
                if error is not None:
                    break
            if (error is not None) != breaks:
                return error or f"no draw fails{f' when the data repeats {data}' if reads_data else ''}"
            if not reads_data:
                break
    return None
