"""Times `shapeproof check --data` on a folder of small images, beside Pillow reading the same sizes.

Run it with `./dev python bench/scan_images.py`. Each figure is the best of several runs, with the files in the page
cache. shapeproof's includes its start and its analysis; Pillow's leaves out starting Python and importing it.
"""

import argparse
import io
import json
import os
import random
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("SHAPEPROOF", ROOT / "build/bin/shapeproof")
# Resize without a crop, so that the sizes have to be compared with one another.
CONFIG = ROOT / "examples/image-transforms/broken.yaml"
FILES_IN_A_FOLDER = 1000
SIDES = range(32, 64)


@dataclass(frozen=True, order=True)
class Cost:
    wall: float
    cpu: float
    peak_mb: float = 0


def write_images(folder: Path, count: int, extension: str) -> None:
    encoded = []
    for size in [(width, height) for width in SIDES for height in SIDES]:
        file = io.BytesIO()
        Image.effect_noise(size, 32).convert("RGB").save(file, Image.registered_extensions()[extension])
        encoded.append(file.getvalue())
    choices = random.Random(0)
    for index in range(count):
        path = folder / str(index // FILES_IN_A_FOLDER) / f"{index}{extension}"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(choices.choice(encoded))


def peak_mb(pid: int) -> float:
    """Not from `wait4`, whose figure starts at the size of the Python that forked."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM:")), default=0)


def with_shapeproof(folder: Path, count: int, watch_memory: bool = False) -> Cost:
    start, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen([BINARY, "check", CONFIG, "--data", folder, "--format=json"], stdout=output)
        while not (ended := os.wait4(child.pid, os.WNOHANG if watch_memory else 0))[0]:
            peak = max(peak, peak_mb(child.pid))
        wall = time.perf_counter() - start
        output.seek(0)
        [report] = json.load(output)["files"]
    assert (report["verdict"], report["data"][0]["read"]) == ("breaks", count), report
    return Cost(wall, ended[2].ru_utime + ended[2].ru_stime, peak)


def with_pillow(folder: Path, count: int) -> Cost:
    start, start_cpu = time.perf_counter(), time.process_time()
    sizes = []
    for parent, _, names in os.walk(folder):
        for name in names:
            with Image.open(os.path.join(parent, name)) as image:
                sizes.append(image.size)
    assert len(sizes) == count
    return Cost(time.perf_counter() - start, time.process_time() - start_cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--formats", nargs="+", choices=["jpg", "png", "webp"], default=["jpg", "png", "webp"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    print("| Images | shapeproof: wall, CPU | Pillow: wall, CPU | Faster by: wall, CPU | Peak RSS |")
    print("|---|---|---|---|---|")
    for extension in options.formats:
        for count in options.counts:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                write_images(folder, count, f".{extension}")
                peak = with_shapeproof(folder, count, watch_memory=True).peak_mb
                ours = min(with_shapeproof(folder, count) for _ in range(options.runs))
                theirs = min(with_pillow(folder, count) for _ in range(options.runs))
            print(
                f"| {count:,} .{extension} | {ours.wall:.2f} s, {ours.cpu:.2f} s "
                f"| {theirs.wall:.2f} s, {theirs.cpu:.2f} s "
                f"| {theirs.wall / ours.wall:.1f}, {theirs.cpu / ours.cpu:.1f} | {peak:.1f} MB |",
                flush=True,
            )


if __name__ == "__main__":
    main()
