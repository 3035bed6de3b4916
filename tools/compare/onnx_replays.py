"""Replays whole graphs in the runner, and compares the outcomes with ONNX Runtime's and with ONNX's node tests."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx

from tools.checker import BINARY, ROOT
from tools.compare import backend_tests
from tools.compare.onnx_runtime import Outcome, Sizes, grid, run_at
from tools.random_inputs.graphs import Generator

RUNNER = Path(os.environ.get("SHAPEPROOF_RUN", ROOT / "build/bin/shapeproof-run"))
AGREES, UNAVAILABLE = "agrees", "unavailable"

Command = Sequence[str | Path]


@dataclass
class Trial:
    name: str
    replay: Any
    expected: Outcome


def replay_of(path: Path, sizes: Mapping[str, int], fill: str = "ones", node: str = "") -> Any:
    flags = [f"{name}={size}" for name, size in sizes.items()]
    command: list[str | Path] = [BINARY.with_name("onnx_replay"), path, fill, node, *flags]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, timeout=60, check=True).stdout)


def launch(replay: Any, runner: Command = (RUNNER,)) -> Any:
    done = subprocess.run([*runner, "-"], input=json.dumps(replay).encode(), stdout=subprocess.PIPE, timeout=300)
    return json.loads(done.stdout)


def launch_together(replays: list[Any], runner: Command) -> list[Any]:
    """Each replay's outcome. LibTorch is slow to load, so they share a launch for as long as all of them pass."""
    if len(replays) <= 1:
        return [launch(replay, runner) for replay in replays]
    operations: list[Any] = []
    outputs: list[str] = []
    for replay in replays:
        operations += replay["operations"]
        for name in replay["outputs"]:
            outputs.append(f"output {len(outputs)}")
            operations.append({"op": "Identity", "id": name, "inputs": [name], "outputs": outputs[-1:]})
    outcome = launch({"version": 1, "operations": operations, "outputs": outputs}, runner)
    if outcome["status"] != "passed":
        half = len(replays) // 2
        return launch_together(replays[:half], runner) + launch_together(replays[half:], runner)
    shapes = iter(outcome["shapes"])
    return [{"status": "passed", "shapes": [next(shapes) for _ in replay["outputs"]]} for replay in replays]


def verdict_of(expected: Outcome, outcome: Any) -> str:
    if outcome["status"] == "unavailable":
        return UNAVAILABLE
    if isinstance(expected, str):
        return AGREES if outcome["status"] == "failed" else f"passes, against: {expected}"
    if outcome["status"] == "failed":
        return f"fails in {outcome['op']}: {outcome['message']}"
    is_same = all(real in (None, shape) for real, shape in zip(expected, outcome["shapes"], strict=True))
    return AGREES if is_same else f"gives {outcome['shapes']}, not {expected}"


def judge(trials: Iterable[Trial], runner: Command = (RUNNER,)) -> dict[str, str]:
    passing: list[Trial] = []
    verdicts = {}
    for trial in trials:
        if isinstance(trial.expected, str):
            verdicts[trial.name] = verdict_of(trial.expected, launch(trial.replay, runner))
        else:
            passing.append(trial)
    for trial, outcome in zip(passing, launch_together([trial.replay for trial in passing], runner), strict=True):
        verdicts[trial.name] = verdict_of(trial.expected, outcome)
    return verdicts


def runtime_trials(name: str, model: onnx.ModelProto, points: list[Sizes], fill: int = 1) -> list[Trial]:
    """None for a graph that the runtime refuses at load time, when there are no sizes yet."""
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        path = Path(file.name)
        onnx.save(model, path)
        return [
            Trial(f"{name} at {sizes}", replay_of(path, sizes, "ones" if fill else "zeros"), outcome)
            for sizes, outcome in zip(points, run_at(path, points, fill), strict=True)
            if not str(outcome).startswith("at load")
        ]


def random_trials(seed: int, count: int) -> list[Trial]:
    generator = Generator(seed)
    model = generator.model()
    return runtime_trials(f"seed {seed}", model, random.Random(seed).sample(grid(generator.ranges), count))


def backend_trial(folder: Path) -> Trial:
    model = backend_tests.with_constant_arguments(folder)
    answers = [backend_tests.expected(folder, *output) for output in enumerate(model.graph.output)]
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        onnx.save(model, file.name)
        replay = replay_of(Path(file.name), {}, "any")
    # Large inputs are filled, so the stored answer does not hold where their values decide a size.
    counts_data = any(
        node.op_type in ("Compress", "NonMaxSuppression", "NonZero", "Unique") for node in model.graph.node
    )
    return Trial(folder.name, replay, [dims if kind == "shape" and not counts_data else None for kind, dims in answers])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphs", type=int, default=300, help="how many random graphs, each at four sizes")
    args = parser.parse_args()
    suites = {
        "random graphs": (trial for seed in range(args.graphs) for trial in random_trials(seed, 4)),
        "node tests": map(backend_trial, sorted(backend_tests.TESTS.iterdir())),
    }
    is_wrong = False
    for suite, trials in suites.items():
        verdicts = judge(trials)
        wrong = {name: verdict for name, verdict in verdicts.items() if verdict not in (AGREES, UNAVAILABLE)}
        for name, verdict in wrong.items():
            print(f"{name}: {' '.join(verdict.split())}")
        counts = Counter(verdicts.values())
        print(f"{suite}: {counts[AGREES]} agree, {counts[UNAVAILABLE]} are unavailable, {len(wrong)} are wrong")
        is_wrong |= bool(wrong)
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
