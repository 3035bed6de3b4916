"""Small scripts over one dim `n`, and what the checker says of them."""

import textwrap

from tools.checker import evaluate, report

PRELUDE = """\
import collections, contextlib, itertools, math, random
import torch
from torch import nn
from shapeproof import dim
n = dim("n", 1, 100)
def coin(): return random.random() < 0.5
def data(): return torch.empty(1).item()
"""


def written(folder, body):
    path = folder / "script.py"
    path.write_text(PRELUDE + textwrap.dedent(body))
    return path


def assert_works_when(folder, body, condition):
    """A condition of None stands for the verdict `unknown`."""
    path = written(folder, body)
    result = report("check", path)
    assert (result["verdict"] == "unknown") == (condition is None), result["diagnostics"]
    if condition is not None:
        found = report("explain", path)["works_when"]
        assert found is not None, result["diagnostics"]
        assert sizes_that_meet(found) == sizes_that_meet(condition), found


def sizes_that_meet(condition):
    return [n for n in range(1, 101) if evaluate(condition, {"n": n})]
