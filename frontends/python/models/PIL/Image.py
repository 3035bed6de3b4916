import math
from typing import Any

import _native
from _image_files import MODES

from . import ImageFile, UnidentifiedImageError  # noqa: F401
from ._arguments import DEEP_MODES, bands_of, check_colour, integer, integers, number_of

NEAREST, LANCZOS, BILINEAR, BICUBIC, BOX, HAMMING = 0, 1, 2, 3, 4, 5
FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_90, ROTATE_180, ROTATE_270, TRANSPOSE, TRANSVERSE = 0, 1, 2, 3, 4, 5, 6
AFFINE, EXTENT, PERSPECTIVE, QUAD, MESH = 0, 1, 2, 3, 4
MAX_IMAGE_PIXELS = 89_478_485

_ELEMENT_TYPES = {"1": "bool", "I": "int32", "F": "float32", "I;16": "uint16"}
_MODES_OF_ELEMENTS = {
    "bool": "1",
    "uint8": "L",
    "uint16": "I;16",
    "float32": "F",
    "float64": "F",
    **dict.fromkeys(("int8", "int16", "int32", "uint32"), "I"),
}


def __getattr__(name: str) -> Any:
    if name in ("Resampling", "Transform", "Transpose"):
        return getattr(_native.import_module("PIL._enums"), name)
    return _native.unmodelled(f"PIL.Image.{name}")


class DecompressionBombError(Exception):
    pass


class DecompressionBombWarning(RuntimeWarning):
    pass


def _size_from(size: Any) -> list[int]:
    if not isinstance(size, (list, tuple)) or len(size) != 2:
        raise ValueError(f"an image's size must be a pair, and is {size!r}")
    width, height = integers(size, 2, "an image's size")
    if (width < 0) | (height < 0):
        raise ValueError(f"an image cannot have the size ({width}, {height})")
    return [width, height]


def _rotated_size(width: int, height: int, angle: Any) -> tuple[int, int]:
    """Of the box of whole pixels around an image that is turned about its centre."""
    is_fixed = _native.is_known(angle) and _native.is_constant(int(angle))
    if is_fixed and angle % 90 == 0:
        return (width, height) if angle % 180 == 0 else (height, width)
    if not (is_fixed and _native.is_constant(width) and _native.is_constant(height)):
        least, most = _native.min(width, height), width + height + 2
        return _native.any_int(least, most), _native.any_int(least, most)
    turn = -math.radians(angle % 360.0)
    cos, sin = round(math.cos(turn), 15), round(math.sin(turn), 15)
    sides = []
    for along, across, middle in ((cos, sin, width / 2), (-sin, cos, height / 2)):
        shift = along * (-width / 2) + across * (-height / 2) + middle
        ends = [along * x + across * y + shift for x in (0, width) for y in (0, height)]
        sides.append(math.ceil(max(ends)) - math.floor(min(ends)))
    return sides[0], sides[1]


def _nearest_side(exact: float, error_of: Any) -> int:
    below, above = math.floor(exact), math.ceil(exact)
    return max(above if below == 0 or error_of(above) < error_of(below) else below, 1)


class Image:
    """It also stands for the subclasses that `open` gives."""

    _is_value = True
    _unmodelled = (
        " BITFIELDS COMPRESSIONS JPEG PNG RAW RLE4 RLE8 __array_interface__ _getexif _new _size alpha_composite app"
        " applist apply_transparency bits custom_mimetype data decoderconfig decodermaxblock default_image"
        " disposal_method dispose dispose_extent draft effect_spread entropy filename format format_description fp"
        " frombytes get_child_images get_flattened_data get_format_mimetype get_photoshop_blocks getcolors getdata"
        " getexif getim getprojection getxmp global_palette has_transparency_data icclist ifd im info is_animated k"
        " layer layers load_djpeg load_end load_prepare load_read load_seek map n_frames palette png private_chunks"
        " putdata quantization rawmode readonly remap_palette seek tag tag_v2 tell text tile tobitmap tobytes toqimage"
        " toqpixmap use_load_libtiff v "
    )
    _mode: int
    _width: int
    _height: int
    _source: Any
    _is_loaded: bool
    _is_upright: bool  # Its EXIF orientation has been applied.

    width = property(lambda self: self._width)
    height = property(lambda self: self._height)
    size = property(lambda self: (self._width, self._height))
    mode = property(lambda self: MODES[_native.fix(self._mode)])

    def __init__(self) -> None:
        _native.give_up("an image that is not made by one of Pillow's functions is not modelled")

    def _read(self) -> None:
        if self._is_loaded is not True:
            self._source.read_pixels()
            self._is_loaded = True

    def _like(self, mode: str | None = None, size: Any = None) -> "Image":
        self._read()
        width, height = size or self.size
        made = _made(self._mode if mode is None else number_of(mode), width, height, self._source)
        made._is_upright = self._is_upright
        return made

    def _require_mode(self, modes: Any, action: str, error: type[Exception] = ValueError) -> None:
        self._read()
        if self.mode not in modes:
            raise error(f"Pillow cannot {action} an image of the mode {self.mode}")

    def _require_size(self, size: Any, role: str) -> None:
        self._read()
        if (self._width != size[0]) | (self._height != size[1]):
            raise ValueError(f"{role} has the size {self.size}, and must have {tuple(size)}")

    def __enter__(self) -> "Image":
        return self

    def __exit__(self, *details: Any) -> None:
        if self._is_loaded is not True and self._source.stream is None:
            self._source.is_closed = True

    def close(self) -> None:
        self._source, self._is_loaded = _Closed(), False

    def __eq__(self, other: Any) -> Any:
        return _native.unmodelled("whether two images are equal") if isinstance(other, Image) else False

    def __repr__(self) -> Any:
        return _native.unmodelled("the text of an image")

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        import numpy

        self._read()
        if self.mode == "I;16B":
            _native.give_up("an array of big-endian numbers is not modelled")
        count = len(self.getbands())
        shape = (self._height, self._width, count) if count > 1 else (self._height, self._width)
        return numpy.empty(shape, dtype or _ELEMENT_TYPES.get(self.mode, "uint8"))

    def load(self) -> Any:
        self._read()
        return _native.unmodelled("Pillow's PixelAccess")

    def verify(self) -> None:
        if self._is_loaded is not True:
            self._source.is_closed = True

    def show(self, title: str | None = None) -> None:
        self._read()

    def save(self, fp: Any, format: str | None = None, **params: Any) -> None:
        self._read()
        ImageFile._write(self, fp, format)

    # What keeps the size.

    def copy(self) -> "Image":
        return self._like()

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> "Image":
        return self._like()

    def convert(self, mode: str | None = None, dither: Any = None) -> "Image":
        if (not mode or mode not in MODES or mode in DEEP_MODES[2:]) and self.mode in ("P", "PA"):
            _native.give_up("this conversion of an image with a palette is not modelled")
        return self._like(mode or None)

    def quantize(self, colors: int = 256) -> "Image":
        self._require_mode(("L", "P", "RGB", "RGBA"), "quantize")
        if not 1 <= integer(colors, "the number of colours") <= 256:
            raise ValueError(f"a palette cannot have {colors} colours")
        return self._like("P")

    def filter(self, filter: Any) -> "Image":
        filter = filter() if callable(filter) else filter
        if not hasattr(filter, "filter"):
            raise TypeError("filter() needs one of ImageFilter's classes, or an instance of one")
        filter._check(self)
        return self._like()

    def point(self, lut: Any, mode: str | None = None) -> "Image":
        if self.mode in DEEP_MODES or (mode is not None and self.mode not in ("1", "L", "P")):
            _native.give_up("this use of point() is not modelled")
        needed = 256 * len(self.getbands())
        table = [lut(level) for level in range(256)] if callable(lut) else lut
        if not callable(lut) and len(lut) != needed:
            raise ValueError(f"an image of the mode {self.mode} needs a table of {needed} entries, and got {len(lut)}")
        if mode not in (None, "1", "L") or not all([isinstance(entry, (int, float)) for entry in table]):
            _native.give_up("this use of point() is not modelled")
        return self._like(mode)

    # Bands and pixels.

    def getbands(self) -> tuple[str, ...]:
        return bands_of(self.mode)

    def split(self) -> tuple["Image", ...]:
        bands = self.getbands()
        return tuple([self._like("L" if len(bands) > 1 else None) for _ in bands])

    def getchannel(self, channel: int | str) -> "Image":
        bands = self.getbands()
        is_there = channel in bands if isinstance(channel, str) else 0 <= integer(channel, "a channel") < len(bands)
        if not is_there or self.mode in DEEP_MODES:
            raise ValueError(f"Pillow cannot take the channel {channel!r} from an image of the mode {self.mode}")
        return self._like("L" if len(bands) > 1 else None)

    def putalpha(self, alpha: Any) -> None:
        if self.mode not in ("L", "LA", "RGB", "RGBA"):
            _native.give_up(f"putalpha() is not modelled for the mode {self.mode}")
        self._read()
        if isinstance(alpha, Image):
            alpha._require_mode(("1", "L"), "take alpha from")
            alpha._require_size(self.size, "the alpha channel")
        else:
            integer(alpha, "alpha")
        self._mode = number_of(self.mode.removesuffix("A") + "A")

    def getpalette(self, rawmode: str | None = "RGB") -> Any:
        self._read()
        return [_native.any_int(0, 255)] * _native.any_int(0, 1024) if self.mode in ("P", "PA") else None

    def putpalette(self, data: Any) -> None:
        self._require_mode(("L", "LA", "P", "PA"), "give a palette to")
        if len(data) > 770:
            _native.give_up("a palette of this length is not modelled")
        self._mode = number_of("PA" if "A" in self.mode else "P")

    def _require_pixel(self, xy: Any) -> None:
        self._read()
        x, y = [int(part) for part in xy]
        if (x < -self._width) | (x >= self._width) | (y < -self._height) | (y >= self._height):
            raise IndexError(f"there is no pixel ({x}, {y}) in an image of the size {self.size}")

    def _any_level(self) -> Any:
        if self.mode == "F":
            return _native.any_float()
        return _native.any_int(-(2**31), 2**31 - 1) if self.mode in DEEP_MODES else _native.any_int(0, 255)

    def _for_each_band(self, make: Any) -> Any:
        values = tuple([make() for _ in self.getbands()])
        return values if len(values) > 1 else values[0]

    def getpixel(self, xy: Any) -> Any:
        self._require_pixel(xy)
        return self._for_each_band(self._any_level)

    def putpixel(self, xy: Any, value: Any) -> None:
        self._require_pixel(integers(xy, 2, "a pixel's position"))
        check_colour(value if isinstance(value, (float, tuple)) else integer(value, "a pixel"), self.mode)

    def getextrema(self) -> Any:
        self._read()
        return self._for_each_band(lambda: (self._any_level(), self._any_level()))

    def getbbox(self) -> Any:
        self._read()
        return _native.unmodelled("the box around an image's content")

    def histogram(self) -> list[int]:
        self._read()
        return [_native.any_int(0, self._width * self._height) for _ in range(256 * len(self.getbands()))]

    def paste(self, im: Any, box: Any = None, mask: Any = None) -> None:
        self._read()
        if isinstance(box, Image) and mask is None:
            box, mask = None, box
        box = (0, 0) if box is None else box
        corners = integers(box, 2 if len(box) == 2 else 4, "the box")
        sized = im if isinstance(im, Image) else mask
        if len(corners) == 2 and sized is None:
            raise ValueError("a colour without a mask is pasted into a box of 4 numbers")
        size = sized.size if len(corners) == 2 else (corners[2] - corners[0], corners[3] - corners[1])
        if isinstance(im, Image):
            im.convert(self.mode)._require_size(size, "the pasted image")
        else:
            check_colour(im if isinstance(im, (float, str, tuple)) else integer(im, "a colour"), self.mode)
        if mask is not None:
            mask._require_size(size, "the mask")
            mask._require_mode(("1", "L", "LA", "RGBA"), "mask with")

    # Geometry.

    def crop(self, box: Any = None) -> "Image":
        if box is None:
            return self._like()
        if len(box) != 4:
            raise (IndexError if len(box) < 4 else ValueError)(f"a box has 4 numbers, and this one has {len(box)}")
        if (box[2] < box[0]) | (box[3] < box[1]):
            raise ValueError(f"the box {tuple(box)} ends before it starts")
        left, top, right, bottom = [int(round(edge)) for edge in box]  # noqa: RUF046
        return self._like(size=(right - left, bottom - top))

    def resize(self, size: Any, resample: Any = None, box: Any = None, reducing_gap: float | None = None) -> "Image":
        self._read()
        if resample is not None and resample not in (NEAREST, LANCZOS, BILINEAR, BICUBIC, BOX, HAMMING):
            raise ValueError(f"{resample!r} is none of Pillow's resampling filters")
        if reducing_gap is not None and reducing_gap < 1:
            raise ValueError(f"reducing_gap is {reducing_gap}, and must be 1 or more")
        if (self._width == 0) | (self._height == 0):
            _native.give_up("resizing an empty image is not modelled")
        is_fractional = isinstance(size, (list, tuple)) and any([_native.is_float(side) for side in size])
        if is_fractional and box is None and tuple(size) == self.size:
            return self._like()
        width, height = integers(size, 2, "the size")
        if (width < 1) | (height < 1):
            raise ValueError(f"an image cannot be resized to ({width}, {height})")
        if box is not None:
            left, top, right, bottom = box
            if not (0 <= left <= right <= self._width and 0 <= top <= bottom <= self._height):
                raise ValueError(f"the box {tuple(box)} does not lie in an image of the size {self.size}")
        return self._like(size=(width, height))

    def reduce(self, factor: Any) -> "Image":
        across, down = integers(factor if isinstance(factor, (list, tuple)) else (factor, factor), 2, "the factor")
        if (across < 1) | (down < 1):
            raise ValueError(f"an image cannot be reduced by ({across}, {down})")
        if (across > 1) | (down > 1):
            self._require_mode([mode for mode in MODES if mode not in ("1", "P", "I;16", "I;16B")], "reduce")
        return self._like(size=(-(-self._width // across), -(-self._height // down)))

    def thumbnail(self, size: Any, resample: Any = BICUBIC) -> None:
        width, height = [math.floor(side) for side in size]
        if (width >= self._width) & (height >= self._height):
            return
        if (width < 1) | (height < 1) or self.mode in DEEP_MODES[2:]:
            _native.give_up("this thumbnail is not modelled")
        aspect = self._width / self._height
        if width / height >= aspect:
            width = _nearest_side(height * aspect, lambda side: abs(aspect - side / height))
        else:
            height = _nearest_side(width / aspect, lambda side: abs(aspect - width / side))
        self._width, self._height = self.resize((width, height), resample).size

    def transpose(self, method: int) -> "Image":
        if not FLIP_LEFT_RIGHT <= integer(method, "the method") <= TRANSVERSE:
            raise ValueError(f"{method} is no way to transpose an image")
        is_kept = method in (FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_180)
        return self._like(size=self.size if is_kept else (self._height, self._width))

    def rotate(
        self,
        angle: Any,
        resample: Any = NEAREST,
        expand: Any = False,
        center: Any = None,
        translate: Any = None,
        fillcolor: Any = None,
    ) -> "Image":
        angle = angle + 0.0
        if expand and (center or translate):
            _native.give_up("the size of an image that is turned about another point than its centre is not modelled")
        for x, y in [point for point in (center, translate) if point is not None]:
            x + y + 0.0
        size = _rotated_size(self._width, self._height, angle) if expand else self.size
        # Pillow makes a right angle by moving pixels, without a look at the filter and the colour.
        is_usual = resample in (NEAREST, BILINEAR, BICUBIC) and (fillcolor is None or isinstance(fillcolor, int))
        may_move = not (is_usual or center or translate) and _native.is_known(angle) and _native.is_constant(int(angle))
        if may_move and (angle % 180 == 0 or (angle % 90 == 0 and (expand or self._width == self._height))):
            return self._like(size=size)
        return self.transform(size, AFFINE, (0,) * 6, resample, fillcolor=fillcolor)

    def transform(
        self, size: Any, method: Any, data: Any = None, resample: Any = NEAREST, fill: int = 1, fillcolor: Any = None
    ) -> "Image":
        width, height = _size_from(size)
        if method not in (AFFINE, PERSPECTIVE):
            _native.give_up("this kind of transform is not modelled")
        if fillcolor is not None:
            check_colour(fillcolor, self.mode)
        if isinstance(size, list):
            raise TypeError("transform() needs the size as a tuple")
        needed = 6 if method == AFFINE else 8
        if data is None or len(data) < needed:
            raise ValueError(f"this transform needs {needed} coefficients")
        if resample not in (NEAREST, BILINEAR, BICUBIC):
            raise ValueError(f"{resample!r} is none of NEAREST, BILINEAR and BICUBIC, which alone can turn an image")
        return self._like(size=(width, height))


class _Closed:
    _is_frozen = True
    stream = False

    def read_pixels(self) -> None:
        raise ValueError("the image has been closed")


def _made(mode: int, width: int, height: int, source: Any = None) -> Image:
    image: Image = _native.allocate(Image)
    image._mode, image._width, image._height = mode, width, height
    image._source, image._is_loaded, image._is_upright = source, True, source is None
    return image


def open(fp: Any, mode: str = "r") -> Image:
    if mode != "r":
        raise ValueError(f"an image is opened in the mode 'r', and not {mode!r}")
    source = ImageFile._Source(fp)
    header = source.header
    if header.fault:
        doubt = _native.unmodelled("whether Pillow can open a damaged file")()
        image = _made(doubt, doubt, doubt, source)
    else:
        image = _made(header.mode, header.width, header.height, source)
    image._is_loaded = False
    return image


def new(mode: str, size: Any, color: Any = 0) -> Image:
    width, height = _size_from(size)
    number = number_of(mode)
    check_colour(color, mode)
    return _made(number, width, height)


def frombuffer(mode: str, size: Any, data: Any, decoder_name: str = "raw", *args: Any) -> Image:
    image = new(mode, size)
    if decoder_name != "raw" or args not in ((), (mode,), (mode, 0, 1)) or mode == "1":
        _native.give_up("this decoder is not modelled")
    pixel = {"I": 4, "F": 4, "I;16": 2, "I;16B": 2}.get(mode, len(bands_of(mode)))
    given, needed = (
        data.nbytes if _native.defines(type(data), "nbytes") else len(data),
        image.width * image.height * pixel,
    )
    if given < needed:
        raise ValueError(f"an image of the mode {mode} and the size {image.size} has {needed} bytes, and got {given}")
    return image


frombytes = frombuffer


def fromarray(obj: Any, mode: str | None = None) -> Image:
    import numpy

    if not isinstance(obj, numpy.ndarray):
        obj = obj.__array__() if isinstance(obj, Image) else _native.call_for_user(getattr, obj, "__array_interface__")
    shape, element = obj.shape, obj.dtype.name
    if not shape:
        raise IndexError("an image cannot be made of an array without axes")
    has_bands = len(shape) == 3 and element == "uint8" and (shape[2] >= 2) & (shape[2] <= 4)
    if not has_bands and (len(shape) > 2 or element not in _MODES_OF_ELEMENTS):
        raise TypeError(f"Pillow has no mode for an array of the shape {shape} and the type {element}")
    size = (shape[1] if len(shape) > 1 else 1, shape[0])
    natural = _made(shape[2] - 1 if has_bands else number_of(_MODES_OF_ELEMENTS[element]), *size)
    if mode is None or mode == natural.mode:
        return natural
    if has_bands and mode in ("1", "L", "I", "P", "F"):
        raise ValueError(f"an image of the mode {mode} cannot be made of an array of the shape {shape}")
    return frombuffer(mode, size, obj)


def merge(mode: str, bands: Any) -> Image:
    number_of(mode)
    if len(bands) != len(bands_of(mode)):
        raise ValueError(f"the mode {mode} has {len(bands_of(mode))} bands, and merge() got {len(bands)}")
    if bands[0].mode != "L" or len(bands) == 1:
        _native.give_up("merging these bands is not modelled")
    for band in bands:
        band._require_mode(("L",), "make a band of")
        band._require_size(bands[0].size, "a band")
    return bands[0]._like(mode)  # type: ignore[no-any-return]


def blend(im1: Image, im2: Image, alpha: float) -> Image:
    alpha + 0.0
    for image in (im1, im2):
        image._require_mode(("L", "LA", "RGB", "RGBA", "CMYK", "YCbCr", "HSV"), "blend")
    if len(im1.getbands()) != len(im2.getbands()):
        raise ValueError(f"Pillow cannot blend images of the modes {im1.mode} and {im2.mode}")
    im2._require_size(im1.size, "the second image")
    return im1._like()


def alpha_composite(im1: Image, im2: Image) -> Image:
    im1._require_mode(("LA", "RGBA"), "composite")
    im2._require_mode((im1.mode,), f"lay over one of the mode {im1.mode}")
    im2._require_size(im1.size, "the second image")
    return im1._like()


def composite(image1: Image, image2: Image, mask: Image) -> Image:
    result = image2._like()
    result.paste(image1, None, mask)
    return result


def eval(image: Image, function: Any) -> Image:
    return image.point(function)
