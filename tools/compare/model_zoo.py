"""Checks torchvision's and timm's models from their unmodified source, and compares the answers with PyTorch.

./dev python -m pip install --no-deps --target SITE timm==1.0.27
./dev python -m tools.compare.model_zoo --python-path SITE
"""

import argparse
import importlib
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from tools.checker import BINARY

IMAGE = {"batch": 64, "height": 1024, "width": 1024}
VIDEO = {"batch": 64, "frames": 64, "height": 512, "width": 512}
# From the smallest. A family is represented by its smallest member, so that PyTorch gets through it quickly.
SIZE_WORDS = "zepto atto femto pico nano micro xxs xxtiny xtiny tiny _t$ _ti xs small _s$ b0 18".split()  # noqa: SIM905

type Point = dict[str, int]


@dataclass
class Model:
    group: str
    name: str
    build: str
    ranges: Point
    usual: Point


@dataclass
class Outcome:
    works_when: str | None
    seconds: float
    reason: str = ""
    points: int = 0
    disagreements: list[Point] = field(default_factory=list)


def torchvision_models() -> list[Model]:
    models = importlib.import_module("torchvision.models")
    found = []
    for group, package in (("classification", models), ("segmentation", models.segmentation), ("video", models.video)):
        for name in models.list_models(package):
            options = "weights_backbone=None" if group == "segmentation" else ""
            build = f"from {package.__name__} import {name}\nmodel = {name}({options})"
            usual = {"batch": 1, "height": 224, "width": 224} | ({"frames": 16} if group == "video" else {})
            found.append(Model(f"torchvision {group}", name, build, VIDEO if group == "video" else IMAGE, usual))
    return found


def timm_models(count: int) -> list[Model]:
    timm = importlib.import_module("timm")

    def size(name: str) -> int:
        return next((rank for rank, word in enumerate(SIZE_WORDS) if re.search(word, name)), len(SIZE_WORDS))

    # Where there are too few files, the largest ones give a second member, with a name that starts differently.
    files = [sorted(timm.list_models(module=module), key=size) for module in sorted(timm.list_modules())]
    names = [members[0] for members in files if members]
    for members in sorted(files, key=len, reverse=True):
        names += [
            name
            for name in members
            if not name.startswith("test_") and not any(other[:5] == name[:5] for other in names)
        ][:1]
    found = []
    for name in names[:count]:
        config = timm.models.get_pretrained_cfg(name)
        _, height, width = config.input_size if config else (3, 224, 224)
        build = f"import timm\nmodel = timm.create_model('{name}')"
        found.append(Model("timm", name, build, IMAGE, {"batch": 1, "height": height, "width": width}))
    return found


def analyse(model: Model, python_path: list[str]) -> Outcome:
    batch, *sides = [f"dim('{name}', 1, {most})" for name, most in model.ranges.items()]
    call = f"model.eval()(torch.zeros({batch}, 3, {', '.join(sides)}))"
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "check.py")
        script.write_text(f"import torch\nfrom shapeproof import dim\n{model.build}\n{call}\n")
        options = [str(script), "--format=json", *[f"--python-path={path}" for path in python_path]]
        started = time.perf_counter()
        answer = json.loads(subprocess.run([BINARY, "explain", *options], capture_output=True).stdout)
        outcome = Outcome(answer["works_when"], time.perf_counter() - started)
        if outcome.works_when is None:
            report = json.loads(subprocess.run([BINARY, "check", *options], capture_output=True).stdout)
            gaps = [item for item in report["files"][0]["diagnostics"] if "counterexample" not in item]
            place = gaps[0]["location"] if gaps else {}
            outcome.reason = f"{Path(place['path']).name}:{place.get('line')}: {gaps[0]['message']}" if gaps else ""
    return outcome


def sample_points(model: Model, works: Callable[[Point], bool]) -> list[Point]:
    """The usual size, two small ones at random, and for each side the smallest size that works and the one before."""
    draw = random.Random(model.name)
    points = [model.usual]
    points += [{name: draw.randint(1, max(3, size // 2)) for name, size in model.usual.items()} for _ in range(2)]
    least = dict(model.usual)
    for name in [*model.usual][1:]:
        least[name] = next((size for size in range(1, least[name]) if works(least | {name: size})), least[name])
    points += [least, *[least | {name: size - 1} for name, size in least.items() if size > 1]]
    return [point for at, point in enumerate(points) if point not in points[:at]]


def compare(model: Model, outcome: Outcome) -> None:
    def works(point: Point) -> bool:
        return bool(eval(outcome.works_when or "", {}, dict(point)))

    scope: dict[str, Any] = {}
    exec(model.build, scope)
    network = scope["model"].eval()
    for point in sample_points(model, works):
        batch, *sides = [point[name] for name in model.ranges]
        try:
            with torch.no_grad():
                network(torch.zeros(batch, 3, *sides))
            ran = True
        except Exception:
            ran = False
        outcome.points += 1
        outcome.disagreements += [point] if ran != works(point) else []


def skip_initialisation() -> None:
    """Drawing random weights takes longer than everything else, and changes no shape."""
    for name in ("uniform_", "normal_", "erfinv_"):
        setattr(torch.Tensor, name, lambda tensor, *args, **kwargs: tensor.zero_())


def print_table(results: list[tuple[Model, Outcome]]) -> None:
    print("\n| Group | Models | Exact verdict | Sizes run in PyTorch | Disagreements | Median time |")
    print("|---|---|---|---|---|---|")
    for group in dict.fromkeys(model.group for model, _ in results):
        outcomes = [outcome for model, outcome in results if model.group == group]
        decided = sum(outcome.works_when is not None for outcome in outcomes)
        points = sum(outcome.points for outcome in outcomes)
        wrong = sum(len(outcome.disagreements) for outcome in outcomes)
        median = sorted(outcome.seconds for outcome in outcomes)[len(outcomes) // 2]
        print(f"| {group} | {len(outcomes)} | {decided} | {points} | {wrong} | {median:.2f} s |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python-path", help="a folder that holds timm; without it, only torchvision is checked")
    parser.add_argument("--only", default="", help="a pattern for the group or the name")
    parser.add_argument("--no-pytorch", action="store_true", help="leave out the comparison")
    options = parser.parse_args()
    models = torchvision_models()
    python_path = [str(Path(torch.__file__).parents[1])]
    if options.python_path:
        sys.path.insert(0, options.python_path)
        python_path.insert(0, options.python_path)
        models += timm_models(100)
    skip_initialisation()

    results = []
    for model in [model for model in models if re.search(options.only, f"{model.group} {model.name}")]:
        outcome = analyse(model, python_path)
        if outcome.works_when is not None and not options.no_pytorch:
            compare(model, outcome)
        answer = outcome.works_when or f"unknown: {outcome.reason}"
        wrong = f"  DISAGREES at {outcome.disagreements}" if outcome.disagreements else ""
        print(f"{model.name:32} {outcome.seconds:5.2f} s  {answer[:200]}{wrong}", flush=True)
        results.append((model, outcome))
    print_table(results)
    return int(any(outcome.disagreements for _, outcome in results))


if __name__ == "__main__":
    sys.exit(main())
