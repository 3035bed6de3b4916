"""What a file of separated values holds, for pandas and NumPy."""

from typing import Any

import _filesystem
import _native
import _stored

ALL_ROWS = 1 << 48
ALL_COLUMNS = [-1]
_PACKED = (".gz", ".bz2", ".zip", ".xz", ".zst", ".tar")


def absent_place(path: Any) -> str:
    """Empty unless the file is taken to be there only when the job runs."""
    is_plain = _native.is_known(_filesystem.fspath(path)) and "://" not in _filesystem.fspath(path)
    is_absent = is_plain and _stored.content_of(path).why_unknown and _filesystem.is_assumed(path)
    return _filesystem.place_of(path) if is_absent else ""


class Scan:
    """A column is its type, how many cells are missing, the bounds of its integers, its cells and their counts.

    The last two are None where they are many. `overlong_row` and `short_row` count from 1, and are 0 for none.
    """

    _is_frozen = True

    def __init__(self, found: Any) -> None:
        self.rows, self.columns, self.overlong_row, self.short_row = found[:4]
        self.ends_in_quote, self.is_ascii, self.is_utf8 = found[4:]


class CsvFile:
    """A path or an open file. An empty separator is any run of spaces, and an empty quote or comment is none."""

    _is_frozen = True

    def __init__(self, file: Any, separator: str, quote: str, comment: str, skipped_lines: int) -> None:
        self._dialect = (separator, quote, comment, skipped_lines)
        if not all([len(letter.encode()) <= 1 for letter in (separator, quote, comment)]):
            _native.give_up("a table is modelled only with a single letter between its cells")
        if _stored.is_path(file):
            if _filesystem.fspath(file).endswith(_PACKED) or "://" in _filesystem.fspath(file):
                _native.give_up("a table that is packed, or comes from a server, is not read")
            self._source = _stored.place_on_disk(file) or _stored.content_of(file).read()
        else:
            text = file.read()
            self._source = text.encode() if isinstance(text, str) else text
        if not _native.is_a(self._source, (str, bytes)):
            _native.give_up("the text of this table is not known" if _native.is_known(self._source) else self._source)

    def scan(self, skipped_rows: int, most_rows: int, width: int, missing: list[str], text_columns: list[int]) -> Scan:
        """A width of 0 is that of the first row."""
        layout = (*self._dialect, skipped_rows, most_rows, width)
        return Scan(_native.scan_csv(self._source, layout, missing, text_columns))

    def row(self, number: int) -> list[str]:
        """Empty if there is none."""
        columns = self.scan(number, 1, 0, [], ALL_COLUMNS).columns
        return [_native.unknown_text("a cell that is no UTF-8") if one[4] is None else one[4][0] for one in columns]
