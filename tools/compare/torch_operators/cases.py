"""What is kept of a real run. Reading it needs no torch."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Amount:
    """How many of PyTorch's samples of an operator become seeds, and how many random mutants each seed gets."""

    samples: int
    mutants: int
    seed: int


@dataclass(frozen=True)
class Outcome:
    kind: Literal["runs", "raises", "crashes", "not compared"]
    message: str = ""


@dataclass(frozen=True)
class Script:
    """Every assert in `source` is true, so an error at one shows that we believe something false."""

    source: str
    # One for each value of the dim `n`, from 0. A script without the dim has one.
    outcomes: tuple[Outcome, ...]
    # Where it raises, if it does.
    failing_line: int
    # The lines after this one are extras: they must not be wrong, but may be unknown.
    last_needed_line: int


@dataclass(frozen=True)
class Case:
    """A call, as one line of Python. Its first script says whether it is decided; with none, it is left out."""

    call: str
    scripts: tuple[Script, ...]
    is_seed: bool
