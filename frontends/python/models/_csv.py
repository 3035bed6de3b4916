"""The reader and the writer that CPython's `csv` has in C."""

from collections.abc import Iterable
from typing import Any

import _native

__version__ = "1.0"
QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = 0, 1, 2, 3, 4, 5
_EXCEL = {
    "delimiter": ",",
    "quotechar": '"',
    "escapechar": None,
    "doublequote": True,
    "skipinitialspace": False,
    "lineterminator": "\r\n",
    "quoting": None,
    "strict": False,
}
_dialects: dict[str, Any] = {}
_field_limit = 131072


class Error(Exception):
    pass


class Dialect:
    _is_frozen = True
    delimiter: str
    quotechar: Any
    escapechar: Any
    doublequote: bool
    skipinitialspace: bool
    lineterminator: str
    quoting: int | None
    strict: bool

    def __init__(self, dialect: Any = None, **options: Any) -> None:
        base = get_dialect(dialect) if isinstance(dialect, str) else dialect
        for name, usual in _EXCEL.items():
            setattr(self, name, options.pop(name, usual if base is None else getattr(base, name, usual)))
        for name in options:
            raise TypeError(f"'{name}' is an invalid keyword argument for this function")
        for name in ("delimiter", "quotechar", "escapechar"):
            mark = getattr(self, name)
            if (mark is not None or name == "delimiter") and not (isinstance(mark, str) and len(mark) == 1):
                raise TypeError(f'"{name}" must be a 1-character string')
        if self.quoting is None:
            self.quoting = QUOTE_NONE if self.quotechar is None else QUOTE_MINIMAL
        if self.quotechar is None and self.quoting != QUOTE_NONE:
            raise TypeError("quotechar must be set if quoting enabled")


def register_dialect(name: str, dialect: Any = None, /, **options: Any) -> None:
    _dialects[name] = Dialect(dialect, **options)


def get_dialect(name: str) -> Any:
    if name not in _dialects:
        raise Error("unknown dialect")
    return _dialects[name]


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    del _dialects[name]


def list_dialects() -> list[str]:
    return [*_dialects]


def field_size_limit(new_limit: int | None = None) -> int:
    global _field_limit
    old, _field_limit = _field_limit, _field_limit if new_limit is None else new_limit
    return old


class reader:
    _unmodelled = " "

    def __init__(self, lines: Iterable[str], /, dialect: Any = None, **options: Any) -> None:
        self._lines, self.dialect, self.line_num = iter(lines), Dialect(dialect, **options), 0
        if self.dialect.quoting in (QUOTE_STRINGS, QUOTE_NOTNULL):
            _native.give_up("reading CSV with this kind of quoting is not modelled")

    def __iter__(self) -> Any:
        return self

    def _next_line(self) -> str | None:
        line = next(self._lines, None)
        if line is not None and not isinstance(line, str):
            raise Error(f"iterator should return strings, not {type(line).__name__} (open the file in text mode)")
        self.line_num += line is not None
        return line

    def __next__(self) -> list[Any]:
        line, dialect = self._next_line(), self.dialect
        if line is None:
            raise StopIteration
        if dialect.escapechar is not None and dialect.escapechar in line:
            _native.give_up("reading CSV with escapes is not modelled")
        is_plain = dialect.quoting == QUOTE_NONE or dialect.quotechar not in line
        if not is_plain or dialect.skipinitialspace or dialect.quoting == QUOTE_NONNUMERIC:
            fields = self._fields(line)
        else:
            line = self._without_end(line)
            fields = line.split(dialect.delimiter) if line else []
            if len(line) <= _field_limit:
                return fields
        if any([isinstance(field, str) and len(field) > _field_limit for field in fields]):
            raise Error(f"field larger than field limit ({_field_limit})")
        return fields

    @staticmethod
    def _without_end(text: str) -> str:
        text = text.rstrip("\r\n")
        if "\r" in text or "\n" in text:
            raise Error("new-line character seen in unquoted field - do you need to open the file with newline=''?")
        return text

    def _fields(self, rest: str) -> list[Any]:
        dialect, fields = self.dialect, list[Any]()
        goes_on = bool(rest.rstrip("\r\n"))
        while goes_on:
            rest = rest.lstrip(" ") if dialect.skipinitialspace else rest
            is_quoted = dialect.quoting != QUOTE_NONE and rest.startswith(dialect.quotechar)
            quoted, rest = self._quoted(rest[1:]) if is_quoted else ("", rest)
            bare, delimiter, rest = rest.partition(dialect.delimiter)
            goes_on = bool(delimiter)
            bare = self._without_end(bare + delimiter).removesuffix(delimiter)
            if is_quoted and bare and dialect.strict and dialect.doublequote:
                raise Error(f"'{dialect.delimiter}' expected after '{dialect.quotechar}'")
            is_number = dialect.quoting == QUOTE_NONNUMERIC and bare and not is_quoted
            fields.append(float(bare) if is_number else quoted + bare)
        return fields

    def _quoted(self, rest: str) -> tuple[str, str]:
        """The text up to the closing quote, which may be on a later line, and what follows it."""
        dialect, pieces = self.dialect, []
        while True:
            piece, quote, rest = rest.partition(dialect.quotechar)
            pieces.append(piece)
            if quote and dialect.doublequote and rest.startswith(quote):
                pieces.append(quote)
                rest = rest[1:]
            elif quote:
                return "".join(pieces), rest
            elif (line := self._next_line()) is not None:
                if dialect.escapechar is not None and dialect.escapechar in line:
                    _native.give_up("reading CSV with escapes is not modelled")
                rest = line
            elif dialect.strict:
                raise Error("unexpected end of data")
            else:
                return "".join(pieces), ""


class writer:
    _unmodelled = " "

    def __init__(self, file: Any, /, dialect: Any = None, **options: Any) -> None:
        if not hasattr(file, "write"):
            raise TypeError('argument 1 must have a "write" method')
        self._file, self.dialect = file, Dialect(dialect, **options)

    def _field(self, value: Any, is_alone: bool) -> Any:
        dialect, quote = self.dialect, self.dialect.quotechar
        text = "" if _native.is_known(value) and value is None else str(value)
        if not _native.is_known(text):
            return text
        marks = [dialect.delimiter, quote or "\n", "\r", "\n", *dialect.lineterminator]
        is_special = any([mark in text for mark in marks]) or (is_alone and not text)
        if dialect.escapechar is not None and dialect.escapechar in text:
            _native.give_up("writing CSV with escapes is not modelled")
        if is_special and (dialect.quoting == QUOTE_NONE or (quote in text and not dialect.doublequote)):
            if dialect.escapechar is None:
                raise Error("need to escape, but no escapechar set")
            _native.give_up("writing CSV with escapes is not modelled")
        if dialect.quoting == QUOTE_NONNUMERIC:
            is_special |= not (isinstance(value, (int, float)) or _native.defines(type(value), "__float__"))
        elif dialect.quoting in (QUOTE_STRINGS, QUOTE_NOTNULL):
            is_special = is_special or (
                isinstance(value, str) if dialect.quoting == QUOTE_STRINGS else value is not None
            )
        return quote + text.replace(quote, 2 * quote) + quote if is_special or dialect.quoting == QUOTE_ALL else text

    def writerow(self, row: Iterable[Any], /) -> Any:
        if _native.is_float(row) or row is None or isinstance(row, int):
            raise Error("iterable expected")
        if _native.has_runs(row) and self.dialect.quoting != QUOTE_NONE:
            return self._file.write(_native.unknown_text("a row of as many values as a loop has made"))
        values = [*row]
        line = _native.join(self.dialect.delimiter, [self._field(value, len(values) == 1) for value in values])
        return self._file.write(_native.join("", [line, self.dialect.lineterminator]))

    def writerows(self, rows: Iterable[Iterable[Any]], /) -> None:
        for row in rows:
            self.writerow(row)
