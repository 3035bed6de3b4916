"""Arrays in files. What the program saves it can load again; of a file on the disk we read only the sizes."""

from typing import Any

import _filesystem
import _native
import _stored

from ._array import copied, is_in_columns, is_in_rows, ndarray, new, order_of, permuted, read_only
from ._checks import SIZES, check_choice, integer, product, require, sizes_of
from ._contents import ANYTHING, GIVEN
from ._conversion import ArrayLike, as_array
from ._creation import zeros
from ._indexing import get_item
from ._layout import ROWS
from ._shapes import flatten, reshape
from ._types import FLOAT64, OBJECT, UINT8, dtype, is_numeric, type_named, type_or

_MODES = {"readonly": "r", "copyonwrite": "c", "readwrite": "r+", "write": "w+"}


def _with_ending(file: Any, ending: str) -> Any:
    path: Any = _filesystem.fspath(file) if _stored.is_path(file) else None
    return path + ending if _native.is_a(path, str) and not path.endswith(ending) else file


def _as_saved(value: ArrayLike) -> ndarray:
    array = as_array(value)
    array = array.__deepcopy__({}) if array.dtype is OBJECT else array
    if array._memory.is_vague:
        return copied(array, None)
    return copied(array, order_of(array) if is_in_columns(array) and not is_in_rows(array) else ROWS)


def _as_loaded(array: ndarray, allow_pickle: bool) -> ndarray:
    if array.dtype is OBJECT and not allow_pickle:
        raise ValueError("an array of objects is loaded only with allow_pickle=True")
    return _as_saved(array)


def save(file: Any, arr: ArrayLike, allow_pickle: bool = True) -> None:
    _stored.save(_with_ending(file, ".npy"), "npy", _as_loaded(as_array(arr), allow_pickle))


def savez(file: Any, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike) -> None:
    arrays = kwds | {f"arr_{place}": array for place, array in enumerate(args)}
    saved = {name: _as_loaded(as_array(arrays[name]), allow_pickle) for name in arrays}
    _stored.save(_with_ending(file, ".npz"), "npz", saved)


savez_compressed = savez


def _described(header: Any) -> ndarray:
    descr, shape, is_column_major = header
    return new(shape, type_named(descr), GIVEN, tuple(range(len(shape)))[::-1] if is_column_major else ROWS)


class NpzFile:
    _unmodelled = " _ allow_pickle f fid max_header_size pickle_kwargs zip "

    def __init__(self, file: Any, saved: dict[str, ndarray] | None, allow_pickle: bool) -> None:
        """Unless the program has saved the arrays, their names may be private, and are only looked up."""
        self._file, self._saved, self._allow_pickle, self._is_open = file, saved, allow_pickle, True

    def _arrays(self) -> dict[str, ndarray]:
        return _native.give_up("the names in a .npz file are not read") if self._saved is None else self._saved

    def __getitem__(self, key: str) -> ndarray:
        if key not in self:
            raise KeyError(f"{key} is not a file in the archive")
        if not self._is_open:
            raise AttributeError("an array is read from an archive that is closed")
        name = key.removesuffix(".npy")
        if self._saved is None:
            return _described(_stored.array_header(self._file, name))
        return _as_loaded(self._saved[name], self._allow_pickle)

    def __contains__(self, key: Any) -> bool:
        name = key.removesuffix(".npy") if isinstance(key, str) else ""
        if self._saved is None and name:
            return bool(_stored.array_header(self._file, name))
        return name in self._arrays()

    def __iter__(self) -> Any:
        return iter(self._arrays())

    def __len__(self) -> int:
        return len(self._arrays())

    def __enter__(self) -> "NpzFile":
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    @property
    def files(self) -> list[str]:
        return [*self]

    def close(self) -> None:
        self._is_open = False

    def get(self, key: str, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def keys(self) -> Any:
        return self._arrays().keys()

    def values(self) -> list[ndarray]:
        return [self[key] for key in self]

    def items(self) -> list[tuple[str, ndarray]]:
        return [(key, self[key]) for key in self]


def load(file: Any, mmap_mode: str | None = None, allow_pickle: bool = False, encoding: str = "ASCII") -> Any:
    check_choice(encoding, "the encoding", ("ASCII", "latin1", "bytes"))
    stored = _stored.load(file)
    if stored is not None and stored.kind not in ("npy", "npz"):
        _native.give_up(f"numpy.load() of a file of the kind '{stored.kind}' is not modelled")
    found = _stored.array_header(file) if stored is None else stored.value
    if found is None or isinstance(found, dict):
        return NpzFile(file, found, allow_pickle)
    array = _described(found) if stored is None else found
    if mmap_mode is None:
        return _as_loaded(array, allow_pickle)
    if mmap_mode not in ("r", "c", "r+") or not is_numeric(array.dtype):
        _native.give_up("mapping a .npy file in this way is not modelled")
    if mmap_mode == "r+" and stored is None:
        _stored.save(file, "npy", array)
    return _mapped(array, mmap_mode)


def _mapped(array: ndarray, mode: str) -> ndarray:
    view = copied(array, order_of(array)) if mode == "c" else permuted(array, tuple(range(array.ndim)))
    _native.set_class(view, memmap)
    return read_only(view) if mode == "r" else view


def _elements_in(file: Any, of: dtype, offset: int) -> tuple[ndarray, int]:
    """Those after an offset, and how many bytes are left over."""
    if not _stored.is_path(file) or not is_numeric(of):
        _native.give_up("raw elements are read only as numbers, and from a path")
    content, stored = _stored.content_of(file), _stored.load(file)
    if content.why_unknown:
        return new((_stored.size(file, of.itemsize),), of, GIVEN), 0
    if stored is None and not content.has_stored:
        size, spread = _stored.size(file), ANYTHING if content.pieces else GIVEN
    elif stored is None or stored.kind != "raw" or len(content.pieces) > 1:
        _native.give_up("the bytes of a value that was saved are not modelled")
    elif stored.value.dtype is of and offset % of.itemsize == 0:
        return get_item(stored.value, slice(offset // of.itemsize, None)), 0
    else:
        size, spread = stored.value.nbytes, ANYTHING
    size = _native.max(size - offset, 0)
    return new((size // of.itemsize,), of, spread), size % of.itemsize


class memmap(ndarray):
    _unmodelled = " filename mode offset "

    def __new__(
        cls, filename: Any, dtype: Any = None, mode: str = "r+", offset: int = 0, shape: Any = None, order: str = "C"
    ) -> Any:
        of, mode, start = type_or(dtype, UINT8), _MODES.get(mode, mode), integer(offset)
        check_choice(mode, "the mode", (*_MODES.values(),))
        if mode == "w+":
            if shape is None:
                raise ValueError("a new file needs a shape to be mapped")
            line = zeros(product(sizes_of(shape)), of)
        elif shape is not None and _stored.content_of(filename).why_unknown:
            line = new((product(sizes_of(shape)),), of, GIVEN)
        else:
            line, spare = _elements_in(filename, of, start)
            text = "the file does not hold a whole number of elements of type {}"
            require((spare == 0) | (shape is not None), SIZES, text, of.name)
        sizes = line.shape if shape is None else sizes_of(shape)
        if line.size == 0 or (mode == "r+" and product(sizes) > line.size):
            _native.give_up("mapping an empty file, or making one longer, is not modelled")
        require(product(sizes) <= line.size, SIZES, "a file of {} elements cannot fill the shape {}", line.size, sizes)
        if "+" in mode:
            # The file has the array's own memory, and so shows what is written later.
            _stored.save(filename, "raw" if start == 0 else "raw after an offset", line)
        return _mapped(reshape(get_item(line, slice(product(sizes))), sizes, order), mode)

    def flush(self) -> None:
        pass


def fromfile(file: Any, dtype: Any = None, count: int = -1, *, offset: int = 0) -> ndarray:
    line, _ = _elements_in(file, type_or(dtype, FLOAT64), integer(offset))
    return copied(line if count < 0 else get_item(line, slice(count)))


def tofile(array: ndarray, file: Any) -> None:
    if not is_numeric(array.dtype):
        _native.give_up("the bytes of text or objects are not modelled")
    _stored.save(file, "raw", flatten(array))


def frombuffer(buffer: Any, dtype: Any = None, count: int = -1, offset: int = 0) -> ndarray:
    of = type_or(dtype, FLOAT64)
    if not _native.is_a(buffer, (bytes, bytearray)) or not is_numeric(of):
        _native.give_up("frombuffer() is modelled only for numbers in bytes")
    size = len(buffer) - offset
    fits = (offset >= 0) & (size >= 0) & (size % of.itemsize == 0 if count < 0 else count * of.itemsize <= size)
    require(fits, SIZES, "the elements of type {} do not fit {} bytes", of.name, size)
    line = new((size // of.itemsize if count < 0 else count,), of, GIVEN)
    return read_only(line) if isinstance(buffer, bytes) else line
