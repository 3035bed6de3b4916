"""Each format's header, against the library that writes it."""

import collections
import json
import os
import pickle
import random
import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch
from PIL import Image, ImageOps, PngImagePlugin

from tests.support.samples import image, manifest, measuring, ranges_of, sizes_in, sound, unread, wav

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        *[("a.jpg", mode, {}) for mode in ("L", "RGB", "CMYK")],
        ("a.JPEG", "RGB", {"progressive": True, "icc_profile": bytes(200_000)}),
        *[("a.png", mode, {}) for mode in ("1", "L", "P", "LA", "RGB", "RGBA", "I;16")],
        ("a.png", "P", {"transparency": 0, "icc_profile": random.Random(0).randbytes(20_000)}),
        ("png_in_disguise.jpg", "RGB", {"format": "PNG"}),
        *[("a.webp", mode, {"lossless": lossless}) for mode in ("RGB", "RGBA") for lossless in (False, True)],
        ("a.webp", "RGB", {"icc_profile": bytes(20_000)}),
        *[("a.bmp", mode, {}) for mode in ("1", "L", "RGB", "RGBA")],
        *[("a.gif", mode, {"comment": "a" * 300}) for mode in ("L", "P", "RGBA")],
        *[("a.ppm", mode, {}) for mode in ("1", "L", "I;16", "RGB")],
        *[("a.tif", mode, {}) for mode in ("1", "L", "P", "LA", "I;16B", "I", "F", "RGB", "RGBA", "CMYK")],
        *[("a.tiff", "RGB", {"compression": name}) for name in ("tiff_lzw", "jpeg", "tiff_adobe_deflate", "packbits")],
        ("a.tif", "RGB", {"big_tiff": True}),
        ("a.tif", "RGB", {"tiffinfo": {0x112: 6}}),
    ],
)
def test_images_are_as_pillow_opens_them(name, mode, options):
    image(name, 37, 301, mode, **options)
    with Image.open(name) as opened:
        expected = (opened.height, opened.width, len(opened.getbands()), opened.mode[0] in "IF")
        is_plain = opened.mode in ("L", "LA", "RGB", "RGBA")
    *sizes, plain = sizes_in("images", name, "height", "width", "channels", "deep", "plain")
    assert tuple(sizes) == expected
    assert plain == is_plain


def test_a_gif_is_as_large_as_its_first_frame_reaches():
    image("a.gif", 20, 30)
    content = Path("a.gif").read_bytes()
    Path("a.gif").write_bytes(content[:6] + struct.pack("<HH", 40, 5) + content[10:])
    with Image.open("a.gif") as opened:
        assert sizes_in("images", "a.gif", "width", "height") == opened.size == (40, 20)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_only_upright_sizes_follow_exif(name):
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif.endian = "<>"[orientation % 2]
        exif[0x10F], exif[0x112] = "maker", orientation
        image(name, 20, 30, exif=exif)
        with Image.open(name) as opened:
            expected = (*opened.size, *ImageOps.exif_transpose(opened).size)
        assert sizes_in("images", name, "width", "height", "upright_width", "upright_height") == expected


@pytest.mark.parametrize(("channels", "width"), [(1, 1), (1, 2), (2, 3), (6, 4)])
def test_wav(channels, width):
    wav("a.wav", 1001, 44100, channels, width)
    assert sizes_in("audio", "a.wav", "samples", "channels", "sample_rate") == (1001, channels, 44100)
    assert sizes_in("audio", "a.wav", "samples", options=", rate=22050") == (501,)


def test_wav_with_other_chunks_and_from_a_pipe():
    wav("a.wav", 1000)
    whole = Path("a.wav").read_bytes()
    Path("a.wav").write_bytes(whole[:36] + b"LIST\x03\0\0\0abc\0" + whole[36:] + b"id3 \x02\0\0\0ab")
    assert sizes_in("audio", "a.wav", "samples") == (1000,)
    Path("a.wav").write_bytes(whole[:40] + b"\xff" * 4 + whole[44:])
    assert sizes_in("audio", "a.wav", "samples") == (1000,)
    Path("a.wav").write_bytes(whole[:-2])
    assert sizes_in("audio", "a.wav", "samples") == (len(soundfile.read("a.wav")[0]),)
    Path("a.wav").write_bytes(whole[:40] + bytes(4) + whole[44:])
    assert "does not give its length" in sizes_in("audio", "a.wav", "samples")


def as_loaded(path):
    samples, rate = soundfile.read(path, always_2d=True)
    return *samples.shape, rate


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.flac", {"subtype": "PCM_24"}),
        ("a.ogg", {"subtype": "VORBIS"}),
        ("a.opus", {"format": "OGG", "subtype": "OPUS"}),
        ("a.mp3", {}),
        ("a.aiff", {}),
        ("a.wav", {"format": "RF64"}),
        ("a.wav", {"endian": "BIG"}),
        ("a.wav", {"subtype": "IMA_ADPCM"}),
    ],
)
def test_audio_is_as_soundfile_reads_it(name, options):
    for samples, channels, rate in ((5001, 1, 16000), (12345, 2, 48000)):
        sound(name, samples, rate, channels, **options)
        assert sizes_in("audio", name, "samples", "channels", "sample_rate") == as_loaded(name)


@pytest.mark.parametrize("name", ["a.flac", "a.mp3"])
def test_audio_after_a_tag(name):
    sound(name, 5000)
    Path(name).write_bytes(b"ID3\4\0\0\0\0\1\1" + bytes(129) + Path(name).read_bytes())
    assert sizes_in("audio", name, "samples") == (5000,)


def test_an_mp3_that_does_not_state_its_length():
    def silence(*bitrates):
        """Frames of 1152 samples at 32 kHz, in stereo."""
        codes = {32: 0x18, 128: 0x98}
        return b"".join(bytes([0xFF, 0xFB, codes[rate], 0]).ljust(rate * 144 // 32, b"\0") for rate in bitrates)

    for content in (silence(*[128] * 9), silence(32, *[128] * 8)):
        Path("a.mp3").write_bytes(content)
        assert (
            sizes_in("audio", "a.mp3", "samples", "channels", "sample_rate") == as_loaded("a.mp3") == (10368, 2, 32000)
        )
    Path("a.mp3").write_bytes(silence(128, *[32] * 8))
    assert as_loaded("a.mp3")[0] < 10368
    assert "loaders disagree" in sizes_in("audio", "a.mp3", "samples")


TENSOR = ("ndim", "shape[0]", "shape[-1]", "numel", "sum")


def expected_of(tensor):
    return tensor.ndim, tensor.shape[0], tensor.shape[-1], int(np.prod(tensor.shape)), int(tensor.sum())


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "?"])
def test_npy(version, dtype):
    array = np.asfortranarray(np.arange(-5, 19).reshape(2, 3, 4).astype(dtype))
    with open("a.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    assert sizes_in("tensors", "a.npy", *TENSOR) == expected_of(array)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(save):
    array = np.arange(60_000).reshape(3, 4, -1) % 7
    save("a.npz", mel=array, name=np.array("text"), rest=np.array([{}]))
    assert sizes_in("tensors", "a.npz", *TENSOR) == expected_of(np.load("a.npz")["mel"])
    save("a.npz", np.zeros(3), np.zeros((2, 5)))
    assert ranges_of(measuring("tensors", {"n": "numel"}, "a.npz")) == [(3, 10)]


@pytest.mark.parametrize("protocol", [2, 4])
def test_pt_with_newer_types_and_numpy_scalars(protocol):
    others = [np.float32(0.5), np.int64(200), np.bool_(True), np.str_("a"), torch.Size([1]), torch.float8_e5m2, b"a"]
    for dtype in (torch.float8_e4m3fn, torch.float8_e5m2, torch.uint16):
        tensor = torch.arange(24).reshape(4, 6).to(dtype)[1:]
        torch.save({"a": tensor, "b": others, "c": tensor.device}, "a.pt", pickle_protocol=protocol)
        assert sizes_in("tensors", "a.pt", "shape[0]", "shape[1]") == (3, 6)
    assert sizes_in("tensors", "a.pt", "sum") == (tensor.long().sum(),)


def test_safetensors():
    header = json.dumps({"mel": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}}).encode()
    Path("a.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + bytes(24))
    assert sizes_in("tensors", "a.safetensors", "ndim", "shape[1]") == (2, 3)
    assert (
        sizes_in("tensors", "a.safetensors", "shape[2]") == "a.safetensors[mel]: its rank is 2, so it has no shape[2]"
    )


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("dtype", [torch.int64, torch.int32, torch.int8, torch.uint8, torch.bool])
def test_pt(protocol, dtype):
    view = torch.arange(-9, 111).reshape(4, 5, 6).to(dtype)[1:, ::2].transpose(0, 2)
    for content in (view, {"a": view, "note": "text"}, [[view, 1.5, None]], collections.OrderedDict({7: {"b": view}})):
        torch.save(content, "a.pt", pickle_protocol=protocol)
        assert sizes_in("tensors", "a.pt", *TENSOR) == expected_of(view)


def test_pt_of_a_module_and_of_many_tensors():
    torch.save(torch.nn.Linear(3, 5).state_dict(keep_vars=True), "a.pt")
    assert ranges_of(measuring("tensors", {"n": "numel"}, "a.pt")) == [(5, 15)]
    torch.save({f"clip{i}": torch.ones(i, dtype=torch.int16) for i in range(400)}, "a.pt")
    file = measuring("tensors", {"n": "numel", "sum": "sum"}, "a.pt", rest="assert sample.n == sample.sum")
    assert (file["verdict"], file["data"][0]["read"]) == ("proved", 400)


def test_pt_in_zip64(monkeypatch):
    torch.save(torch.arange(10), "small.pt")
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    with zipfile.ZipFile("small.pt") as small, zipfile.ZipFile("a.pt", "w") as large:
        for name in small.namelist():
            large.writestr(name, small.read(name))
    assert b"PK\6\6" in Path("a.pt").read_bytes()
    assert sizes_in("tensors", "a.pt", "numel", "sum") == (10, 45)


class Payload:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def archive(path, content):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("a/data.pkl", content)


def test_a_pickle_is_never_run():
    torch.save({"a": torch.zeros(1), "b": Payload()}, "a.pt")
    assert "its pickle names posix.mkdir" in sizes_in("tensors", "a.pt", "numel")
    Path("bare.pt").write_bytes(pickle.dumps(Payload()))
    assert "bare pickle" in sizes_in("tensors", "bare.pt", "numel")
    np.save("a.npy", np.array([Payload()]))
    assert "not an array of numbers" in sizes_in("tensors", "a.npy", "numel")
    assert not Path("ran").exists()


def test_a_pickle_cannot_keep_us_busy():
    circle, doubled = [], []
    circle.append(circle)
    for _ in range(60):
        doubled = [doubled, doubled]
    for content in (circle, doubled):
        archive("a.pt", pickle.dumps(content, 2))
        assert "too often" in sizes_in("tensors", "a.pt", "numel")
    torch.save(torch.ones(1, dtype=torch.int64).expand(2**40), "a.pt")
    assert "too large" in sizes_in("tensors", "a.pt", "sum")


def test_a_long_storage_id_is_not_copied_for_each_use():
    count = 200_000
    archive("a.pt", b"\x80\x02(" + b"N" * count + b"tq\0" + b"h\0Q" * count + b".")
    assert "holds no tensor" in sizes_in("tensors", "a.pt", "numel")


def test_slices_of_several_storages_are_added_up_quickly():
    storages = [torch.ones(500_000, dtype=torch.int64) for _ in range(2)]
    torch.save({"a": [storages[index % 2][index : index + 1] for index in range(2000)]}, "a.pt")
    assert sizes_in("tensors", "a.pt", "sum") == (2000,)


def test_an_archive_without_checksums_is_read():
    torch.serialization.set_crc32_options(False)
    try:
        torch.save(torch.arange(4), "a.pt")
    finally:
        torch.serialization.set_crc32_options(True)
    assert sizes_in("tensors", "a.pt", "sum") == (torch.load("a.pt").sum(),)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
@pytest.mark.parametrize("xmp", ['<x tiff:Orientation="6"/>', "<tiff:Orientation>3</tiff:Orientation>"])
def test_upright_sizes_follow_xmp(name, xmp):
    texts = PngImagePlugin.PngInfo()
    texts.add_itxt("XML:com.adobe.xmp", xmp)
    image(name, 20, 30, xmp=xmp.encode(), pnginfo=texts)
    with Image.open(name) as opened:
        assert sizes_in("images", name, "upright_width", "upright_height") == ImageOps.exif_transpose(opened).size


def test_exif_in_a_text_chunk_is_not_guessed():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Raw profile type exif", "\nexif\n0\n")
    image("a.png", 20, 30, pnginfo=texts)
    assert "text chunk" in sizes_in("images", "a.png", "upright_height")
    assert sizes_in("images", "a.png", "height") == (20,)


def test_deep_grey_with_alpha_is_as_pillow_opens_it():
    image("a.png", 2, 2, "LA")
    content = bytearray(Path("a.png").read_bytes())
    content[24] = 16
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    Path("a.png").write_bytes(content)
    with Image.open("a.png") as opened:
        assert sizes_in("images", "a.png", "channels") == (len(opened.getbands()),)


def test_every_damaged_file_is_either_read_or_reported():
    chance = random.Random(0)
    exif = Image.Exif()
    exif[0x112] = 6
    images, sounds = ["jpg", "png", "webp", "tif", "gif", "bmp", "ppm"], ["wav", "flac", "mp3", "ogg"]
    for extension in images:
        image(f"whole.{extension}", 8, 9, exif=exif)
    for extension in sounds:
        sound(f"whole.{extension}", 10)
    np.savez_compressed("whole.npz", np.arange(6))
    np.save("whole.npy", np.arange(6))
    torch.save({"a": torch.arange(6)}, "whole.pt")
    with zipfile.ZipFile("whole.pt") as file:
        Path("whole.pth").write_bytes(file.read("whole/data.pkl"))

    for kind, size, extensions in [
        ("images", "upright_height", images),
        ("audio", "samples", sounds),
        ("tensors", "sum", ["npy", "npz", "pt", "pth"]),
    ]:
        Path(kind).mkdir()
        for extension in extensions:
            whole = Path(f"whole.{extension}").read_bytes()
            for index in range(200):
                damaged = bytearray(whole)
                for _ in range(chance.randint(1, 4)):
                    damaged[chance.randrange(len(whole))] = chance.choice([0, 255, chance.randrange(256)])
                damaged = damaged[: chance.randrange(len(whole))] if index % 4 == 0 else damaged
                path = Path(kind, f"{index}.{extension}")
                # A pickle that is damaged inside its archive would not get past the checksum.
                archive(path, bytes(damaged)) if extension == "pth" else path.write_bytes(damaged)
        file = measuring(kind, {"n": size}, kind)
        [data] = file["data"]
        assert (file["verdict"], data["read"] + data["unread"]) == ("breaks", 200 * len(extensions))
        assert data["read"] > 0


def test_manifest_properties():
    wav("set/a.wav", 44100, rate=44100)
    Path("set/mels").mkdir()
    np.save("set/mels/a.npy", np.zeros((80, 7)))
    line = {"audio_filepath": "a.wav", "duration": 0.5, "offset": 0.75, "mel": "mels/a.npy", "text": "né", "ids": [1]}
    manifest("set/all.jsonl", line)
    plain = ("samples", "listed_samples", "duration_us", "field:text", "field:ids")
    assert sizes_in("manifest", "set", *plain, options=", rate=22050") == (22050, 5513, 500_000, 2, 1)
    tensors = "{'a': stored('shape[1]', field='mel'), 'b': stored('numel', file='set/mels')}"
    assert ranges_of(measuring("manifest", tensors, "set")) == [(7, 7), (560, 560)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_line_of_a_manifest_is_named_and_the_rest_is_read(encoding):
    lines = ["# sizes", '{"n": 1}', "", '{"n": ', "[]", '{"n": -1}', "{}", '{"n": 9}']
    Path("a.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    file = measuring("manifest", {"n": "field:n"}, "a.jsonl")
    assert (file["verdict"], ranges_of(file)) == ("unknown", [(1, 9)])
    assert [line.partition(": ")[0] for line in unread(file)] == [f"a.jsonl:{line}" for line in (1, 4, 5, 6, 7)]
