"""How a word becomes a value."""

import os
import sys
from typing import Any, NoReturn

import _filesystem
import _native

from .exceptions import BadParameter

_TRUE, _FALSE = ("1", "true", "t", "yes", "y", "on"), ("0", "false", "f", "no", "n", "off", "")


class ParamType:
    _unmodelled = (
        " envvar_list_splitter get_metavar get_missing_message shell_complete split_envvar_value to_info_dict "
    )
    name = ""
    is_composite, arity = False, 1

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __call__(self, value: Any, param: Any = None, ctx: Any = None) -> Any:
        return None if _native.is_a(value, type(None)) else self.convert(value, param, ctx)

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return value

    def fail(self, message: str, param: Any = None, ctx: Any = None) -> NoReturn:
        raise BadParameter(message, ctx, param)


class StringParamType(ParamType):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return value if _native.is_a(value, str) else str(value)


class IntParamType(ParamType):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        number = _native.parse_int(value, 10) if _native.is_a(value, str) else int(value)
        return self.fail(f"{value!r} is no integer", param) if _native.is_a(number, type(None)) else number


class FloatParamType(ParamType):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        number = _native.float(value) if _native.is_a(value, str) else float(value)
        return self.fail(f"{value!r} is no number", param) if _native.is_a(number, type(None)) else number


class BoolParamType(ParamType):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if not _native.is_a(value, str):
            return bool(value)
        text = value.strip().lower()
        return text in _TRUE if text in _TRUE + _FALSE else self.fail(f"{value!r} is no boolean", param)


class _Range(ParamType):
    def __init__(
        self, min: Any = None, max: Any = None, min_open: bool = False, max_open: bool = False, clamp: bool = False
    ) -> None:
        self.min, self.max, self.min_open, self.max_open, self.clamp = min, max, min_open, max_open, clamp

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        number = super().convert(value, param, ctx)
        if self.min is not None and (number <= self.min if self.min_open else number < self.min):
            limit, side = self.min + self.min_open, f"above {self.min}" if self.min_open else f"at least {self.min}"
        elif self.max is not None and (number >= self.max if self.max_open else number > self.max):
            limit, side = self.max - self.max_open, f"below {self.max}" if self.max_open else f"at most {self.max}"
        else:
            return number
        return limit if self.clamp else self.fail(f"it is {number}, and must be {side}", param)


class IntRange(_Range, IntParamType):
    pass


class FloatRange(_Range, FloatParamType):
    pass


class Choice(ParamType):
    def __init__(self, choices: Any, case_sensitive: bool = True) -> None:
        self.choices, self.case_sensitive = tuple(choices), case_sensitive

    def _spelling(self, choice: Any) -> str:
        text = choice.name if _native.defines(type(choice), "_missing_") else str(choice)
        return text if self.case_sensitive else text.casefold()

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        spellings, text = [self._spelling(choice) for choice in self.choices], self._spelling(value)
        if text not in spellings:
            self.fail(f"{text!r} is not one of {spellings}", param)
        choice = self.choices[spellings.index(text)]
        # The word itself knows where it came from.
        return value if isinstance(choice, str) and isinstance(value, str) and choice == value else choice


class Path(ParamType):
    def __init__(
        self,
        exists: bool = False,
        file_okay: bool = True,
        dir_okay: bool = True,
        writable: bool = False,
        readable: bool = True,
        resolve_path: bool = False,
        allow_dash: bool = False,
        path_type: Any = None,
    ) -> None:
        self.exists, self.file_okay, self.dir_okay = exists, file_okay, dir_okay
        self.resolve_path, self.allow_dash, self.type = resolve_path, allow_dash, path_type

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if _native.is_known(value) and not (self.allow_dash and value == "-"):
            self._check(value, param)
            value = os.path.realpath(value) if self.resolve_path else value
        return value if self.type is None else os.fspath(value) if self.type is str else self.type(value)

    def _check(self, path: Any, param: Any) -> None:
        place = _filesystem.place_of(path) if path != "" else None
        node = None if place is None else _filesystem.find(place)
        if not _filesystem.is_missing(node):
            if not (self.dir_okay if _filesystem.is_folder(node) else self.file_okay):
                self.fail(f"{path} is a {'file' if self.dir_okay else 'folder'}", param)
        elif self.exists:
            try:
                _filesystem.require(path, not self.file_okay)
            except OSError:
                self.fail(f"{path} does not exist", param)


class File(ParamType):
    def __init__(self, mode: str = "r", encoding: str | None = None, *, lazy: bool | None = None) -> None:
        self.mode, self.encoding = mode, encoding

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if value == "-":
            return sys.stdin if "r" in self.mode else sys.stdout
        return open(value, self.mode, encoding=self.encoding) if isinstance(value, (str, os.PathLike)) else value


class Tuple(ParamType):
    is_composite = True

    def __init__(self, types: Any) -> None:
        self.types = [convert_type(one) for one in types]
        self.arity = len(self.types)

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if len(value) != self.arity:
            self.fail(f"it takes {self.arity} values, and gets {len(value)}", param)
        return tuple([own(part, param, ctx) for own, part in zip(self.types, value, strict=True)])


class FuncParamType(ParamType):
    def __init__(self, func: Any) -> None:
        self.func = func

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        try:
            return _native.call_for_user(self.func, value)
        except ValueError:
            self.fail(f"{value!r} is refused by its type", param)


STRING, INT, FLOAT, BOOL, UNPROCESSED = (
    StringParamType(),
    IntParamType(),
    FloatParamType(),
    BoolParamType(),
    ParamType(),
)
_OF_PYTHON = {str: STRING, int: INT, float: FLOAT, bool: BOOL}


def convert_type(ty: Any, default: Any = None) -> ParamType:
    """Without a type, it is that of the default."""
    if ty is None:
        if not _native.is_known(default):
            return FLOAT if _native.is_float(default) else FuncParamType(lambda word: default)
        first = default[0] if isinstance(default, (list, tuple)) and default else default
        if isinstance(first, (list, tuple)) and first:
            return Tuple([type(part) for part in first])
        return _OF_PYTHON.get(type(first), STRING)
    if isinstance(ty, tuple):
        return Tuple(ty)
    return ty if isinstance(ty, ParamType) else _OF_PYTHON.get(ty) or FuncParamType(ty)
