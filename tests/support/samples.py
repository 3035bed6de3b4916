"""Makes small datasets, and checks configs against them."""

import json
import wave
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

from tools.checker import run


def image(path, height, width, mode="RGB", **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new(mode, (width, height)).save(path, **options)


def wav(path, samples, rate=22050, channels=1, width=2):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, width, rate, 0, "NONE", ""))
        file.writeframes(bytes(samples * channels * width))


def sound(path, samples, rate=16000, channels=1, **options):
    soundfile.write(path, np.random.default_rng(0).uniform(-0.5, 0.5, (samples, channels)), rate, **options)


def manifest(path, *lines):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(line) + "\n" for line in lines))


def check(path, *options):
    done = run("check", path, "--format=json", *options)
    assert done.returncode in (0, 1), done.stderr
    assert not done.stderr
    [file] = json.loads(done.stdout)["files"]
    return file


def errors(file):
    return [found for found in file["diagnostics"] if found["severity"] == "error"]


def unread(file):
    return [line for found in file["diagnostics"] if found["rule"] == "unreadable-data" for line in found["help"]]


def refused(file):
    found = [found["message"] for found in file["diagnostics"] if found["rule"] == "damaged-data"]
    return [message.removeprefix("cannot load ") for message in found]


def measuring(kind, sizes, *data, rest="", options=""):
    """The report of a pipeline that has `sample` from this data, and then runs `rest`."""
    Path("probe.py").write_text(
        f"from shapeproof import *\nsample = measure('own', {kind!r}, None, {sizes}{options})\n{rest}\n"
    )
    return check("probe.py", *(f"--data={path}" for path in data))


def sizes_in(kind, path, *properties, options=""):
    """The properties of the one sample at `path`, or why it was not read."""
    file = measuring(kind, {f"p{i}": name for i, name in enumerate(properties)}, path, options=options)
    assert all(lo == hi for lo, hi in ranges_of(file))
    failures = unread(file) + refused(file)
    return failures[0] if failures else tuple(lo for lo, _ in ranges_of(file))


def ranges_of(file):
    return [tuple(limits) for name, limits in file["ranges"].items() if name.startswith("data.")]
