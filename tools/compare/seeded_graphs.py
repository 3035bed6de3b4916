"""The command line of the comparisons that draw one graph from each seed."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path


def run(description: str | None, compare: Callable[[range, Path], None]) -> int:
    """The exit status. `compare` gets the seeds and an empty folder, where it leaves the graphs that we get wrong."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--graphs", type=int, default=5000)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="shapeproof-"))
    compare(range(args.first_seed, args.first_seed + args.graphs), folder)
    if any(folder.iterdir()):
        return 1
    folder.rmdir()
    return 0
