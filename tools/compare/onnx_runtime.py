"""ONNX Runtime as the oracle, and the comparison of its runs with what the checker says."""

import itertools
import multiprocessing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

from tools.checker import Ranges, evaluate, report

Sizes = dict[str, int]
# The shapes of the outputs, or the runtime's error.
Outcome = list[list[int] | None] | str


def open_session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Buffers are shared on the strength of stored shapes, which are only claims.
    options.enable_mem_reuse = False
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def filled_inputs(graph: onnx.GraphProto, sizes: Mapping[str, int], fill: int) -> dict[str, Any]:
    stored = {tensor.name for tensor in graph.initializer}
    return {
        value.name: np.full(
            [evaluate(dim.dim_param or dim.dim_value, sizes) for dim in value.type.tensor_type.shape.dim],
            fill,
            onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type),
        )
        for value in graph.input
        if value.name not in stored
    }


def outcomes_in_process(path: Path, points: list[Sizes], fill: int) -> Iterator[Outcome]:
    graph = onnx.load(path, load_external_data=False).graph
    try:
        session = open_session(path)
    except Exception as error:
        yield from [f"at load: {error}"] * len(points)
        return
    for sizes in points:
        try:
            results = session.run(None, filled_inputs(graph, sizes, fill))
            yield [list(result.shape) if isinstance(result, np.ndarray) else None for result in results]
        except Exception as error:
            yield str(error)


def _send_all[Item, Result](
    pipe: Connection, work: Callable[[list[Item]], Iterator[Result]], items: list[Item]
) -> None:
    for result in work(items):
        pipe.send(result)


def apart[Item, Result](
    work: Callable[[list[Item]], Iterator[Result]], items: list[Item], patience_s: float = 20
) -> list[Result | str]:
    """Works in a child process, since some bad sizes and graphs crash or hang the runtime. That counts as a failure."""
    context = multiprocessing.get_context("fork")
    results: list[Result | str] = []
    while len(results) < len(items):
        reader, writer = context.Pipe(duplex=False)
        child = context.Process(target=_send_all, args=(writer, work, items[len(results) :]))
        child.start()
        writer.close()
        try:
            while len(results) < len(items):
                if not reader.poll(patience_s):
                    raise TimeoutError
                results.append(reader.recv())
        except (EOFError, TimeoutError):
            results.append("the runtime crashed or hung")
        child.kill()
        child.join()
    return results


def run_at(path: Path, points: list[Sizes], fill: int = 1, patience_s: float = 20) -> list[Outcome]:
    return apart(lambda rest: outcomes_in_process(path, rest, fill), points, patience_s)


def load_errors(paths: list[Path]) -> list[str]:
    """Why the runtime refuses each graph, or an empty string."""

    def errors(rest: list[Path]) -> Iterator[str]:
        for path in rest:
            try:
                open_session(path)
                yield ""
            except Exception as error:
                yield str(error)

    return apart(errors, paths)


def grid(ranges: Ranges) -> list[Sizes]:
    spans = [range(lo, hi + 1) for lo, hi in ranges.values()]
    return [dict(zip(ranges, values, strict=True)) for values in itertools.product(*spans)]


@dataclass
class Comparison:
    works_when: str | None
    runs: int = 0
    failures: int = 0
    disagreements: list[str] = field(default_factory=list)


def predicted_shapes(listing: Any, names: list[str], sizes: Sizes) -> list[list[int] | None]:
    """None stands for a shape that data decides or that is unknown."""
    case = next(case for case in listing["cases"] if evaluate(case["when"], sizes))
    stated = {tensor["name"]: tensor["shape"] for tensor in case["tensors"]}
    shapes: list[list[int] | None] = []
    for name in names:
        shape = stated.get(name)
        is_formula = shape is not None and not any("?" in str(size) for size in shape)
        shapes.append([evaluate(size, sizes) for size in shape or []] if is_formula else None)
    return shapes


def compare(path: Path, ranges: Ranges, fill: int = 1) -> Comparison:
    """Checks `works_when`, the counterexamples and the output shapes against a run at every size in range."""
    explanation = report("explain", path, ranges)
    listing = report("shapes", path, ranges)
    names = [output.name for output in onnx.load(path, load_external_data=False).graph.output]
    points = grid(ranges)
    result = Comparison(explanation["works_when"], len(points))
    breaks = [
        d["counterexample"]
        for d in explanation["diagnostics"]
        if "counterexample" in d and d["rule"] not in ("nonstandard", "stored-shape")
    ]
    for sizes, outcome in zip(points, run_at(path, points, fill), strict=True):
        runs = not isinstance(outcome, str)
        result.failures += not runs
        if result.works_when is not None and evaluate(result.works_when, sizes) != runs:
            result.disagreements.append(f"{sizes}: '{result.works_when}' against the runtime's {outcome}")
        elif runs and any(point.items() <= sizes.items() for point in breaks):
            result.disagreements.append(f"{sizes}: given as a counterexample, but it runs")
        elif not isinstance(outcome, str) and result.works_when is not None:
            for name, real, stated in zip(names, outcome, predicted_shapes(listing, names, sizes), strict=True):
                if None not in (real, stated) and real != stated:
                    result.disagreements.append(f"{sizes}: '{name}' is {real}, not {stated}")
    return result
