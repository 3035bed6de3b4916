"""Compares the interpreter with real Python on random programs with branches, loops, loaders, NumPy or autograd."""

import argparse
import json
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from tools.checker import BINARY, evaluate
from tools.compare.shrinking import shrink
from tools.outcomes import OutOfTimeError, refute
from tools.random_inputs.autograd_programs import random_autograd_program
from tools.random_inputs.whole_programs import random_whole_program

KINDS = {"flow": random_whole_program, "autograd": random_autograd_program}
SECONDS_FOR_A_CHECK = 2
SECONDS_FOR_A_CLAIM = 0.02
torch.set_num_threads(1)


@dataclass
class Judgement:
    verdict: str
    fault: str = ""  # The kind of disagreement.
    detail: str = ""
    reasons: set[str] = field(default_factory=set)  # For `unknown`.
    is_settled: bool = True  # There was time for every outcome.


def check(source: str) -> Any:
    """The checker's report, or else only a verdict that says why there is none."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.py").write_text(source)
        command: list[str | Path] = [BINARY, "check", "--format=json", "program.py"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (SECONDS_FOR_A_CHECK, SECONDS_FOR_A_CHECK + 1))
            output, _ = process.communicate()
    if process.returncode in (0, 1):
        return json.loads(output)["files"][0]
    return {"verdict": "too slow" if process.returncode == -signal.SIGXCPU else "crashed"}


def claims_in(report: Any) -> list[tuple[int, bool]]:
    """Some sizes, and whether the report says that the program breaks there."""
    lo, hi = report["ranges"].get("n", (1, 1))
    errors = [found for found in report["diagnostics"] if found["severity"] == "error"]
    claims = [(found.get("counterexample", {}).get("n", lo), True) for found in errors]
    sizes = sorted({lo, hi, random.Random(hi).randint(lo, hi), *[max(size - 1, lo) for size, _ in claims]})
    conditions = [found.get("when") or "True" for found in errors]
    is_exact = len(errors) == len(report["diagnostics"]) and not re.search(
        r"\b(?!(n|and|or|not|if|else|min|max|abs|True)\b)[A-Za-z_]|\?", " ".join(conditions)
    )
    if is_exact:
        claims += [(size, any(evaluate(condition, {"n": size}) for condition in conditions)) for size in sizes]
    return list(dict.fromkeys(claims))


def judge(source: str) -> Judgement:
    report = check(source)
    result = Judgement(report["verdict"])
    if result.verdict not in ("proved", "breaks", "unknown"):
        return result if result.verdict == "too slow" else Judgement(result.verdict, "no verdict")
    if result.verdict == "unknown":
        result.reasons = {re.sub(r"\d+", "N", found["message"])[:90] for found in report["diagnostics"][:1]}
        return result
    # An assertion about one size is best tried there.
    pinned = [(int(size), False) for size in re.findall(r"n != (\d+) or", source) if result.verdict == "proved"]
    for size, breaks in pinned + claims_in(report):
        try:
            why = refute(source, size, breaks, SECONDS_FOR_A_CLAIM)
        except OutOfTimeError:
            result.is_settled = False
            continue
        if why is not None:
            said = report["diagnostics"][0]["message"] if breaks else "it runs"
            result.fault = "false error" if breaks else "false proof"
            result.detail = f"at n = {size} we say: {said}; Python says: {why}"
            break
    return result


def compare(seeds: Sequence[int], kind: str = "flow") -> dict[int, Judgement]:
    return {seed: judge(KINDS[kind](seed)) for seed in seeds}


def smallest(seeds: list[int], found: Judgement, kind: str) -> str:
    """A small script of which the same is true."""

    def is_alike(source: str) -> bool:
        now = judge(source)
        return (now.fault, now.reasons) == (found.fault, found.reasons)

    source = shrink(min(map(KINDS[kind], seeds), key=len), is_alike)
    return f"{source}# {judge(source).detail}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=KINDS, default="flow", help="what the programs are about")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=500, help="how many seeds")
    parser.add_argument("--shrink", type=int, default=5, metavar="N", help="shrink this many disagreements")
    parser.add_argument(
        "--unknown", type=int, default=0, metavar="N", help="shrink the N commonest reasons for `unknown`"
    )
    parser.add_argument("--show", type=int, metavar="SEED", help="print that program, and stop")
    args = parser.parse_args()
    if args.show is not None:
        print(KINDS[args.kind](args.show), end="")
        return 0

    judgements = compare(range(args.first, args.first + args.count), args.kind)
    faults = [seed for seed, found in judgements.items() if found.fault]
    for place, seed in enumerate(faults):
        print(f"seed {seed}: {judgements[seed].fault} {judgements[seed].detail}", flush=True)
        if place < args.shrink:
            print(smallest([seed], judgements[seed], args.kind), flush=True)
    unknown = defaultdict(list)
    for seed, found in judgements.items():
        for reason in found.reasons:
            unknown[reason].append(seed)
    for reason, seeds in sorted(unknown.items(), key=lambda entry: -len(entry[1]))[: args.unknown]:
        print(f"{len(seeds)} unknown: {reason}\n{smallest(seeds, judgements[seeds[0]], args.kind)}", flush=True)
    verdicts = Counter(found.verdict for found in judgements.values())
    sampled = sum(not found.is_settled for found in judgements.values())
    print(f"{len(faults)} disagreements; {dict(verdicts)}; {sampled} had too many outcomes to try them all")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
