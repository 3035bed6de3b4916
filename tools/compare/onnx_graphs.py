"""Compares shapeproof with ONNX Runtime on random graphs, at every size in a small range."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import onnx

from tools.compare import seeded_graphs
from tools.compare.onnx_runtime import Comparison, compare
from tools.random_inputs.graphs import Generator


def try_seed(seed: int, folder: Path) -> Comparison:
    generator = Generator(seed)
    path = folder / f"{seed}.onnx"
    onnx.save(generator.model(), path)
    try:
        result = compare(path, generator.ranges)
    except RuntimeError as error:
        result = Comparison(None, disagreements=[str(error)])
    if not result.disagreements:
        path.unlink()
    return result


def kind_of(result: Comparison) -> str:
    if result.works_when is None:
        return "unknown"
    return {0: "always run", result.runs: "never run"}.get(result.failures, "run at some sizes")


def main(seeds: range, folder: Path) -> None:
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(try_seed, seeds, [folder] * len(seeds), chunksize=8))

    wrong = [(seed, result) for seed, result in zip(seeds, results, strict=True) if result.disagreements]
    for seed, result in wrong:
        print(f"{folder / f'{seed}.onnx'}: {' '.join(result.disagreements[0].split())}")
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(map(kind_of, results)).most_common())
    print(f"{len(results)} graphs ({kinds}), {sum(result.runs for result in results)} runs, {len(wrong)} disagree")


if __name__ == "__main__":
    sys.exit(seeded_graphs.run(__doc__, main))
