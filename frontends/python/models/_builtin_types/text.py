import _native

from .textual import Textual

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any

_KEEP_TEXT_UNKNOWN = (
    " capitalize casefold center expandtabs join ljust lower lstrip removeprefix removesuffix replace rjust rstrip"
    " strip swapcase title upper zfill "
)


def method_of_unknown(text: Any, name: str) -> Any:
    """A method of a str whose text is not known, if it only makes more text. Otherwise None."""
    if _native.description_of(text) is not None and (own := _native.import_module("_file_names").method_of(text, name)):
        return own

    def method(*args: Any) -> Any:
        # Its arguments may be wrong whatever the text is.
        return _native.unknown_text(text, getattr("", name)(*args), *args)

    def encode(encoding: str = "utf-8", errors: str = "strict") -> Any:
        if encoding not in ("utf-8", "utf8"):
            _native.give_up(text)
        return _native.unmodelled("the encoded form of an unknown text")

    return method if f" {name} " in _KEEP_TEXT_UNKNOWN else encode if name == "encode" else None


def _translated(letter: str, table: Any) -> Any:
    if type(table) is dict:
        found = table.get(ord(letter), letter)
    else:
        try:
            found = table[ord(letter)]
        except LookupError:
            found = letter
    return "" if found is None else chr(found) if isinstance(found, int) else found


class _Str:
    def __new__(cls, object: Any = "", encoding: Any = None, errors: Any = None) -> Any:
        if encoding is None and errors is None:
            text = _native.str(object)
        elif isinstance(object, str):
            raise TypeError("a str cannot be decoded")
        else:
            text = object.decode(encoding or "utf-8", errors or "strict")
        return text if cls is str else _native.new_str(cls, text)

    def __str__(self) -> Any:
        return _native.plain(self)

    def __format__(self, spec: str) -> Any:
        return format(_native.plain(self), spec) if spec else str(self)

    def encode(self, encoding: str = "utf-8", errors: str = "strict") -> Any:
        return _native.import_module("_builtin_types.encodings").encode(self, encoding, errors)

    def format(self, /, *args: Any, **kwargs: Any) -> Any:
        return _native.import_module("_builtin_types.fields").Template(args, kwargs).filled(_native.plain(self))

    def format_map(self, mapping: Any, /) -> Any:
        return _native.import_module("_builtin_types.fields").Template((), mapping).filled(_native.plain(self))

    def casefold(self) -> Any:
        return _native.casefold(self)

    def isdecimal(self) -> Any:
        return _native.consists_of(self, "Nd")

    def isnumeric(self) -> Any:
        if _native.consists_of(self, "N*"):
            return True
        return _native.consists_of(self, "N* Lo") and _native.give_up("which ideographs are numbers is not modelled")

    def isprintable(self: Any) -> Any:
        return _native.consists_of("x" + Textual.replace(self, " ", ""), "L* M* N* P* S*")

    def isidentifier(self: Any) -> Any:
        text = Textual.replace(self, "_", "x")
        return _native.consists_of(text[:1], "L* Nl") and _native.consists_of(text, "L* Nl Nd Mn Mc Pc")

    def translate(self, table: Any, /) -> Any:
        text = _native.plain(self)
        return text[:0].join([text[:0], *[_translated(letter, table) for letter in text]])

    @staticmethod
    def maketrans(old: Any, new: Any = None, dropped: str = "", /) -> Any:
        if new is None:
            return {ord(key) if isinstance(key, str) else key: old[key] for key in old}
        if len(old) != len(new):
            raise ValueError("the first two arguments of maketrans() differ in length")
        return {ord(a): ord(b) for a, b in zip(old, new, strict=True)} | {ord(letter): None for letter in dropped}


_native.extend(str, Textual)
_native.extend(str, _Str)
