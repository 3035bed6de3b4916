"""Compares the transformers and deepspeed pipelines with the real packages, on random tiny configs.

Neither package is in the test environment. docs/frameworks/transformers.md says how to set them up.
"""

import argparse
import importlib
import json
import logging
import random
import re
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from tools.checker import report
from tools.compare.torch_programs import run_pipeline
from tools.random_inputs.configs import deepspeed as deepspeed_configs
from tools.random_inputs.configs import transformers as transformers_configs

Config = dict[str, Any]
Dims = dict[str, int]
Tally = Counter[str]
Shapes = set[tuple[str, tuple[int, ...]]]
LAYER_INDEX = re.compile(r"\b(layers|encoder\.layer|block|h)\.\d+")


def real_model(path: Path) -> Any:
    transformers = importlib.import_module("transformers")
    config = transformers.AutoConfig.from_pretrained(path)
    return getattr(transformers, config.architectures[0])(config).eval()


def run_transformers(path: Path, dims: Dims) -> None:
    model = real_model(path)
    config, batch = model.config, dims["batch"]
    if config.model_type == "vit":
        size = dims.get("image", config.image_size)
        sides = [size, size] if isinstance(size, int) else size
        model(torch.zeros(batch, dims.get("channels", config.num_channels), *sides))
        return
    ids = torch.zeros(batch, dims["seq"], dtype=torch.long)
    if config.model_type == "whisper":
        shape = dims.get("mel_bins", config.num_mel_bins), dims.get("frames", 2 * config.max_source_positions)
        model(torch.zeros(batch, *shape), labels=ids)
    elif config.architectures[0].endswith("ForConditionalGeneration"):
        model(ids, labels=ids)
    else:
        model(ids)


def run_deepspeed(path: Path, dims: Dims) -> None:
    """No process group is started: DeepSpeed is only told its rank and the size of the world."""
    module = importlib.import_module("deepspeed.runtime.config")
    with mock.patch.multiple(module.dist, get_rank=lambda: 0, get_world_size=lambda: dims["gpus"]):
        module.DeepSpeedConfig(json.loads(path.read_text()))


def failure(run: Callable[[Path, Dims], None], path: Path, dims: Dims) -> str | None:
    try:
        with torch.no_grad():
            run(path, dims)
    except ImportError:
        raise
    except Exception as error:
        return " ".join(f"{type(error).__name__}: {error}".split())[:200]
    return None


def parameter_shapes(model: torch.nn.Module) -> Shapes:
    named = model.named_parameters(remove_duplicate=False)
    return {(LAYER_INDEX.sub(r"\1.*", name), tuple(parameter.shape)) for name, parameter in named}


class Built(BaseException):
    """Stops a pipeline when it calls its model."""


def pipeline_model(config: Config) -> torch.nn.Module:
    def stop(module: torch.nn.Module, inputs: Any) -> None:
        raise Built(module)

    try:
        with torch.nn.modules.module.register_module_forward_pre_hook(stop):
            outcome = run_pipeline("transformers", config, {})
    except Built as built:
        model: torch.nn.Module = built.args[0]
        return model
    raise RuntimeError(f"the pipeline built no model: {outcome}")


def wrong_parameters(path: Path, tally: Tally) -> Iterator[str]:
    with torch.device("meta"):
        real, ours = parameter_shapes(real_model(path)), parameter_shapes(pipeline_model(json.loads(path.read_text())))
    tally["parameter lists"] += 1
    if ours != real:
        yield f"{path.stem}: only we have {sorted(ours - real)}, and only transformers has {sorted(real - ours)}"


def compare_defaults(folder: Path, tally: Tally) -> Iterator[str]:
    for family, (prefix, tasks) in transformers_configs.CLASSES.items():
        path = folder / f"{family}.json"
        path.write_text(json.dumps({"model_type": family, "architectures": [prefix + tasks[0]]}))
        yield from wrong_parameters(path, tally)


FRAMEWORKS = {
    "transformers": (transformers_configs.draw, run_transformers),
    "deepspeed": (deepspeed_configs.draw, run_deepspeed),
}


def compare(name: str, seed: int, folder: Path, tally: Tally) -> Iterator[str]:
    draw, run = FRAMEWORKS[name]
    config, dims = draw(random.Random(seed))
    path = folder / f"{name}_{seed}.json"
    path.write_text(json.dumps(config))
    ours = report("check", path, {key: (size, size) for key, size in dims.items()})["verdict"]
    error = failure(run, path, dims)
    tally[ours] += 1
    if ours not in ("unknown", "breaks" if error else "proved"):
        yield f"seed {seed}: we say {ours}, and {name} says {error or 'it runs'}: {json.dumps(config)} at {dims}"
    elif ours == "proved" and name == "transformers":
        yield from wrong_parameters(path, tally)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=FRAMEWORKS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=500, help="the number of seeds")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    tally: Tally = Counter()
    with tempfile.TemporaryDirectory() as name:
        faults = list(compare_defaults(Path(name), tally)) if args.framework == "transformers" else []
        for seed in range(args.first, args.first + args.count):
            faults += compare(args.framework, seed, Path(name), tally)
    print(*faults, f"{args.framework}: {len(faults)} disagreements; {dict(tally)}", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
