"""Pillow's and OpenCV's calls give the sizes, modes and exceptions here that they really give."""

import io
import warnings
from itertools import batched

import pytest
from PIL import Image

from tests.support.statements import disagreements, reports, twins
from tools.checker import report

PILLOW = """import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFile, ImageFilter, ImageOps
new = lambda mode, size=(5, 3): Image.new(mode, size)
def seen(x):
    if isinstance(x, Image.Image):
        return x.mode, x.size
    if isinstance(x, np.ndarray):
        return x.dtype.name, x.shape
    return [seen(part) for part in x] if isinstance(x, (list, tuple)) else x
"""
MODES = ["L", "RGB", "RGBA", "1", "P", "LA", "I", "F", "I;16", "CMYK", "HSV"]
COLOURS = ["1", "1.5", "(1,)", "(1, 2)", "(1, 2, 3)", "(1, 2, 3, 4)", "[1, 2, 3]", "(1.5, 2, 3)", "'Red'", "'#00ff00'"]
# `i` is an image of 5 by 3 in each mode.
CALLS = [
    *[f"i.convert({mode!r})" for mode in [*MODES, "rgb", None]],
    *[f"Image.new(i.mode, (1, 2), {colour})" for colour in COLOURS],
    *[f"i.resize({size})" for size in ["(2, 7)", "[2, 1], 0", "(0, 2)", "(2.0, 2)", "(5.0, 3)", "2", "(2, 2), 6"]],
    *[f"i.resize((2, 2), box={box})" for box in [(0, 0, 6, 3), (0.5, 0, 2, 3), (3, 0, 2, 3)]],
    *[f"i.crop({box})" for box in [(1, 1, 1, 1), [1.5, -1, 9.7, 2], (1, 1, 2), (2, 0, 1, 1)]],
    *[f"i.rotate({turn})" for turn in ["20, 2", "20, 1", "180, 1", "90, 1", "20, fillcolor=(1, 2, 3)"]],
    *[f"i.rotate({angle}, expand=True)" for angle in (-90, 30, 123.4)],
    *[f"i.transform((2, 4), {how})" for how in ["0, [1] * 6", "0, [1] * 5", "Image.PERSPECTIVE, [1] * 8, 3"]],
    *[f"i.transpose({method})" for method in ["Image.FLIP_LEFT_RIGHT", "Image.Transpose.ROTATE_90", 5, 7]],
    *[f"i.thumbnail({size}) or i" for size in [(9, 9), (4, 4), (9, 2), (1, 1)]],
    *[f"i.filter(ImageFilter.{name})" for name in ["SMOOTH", "GaussianBlur(1)", "BoxBlur(0)", "MaxFilter(3)"]],
    *[f"ImageEnhance.{name}(i).enhance(0.5)" for name in ["Brightness", "Color", "Contrast", "Sharpness"]],
    *[f"ImageOps.{name}(i)" for name in ["autocontrast", "equalize", "invert", "solarize", "mirror", "exif_transpose"]],
    *[f"ImageOps.{name}(i, (4, 7))" for name in ["contain", "cover", "pad", "fit", "expand", "crop"]],
    *[f"i.paste({what})" for what in ["new('P')", "i, (0, 0, 2, 2)", "i, (0.0, 0)", "(1, 2, 3), (0, 0, 2, 2)", "1"]],
    *[f"i.{call}" for call in ["split()", "getchannel(1)", "getchannel('A')", "getbands()", "quantize()", "reduce(2)"]],
    *[f"i.point({table})" for table in ["lambda level: 2 * level", "[0] * 256", "[0] * 768"]],
    *[f"ImageDraw.Draw(i).{call}" for call in ["ellipse((0, 0, 1, 1), (1, 2, 3))", "rectangle([(2, 0), (1, 1)])"]],
    *[f"i.save('out.{extension}')" for extension in ["jpg", "png", "bmp", "tif"]],
    "ImageOps.posterize(i, 3), ImageOps.scale(i, 0.5)",
    "ImageOps.posterize(i, 3.0)",
    "i.putalpha(3) or i",
    "i.putpalette([0, 0, 0]) or i",
    "i.getpixel((5, 0))",
    "Image.blend(i, new('RGB'), 0.5)",
    "Image.alpha_composite(i, i)",
    "Image.composite(new('RGB'), new('L'), i)",
    "Image.merge('RGB', [new('L'), new('L'), i])",
    "Image.merge('LA', [new('L'), new('L', (1, 1))])",
    "np.array(i), np.asarray(i, np.float32), Image.fromarray(np.array(i))",
    "i.close() or i.copy()",
    "i.shape",
    "i / 255",
]
ARRAYS = [
    f"Image.fromarray(np.zeros({shape}, {element!r}){mode})"
    for shape in [(3,), (3, 4), (3, 4, 1), (3, 4, 3), (3, 4, 5), (1, 3, 4, 3)]
    for element in ["bool", "uint8", "int32", "int64", "float64"]
    for mode in ["", ", 'L'", ", 'RGB'"]
]


def claim(header, setup, call):
    """A program that runs only if the call has the result, or raises the exception, that it really does."""
    variables = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(f"{header}{setup}\nresult = seen(({call}))", variables)
    except Exception as error:
        name = "cv2.error" if type(error).__module__ == "cv2" else type(error).__name__
        return f"{setup}\ntry:\n    {call}\nexcept {name}:\n    pass\nelse:\n    assert False"
    return f"{setup}\nassert seen(({call})) == {variables['result']!r}"


def unproved(header, claims, folder):
    found = reports(header, list(dict.fromkeys(claims)), folder)
    return {
        text: (one["verdict"], one["diagnostics"][0]["message"], one["diagnostics"][0]["location"].get("line"))
        for text, one in found.items()
        if one["verdict"] != "proved"
    }


def wrong(header, claims, folder):
    """A rare corner may be unknown."""
    found = unproved(header, claims, folder)
    assert len(found) < len(claims) / 8, found
    return {text: answer for text, answer in found.items() if answer[0] != "unknown"}


pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def test_pillow_in_the_usual_modes(tmp_path):
    claims = [claim(PILLOW, f"i = new({mode!r})", call) for mode in MODES[:3] for call in CALLS]
    claims += [claim(PILLOW, "", call) for call in ARRAYS]
    assert unproved(PILLOW, ["\n".join(some) for some in batched(claims, 100)], tmp_path) == {}


def test_pillow_in_other_modes(tmp_path):
    """A rare corner may be unknown."""
    scripts = ["\n".join(claim(PILLOW, f"i = new({mode!r})", call) for call in CALLS) for mode in MODES[3:]]
    for found in reports(PILLOW, scripts, tmp_path).values():
        assert {one["severity"] for one in found["diagnostics"]} <= {"note"}, found["diagnostics"]
        assert len(found["diagnostics"]) < len(CALLS) / 8


def test_an_image_has_every_real_attribute(tmp_path):
    names = set(dir(Image.new("L", (1, 1))))
    for kind in ["JPEG", "PNG", "BMP", "TIFF", "GIF", "WEBP", "PPM"]:
        Image.new("RGB", (3, 3)).save(stream := io.BytesIO(), kind)
        names |= set(dir(Image.open(stream)))
    uses = "\n".join(f"new('L').{name}" for name in sorted(names) if not name.startswith("_"))
    assert reports(PILLOW, [uses], tmp_path)[uses]["verdict"] != "breaks"
    assert disagreements(PILLOW, {f"{uses}\nnew('L').shape": "breaks"}, tmp_path) == {}


def saved_files():
    for mode in MODES[:-1]:
        for extension in ["jpg", "png", "bmp", "tif", "gif", "webp", "ppm"]:
            try:
                with warnings.catch_warnings(action="ignore"):
                    Image.linear_gradient("L").resize((5, 300)).convert(mode).save(name := f"{mode}.{extension}")
            except (OSError, ValueError):
                continue
            if name != "F.ppm":
                yield name
    exif = Image.Exif()
    exif[0x112] = 6
    Image.new("RGB", (5, 3)).save("sideways.jpg", exif=exif)
    Image.new("RGB", (5, 3)).save("keyed.png", transparency=(0, 0, 0))
    yield from ("sideways.jpg", "keyed.png")


def test_files_have_their_sizes_and_modes(tmp_path):
    call = "i, ImageOps.exif_transpose(ImageOps.exif_transpose(i.convert('RGB')))"
    assert (
        unproved(PILLOW, [claim(PILLOW, f"i = Image.open({name!r})", call) for name in saved_files()], tmp_path) == {}
    )


def test_a_damaged_file_fails_where_its_pixels_are_read(tmp_path):
    Image.effect_noise((64, 64), 9).save("cut.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "cut.jpg").read_bytes()[:900])
    expected = {
        "Image.open('cut.jpg').convert('RGB')": "breaks",
        "Image.open('cut.jpg')": "unknown",
        "ImageFile.LOAD_TRUNCATED_IMAGES = True\nImage.open('cut.jpg').convert('RGB')": "unknown",
    }
    assert disagreements(PILLOW, expected, tmp_path) == {}


def test_absent_files_have_dims(tmp_path):
    path = tmp_path / "main.py"
    path.write_text(
        f"{PILLOW}photo, mask = Image.open('photos/a.jpg').convert('RGB'), Image.open('masks/a.png')\n"
        "assert photo.size == mask.size\n"
        "assert photo.width == Image.open('photos/b.jpg').width"
    )
    assert report("explain", path)["works_when"] == "image_width_0_ == image_width_1_"


def test_files_that_are_not_followed_have_any_size(tmp_path):
    expected = {
        "a, b, c = [Image.open(f'photos/{name}.jpg') for name in 'abc']\nassert b.size == c.size": "unknown",
        "import random\nassert Image.open(f'{random.randint(0, 999)}.jpg').width > 1": "unknown",
        "import random\nassert Image.open(f'{random.randint(0, 999)}.jpg').convert('RGB').width > 0": "proved",
    }
    assert disagreements(PILLOW, expected, tmp_path) == {}


def test_what_is_saved_can_be_opened(tmp_path):
    saves = [(mode, "PNG") for mode in ["1", "L", "LA", "P", "I;16", "RGB", "RGBA"]]
    saves += [(mode, kind) for mode in ["L", "RGB"] for kind in ["JPEG", "BMP", "TIFF"]]
    setups = [f"import io\nnew({mode!r}).save(file := io.BytesIO(), {kind!r})" for mode, kind in saves]
    claims = [claim(PILLOW, setup, "Image.open(file)") for setup in setups]
    claims.append("new('L').save('made.png')\nassert seen(Image.open('made.png')) == ('L', (5, 3))")
    assert unproved(PILLOW, claims, tmp_path) == {}


OPENCV = f"{PILLOW}import cv2\nM = np.ones((2, 3))\n"
# Each runs or raises as OpenCV 5.1 does. `i` is a colour image of 6 by 4.
OPENCV_SAMPLES = [
    "assert cv2.resize(i, (2, 3)).shape == {(3, 2, 3)|(2, 3, 3)}",
    "assert cv2.resize(i[..., :1], (2, 3), cv2.INTER_AREA).shape == {(3, 2)|(3, 2, 1)}",
    "assert cv2.resize(i, None, fx={0.25|0.01}, fy=0.625).shape == (2, 2, 3)",
    "cv2.resize(i, ({2|2.0}, 3))",
    "cv2.resize(i[{3|4}:], (2, 3))",
    "cv2.resize(i.astype('int64'), (5, 7), interpolation=cv2.INTER_{NEAREST|LINEAR})",
    "cv2.cvtColor({i|None}, cv2.COLOR_BGR2RGB)",
    "cv2.cvtColor({i|new('RGB')}, cv2.COLOR_BGR2RGB)",
    "cv2.cvtColor({i|i[..., 0]}, cv2.COLOR_BGR2GRAY)",
    "cv2.cvtColor(i.astype('{float32|float64}'), cv2.COLOR_BGR2HSV)",
    "cv2.warpAffine(i, {M|np.eye(3)}, (2, 2))",
    "cv2.copyMakeBorder(i, {1|-1}, 0, 0, 0, cv2.BORDER_CONSTANT, value=(1, 2, 3))",
    "cv2.GaussianBlur(i, ({3|4}, 3), 0)",
    "cv2.merge([*cv2.split(i), i[{0|1}:, :, 0]])",
    "cv2.addWeighted(i, 0.5, cv2.{flip|rotate}(i, 0), 0.5, 0)",
]
OPENCV_CALLS = [
    *[f"cv2.resize(i, {size}, interpolation={kind})" for kind in range(7) for size in [(5, 7), (3, 2), (6, 4)]],
    *[f"cv2.cvtColor(i, {code})" for code in [*range(12), *range(32, 42), 44, 53, 55, 57, 61, 83, 84]],
    *[f"cv2.{name}(i)" for name in ["transpose", "split", "equalizeHist", "bitwise_not", "convertScaleAbs", "pyrDown"]],
    *[f"cv2.{name}(i, 1)" for name in ["flip", "rotate", "add"]],
    *[f"cv2.medianBlur(i, {size})" for size in [1, 2, 3, 7]],
    *[f"cv2.GaussianBlur(i, {kernel})" for kernel in ["(3, 5), 0", "(0, 0), 1", "(0, 0), 0", "(2, 3), 1"]],
    *[f"cv2.warpAffine(i, M, (2, 3), flags={kind})" for kind in range(5)],
    "cv2.warpPerspective(i, np.eye(3), None), cv2.warpAffine(i, cv2.getRotationMatrix2D((1, 2), 3, 1), (1, 2))",
    "cv2.copyMakeBorder(i, 1, 2, 3, 9, cv2.BORDER_REFLECT_101), cv2.merge([i, i]), cv2.absdiff(i, i)",
    "cv2.blur(i, (2, 30)), cv2.filter2D(i, -1, M), cv2.dilate(i, cv2.getStructuringElement(cv2.MORPH_RECT, (2, 3)))",
    "cv2.Canny(i, 1, 2), cv2.LUT(i, np.zeros(256, 'float32'))",
    "cv2.threshold(i, 1, 2, cv2.THRESH_OTSU)[1]",
]


def test_opencv(tmp_path):
    assert (
        disagreements(f"{OPENCV}i = np.zeros((4, 6, 3), 'uint8')\nassert seen(i)\n", twins(OPENCV_SAMPLES), tmp_path)
        == {}
    )


def test_opencv_against_the_real_one(tmp_path):
    """It is too large to be one of the pinned oracles."""
    cv2 = pytest.importorskip("cv2")
    header = f"{OPENCV}i = np.zeros((4, 6, 3), 'uint8')\n"
    for text, verdict in twins(OPENCV_SAMPLES).items():
        assert ("except" in claim(header, "", f"exec({text!r})")) == (verdict == "breaks"), text
    arrays = [
        f"np.zeros({shape}, 'uint8')" for shape in [(4, 6), (4, 6, 1), (4, 6, 2), (4, 6, 3), (4, 6, 4), (1, 1, 5)]
    ]
    arrays += [f"np.zeros((4, 6, 3), {element!r})" for element in ["uint16", "int32", "float32", "float64"]]
    claims = [claim(OPENCV, f"i = {array}", call) for array in arrays for call in OPENCV_CALLS]
    claims += [claim(OPENCV, "", f"cv2.imread({name!r}, {flags})") for name in saved_files() for flags in (-1, 0, 1)]
    names = [name for name in dir(cv2) if name.startswith(("COLOR_BGR", "COLOR_RGB", "INTER_", "BORDER_", "THRESH_"))]
    assert wrong(OPENCV, claims, tmp_path) == {}
    constants = unproved(OPENCV, [claim(OPENCV, "", f"cv2.{name}") for name in names], tmp_path)
    assert [text for text, answer in constants.items() if answer[0] != "unknown"] == []
