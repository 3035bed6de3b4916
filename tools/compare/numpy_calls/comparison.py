"""Runs each call under NumPy, and writes what came of it into a script of true assertions."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from tools.compare.torch_operators.cases import Case, Outcome, Script
from tools.compare.torch_operators.grading import Grade, grade

from .drawing import statements_of

TEMPLATES = Path(__file__).with_name("templates.txt")
LARGEST_DIM = 3
MOST_VALUES = 40
MOST_PARTS = 3
# What a matrix holds is the data's business.
ASSUMED_AWAY = re.compile("Singular matrix|not positive definite|did not converge")


def parts(name: str, value: object) -> Iterator[tuple[str, Any]]:
    yield name, value
    for position, item in enumerate(value[:MOST_PARTS] if isinstance(value, list | tuple) else ()):
        yield from parts(f"{name}[{position}]", item)


def about_form(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple):
        yield f"len({name}) == {len(value)}"
    elif isinstance(value, np.ndarray | np.generic):
        yield f"isinstance({name}, np.ndarray) == {isinstance(value, np.ndarray)}"
        yield f"{name}.shape == {value.shape}"
        yield (
            f"{name}.dtype.kind == '{value.dtype.kind}'"
            if value.dtype.kind in "OU"
            else f"{name}.dtype == '{value.dtype}'"
        )
    elif isinstance(value, np.dtype):
        yield f"{name} == '{value}'"
    elif isinstance(value, int | float):
        yield f"isinstance({name}, {type(value).__name__}) and not isinstance({name}, np.generic)"
    elif type(value).__name__ == "Tensor":
        yield f"isinstance({name}, torch.Tensor) and {name}.shape == {tuple(value.shape)}"
        yield f"{name}.dtype is {value.dtype}"


def about_values(name: str, value: Any) -> Iterator[str]:
    if type(value).__name__ == "Tensor":
        value, name = value.numpy(), f"{name}.numpy()"
    array = np.asarray(value) if isinstance(value, int | float | np.ndarray | np.generic) else np.array(None)
    if array.dtype.kind in "biuf" and array.size > 0 and np.isfinite(array).all():
        if array.size <= MOST_VALUES:
            yield f"np.asarray({name}).tolist() == {array.tolist()}"
        yield f"np.asarray({name}).max() == {array.max().item()} and np.asarray({name}).min() == {array.min().item()}"


def about_layout(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, np.ndarray):
        for flag in ("writeable", "c_contiguous", "f_contiguous"):
            yield f"{name}.flags.{flag} == {getattr(value.flags, flag)}"
    elif type(value).__name__ == "Tensor":
        yield f"{name}.is_contiguous() == {value.is_contiguous()}"


def about_sharing(names: dict[str, Any]) -> Iterator[str]:
    """What a write into the result does to `x`."""
    result = names["result"]
    if "x" in names and isinstance(result, np.ndarray) and result.flags.writeable and result.dtype.kind in "iuf":
        result[...] = 7
        yield from (f"result.fill(7) or {fact}" for fact in about_values("x", names["x"]))


def script_of(statements: list[str], is_random: bool) -> Script:
    has_dim = any(re.search(r"\bn\b(?!=)", statement) for statement in statements)
    header = ["import numpy as np", *["import torch"] * any("torch" in statement for statement in statements)]
    outcomes, needed = [], []
    extras: list[list[str]] = [[], [], []]
    failing = len(statements)
    for n in range(LARGEST_DIM + 1 if has_dim else 1):
        names: dict[str, Any] = {"n": n}
        exec("\n".join(header), names)
        done = 0
        try:
            for statement in statements:
                exec(statement, names)
                done += 1
        except Exception as error:
            is_compared = not ASSUMED_AWAY.search(str(error)) and (failing in (done, len(statements)))
            outcomes.append(Outcome("raises" if is_compared else "not compared", f"{type(error).__name__}: {error}"))
            failing = done if is_compared else failing
            continue
        outcomes.append(Outcome("runs"))
        guard, found = f"n != {n} or " * has_dim, list(parts("result", names["result"]))
        needed += [f"assert {guard}{fact}" for part in found for fact in about_form(*part)]
        facts = [[fact for part in found for fact in about(*part)] for about in (about_layout, about_values)]
        for group, own in zip(extras, [facts[0]] if is_random else [*facts, about_sharing(names)], strict=False):
            group += [f"assert {guard}{fact}" for fact in own]
    header += ["from shapeproof import dim", f"n = dim('n', 0, {LARGEST_DIM})"] * has_dim
    lines = [*header, *statements, *needed]
    source = "\n".join([*lines, *(line for group in extras for line in group), ""])
    return Script(source, tuple(outcomes), len(header) + min(failing + 1, len(statements)), len(lines))


def compare(only: re.Pattern[str], count: int, seed: int) -> list[Grade]:
    templates = [line for line in TEMPLATES.read_text().splitlines() if line and line[0] != "#" and only.search(line)]
    cases = []
    with warnings.catch_warnings(action="ignore"):
        for template in templates:
            rng = Random(f"{seed} {template}")
            name = re.sub(r"\(.*", "", template.rpartition("; ")[2])[:40]
            for _ in range(count):
                statements = statements_of(template, rng)
                script = script_of(statements, is_random=bool(re.search("random|empty", template)))
                cases.append((name, Case("; ".join(statements), (script,), is_seed=False)))
    return grade(cases)
