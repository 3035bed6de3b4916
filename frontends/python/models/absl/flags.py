"""Flags that any module may define, and that are read from one table."""

from typing import Any

import _native
import _usage

# The logging module defines these.
_OF_LOGGING = {
    "alsologtostderr": False,
    "log_dir": "",
    "logtostderr": False,
    "stderrthreshold": "fatal",
    "verbosity": -1,
}
_SWITCHES = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}


class Error(Exception):
    pass


class DuplicateFlagError(Error):
    pass


class UnparsedFlagAccessError(Error):
    pass


class Flag:
    """`read` gives None for a value that it refuses."""

    value: Any

    def __init__(self, name: str, default: Any, read: Any, is_switch: bool = False, is_multiple: bool = False) -> None:
        self.name, self._read, self.boolean, self._is_multiple = name, read, is_switch, is_multiple
        self.present, self.is_required = 0, False
        self.set_default(default)

    def _parsed(self, given: Any) -> Any:
        value = self._read(given) if _native.is_known(given) else given
        if _native.is_a(value, type(None)):
            _usage.refuse(f"--{self.name} cannot take the value {given!r}", 1)
        return value

    def set_default(self, default: Any) -> None:
        if not _native.is_a(default, type(None)):
            items = default if _native.is_a(default, (list, tuple)) else [default]
            default = [self._parsed(item) for item in items] if self._is_multiple else self._parsed(default)
        self.default = default
        self.value = self.value if self.present else default

    def parse(self, argument: Any) -> None:
        value = self._parsed(argument)
        self.value = [*(self.value if self.present else ()), value] if self._is_multiple else value
        self.present += 1


class FlagValues:
    _unmodelled = " append_flag_values append_flags_into_file flags_by_module_dict get_help get_key_flags_for_module "
    _flags: dict[str, Flag]
    _is_parsed = False

    def __init__(self) -> None:
        _native.store(self, "_flags", {})

    def __getitem__(self, name: str) -> Flag:
        return self._flags[name]

    def __contains__(self, name: str) -> bool:
        return name in self._flags

    def __iter__(self) -> Any:
        return iter(self._flags)

    def _named(self, name: str) -> Flag:
        if name not in self._flags:
            raise AttributeError(f"no flag '{name}' is defined")
        return self._flags[name]

    def __getattr__(self, name: str) -> Any:
        flag = self._named(name)
        if not self._is_parsed:
            raise UnparsedFlagAccessError(f"--{name} is read before the flags are parsed")
        return flag.value

    def __setattr__(self, name: str, value: Any) -> None:
        self._named(name).value = value

    def __call__(self, argv: list[str], known_only: bool = False) -> list[str]:
        rest, left = [argv[0]], [*argv[1:]]
        while left and left[0] != "--":
            word = left.pop(0)
            if not word.startswith("-") or word == "-" or not self._read_flag(word, left, known_only):
                rest.append(word)
        self.mark_as_parsed()
        for flag in self._flags.values():
            if flag.is_required and flag.value is None:
                _usage.require_command(f"--{flag.name}")
                _usage.refuse(f"--{flag.name} is required", 1)
        return rest + left[1:]

    def _read_flag(self, word: str, left: list[str], known_only: bool) -> bool:
        name, equals, text = word.lstrip("-").partition("=")
        flag, negated = self._flags.get(name), self._flags.get(name[2:]) if name.startswith("no") else None
        if flag is not None and (equals or flag.boolean or left):
            flag.parse(text if equals else True if flag.boolean else left.pop(0))
        elif flag is None and negated is not None and negated.boolean and not equals:
            negated.parse(False)
        elif flag is None and name in ("flagfile", "undefok", "help", "helpfull", "helpshort", "only_check_args"):
            _native.give_up(f"--{name} is not modelled")
        elif flag is not None:
            _usage.refuse(f"--{name} needs a value", 1)
        elif not known_only:
            if _native.gap_count():
                _native.guess("code that is not followed may define flags")
            _usage.refuse(_usage.with_suggestion(f"there is no flag {name}", name, [*self._flags]), 1)
        return flag is not None or negated is not None

    def is_parsed(self) -> bool:
        return self._is_parsed

    def mark_as_parsed(self) -> None:
        _native.store(self, "_is_parsed", True)

    def set_default(self, name: str, value: Any) -> None:
        self._named(name).set_default(value)

    def flag_values_dict(self) -> dict[str, Any]:
        return {name: flag.value for name, flag in self._flags.items()}

    def flags_into_string(self) -> Any:
        return _native.unknown_text("the text of the flags")


FLAGS = FlagValues()


class FlagHolder:
    def __init__(self, name: str) -> None:
        self.name = name

    value = property(lambda self: getattr(FLAGS, self.name))
    default = property(lambda self: FLAGS[self.name].default)
    present = property(lambda self: FLAGS[self.name].present > 0)


def _define(flag: Flag, required: bool = False, short_name: str | None = None) -> FlagHolder:
    if flag.name in FLAGS:
        raise DuplicateFlagError(f"the flag '{flag.name}' is defined twice")
    flag.is_required = required
    for name in (flag.name, short_name or flag.name):
        FLAGS._flags[name] = flag
    return FlagHolder(flag.name)


def _text(value: Any) -> Any:
    return value if isinstance(value, str) else None


def _integer(value: Any) -> Any:
    if isinstance(value, str):
        return _native.parse_int(value, 0 if value.startswith(("0x", "0o")) else 10)
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def _real(value: Any) -> Any:
    return _native.float(value) if isinstance(value, (int, float, str)) else None


def _switch(value: Any) -> Any:
    return _SWITCHES.get(value.lower()) if isinstance(value, str) else bool(value) if value in (0, 1) else None


def _listed(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) and value else [*value]


def _definer(read: Any, is_multiple: bool = False) -> Any:
    def define(
        name: str, default: Any, help: str, lower_bound: Any = None, upper_bound: Any = None, **options: Any
    ) -> Any:
        def within_bounds(given: Any) -> Any:
            value = read(given)
            is_low = value is not None and lower_bound is not None and value < lower_bound
            return None if is_low or (value is not None and upper_bound is not None and value > upper_bound) else value

        return _define(Flag(name, default, within_bounds, read is _switch, is_multiple), **options)

    return define


DEFINE_string, DEFINE_integer, DEFINE_float, DEFINE_list = map(_definer, (_text, _integer, _real, _listed))
DEFINE_multi_string, DEFINE_multi_integer, DEFINE_multi_float = [
    _definer(read, True) for read in (_text, _integer, _real)
]
DEFINE_bool = DEFINE_boolean = _definer(_switch)


def DEFINE_enum(name: str, default: Any, enum_values: Any, help: str, **options: Any) -> FlagHolder:
    return _define(Flag(name, default, lambda word: word if word in enum_values else None), **options)


def mark_flag_as_required(flag_name: str) -> None:
    FLAGS[flag_name].is_required = True


def mark_flags_as_required(flag_names: list[str]) -> None:
    for name in flag_names:
        mark_flag_as_required(name)


for _name, _default in _OF_LOGGING.items():
    _define(Flag(_name, _default, _switch if _default is False else lambda word: word, _default is False))
FLAGS._flags["v"] = FLAGS["verbosity"]
