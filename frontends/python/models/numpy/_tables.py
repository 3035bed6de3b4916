"""Tables of numbers in text files."""

from typing import Any

import _filesystem
import _native
import _stored
from _csv_files import ALL_ROWS, CsvFile

from ._array import ndarray, new
from ._checks import check_choice, integers, require_rank
from ._contents import BOUNDED, GIVEN, Spread
from ._conversion import ArrayLike, as_array
from ._releases import refuse_since
from ._shapes import squeeze, transpose, with_rank
from ._types import FLOAT64, dtype, is_numeric, type_or

# The rest of a table is the user's data, which is taken to be valid.
_ROWS_PARSED = 100


def savetxt(fname: Any, X: ArrayLike, fmt: Any = "%.18e", delimiter: str = " ", **layout: str) -> None:
    table = as_array(X)
    require_rank(table.shape, 1, 2, "a table")
    if not is_numeric(table.dtype) or not isinstance(fmt, str) or fmt.count("%") != 1 or not _stored.is_path(fname):
        _native.give_up("savetxt() is modelled only for numbers in one format, and a path")
    _filesystem.create(fname, False).forget("the text of a table is not known")


def _rows_in(
    path: Any, encoding: str | None, comments: str | None, delimiter: str | None, skiprows: int
) -> list[list[str]]:
    with open(path, encoding=encoding) as file:
        lines = file.read().split("\n")[skiprows:]
    kept = [line.partition(comments)[0] for line in lines] if comments else lines
    return [line.split(delimiter) for line in kept if (line if delimiter else line.strip())]


def _require_number(text: str, of: dtype, place: str) -> None:
    if text.startswith("\ufeff"):
        raise ValueError(f"{place} starts with a byte order mark; pass encoding='utf-8-sig'")
    if "_" in text or _native.float(text) is None:
        raise ValueError(f"{place} is no number")
    if of.kind != "f" and _native.parse_int(text, 10) is None:
        refuse_since((2, 3), ValueError("a float in a table is not read as an integer"))


def loadtxt(
    fname: Any,
    dtype: Any = None,
    comments: str | None = "#",
    delimiter: str | None = None,
    *,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
    encoding: str | None = None,
    max_rows: int | None = None,
) -> ndarray:
    of = type_or(dtype, FLOAT64)
    if of.kind not in "iuf" or not _stored.is_path(fname) or _filesystem.fspath(fname).endswith((".gz", ".bz2", ".xz")):
        _native.give_up("loadtxt() is modelled only for numbers in a plain file")
    rows = _rows_in(fname, encoding, comments, delimiter, skiprows)[:max_rows]
    if not rows:
        _native.give_up("an empty table is not modelled")
    columns = range(len(rows[0])) if usecols is None else integers(usecols)
    needed = max([column + 1 if column >= 0 else -column for column in columns])
    for number, row in enumerate(rows):
        if len(row) != needed if usecols is None else len(row) < needed:
            raise ValueError(f"row {number + 1} of {fname} has {len(row)} columns, and needs {needed}")
        for column in columns if number < _ROWS_PARSED else ():
            _require_number(row[column].strip(), of, f"column {column % len(row) + 1} in row {number + 1} of {fname}")
    check_choice(ndmin, "ndmin", (0, 1, 2))
    table = new((len(rows), len(columns)), of, GIVEN)
    table = table if ndmin == 2 else with_rank(squeeze(table), ndmin)
    return transpose(table) if unpack else table


def genfromtxt(
    fname: Any,
    dtype: Any = float,
    comments: str | None = "#",
    delimiter: str | None = None,
    skip_header: int = 0,
    *,
    usecols: Any = None,
    filling_values: float | None = None,
    unpack: bool = False,
    max_rows: int | None = None,
    encoding: str | None = None,
) -> ndarray:
    """A cell that is no number gives NaN or -1, and no error."""
    if dtype is None:
        _native.give_up("genfromtxt() is not modelled without a type")
    of = type_or(dtype, FLOAT64)
    file = CsvFile(fname, delimiter or "", "", comments or "", skip_header)
    scan = file.scan(0, max_rows or ALL_ROWS, 0, [], [])
    is_ragged = scan.short_row or scan.overlong_row
    if scan.rows == 0 or not scan.is_utf8 or (is_ragged and usecols is not None):
        _native.give_up("genfromtxt() is not modelled for this table")
    if is_ragged:
        raise ValueError(f"row {is_ragged} of the table does not have {len(scan.columns)} columns")
    places = range(len(scan.columns)) if usecols is None else integers(usecols)
    if not all([-len(scan.columns) <= place < len(scan.columns) for place in places]):
        raise ValueError(f"usecols asks for more than the table's {len(scan.columns)} columns")
    shape = (scan.rows, len(places))
    spread = GIVEN if is_numeric(of) else Spread(BOUNDED, among=[_native.unknown_text("the text in a table")])
    table = squeeze(new(shape, of, spread))
    return transpose(table) if unpack else table
