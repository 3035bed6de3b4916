"""Measures shapeproof beside other tools, and against its targets. docs/performance.md has the method."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import onnx
import onnx_ir
import torchvision
from onnx_shape_inference import infer_symbolic_shapes
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

import inputs
from editor import Editor
from measure import (
    ROOT,
    Command,
    answered,
    check,
    duration,
    memory_mb,
    peak_mb,
    process,
    reports,
    seconds,
    side_by_side,
    with_cpu_time,
)

PROVE_RESNET = """
import torch, torchvision
from shapeproof import dim
torchvision.models.resnet50().eval()(torch.zeros(dim("batch"), 3, dim("height"), dim("width")))
"""
EXPORT_RESNET = """
import torch, torchvision
free = dict.fromkeys((0, 2, 3), torch.export.Dim.DYNAMIC)
torch.export.export(torchvision.models.resnet50().eval(), (torch.zeros(2, 3, 224, 224),), dynamic_shapes=(free,))
"""
# A stock config may have limits, which are warnings and make its verdict `breaks`.
DECIDED = ("proved", "breaks")


@dataclass(frozen=True)
class Setting:
    scratch: Path
    rounds: int
    graph: Path
    configs: list[Path]


@dataclass(frozen=True)
class Line:
    work: str
    ours: str
    beside: str
    result: str
    target: str = ""
    is_met: bool | None = None


def race(work: str, ours: float, peer: str, theirs: float, least: int | None) -> Line:
    times = (duration(ours), f"{peer}: {duration(theirs)}", f"{theirs / ours:.1f} times faster")
    return Line(work, *times, str(least), theirs / ours >= least) if least else Line(work, *times)


def python(code: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def graph(setting: Setting) -> Iterator[Line]:
    def load() -> onnx.ModelProto:
        return onnx.load(setting.graph, load_external_data=False)

    peers: list[tuple[str, Callable[[], object], int | None]] = [
        ("symbolic_shape_infer", lambda: SymbolicShapeInference.infer_shapes(load(), auto_merge=True), 20),
        ("strict infer_shapes", lambda: onnx.shape_inference.infer_shapes(load(), strict_mode=True), 1),
        ("onnx-shape-inference", lambda: infer_symbolic_shapes(onnx_ir.from_proto(load())), None),
    ]
    proof = process(answered(check(setting.graph)))
    ours, *theirs = side_by_side(setting.rounds, proof, *(peer for _, peer, _ in peers))
    for (name, _, least), time in zip(peers, theirs, strict=True):
        yield race(f"`{setting.graph.name}`, {len(load().graph.node):,} nodes", ours, name, time, least)


def configs(setting: Setting) -> Iterator[Line]:
    checks = [process(answered(check(path), DECIDED)) for path in setting.configs]
    theirs, *ours = side_by_side(setting.rounds, python("import torch"), *checks)
    for path, time in zip(setting.configs, ours, strict=True):
        yield race(f"`{path.name}`", time, "`import torch`", theirs, 20)


def resnet(setting: Setting) -> Iterator[Line]:
    script = setting.scratch / "check_resnet.py"
    script.write_text(PROVE_RESNET)
    proof = answered(check(script, "--python-path", Path(torchvision.__file__).parents[1]))
    ours, theirs = side_by_side(setting.rounds, process(proof), python(EXPORT_RESNET))
    yield race("ResNet-50, from source", ours, "`torch.export`", theirs, 10)


def latency(path: Path, edits: int) -> Line:
    with Editor(path) as editor:

        def edit_and_wait() -> None:
            editor.edit()
            editor.diagnostics()

        times = [(seconds(edit_and_wait), seconds(process(check(path)))) for _ in range(edits)]
    ours = statistics.quantiles((edit for edit, _ in times), n=20)[-1]
    theirs = statistics.median(whole for _, whole in times)
    beside = f"median `check`: {duration(theirs)}"
    work = f"Edit to diagnostics, 95th percentile, `{path.name}`"
    return Line(work, duration(ours), beside, f"{ours / theirs:.2f} of it", "1", ours <= theirs)


def server(setting: Setting) -> Iterator[Line]:
    for path in [*setting.configs, ROOT / "examples/stable-audio/broken.json"]:
        yield latency(path, 15 * setting.rounds)
    sizes = []
    with Editor(setting.configs[-1]) as editor:
        for _ in range(1000):
            # As in typing, most edits cut a check short.
            for _ in range(10):
                editor.edit()
            editor.diagnostics()
            sizes.append(memory_mb(editor.server.pid, "VmRSS"))
    first, last = sizes[9], sizes[-1]
    figures = (f"{last:.1f} MB", f"after 100: {first:.1f} MB", f"{last - first:+.1f} MB")
    yield Line("The server after 10,000 edits", *figures, "flat", last - first < 0.5)


def weights(setting: Setting) -> Iterator[Line]:
    heavy = answered(check(inputs.transformer_graph(setting.scratch / "heavy.onnx", 2000, weight_bytes=1.5e9)))
    light = answered(check(inputs.transformer_graph(setting.scratch / "light.onnx", 2000)))
    ours, bare = side_by_side(3 * setting.rounds, process(heavy), process(light))
    work, peak = "1.5 GB of inline weights", peak_mb(heavy)
    yield Line(work, duration(ours), f"without: {duration(bare)}", f"{ours / bare:.1f} times", "2", ours <= 2 * bare)
    yield Line(work, f"{peak:.0f} MB", f"without: {peak_mb(light):.0f} MB", "", "150 MB", peak < 150)


def growth(what: str, count: int, make: Callable[[int], Command], rounds: int) -> Iterator[Line]:
    commands = [answered(make(size)) for size in (10 * count, count)]
    for unit, (large, small) in (
        (duration, side_by_side(rounds, *map(process, commands))),
        ("{:.0f} MB".format, [peak_mb(command) for command in commands]),
    ):
        figures = (unit(large), f"{count:,}: {unit(small)}", f"{large / small:.1f} times")
        yield Line(f"{10 * count:,} {what}", *figures, "12", large <= 12 * small)


def scale(setting: Setting) -> Iterator[Line]:
    scratch, grow = setting.scratch, partial(growth, rounds=setting.rounds)
    yield from grow("nodes", 10_000, lambda n: check(inputs.transformer_graph(scratch / f"{n}.onnx", n)))
    yield from grow("layers of Python", 100, lambda n: check(inputs.encoder_script(scratch / f"encoder_{n}.py", n)))
    yield from grow("configs", 100, lambda n: check(inputs.config_folder(scratch / f"{n}", n)))
    folder, cores = check(scratch / "1000"), len(os.sched_getaffinity(0))
    wall, cpu = with_cpu_time(process(folder))
    paths = [report["path"] for report in reports(folder)]
    is_in_order = len(paths) == 1000 and paths == sorted(paths)
    figures = (f"{cpu / wall:.1f} cores busy", f"of {cores}", "in order" if is_in_order else "out of order")
    yield Line("1,000 configs", *figures, "all", is_in_order and cpu / wall > 0.8 * cores)


ROWS = {row.__name__: row for row in (graph, configs, resnet, server, weights, scale)}


def setting_for(truth: Path, scratch: Path, rounds: int) -> Setting:
    """The published files where they are at hand, and else stand-ins of our own."""
    if truth.is_dir():
        stock = ["stable-audio/stable_audio_open_1_0.json", "styletts2/config_ft.yml", "transformers/llama-3.1-8b.json"]
        paths = [truth / name.replace("/", "/configs/") for name in stock]
        return Setting(scratch, rounds, truth / "onnx/graphs/deep_llama.onnx", paths)
    own = ["stable-audio/fixed.json", "styletts2/fixed.yml", "transformers/fixed/config.json"]
    stand_in = inputs.transformer_graph(scratch / "transformer.onnx", 7440)
    return Setting(scratch, rounds, stand_in, [ROOT / "examples" / name for name in own])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--rounds", type=int, default=5, help="how many times to take the median of")
    parser.add_argument("--truth", type=Path, default=ROOT.parent / "shared/truth", help="the published files")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}; the rows are {', '.join(ROWS)}")

    print("| Work | shapeproof | Beside it | Result | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        setting = setting_for(options.truth, Path(scratch), options.rounds)
        for name in options.rows or ROWS:
            for line in ROWS[name](setting):
                outcome = {True: ": met", False: ": **missed**", None: ""}[line.is_met]
                print(f"| {line.work} | {line.ours} | {line.beside} | {line.result} | {line.target}{outcome} |")


if __name__ == "__main__":
    main()
