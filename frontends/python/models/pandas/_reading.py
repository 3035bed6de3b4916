"""Tables from files."""

from typing import Any

import _native
import _stored
from _csv_files import ALL_ROWS, CsvFile, Scan, absent_place
from numpy._contents import ANYTHING, BOUNDED, EXACT, GIVEN, Spread, between
from numpy._types import BOOL, FLOAT64, INT64, OBJECT

from ._casts import cast, names_text
from ._columns import NUMBERS, OBJECTS, TEXTS, Column
from ._frame import frame_of
from ._index import Index, counting
from ._releases import refuse_since
from .errors import EmptyDataError, ParserError

# The cells that pandas takes for missing values.
MISSING = [
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A", "NA",
    "NULL", "NaN", "None", "n/a", "nan", "null",
]  # fmt: skip
_UNICODE = ("utf-8", "utf8", "utf-8-sig")
_OF_SINGLE_BYTES = ("latin-1", "latin1", "iso-8859-1", "cp1252")
_QUOTE_NONE = 3


def _column(found: Any, scan: Scan, is_decoded: bool) -> Column:
    kind, missing, least, greatest, items, counts = found
    if kind == "text" and not is_decoded:
        items = counts = None
    if kind == "other":
        _native.give_up("a column of integers beyond 64 bits is not modelled")
    if kind == "int" and not missing:
        return Column(NUMBERS, INT64, between(least, greatest, EXACT), items, counts)
    if kind == "bool" and not missing:
        return Column(NUMBERS, BOOL, ANYTHING, items, counts)
    if kind in ("int", "float", "none") and scan.rows > 0:
        return Column(NUMBERS, FLOAT64, GIVEN, items, counts, missing > 0)
    among = None if counts is None else [value for value, _ in counts if value is not None]
    return Column(
        TEXTS if kind == "text" else OBJECTS, OBJECT, Spread(BOUNDED, among=among), items, counts, missing > 0
    )


def _header_names(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(cells):
        stem = name = cell or f"Unnamed: {place}"
        repeats = 0
        while name in names or (repeats and name in cells):
            repeats += 1
            name = f"{stem}.{repeats}"
        names[name] = None
    return [*names]


def _used_places(usecols: Any, names: list[Any]) -> list[int]:
    if usecols is None or callable(usecols):
        return [at for at, name in enumerate(names) if usecols is None or _native.call_for_user(usecols, name)]
    wanted = {*usecols}
    known = range(len(names)) if all([isinstance(one, int) for one in wanted]) else names
    absent = [one for one in usecols if one not in known]
    if absent:
        raise ValueError(f"usecols names columns that the file does not have: {absent}")
    return [at for at, name in enumerate(known) if name in wanted]


def _require_readable(scan: Scan, encoding: str, has_usecols: bool) -> None:
    if not scan.is_utf8 and encoding in _UNICODE:
        raise UnicodeDecodeError("utf-8", b"", 0, 0, "the table is no UTF-8; pass its encoding")
    if scan.ends_in_quote:
        raise ParserError("the table ends inside a quoted cell")
    if scan.overlong_row and not has_usecols:
        raise ParserError(f"row {scan.overlong_row} of the table has more than {len(scan.columns)} cells")


def read_csv(
    filepath_or_buffer: Any,
    *rest: Any,
    sep: str = ",",
    delimiter: str | None = None,
    header: Any = "infer",
    names: Any = None,
    index_col: Any = None,
    usecols: Any = None,
    dtype: Any = None,
    skiprows: int | None = None,
    nrows: int | None = None,
    na_values: Any = None,
    keep_default_na: bool = True,
    na_filter: bool = True,
    parse_dates: Any = None,
    quotechar: str = '"',
    quoting: int = 0,
    comment: str | None = None,
    encoding: str | None = None,
    delim_whitespace: bool | None = None,
    engine: str | None = None,
    low_memory: bool = True,
    date_format: Any = None,
    dayfirst: bool = False,
) -> Any:
    if rest:
        refuse_since((2, 0), TypeError("read_csv() takes all but its file by keyword"))
    if delim_whitespace is not None:
        refuse_since((3, 0), TypeError("read_csv() takes no argument 'delim_whitespace'"))
    separator = "" if delim_whitespace else rest[0] if rest else delimiter or sep
    header = (0 if names is None else None) if header == "infer" else header
    if encoding is not None and not _stored.is_path(filepath_or_buffer):
        _native.give_up("an encoding for a file that is open already is not modelled")
    encoding = (encoding or "utf-8").lower().replace("_", "-")
    is_plain = isinstance(skiprows or 0, int) and isinstance(header or 0, int) and not isinstance(na_values, dict)
    if not is_plain or encoding not in _UNICODE + _OF_SINGLE_BYTES or quoting not in (0, 1, _QUOTE_NONE):
        _native.give_up("read_csv() is not modelled with these arguments")
    if _stored.is_path(filepath_or_buffer) and (place := absent_place(filepath_or_buffer)):
        if usecols is not None:
            _native.give_up("usecols is not modelled for a table whose file is absent")
        table = _native.import_module("pandas._absent_tables").absent_table(place, names, dtype, nrows)
        return _finished(table, index_col, parse_dates)
    quote = "" if quoting == _QUOTE_NONE else quotechar
    file = CsvFile(filepath_or_buffer, "" if separator == r"\s+" else separator, quote, comment or "", skiprows or 0)
    stated = [] if na_values is None else [na_values] if isinstance(na_values, (str, int, float)) else [*na_values]
    missing = (MISSING if keep_default_na else []) + [str(value) for value in stated] if na_filter else []

    first = 0 if header is None else header + 1
    labels = _labels(file, header, names, usecols)
    # Cells before those that have labels make the index.
    unlabelled = 0 if index_col is False or usecols is not None else max(len(file.row(first)) - len(labels), 0)
    if unlabelled > 1 or (unlabelled and index_col not in (None, 0)):
        _native.give_up("an index of several columns is not modelled")
    labels = ["Unnamed: index"] * unlabelled + labels
    types = [dtype.get(name, dtype.get(at)) if isinstance(dtype, dict) else dtype for at, name in enumerate(labels)]
    textual = [at for at, own in enumerate(types) if names_text(own) or own in (object, "object", "category")]
    scan = file.scan(first, ALL_ROWS if nrows is None else nrows, len(labels), missing, textual)
    _require_readable(scan, encoding, usecols is not None or index_col is False)

    places = _used_places(usecols, labels)
    columns = [_column(scan.columns[at], scan, scan.is_ascii or encoding in _UNICODE) for at in places]
    columns = [
        column if types[at] is None or (at in textual and types[at] != "category") else cast(column, types[at])
        for at, column in zip(places, columns, strict=True)
    ]
    table = frame_of(columns, counting(scan.rows), Index([labels[at] for at in places]))
    return _finished(table, 0 if unlabelled else index_col, parse_dates)


def _labels(file: CsvFile, header: int | None, names: Any, usecols: Any) -> list[Any]:
    cells = file.row(header or 0)
    if not cells and names is None:
        raise EmptyDataError("the file has no columns")
    if names is None:
        return [*range(len(cells))] if header is None else _header_names(cells)
    labels = [*names]
    if len({*labels}) < len(labels):
        raise ValueError("the names of the columns must differ")
    if len(labels) != len(cells) and (usecols is not None or (header is not None and len(labels) > len(cells))):
        _native.give_up("read_csv() is not modelled for names of only some columns")
    return labels


def _finished(table: Any, index_col: Any, parse_dates: Any) -> Any:
    def label(key: Any) -> Any:
        return table.columns[key] if isinstance(key, int) else key

    keys = [] if index_col is None or index_col is False else index_col if isinstance(index_col, list) else [index_col]
    for key in keys if parse_dates is True else parse_dates or ():
        if isinstance(table.columns, Index) and label(key) not in table:
            raise ValueError(f"parse_dates names a column that the file does not have: {key!r}")
        table[label(key)] = _native.import_module("pandas._dates").to_datetime(table[label(key)])
    if keys:
        table = table.set_index([label(key) for key in keys])
        if isinstance(table.index.name, str) and table.index.name.startswith("Unnamed: "):
            table.index.name = None
    return table


def read_table(filepath_or_buffer: Any, *, sep: str = "\t", **options: Any) -> Any:
    return read_csv(filepath_or_buffer, sep=sep, **options)


def read_pickle(filepath_or_buffer: Any) -> Any:
    stored = _stored.load(filepath_or_buffer)
    if stored is None or stored.kind != "table":
        _native.give_up("read_pickle() is modelled only for a table that the program has saved")
    return stored.value.copy()
