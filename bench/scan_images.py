"""Times `shapeproof check --data` on a folder of small images, beside Pillow reading the same sizes.

Run it with `./dev python bench/scan_images.py`. Each figure is the best of several runs, with the files in the page
cache. shapeproof's includes its start and its analysis; Pillow's leaves out starting Python and importing it.
"""

import argparse
import io
import os
import random
import tempfile
from pathlib import Path

from PIL import Image

from measure import ROOT, check, peak_mb, process, reports, with_cpu_time

# Resize without a crop, so that the sizes have to be compared with one another.
CONFIG = ROOT / "examples/image-transforms/broken.yaml"
FILES_IN_A_FOLDER = 1000
FORMATS = ["jpg", "png", "webp", "bmp", "gif", "tif"]
SIDES = range(32, 64)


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


def with_pillow(folder: Path) -> list[tuple[int, int]]:
    sizes = []
    for parent, _, names in os.walk(folder):
        for name in names:
            with Image.open(os.path.join(parent, name)) as image:
                sizes.append(image.size)
    return sizes


def compare(folder: Path, count: int, runs: int) -> str:
    command = check(CONFIG, "--data", folder)
    [report] = reports(command)
    assert (report["verdict"], report["data"][0]["read"]) == ("breaks", count), report
    wall, cpu = min(with_cpu_time(process(command)) for _ in range(runs))
    their_wall, their_cpu = min(with_cpu_time(lambda: with_pillow(folder)) for _ in range(runs))
    return (
        f"{wall:.2f} s, {cpu:.2f} s | {their_wall:.2f} s, {their_cpu:.2f} s "
        f"| {their_wall / wall:.1f}, {their_cpu / cpu:.1f} | {peak_mb(command):.1f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS[:3])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    print("| Images | shapeproof: wall, CPU | Pillow: wall, CPU | Faster by: wall, CPU | Peak RSS |")
    print("|---|---|---|---|---|")
    for extension in options.formats:
        for count in options.counts:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                write_images(folder, count, f".{extension}")
                print(f"| {count:,} .{extension} | {compare(folder, count, options.runs)} |", flush=True)


if __name__ == "__main__":
    main()
