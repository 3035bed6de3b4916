"""Compares the interpreter with real PyTorch, on random tensor programs and on each built-in pipeline."""

import argparse
import importlib
import itertools
import json
import pkgutil
import random
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

import shapeproof
from shapeproof._run import current
from tools.checker import ROOT, evaluate, report
from tools.random_inputs import configs
from tools.random_inputs.programs import random_layout_program, random_program

PIPELINES = [module.name for module in pkgutil.iter_modules(configs.__path__)]
PROGRAMS = {"programs": random_program, "layouts": random_layout_program}
Tally = Counter[str]
torch.set_num_threads(1)


def run_program(source: str, sizes: dict[str, int], with_gradients: bool = False) -> tuple[str | None, dict[str, Any]]:
    """The error, if there is one, and the variables."""
    variables: dict[str, Any] = {}
    current.dims = sizes
    try:
        with warnings.catch_warnings(action="ignore"), torch.set_grad_enabled(with_gradients):
            exec(source, variables)
    except Exception as error:
        return f"{type(error).__name__}: {error}"[:200], variables
    return None, variables


def wrong_shapes(listing: Any, sizes: dict[str, int], variables: dict[str, Any], tally: Tally) -> Iterator[str]:
    for case in listing["cases"]:
        if not evaluate(case["when"], sizes):
            continue
        # Of two values that one name has had, the later is the one that is left.
        for name, entry in {entry["name"]: entry for entry in case["tensors"]}.items():
            real = variables.get(name)
            if not isinstance(real, torch.Tensor) or any("?" in str(size) for size in entry["shape"]):
                continue
            tally["shapes"] += 1
            ours = [evaluate(size, sizes) for size in entry["shape"]], f"torch.{entry['type']}"
            if ours != (list(real.shape), str(real.dtype)):
                yield f"{name} is {list(real.shape)} {real.dtype}, not {ours}"


def compare_program(kind: str, seed: int, folder: Path, tally: Tally) -> Iterator[str]:
    path = folder / f"program_{seed}.py"
    path.write_text(source := PROGRAMS[kind](seed))
    condition, listing = report("explain", path)["works_when"], report("shapes", path)
    points = [{"a": a, "b": b} for a, b in itertools.product(range(1, 7), repeat=2)]
    tally["exact" if condition is not None else "partly unknown"] += 1
    for sizes in points if condition is not None else random.Random(seed).sample(points, 4):
        error, variables = run_program(source, sizes)
        if condition is not None:
            verdict = "proved" if evaluate(condition, sizes) else "breaks"
        else:
            verdict = report("check", path, {name: (size, size) for name, size in sizes.items()})["verdict"]
        tally["runs"] += 1
        tally["failing runs"] += error is not None
        faults = list(wrong_shapes(listing, sizes, variables, tally)) if error is None and verdict == "proved" else []
        if verdict == ("breaks" if error is None else "proved"):
            faults.append(f"we say {verdict}, and PyTorch says {error or 'it runs'}")
        if faults:
            yield f"seed {seed} at {sizes}: {faults[0]}"
            return


def run_pipeline(name: str, config: dict[str, Any], dims: dict[str, int]) -> tuple[str, str]:
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            shapeproof.run(ROOT / f"frontends/pipelines/{name}.py", config, dims)
    except shapeproof.UnknownError as reason:
        return "unknown", str(reason)
    except Exception as error:
        return "breaks", f"{type(error).__name__}: {error}"[:200]
    return "proved", ""


def compare_pipeline(name: str, seed: int, folder: Path, tally: Tally) -> Iterator[str]:
    rng = random.Random(seed)
    config, dims = importlib.import_module(f"tools.random_inputs.configs.{name}").draw(rng)
    path = folder / f"{name}_{seed}.json"
    path.write_text(json.dumps(config))
    flags = ["--pipeline", name.replace("_", "-")]
    ranges = {key: (size, size) for key, size in dims.items()}

    real, cause = run_pipeline(name, config, dims)
    ours = report("check", path, ranges, *flags)["verdict"]
    tally[ours] += 1
    if ours != real and ours != "unknown":
        yield f"{name} seed {seed}: we say {ours}, and PyTorch says {real} {cause}"
    tally["needlessly unknown"] += ours == "unknown" and real != "unknown"

    # Once more with one dim symbolic.
    if not dims:
        return
    free = rng.choice(sorted(dims))
    sizes = range(max(dims[free] - 1, min(dims[free], 1)), dims[free] + 2)
    explained = report("explain", path, ranges | {free: (sizes[0], sizes[-1])}, *flags)
    # With no --vary, explain frees values of the config too.
    held = {key: value_at(config, key) for key in explained["ranges"] if key.split(".")[0] in config}
    if any(not explained["ranges"][key][0] <= size for key, size in held.items()):
        return
    for size in sizes if explained["works_when"] is not None else ():
        point = dims | {free: size}
        real, cause = run_pipeline(name, config, point)
        tally["symbolic runs"] += 1
        if real != ("proved" if evaluate(explained["works_when"], point | held) else "breaks"):
            yield f"{name} seed {seed}: {explained['works_when']} is wrong at {point}: {real} {cause}"


def value_at(config: Any, key: str) -> int:
    """The integer at a dotted key, or the length of the list there."""
    for part in key.split("."):
        config = config[int(part)] if isinstance(config, list) else config[part]
    return config if isinstance(config, int) else len(config)


def compare(subject: str, seeds: range) -> tuple[list[str], Tally]:
    """`subject` is "programs", "layouts", or the module of a pipeline."""
    tally: Tally = Counter()
    faults: list[str] = []
    with tempfile.TemporaryDirectory() as name:
        for seed in seeds:
            if subject in PROGRAMS:
                faults += compare_program(subject, seed, Path(name), tally)
            else:
                faults += compare_pipeline(subject, seed, Path(name), tally)
    return faults, tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", help=f"any of programs, layouts, {', '.join(PIPELINES)} (default: all)")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="seeds for each subject")
    parser.add_argument("--show", type=int, metavar="SEED", help="print that program, and stop")
    args = parser.parse_args()
    if args.show is not None:
        print(PROGRAMS["layouts" if "layouts" in args.subjects else "programs"](args.show), end="")
        return 0
    disagreements = 0
    for subject in args.subjects or [*PROGRAMS, *PIPELINES]:
        faults, tally = compare(subject, range(args.first, args.first + args.count))
        print(*faults, f"{subject}: {len(faults)} disagreements; {dict(tally)}", sep="\n", flush=True)
        disagreements += len(faults)
    return int(disagreements > 0)


if __name__ == "__main__":
    sys.exit(main())
