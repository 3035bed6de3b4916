"""Checks a training step of each architecture in four of transformers' mappings, and compares with real runs.

./dev python -m tools.compare.architectures --runs build/architectures.json
"""

import argparse
import json
import logging
import multiprocessing
import re
import resource
import sys
import tempfile
import time
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto import modeling_auto

from tools.checker import evaluate, report
from tools.compare import tiny_configs

MAPPINGS: dict[str, Any] = {
    "causal": modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    "masked": modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    "sequence-to-sequence": modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
    "image classification": modeling_auto.MODEL_FOR_IMAGE_CLASSIFICATION_MAPPING_NAMES,
}
TEXT_STEP = """
ids = torch.randint(10, 100, (batch, size))
model(input_ids=ids, attention_mask=torch.ones_like(ids), labels=ids).loss.backward()
"""
IMAGE_STEP = """
model(pixel_values=torch.rand(batch, 3, size, size), labels=torch.randint(0, 2, (batch,))).loss.backward()
"""
# Batches and sizes. The first is the one at which a config must run.
TEXT_POINTS = [(2, 16), (1, 2), (3, 7), (1, 31), (2, 32), (2, 33), (1, 40)]
IMAGE_POINTS = [(2, 64), (1, 64), (3, 8), (2, 32), (1, 33), (2, 65), (2, 80)]
MOST_PARAMETERS = 120_000_000


@dataclass
class Architecture:
    group: str
    name: str
    build: str = ""  # Empty if no tiny config was found that runs.
    works: list[bool] = field(default_factory=list)  # At each of its points.

    @property
    def is_for_images(self) -> bool:
        return self.group == "image classification"

    @property
    def points(self) -> list[tuple[int, int]]:
        return IMAGE_POINTS if self.is_for_images else TEXT_POINTS

    @property
    def step(self) -> str:
        return IMAGE_STEP if self.is_for_images else TEXT_STEP


def architectures() -> list[Architecture]:
    found = []
    for group, mapping in MAPPINGS.items():
        names = [name for entry in mapping.values() for name in ([entry] if isinstance(entry, str) else entry)]
        found += [Architecture(group, name) for name in dict.fromkeys(names)]
    return found


def runs(code: str, scope: dict[str, Any]) -> bool:
    try:
        exec(code, scope)
    except Exception:
        return False
    return True


def run_for_real(architecture: Architecture) -> Architecture:
    warnings.simplefilter("ignore")
    logging.disable()
    torch.set_num_threads(1)
    resource.setrlimit(resource.RLIMIT_DATA, (6 << 30, 6 << 30))
    name = architecture.name
    try:
        candidates = list(tiny_configs.candidates(getattr(transformers, name).config_class))
    except Exception:
        return architecture
    for settings in [settings for at, settings in enumerate(candidates) if settings not in candidates[:at]]:
        build = f"import torch\nfrom transformers import {name}\nmodel = {name}({name}.config_class(**{settings}))\n"
        scope: dict[str, Any] = {}
        with torch.device("meta"):
            is_small = runs(build, scope) and scope["model"].num_parameters() < MOST_PARAMETERS
        if not is_small or not runs(build, scope):
            continue
        works = (runs(architecture.step, scope | {"batch": batch, "size": size}) for batch, size in architecture.points)
        if next(works):
            architecture.build, architecture.works = build, [True, *works]
            break
    return architecture


def analyse(architecture: Architecture) -> tuple[str | None, str]:
    """The sizes that work, or else why that is unknown."""
    if not architecture.build:
        return None, "no tiny config was found that runs"
    sizes = [size for _, size in architecture.points]
    dims = f"from shapeproof import dim\nbatch, size = dim('batch', 1, 3), dim('size', {min(sizes)}, {max(sizes)})"
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "step.py")
        script.write_text(architecture.build + dims + architecture.step)
        site = f"--python-path={Path(transformers.__file__).parents[1]}"
        checked = report("check", script, {}, site)
        if checked["verdict"] == "proved":
            return "True", ""
        gaps = [item for item in checked["diagnostics"] if "counterexample" not in item]
        if gaps:
            place = gaps[0]["stack"][0] if gaps[0].get("stack") else gaps[0]["location"]
            return None, f"{Path(place['path']).name}:{place.get('line')}: {gaps[0]['message']}"
        return report("explain", script, {}, site)["works_when"], ""


def compare(architecture: Architecture) -> str:
    """Prints the answer, and says whether it is `right`, `WRONG` or `open`."""
    started = time.perf_counter()
    works_when, reason = analyse(architecture)
    outcome = "open"
    if works_when is not None:
        claimed = [bool(evaluate(works_when, {"batch": batch, "size": size})) for batch, size in architecture.points]
        outcome = "right" if claimed == architecture.works else "WRONG"
    seconds = time.perf_counter() - started
    print(f"{outcome:5} {architecture.name:44} {seconds:4.1f} s  {(works_when or reason)[:220]}", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="a pattern for the class")
    parser.add_argument("--runs", type=Path, help="a file that keeps the real runs for the next time")
    options = parser.parse_args()
    has_runs = options.runs and options.runs.exists()
    kept = {(row["group"], row["name"]): row for row in json.loads(options.runs.read_text())} if has_runs else {}
    chosen = [one for one in architectures() if re.search(options.only, one.name)]
    missing = [one for one in chosen if (one.group, one.name) not in kept]
    if missing:
        # Each fork would import these anew.
        run_for_real(Architecture("causal", "LlamaForCausalLM"))
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            kept |= {(one.group, one.name): asdict(one) for one in pool.imap_unordered(run_for_real, missing)}
    if options.runs:
        options.runs.write_text(json.dumps([*kept.values()]))
    chosen = [Architecture(**kept[one.group, one.name]) for one in chosen]
    with ThreadPoolExecutor(2) as threads:
        outcomes = list(threads.map(compare, chosen))

    print("\n| Mapping | Classes | Run at a tiny config | Exact verdict | Disagreements |\n|---|---|---|---|---|")
    for group in dict.fromkeys(one.group for one in chosen):
        counts = Counter(outcome for one, outcome in zip(chosen, outcomes, strict=True) if one.group == group)
        built = sum(bool(one.build) for one in chosen if one.group == group)
        print(f"| {group} | {counts.total()} | {built} | {counts['right']} | {counts['WRONG']} |")
    return int("WRONG" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
