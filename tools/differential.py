"""Compares shapeproof with ONNX Runtime on random graphs, at every size in a small range."""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import onnx

from random_graphs import Generator
from runtime import Comparison, compare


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphs", type=int, default=5000)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="shapeproof-"))
    seeds = range(args.first_seed, args.first_seed + args.graphs)
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(try_seed, seeds, [folder] * len(seeds), chunksize=8))

    wrong = [(seed, result) for seed, result in zip(seeds, results, strict=True) if result.disagreements]
    for seed, result in wrong:
        print(f"{folder / f'{seed}.onnx'}: {' '.join(result.disagreements[0].split())}")
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(map(kind_of, results)).most_common())
    print(f"{len(results)} graphs ({kinds}), {sum(result.runs for result in results)} runs, {len(wrong)} disagree")
    if not wrong:
        folder.rmdir()
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
