"""Asks shapeproof about the scripts, and compares its answers with what really happened."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from tools.checker import evaluate, run_capped

from .cases import Case, Script

SCRIPTS_A_CALL = 250

type Mark = Literal["right", "open", "wrong", "left out"]
type Json = dict[str, Any]


@dataclass(frozen=True)
class Grade:
    operator: str
    case: Case
    mark: Mark
    reason: str = ""


def check(paths: Sequence[Path]) -> list[Json]:
    """The report of each file. If the program dies, the files are halved until the cause is alone."""
    done = run_capped("check", "--format", "json", "--jobs", "1", *paths, mebibytes=4096)
    if done.returncode in (0, 1, 2) and done.stdout:
        return list(json.loads(done.stdout)["files"])
    if len(paths) == 1:
        return [{"verdict": "died", "error": f"status {done.returncode} {done.stderr.strip()[:200]}"}]
    return check(paths[: len(paths) // 2]) + check(paths[len(paths) // 2 :])


def reports_of(scripts: Sequence[Script]) -> Iterator[Json]:
    with TemporaryDirectory() as folder:
        for batch in batched(scripts, SCRIPTS_A_CALL):
            paths = [Path(folder, f"call_{number}.py") for number in range(len(batch))]
            for path, script in zip(paths, batch, strict=True):
                path.write_text(script.source)
            yield from check(paths)


def line_of(diagnostic: Json, report: Json) -> int | None:
    places = (diagnostic["location"], *diagnostic.get("stack", ()))
    return next((place.get("line") for place in places if place["path"] == report["path"]), None)


def fails_at(error: Json, n: int) -> bool:
    if error.get("counterexample", {}).get("n", n) == n:
        return True
    # A formula with a size that data decides cannot be worked out.
    return "?" not in (when := error.get("when") or "?") and bool(evaluate(when, {"n": n}))


def false_error(script: Script, line: int | None, message: str) -> str:
    lines = script.source.splitlines()
    if line is None or not lines[line - 1].startswith("assert "):
        return f"false error: it runs, and we say: {message}"
    since_call = takewhile(lambda statement: not statement.startswith("result = "), reversed(lines[:line]))
    writes = [statement for statement in since_call if not statement.startswith("assert ")][::-1]
    return f"false belief: we refute the true `{'; '.join([*writes, lines[line - 1]])}`"


def judge(script: Script, report: Json) -> tuple[Mark, str]:
    if report["verdict"] not in ("proved", "breaks", "unknown"):
        return "wrong", f"no answer: {report['verdict']}: {report.get('error')}"
    found = [(line_of(diagnostic, report), diagnostic) for diagnostic in report["diagnostics"]]
    errors = [(line, error) for line, error in found if error["severity"] == "error"]
    doubts = [
        doubt["message"]
        for line, doubt in found
        if doubt["severity"] == "note" and (line or 0) <= script.last_needed_line
    ]
    if report["verdict"] == "breaks" and not errors:
        doubts.append("it breaks, but only with a warning")
    decided = True
    for n, real in enumerate(script.outcomes):
        where = f" (at n = {n})" if len(script.outcomes) > 1 else ""
        failures = {line: error["message"] for line, error in errors if fails_at(error, n)}
        if real.kind == "runs" and failures:
            return "wrong", false_error(script, *failures.popitem()) + where
        if real.kind == "not compared" or failures.keys() & {script.failing_line, None}:
            continue
        if doubts:
            decided = False
        elif real.kind != "runs":
            statement = script.source.splitlines()[script.failing_line - 1]
            what = "it" if statement.startswith("result = ") else f"`{statement}`"
            return "wrong", f"false proof: {what} {real.kind}: {real.message}{where}"
    return ("right", "") if decided else ("open", doubts[0])


def grade(cases: Sequence[tuple[str, Case]]) -> list[Grade]:
    """Takes each case with its operator's name."""
    reports = reports_of([script for _, case in cases for script in case.scripts])
    grades = []
    for operator, case in cases:
        marks = [judge(script, next(reports)) for script in case.scripts] or [("left out", "")]
        grades.append(Grade(operator, case, *next((mark for mark in marks if mark[0] == "wrong"), marks[0])))
    return grades
