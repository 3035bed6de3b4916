"""The options that a function or a dataclass has, and the call that their values make."""

import dataclasses
import inspect
import re
import typing
from typing import Any

import _native
import _usage

from . import conf
from ._values import NoneType, hint_for, is_refused, options_of, unwrapped, value_of, word_count


class _Missing:
    _is_frozen = True


MISSING: Any = _Missing()


def is_missing(value: Any) -> bool:
    return _native.is_a(value, _Missing)


def spelled(name: str) -> str:
    return name.replace("_", "-")


def _is_structure(hint: Any) -> bool:
    hint = unwrapped(hint)[0]
    return isinstance(hint, type) and (dataclasses.is_dataclass(hint) or _native.defines(hint, "_fields"))


def is_choice_of_structures(hint: Any) -> bool:
    options = [option for option in options_of(hint) if option is not NoneType]
    return len(options_of(hint)) > 1 and any([_is_structure(option) for option in options])


def _setting(marks: tuple[Any, ...], kind: type) -> Any:
    return [kind(), *[mark for mark in marks if isinstance(mark, kind)]][-1]


class Leaf:
    def __init__(self, name: str, hint: Any, default: Any, marks: tuple[Any, ...]) -> None:
        is_plain = _native.is_known(default) and not is_missing(default)
        if is_plain and hint in (Any, list, tuple):
            hint = hint_for(default)
        elif is_plain and default is None and NoneType not in options_of(hint):
            hint = typing.Optional[hint]  # noqa: UP045
        self.hint, self.value, self.marks = hint, default, marks
        self.is_positional = conf.Positional in marks
        self.name = spelled(name) if self.is_positional else f"--{spelled(name)}"
        self.is_switch = hint is bool and not is_missing(default) and not self.is_positional
        self.is_switch &= conf.FlagConversionOff not in marks

    def spellings(self) -> dict[str, bool]:
        """With the value that each gives a switch."""
        names = dict.fromkeys([self.name, *[spelled(alias) for alias in _setting(self.marks, conf.arg).aliases]], True)
        if not self.is_switch:
            return names
        prefix, dot, last = self.name[2:].rpartition(".")
        both = names | {f"--{prefix}{dot}no-{last}": False}
        is_single = conf.FlagCreatePairsOff in self.marks
        return {name: value for name, value in both.items() if not is_single or value != self.value}

    def count(self) -> int | None:
        return word_count(self.hint)

    def read(self, words: list[str]) -> None:
        self.value = value_of(self.hint, words, self.marks)
        if is_refused(self.value):
            _usage.refuse(
                f"{self.name} cannot take the value '{' '.join(words)}'" if words else f"{self.name} needs a value"
            )

    def result(self) -> Any:
        if is_missing(self.value):
            _usage.require_command(self.name)
            _usage.refuse(f"{self.name} is required")
        return self.value


def _fields(target: Any, default: Any) -> list[tuple[str, Any, Any, bool]]:
    """The name, the type and the default of each, and whether it is given only by its position."""
    if isinstance(target, type) and dataclasses.is_dataclass(target):
        hints = typing.get_type_hints(target, include_extras=True)
        fields = [field for field in dataclasses.fields(target) if field.init]
        return [(field.name, hints[field.name], _default_of(field, default), False) for field in fields]
    if _native.is_a(target, type) and _native.defines(target, "_fields"):
        hints, usual = typing.get_type_hints(target, include_extras=True), target._field_defaults
        return [
            (name, hints[name], getattr(default, name) if not is_missing(default) else usual.get(name, MISSING), False)
            for name in target._fields
        ]
    if not is_missing(default):
        _native.give_up("a default instance is modelled only for a dataclass")
    hints = typing.get_type_hints(target.__init__ if isinstance(target, type) else target, include_extras=True)  # type: ignore[misc]
    found = []
    for name, parameter in inspect.signature(target).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            _native.give_up("*args and **kwargs are not modelled as options")
        is_required = _native.is_known(parameter.default) and parameter.default is parameter.empty
        own = MISSING if is_required else parameter.default
        found.append((name, hints.get(name, Any), own, parameter.kind == parameter.POSITIONAL_ONLY))
    return found


def _default_of(field: Any, instance: Any) -> Any:
    if not is_missing(instance):
        return getattr(instance, field.name)
    if field.default_factory is not dataclasses.MISSING:
        return _native.call_for_user(field.default_factory)
    return MISSING if _native.is_known(field.default) and field.default is dataclasses.MISSING else field.default


class Structure:
    """`leaves` and `choices` are its own and those of the structures in it."""

    def __init__(self, target: Any, default: Any, prefix: str, marks: tuple[Any, ...]) -> None:
        self._target = target
        self._parts: list[tuple[str, Any, bool]] = []
        self.leaves: list[Leaf] = []
        self.choices: list[Choice] = []
        for name, stated, value, is_positional in [] if target is NoneType else _fields(target, default):
            hint, own = unwrapped(stated)
            inherited = tuple([mark for mark in marks if isinstance(mark, conf._Marker)])
            part = self._part(name, hint, value, prefix, (*inherited, *own, *[conf.Positional] * is_positional))
            self._parts.append((name, part, is_positional))

    def _part(self, name: str, hint: Any, default: Any, prefix: str, marks: tuple[Any, ...]) -> Any:
        setting = _setting(marks, conf.arg)
        has_prefix = setting.prefix_name and conf.OmitArgPrefixes not in marks
        path = ".".join(
            [part for part in (prefix if has_prefix else "", name if setting.name is None else setting.name) if part]
        )
        if conf.Suppress in marks or conf.Fixed in marks:
            return Leaf(path, hint, default, marks)
        is_instance = _native.is_known(default) and not isinstance(default, type) and _is_structure(type(default))
        if is_choice_of_structures(hint) and (is_missing(default) or conf.AvoidSubcommands not in marks):
            self.choices.append(Choice(options_of(hint), default, path, marks))
            return self.choices[-1]
        if is_instance or _is_structure(hint):
            inner = Structure(type(default) if is_instance else hint, default if is_instance else MISSING, path, marks)
            self.leaves, self.choices = self.leaves + inner.leaves, self.choices + inner.choices
            return inner
        self.leaves.append(Leaf(path, hint, default, marks))
        return self.leaves[-1]

    def arguments(self) -> tuple[list[Any], dict[str, Any]]:
        values = [(name, part.result(), is_positional) for name, part, is_positional in self._parts]
        return [value for _, value, is_bare in values if is_bare], {
            name: value for name, value, is_bare in values if not is_bare
        }

    def result(self) -> Any:
        args, kwargs = self.arguments()
        return None if self._target is NoneType else _native.call_for_user(self._target, *args, **kwargs)


class Choice:
    """Among structures, each of which is a subcommand."""

    def __init__(self, options: Any, default: Any, prefix: str, marks: tuple[Any, ...]) -> None:
        self._default, self._marks = default, marks
        self._prefix = "" if conf.OmitSubcommandPrefixes in marks else prefix
        self._chosen: Structure | None = None
        self.commands: dict[str, tuple[Any, Any]] = {}
        for option in options:
            target, own = unwrapped(option)
            setting = _setting(own, conf.subcommand)
            name = setting.name or ("None" if target is NoneType else _hyphenated(target.__name__))
            is_default = setting.default is ... and _native.is_known(default) and type(default) is target
            start = (
                default
                if is_default and target is not NoneType
                else MISSING
                if setting.default is ...
                else setting.default
            )
            self.commands[spelled(f"{self._prefix}:{name}" if self._prefix and setting.prefix_name else name)] = (
                target,
                start,
            )

    def choose(self, command: str) -> Structure:
        self._chosen = Structure(*self.commands[command], self._prefix, self._marks)
        return self._chosen

    def result(self) -> Any:
        if self._chosen is None and is_missing(self._default):
            _usage.require_command("a subcommand")
            _usage.refuse(f"one of the subcommands {[*self.commands]} is required")
        return self._default if self._chosen is None else self._chosen.result()


def _hyphenated(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name).lower()
