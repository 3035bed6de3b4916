"""Runs short programs over the dims `a` and `b` under both shapeproof and the real libraries."""

import itertools
from collections import Counter
from pathlib import Path

from tools.checker import evaluate, report
from tools.compare.torch_programs import run_program, wrong_shapes

HEADER = """import torch
import torch.nn.functional as F
from torch import nn, ones
from shapeproof import dim
a, b = dim("a", 1, 4), dim("b", 1, 4)
"""


def fault_in(snippet: str, folder: Path, imports: str = "") -> str | None:
    """Unless the condition for working is exact, and so are the shapes. The last line is an expression."""
    *setup, last = snippet.split("\n")
    source = HEADER + "\n".join([imports, *setup, f"result = {last}\n"])
    (path := folder / "snippet.py").write_text(source)
    condition = report("explain", path)["works_when"]
    if condition is None:
        return f"unknown: {[found['message'] for found in report('check', path)['diagnostics']]}"
    listing = report("shapes", path)
    tally: Counter[str] = Counter()
    for a, b in itertools.product(range(1, 5), repeat=2):
        sizes = {"a": a, "b": b}
        error, variables = run_program(source, sizes)
        if bool(evaluate(condition, sizes)) != (error is None):
            found = [found["message"] for found in report("check", path)["diagnostics"]]
            return f"at {sizes} we say `{condition}` {found}, and the real run says {error or 'it works'}"
        for fault in wrong_shapes(listing, sizes, variables, tally) if error is None else ():
            return f"at {sizes}: {fault}"
    return None if tally["shapes"] else "no shape was compared"
