"""Runs shapeproof on the node tests that ship with the onnx package, and compares output shapes."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import batched
from pathlib import Path
from typing import Any

import onnx

from tools.checker import report, run

TESTS = Path(onnx.__file__).parent / "backend/test/data/node"
LARGEST_ARGUMENT = 16
DERIVED, PARTLY_DERIVED, FALSE_ALARM, WRONG_SHAPE = "derived", "not fully derived", "false alarm", "wrong shape"


def with_constant_arguments(folder: Path) -> onnx.ModelProto:
    """Makes constants of the small inputs, among which are all that set shapes, and erases the stored answers."""
    model = onnx.load(folder / "model.onnx")
    for i, value in enumerate(model.graph.input):
        if not value.type.HasField("tensor_type"):
            continue
        tensor = onnx.load_tensor(str(folder / f"test_data_set_0/input_{i}.pb"))
        if len(tensor.dims) <= 1 and all(size <= LARGEST_ARGUMENT for size in tensor.dims):
            tensor.name = value.name
            model.graph.initializer.append(tensor)
    for output in model.graph.output:
        if output.type.HasField("tensor_type"):
            output.type.tensor_type.ClearField("shape")
    return model


def expected(folder: Path, index: int, output: onnx.ValueInfoProto) -> tuple[str, list[int]]:
    """What to compare (a tensor's shape or a sequence's length), and its value."""
    data = (folder / f"test_data_set_0/output_{index}.pb").read_bytes()
    if output.type.HasField("tensor_type"):
        return "shape", list(onnx.TensorProto.FromString(data).dims)
    if output.type.HasField("sequence_type"):
        return "length", [len(onnx.SequenceProto.FromString(data).tensor_values)]
    return "length", [len(onnx.OptionalProto.FromString(data).sequence_value.tensor_values)]


def judge(folder: Path) -> str:
    model = with_constant_arguments(folder)
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        onnx.save(model, file.name)
        result, listing = report("check", Path(file.name)), report("shapes", Path(file.name))
    if result["verdict"] == "breaks":
        return FALSE_ALARM
    entries: dict[str, Any] = {tensor["name"]: tensor for tensor in listing["cases"][0]["tensors"]}
    verdict = DERIVED
    for index, output in enumerate(model.graph.output):
        field, real = expected(folder, index, output)
        stated = entries.get(output.name, {}).get(field)
        sizes = stated if field == "shape" else [stated]
        if sizes is not None and (
            len(sizes) != len(real) or any(isinstance(a, int) and a != b for a, b in zip(sizes, real, strict=True))
        ):
            return WRONG_SHAPE
        if sizes != real:
            verdict = PARTLY_DERIVED
    return verdict


def judge_all() -> dict[str, str]:
    folders = sorted(TESTS.iterdir())
    with ProcessPoolExecutor() as pool:
        return dict(zip((folder.name for folder in folders), pool.map(judge, folders, chunksize=16), strict=True))


def check_all(paths: list[Path]) -> list[Any]:
    """The report on each graph, in order."""
    runs = (run("check", "--format=json", *batch) for batch in batched(paths, 200))
    return [file for done in runs for file in json.loads(done.stdout)["files"]]


def check_as_shipped() -> list[Any]:
    return check_all(sorted(TESTS.parent.rglob("*.onnx")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verbose", action="store_true", help="also name the tests that are not fully derived")
    args = parser.parse_args()
    verdicts = judge_all()
    for name, verdict in verdicts.items():
        if verdict in (FALSE_ALARM, WRONG_SHAPE) or (args.verbose and verdict != DERIVED):
            print(f"{verdict}: {name}")
    counts = Counter(verdicts.values())
    share = counts[DERIVED] / len(verdicts)
    print(
        f"onnx {onnx.__version__}: {counts[DERIVED]} of {len(verdicts)} with every output dim derived ({share:.1%}), "
        f"{counts[FALSE_ALARM]} false alarms, {counts[WRONG_SHAPE]} wrong shapes"
    )
    shipped = Counter(file["verdict"] for file in check_as_shipped())
    print(
        f"all {shipped.total()} models as shipped: " + ", ".join(f"{count} {kind}" for kind, count in shipped.items())
    )
    return int(counts[FALSE_ALARM] + counts[WRONG_SHAPE] > 0 or share < 0.95)


if __name__ == "__main__":
    sys.exit(main())
