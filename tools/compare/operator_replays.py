"""Checks --confirm and --repro on the calls of tools/compare/torch_operators, whose options these are.

A failure that we predict must be that of the same operation in the runner, and of the last line of its repro script.
A call that runs must replay with its real shapes. The exit status is 1 if anything is wrong.
"""

import argparse
import json
import re
import subprocess
import sys
import warnings
from ast import literal_eval
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from tools.checker import ROOT, run
from tools.compare.onnx_replays import RUNNER, Command
from tools.compare.torch_operators.cases import Amount, Case, Script
from tools.compare.torch_operators.corpus import Corpus
from tools.compare.torch_operators.isolation import Death, map_in_children

type Json = dict[str, Any]

SHAPE_FACT = re.compile(r"^assert tuple\((result\S*)\.shape\) == (\(.*\))$", re.MULTILINE)


@dataclass(frozen=True)
class Trial:
    call: str
    replay: Json
    # For a call that runs.
    shapes: list[list[int]] | None = None
    # For one that raises: the script, and the real errors at any size.
    repro: str = ""
    errors: tuple[str, ...] = ()


def outcomes_of(replays: Sequence[Json], runner: Command) -> list[Json]:
    """LibTorch is slow to load, so the files share a launch until one of them ends it."""
    outcomes: list[Json] = []
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.json") for number in range(len(replays))]
        for path, replay in zip(paths, replays, strict=True):
            path.write_text(json.dumps(replay))
        while rest := paths[len(outcomes) :]:
            done = subprocess.run([*runner, *rest], capture_output=True, text=True, timeout=600, check=False)
            # LAPACK prints its complaints there too.
            lines = [line for line in done.stdout.splitlines() if line.startswith("{")]
            outcomes += map(json.loads, lines)
            if len(lines) < len(rest):
                outcomes.append({"status": "died", "message": f"status {done.returncode} {done.stderr.strip()}"})
    return outcomes


def written_for(source: str) -> tuple[Json, str] | None:
    """The replay file and the repro script, if a tensor operation is predicted to fail."""
    with TemporaryDirectory() as folder:
        script, replay, repro = (Path(folder, name) for name in ("script.py", "replay.json", "repro.py"))
        script.write_text(source)
        run("check", script, "--save-replay", replay, "--repro", repro)
        return (json.loads(replay.read_text()), repro.read_text()) if replay.exists() and repro.exists() else None


def trial_of(call: str, script: Script) -> Trial | None:
    source = "".join(script.source.splitlines(keepends=True)[: script.failing_line])
    if errors := tuple(outcome.message for outcome in script.outcomes if outcome.kind == "raises"):
        written = written_for(source)
        return written and Trial(call, written[0], repro=written[1], errors=errors)
    shapes = dict(SHAPE_FACT.findall(script.source))
    if len(script.outcomes) > 1 or not shapes:
        return None
    # A failure that depends on each result.
    written = written_for(f"{source}torch.stack([{', '.join(shapes)}], 99)\n")
    if (
        not written
        or (last := written[0]["operations"].pop())["op"] != "aten.stack"
        or last["inputs"][len(shapes) + 1 :]
    ):
        return None
    return Trial(
        call, written[0] | {"outputs": last["inputs"][:-1]}, [list(literal_eval(shape)) for shape in shapes.values()]
    )


def trials_of(cases: Sequence[Case]) -> list[Trial]:
    return [trial for case in cases for script in case.scripts if (trial := trial_of(case.call, script))]


def replay_fault(trial: Trial, outcome: Json) -> str | None:
    said = f"{outcome['status']} {outcome.get('op', '')}: {outcome.get('message', '')}".splitlines()[0]
    if outcome.get("kind") == "unsupported" and not torch.__version__.startswith(outcome["torch"]):
        return None  # The runner has an older LibTorch.
    if trial.shapes is None:
        is_confirmed = outcome["status"] == "failed" and outcome["operation"] == trial.replay["operations"][-1]["id"]
        return None if is_confirmed else f"is not confirmed: {said}"
    if outcome["status"] != "passed":
        return f"does not replay: {said}"
    return None if outcome["shapes"] == trial.shapes else f"replays as {outcome['shapes']}, not {trial.shapes}"


def repro_fault(trial: Trial) -> str | None:
    *setup, last = trial.repro.splitlines()
    names: dict[str, object] = {}
    with warnings.catch_warnings(action="ignore"):
        try:
            exec("\n".join(setup), names)
        except Exception as error:
            return f"the setup of its repro raises {error!r}"
        try:
            exec(last, names)
        except Exception as error:
            is_alike = any(real.startswith(f"{type(error).__name__}:") for real in trial.errors)
            is_misspelt = isinstance(error, AttributeError | NameError | SyntaxError | TypeError) and not is_alike
            return f"`{last}` raises {error!r:.200}" if is_misspelt else None
    return f"`{last}` runs"


def replay_faults(trials: Sequence[Trial], runner: Command) -> Iterator[str]:
    for trial, outcome in zip(trials, outcomes_of([trial.replay for trial in trials], runner), strict=True):
        if fault := replay_fault(trial, outcome):
            yield f"{trial.call}: {fault}"


def repro_faults(trials: Sequence[Trial]) -> Iterator[str]:
    # Threads do not survive a fork.
    torch.set_num_threads(1)
    failing = [trial for trial in trials if trial.repro]
    for trial, fault in zip(failing, map_in_children(repro_fault, failing), strict=True):
        if fault:
            yield f"{trial.call}: {'its repro dies' if isinstance(fault, Death) else fault}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX")
    parser.add_argument("--samples", type=int, default=2)
    parser.add_argument("--mutants", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache/torch_operators", metavar="DIR")
    options = parser.parse_args()

    corpus = Corpus(options.cache)
    subjects = [one for one in corpus.subjects() if options.only.search(one.name) or options.only.search(one.operator)]
    amount = Amount(options.samples, options.mutants, options.seed)
    trials = trials_of([case for subject in subjects for case in corpus.cases(subject, amount)])
    faults = [*replay_faults(trials, [RUNNER, "--device=cpu"]), *repro_faults(trials)]
    tally = Counter("failures" if trial.repro else "calls that run" for trial in trials)
    print(*faults, f"{len(faults)} faults; {dict(tally)}", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
