"""Spoils ONNX's node tests at random, and compares what shapeproof and ONNX Runtime then say of loading them."""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import onnx
from onnx import AttributeProto, ModelProto, TensorProto, helper

from tools.compare import seeded_graphs
from tools.compare.backend_tests import TESTS, check_all
from tools.compare.onnx_runtime import load_errors

REFUSED, LOADED, NO_KERNEL, OPEN = "refused by both", "loaded by both", "beyond this runtime", "unknown"
FALSE_ERROR, FALSE_PROOF = "false error", "false proof"
# What this build of the runtime or this machine lacks, which is no fault of a graph's.
LACKS = ["NOT_IMPLEMENTED", "is till opset", "is not currently registered", "construct locale"]
TYPES = ["FLOAT", "DOUBLE", "FLOAT16", "BFLOAT16", "INT64", "INT32", "INT8", "UINT8", "UINT32", "BOOL", "STRING"]


def any_type(rng: random.Random) -> int:
    return int(TensorProto.DataType.Value(rng.choice(TYPES)))


def retype_one(model: ModelProto, rng: random.Random) -> None:
    values = [value for value in [*model.graph.input, *model.graph.output] if value.type.HasField("tensor_type")]
    for value in rng.sample(values, min(1, len(values))):
        value.type.tensor_type.elem_type = any_type(rng)


def retype_all(model: ModelProto, rng: random.Random) -> None:
    new = any_type(rng)
    for value in [*model.graph.input, *model.graph.output]:
        if value.type.tensor_type.elem_type == TensorProto.FLOAT:
            value.type.tensor_type.elem_type = new


def state_a_type(model: ModelProto, rng: random.Random) -> None:
    name = rng.choice(rng.choice(model.graph.node).output)
    model.graph.value_info.append(helper.make_tensor_value_info(name, any_type(rng), None))


def change_opset(model: ModelProto, rng: random.Random) -> None:
    model.opset_import[0].version = rng.randint(7, 25)


def add_attribute(model: ModelProto, rng: random.Random) -> None:
    name = rng.choice(["axis", "alpha", "axes", "mode", "keepdims"])
    values: list[int | float | str | list[int]] = [0, 0.5, "other", [0]]
    attributes = rng.choice(model.graph.node).attribute
    if all(attribute.name != name for attribute in attributes):
        attributes.append(helper.make_attribute(name, rng.choice(values)))


def change_attribute(model: ModelProto, rng: random.Random) -> None:
    attributes = rng.choice(model.graph.node).attribute
    if not attributes:
        return add_attribute(model, rng)
    attribute = rng.choice(attributes)
    if rng.random() < 0.3:
        attributes.remove(attribute)
    elif attribute.type == AttributeProto.STRING:
        attribute.s = b"other"
    elif attribute.type == AttributeProto.INTS:
        attribute.ints.append(1) if rng.random() < 0.5 else attribute.ints.__setitem__(slice(0, 1), [-1])
    elif attribute.type == AttributeProto.INT:
        attribute.i = rng.choice([-9, -1, 0, 1, 2, 7, 9])
    else:
        attribute.CopyFrom(helper.make_attribute(attribute.name, 1))


def change_ends(model: ModelProto, rng: random.Random) -> None:
    node = rng.choice(model.graph.node)
    if rng.random() < 0.3 or not node.input:
        node.output.append("extra")
    elif rng.random() < 0.4:
        node.input.append(rng.choice(node.input))
    elif rng.random() < 0.5:
        node.input.pop()
    else:
        node.input[rng.randrange(len(node.input))] = ""


def leave_alone(model: ModelProto, rng: random.Random) -> None:
    pass


MUTATIONS: list[Callable[[ModelProto, random.Random], None]] = [
    *(retype_one, retype_all, state_a_type, change_opset),
    *(add_attribute, change_attribute, change_ends, leave_alone),
]


def into_function(model: ModelProto) -> None:
    graph = model.graph
    inputs, outputs = [value.name for value in graph.input], [value.name for value in graph.output]
    model.functions.append(helper.make_function("local", "F", inputs, outputs, graph.node, model.opset_import))
    model.opset_import.append(helper.make_opsetid("local", 1))
    model.ir_version = max(model.ir_version, 8)
    del graph.node[:], graph.value_info[:]
    graph.node.append(helper.make_node("F", inputs, outputs, domain="local"))


def into_dead_branch(model: ModelProto) -> None:
    """Each branch gives a constant, and the one that is not taken holds the graph's nodes besides."""
    graph = model.graph

    def branch(name: str, nodes: list[onnx.NodeProto]) -> onnx.GraphProto:
        one = helper.make_node(
            "Constant", [], ["one " + name], value=helper.make_tensor("", TensorProto.FLOAT, [], [1])
        )
        result = helper.make_tensor_value_info(name, TensorProto.FLOAT, [])
        return helper.make_graph([*nodes, one, helper.make_node("Relu", one.output, [name])], name, [], [result])

    dead = branch("dead", list(graph.node))
    dead.value_info.extend([*graph.value_info, *graph.output])
    del graph.node[:], graph.output[:], graph.value_info[:]
    graph.node.append(helper.make_node("Constant", [], ["no"], value=helper.make_tensor("", TensorProto.BOOL, [], [0])))
    graph.node.append(helper.make_node("If", ["no"], ["result"], then_branch=dead, else_branch=branch("live", [])))
    graph.output.append(helper.make_empty_tensor_value_info("result"))


@cache
def originals() -> list[list[Path]]:
    """The small node tests, in groups of those whose names start alike, so that no operator has most of the draws."""
    groups: dict[str, list[Path]] = {}
    for path in sorted(TESTS.glob("*/model.onnx")):
        if path.stat().st_size < 3000:
            groups.setdefault(path.parent.name.split("_")[1], []).append(path)
    return list(groups.values())


def mutant(seed: int, is_spoilt: bool = True) -> ModelProto:
    rng = random.Random(seed)
    model = onnx.load(rng.choice(rng.choice(originals())))
    wrap = rng.choice([None, None, into_function, into_dead_branch])
    if is_spoilt:
        rng.choice(MUTATIONS)(model, rng)
    if wrap and not model.graph.initializer:
        wrap(model)
    return model


def outcome(report: Any, load_error: str) -> str:
    verdict, rules = report["verdict"], {diagnostic["rule"] for diagnostic in report["diagnostics"]}
    is_assumed = any("ONNX Runtime 1.24" in assumption for assumption in report.get("assumptions", []))
    if load_error and (is_assumed or any(words in load_error for words in LACKS)):
        return NO_KERNEL
    if not load_error:
        return FALSE_ERROR if rules & {"load-failure", "type-mismatch"} else LOADED
    return {"proved": FALSE_PROOF, "breaks": REFUSED}.get(verdict, OPEN)


def is_refused_unspoilt(path: Path) -> bool:
    """The runtime has faults of its own on a few valid graphs, mostly inside a function."""
    with tempfile.NamedTemporaryFile(suffix=".onnx") as twin:
        onnx.save(mutant(int(path.stem), is_spoilt=False), twin.name)
        return load_errors([Path(twin.name)]) != [""]


def try_seeds(seeds: range, folder: Path) -> dict[Path, tuple[str, str]]:
    """The outcome for each mutant, and what was said of it."""
    paths = [folder / f"{seed}.onnx" for seed in seeds]
    for seed, path in zip(seeds, paths, strict=True):
        onnx.save(mutant(seed), path)
    results = {}
    for path, report, error in zip(paths, check_all(paths), load_errors(paths), strict=True):
        found = report["diagnostics"]
        words = error or " ".join(diagnostic["message"] for diagnostic in found)
        kind = outcome(report, error)
        results[path] = NO_KERNEL if kind == FALSE_PROOF and is_refused_unspoilt(path) else kind, words
    return results


def main(seeds: range, folder: Path) -> None:
    results = try_seeds(seeds, folder)
    for path, (kind, words) in results.items():
        if kind in (FALSE_ERROR, FALSE_PROOF):
            print(f"{kind}: {path}: {' '.join(words.split())[-240:]}")
        else:
            path.unlink()
    counts = Counter(kind for kind, _ in results.values())
    print(f"{len(results)} graphs: " + ", ".join(f"{count} {kind}" for kind, count in counts.most_common()))


if __name__ == "__main__":
    sys.exit(seeded_graphs.run(__doc__, main))
