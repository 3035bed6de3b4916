"""Compares what a modelled library gives with the real one's result, for many expressions in few checks."""

import ast
import json
import warnings

import numpy as np

from tools.checker import run

_BATCH = 40


def _facts(name, value):
    """Conditions on what is followed of a value. Floats are not."""
    if isinstance(value, (bool, int, str, np.bool_, np.integer)):
        return [f"{name} == {value.item() if isinstance(value, np.generic) else value!r}"]
    if isinstance(value, (list, tuple)):
        parts = [fact for place, part in enumerate(value[:8]) for fact in _facts(f"{name}[{place}]", part)]
        return [f"len({name}) == {len(value)}", *parts]
    if hasattr(value, "columns"):
        numeric = {
            at: kind for at, kind in enumerate(value.dtypes) if isinstance(kind, np.dtype) and kind.kind in "biuf"
        }
        types = [f"{name}.iloc[:, {at}].dtype == '{kind}'" for at, kind in numeric.items()]
        return [f"{name}.shape == {value.shape}", f"list({name}.columns) == {value.columns.tolist()}", *types]
    if not hasattr(value, "shape") or isinstance(value, float):
        return [f"isinstance({name}, float)"] if isinstance(value, float) else []
    is_plain = isinstance(value.dtype, np.dtype) and value.dtype.kind in "biuf"
    kind = f"{name}.dtype == '{value.dtype}'" if is_plain else f"{name}.dtype is {value.dtype}"
    is_typed = is_plain or str(value.dtype).startswith("torch.")
    return [f"tuple({name}.shape) == {tuple(value.shape)}", *[kind] * is_typed]


def _with_real_outcome(header, line):
    """The line, with asserts of what its last expression gives. None if it raises."""
    *steps, last = ast.parse(line).body
    code = "; ".join([*map(ast.unparse, steps), f"result = {ast.unparse(last)}"])
    variables = {}
    with warnings.catch_warnings(action="ignore"):
        exec(header, variables)
        try:
            exec(code, variables)
        except Exception:
            return None
    return "; ".join([code, *[f"assert {fact}" for fact in _facts("result", variables["result"])]])


def disagreements(header, text, folder, *options):
    """Each line that runs must be proved with its real result, and each that raises must break.

    One that starts with `?` may be unknown instead. It must run in the folder.
    """
    scripts, batch = [], []
    for line in text.strip().splitlines():
        checked = _with_real_outcome(header, line.removeprefix("?"))
        if checked is None or line.startswith("?"):
            allowed = {"breaks" if checked is None else "proved", *["unknown"] * line.startswith("?")}
            scripts.append(([checked or line.removeprefix("?")], allowed))
        else:
            batch.append(checked)
    scripts += [(batch[start : start + _BATCH], {"proved"}) for start in range(0, len(batch), _BATCH)]
    for number, (lines, _) in enumerate(scripts):
        (folder / f"{number}.py").write_text(header + "\n".join(lines) + "\n")
    done = run("check", "--format=json", *options, *[f"{number}.py" for number in range(len(scripts))], cwd=folder)
    wrong = []
    for (lines, allowed), found in zip(scripts, json.loads(done.stdout)["files"], strict=True):
        if found["verdict"] not in allowed:
            notes = [(one["location"]["line"] - header.count("\n"), one["message"]) for one in found["diagnostics"]]
            wrong += [f"{found['verdict']}: {lines[max(at - 1, 0)]}: {note}" for at, note in notes or [(0, "")]]
    return wrong


def installed(folder, *distributions):
    """The options that make the checker take these real packages' releases for the job's."""
    for package in distributions:
        name = {"sklearn": "scikit_learn"}.get(package.__name__, package.__name__)
        (folder / "site" / f"{name}-{package.__version__}.dist-info").mkdir(parents=True)
    return "--python-path", "site"
