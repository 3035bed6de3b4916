"""A file that its loader refuses is an error, and one that it loads is not."""

import io
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch
from PIL import Image, PngImagePlugin
from torchvision import datasets

from tests.frontends.data.test_datasets import image_folder, vocoder, write_config
from tests.support.repository import Repository
from tests.support.samples import check, image, measuring, ranges_of, refused, sizes_in, sound, unread
from tools.checker import ROOT, run

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("ignore::UserWarning")]

CROPPED = ROOT / "examples/image-transforms/fixed.yaml"


def noise(seed=0):
    return Image.frombytes("RGB", (19, 17), random.Random(seed).randbytes(19 * 17 * 3))


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def png_chunk(name, content):
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))


def interlaced_png():
    """Of 3 by 3 grey pixels, in two chunks, with a text after them."""
    rows = zlib.compress(b"".join(b"\0" + bytes(range(width)) for width in (1, 1, 2, 1, 1, 3)), 0)
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 3, 3, 8, 0, 0, 0, 1)), (b"IDAT", rows[:12]), (b"IDAT", rows[12:])]
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*one) for one in [*chunks, (b"tEXt", b"a\0text"), (b"IEND", b"")])


def run_length_bmp():
    rows = b"\5\1\0\0" + b"\0\3\1\0\1\0\2\1\0\0" + b"\0\2\2\0\3\1\0\1"
    header = struct.pack("<IiiHHI12xII", 40, 5, 3, 1, 8, 1, 2, 0)
    return b"BM" + struct.pack("<I4xI", 62 + len(rows), 62) + header + b"\1\2\3\0\4\5\6\0" + rows


def load_image(path):
    with Image.open(path) as opened:
        opened.load()


def loads(load, path):
    try:
        load(path)
    except Exception:
        return False
    return True


def assert_agrees(kind, size, extension, whole, load, most_doubts):
    """Cuts the file in many places, and at each of its last bytes."""
    lengths = {*range(0, len(whole), len(whole) // 25), *range(max(len(whole) - 24, 0), len(whole) + 1)}
    groups = {True: [], False: []}
    for length in lengths:
        path = Path(f"{length}.{extension}")
        path.write_bytes(whole[:length])
        groups[loads(load, path)].append(path)
    doubts = 0
    for is_loaded, paths in groups.items():
        file = measuring(kind, {"n": size}, *paths)
        [data] = file["data"]
        warnings = [found["message"] for found in file["diagnostics"] if found["rule"] == "unreadable-data"]
        doubts += sum(int(message.split()[0]) for message in warnings)
        if is_loaded:
            assert (refused(file), data["read"] > 0) == ([], True)
        else:
            assert (data["read"], file["verdict"]) == (0, "breaks")
    assert doubts <= most_doubts


FRAMES = {"save_all": True, "append_images": [noise(1)]}
IMAGES = {
    "baseline.jpg": (saved(noise(), "JPEG"), 0),
    "progressive.jpg": (saved(noise(), "JPEG", progressive=True), 0),
    "with_thumbnail.jpg": (saved(noise(), "JPEG", comment=saved(noise(), "JPEG")), 0),
    "with_trailer.jpg": (saved(noise(), "JPEG") + bytes(200), 0),
    "with_preview.jpg": (saved(noise(), "MPO", **FRAMES), 0),
    "plain.png": (saved(noise(), "PNG"), 5),
    "interlaced.png": (interlaced_png(), 5),
    "animated.png": (saved(noise(), "PNG", **FRAMES), 1),
    "with_trailer.png": (saved(noise(), "PNG") + bytes(200), 1),
    "plain.webp": (saved(noise(), "WEBP"), 0),
    "plain.gif": (saved(noise(), "GIF"), 1),
    "animated.gif": (saved(noise(), "GIF", **FRAMES), 1),
    "plain.bmp": (saved(noise(), "BMP"), 0),
    "palette.bmp": (saved(noise().convert("1"), "BMP"), 0),
    "runs.bmp": (run_length_bmp(), 0),
    "plain.ppm": (saved(noise(), "PPM"), 0),
    "plain.tif": (saved(noise(), "TIFF", tiffinfo={278: 5}), 4),
    # Its directory comes last, and Pillow does without some of that.
    "lzw.tif": (saved(noise(), "TIFF", compression="tiff_lzw"), 26),
}


@pytest.mark.parametrize("name", IMAGES)
def test_a_cut_image_is_an_error_where_pillow_refuses_it(name):
    assert_agrees("images", "height", name, IMAGES[name][0], load_image, IMAGES[name][1])


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg", "a.mp3"])
def test_a_cut_clip_is_an_error_where_soundfile_refuses_it(name):
    sound(name, 60_000)
    whole = Path(name).read_bytes()
    assert_agrees("audio", "samples", name, whole, soundfile.read, 6)
    Path(name).write_bytes(whole[: len(whole) * 2 // 3])
    expected = "a.flac: it is cut short, or damaged" if name == "a.flac" else (len(soundfile.read(name)[0]),)
    assert sizes_in("audio", name, "samples") == expected


@pytest.mark.parametrize(
    ("name", "save", "load"),
    [
        ("a.npy", lambda path: np.save(path, np.arange(99)), np.load),
        ("a.npz", lambda path: np.savez(path, np.arange(99)), lambda path: np.load(io.BytesIO(path.read_bytes()))),
        ("a.pt", lambda path: torch.save(torch.arange(99), path), torch.load),
    ],
)
def test_a_cut_tensor_file_is_an_error(name, save, load):
    save(name)
    assert_agrees("tensors", "numel", name, Path(name).read_bytes(), load, 0)


def test_whole_files_that_pillow_refuses():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("a", "a" * 2**21, zip=True)
    plain, gif = saved(noise(), "PNG", dpi=(1, 1)), saved(noise(), "GIF")
    contents = {
        "empty": b"",
        "page": b"\n<!DOCTYPE html>",
        "text": b"404: Not Found",
        "zeros": bytes(99),
        "._attributes": b"\0\5\x16\7\0\2\0\0Mac OS X",
        "bomb": gif[:6] + struct.pack("<HH", 20_000, 20_000) + gif[10:],
        "checksum": plain.replace(b"pHYs\0", b"pHYs\1"),
        "line_ends": plain.replace(b"\r\n", b"\n"),
        "long_text": saved(noise(), "PNG", pnginfo=texts),
    }
    image("set/any/whole.png", 8, 8)
    for name, content in contents.items():
        Path(f"set/any/{name}.png").write_bytes(content)
        assert not loads(load_image, f"set/any/{name}.png"), name
    file = check(write_config(train=image_folder("set")))
    assert [Path(line.partition(":")[0]).stem for line in refused(file)] == sorted(contents)
    # Other loaders may well leave hidden files out.
    assert [line.partition(":")[0] for line in unread(check(CROPPED, "--data=set"))] == ["set/any/._attributes.png"]


def test_each_format_of_report_names_the_file_and_the_rule_can_be_turned_off():
    image("set/whole.png", 64, 64)
    Path("set/cut.png").write_bytes(saved(noise(), "PNG")[:200])
    for form in ("text", "github", "sarif", "markdown", "gitlab"):
        done = run("check", CROPPED, "--data=set", "--format", form)
        assert (done.returncode, "set/cut.png: it is cut short" in done.stdout) == (1, True), form
    Path("config.yaml").write_text(CROPPED.read_text())
    Path("shapeproof.yaml").write_text("rules: {damaged-data: 'off'}\n")
    assert run("check", "config.yaml", "--data=set").returncode == 0


def test_image_folder_never_opens_a_gif():
    image("set/any/whole.png", 8, 8)
    Path("set/any/empty.gif").touch()
    assert len(datasets.ImageFolder("set")) == 1
    assert check(write_config(train=image_folder("elsewhere")), "--data=set")["verdict"] == "proved"


def test_a_class_without_images():
    Path("set/.ipynb_checkpoints").mkdir(parents=True)
    config = write_config(train=image_folder("set"))
    assert "data" not in check(config)
    image("set/cat/deeper/a.png", 8, 8)
    image("set/cat-2/a.png", 8, 8)
    with pytest.raises(FileNotFoundError, match="ipynb_checkpoints"):
        datasets.ImageFolder("set")
    assert [line.partition(":")[0] for line in refused(check(config))] == ["set/.ipynb_checkpoints/"]
    allowing = write_config(train=image_folder("set") | {"allow_empty": True})
    assert check(allowing, "--data=set")["verdict"] == "proved"


def test_images_without_classes():
    image("set/a.png", 8, 8)
    with pytest.raises(FileNotFoundError, match="class folder"):
        datasets.ImageFolder("set")
    [reason] = refused(check(write_config(train=image_folder("set"))))
    assert reason.startswith("set: ImageFolder needs a subfolder")


def test_a_clip_that_the_filter_drops_is_never_opened():
    for options, verdict in (({}, "breaks"), ({"min_duration": 0.1}, "proved")):
        config = vocoder([1000, 9000], **options)
        Path("1000.wav").write_bytes(b"")
        file = check(config)
        assert (file["verdict"], ranges_of(file)) == (verdict, [])


def test_base_reports_only_new_damage(tmp_path):
    repository = Repository(tmp_path)
    for name in "ab":
        image(f"set/any/{name}.png", 40, 40)
    Path("set/any/old.png").touch()
    write_config(train=image_folder("set"))
    repository.branch()
    Path("set/any/b.png").write_bytes(b"")
    assert [new["message"] for new in repository.news()] == ["cannot load set/any/b.png: it is empty"]
