"""Typer, which makes a command of click's from the signature of a function."""

import enum
import inspect
import pathlib
import types
import typing
from typing import Any

import _native
import click
from click import Abort, BadParameter, Context, Exit, echo, progressbar, secho, style  # noqa: F401
from click._parameters import UNSET

_FOR_HELP = ("help", "hidden", "metavar", "rich_help_panel", "show_choices", "show_default", "show_envvar")
_OF_PATHS = ("exists", "file_okay", "dir_okay", "writable", "readable", "resolve_path")
_SIMPLE = (str, int, float, bool)


class _Settings:
    """In `Annotated`, the first argument is a name of the option. As a default, it is the value."""

    _annotates = True

    def __init__(self, default: Any = ..., *param_decls: str, **settings: Any) -> None:
        self.default, self.names = default, param_decls
        self.settings = {name: value for name, value in settings.items() if name not in _FOR_HELP}


class Option(_Settings):
    pass


class Argument(_Settings):
    pass


def _without_none(hint: Any) -> Any:
    if typing.get_origin(hint) not in (typing.Union, types.UnionType):
        return hint
    others = [part for part in typing.get_args(hint) if part is not type(None)]
    return others[0] if len(others) == 1 else _native.give_up("a union is not modelled as the type of an option")


def _type_for(hint: Any, settings: dict[str, Any]) -> Any:
    """Takes the settings that it uses."""
    if hint in (int, float) and ("min" in settings or "max" in settings):
        return (click.IntRange if hint is int else click.FloatRange)(
            settings.pop("min", None), settings.pop("max", None)
        )
    if hint is pathlib.Path:
        return click.Path(**{name: settings.pop(name) for name in _OF_PATHS if name in settings}, path_type=hint)
    if typing.get_origin(hint) is tuple:
        return tuple([_type_for(part, settings) for part in typing.get_args(hint)])
    if typing.get_origin(hint) is typing.Literal:
        return click.Choice(typing.get_args(hint))
    if isinstance(hint, type) and issubclass(hint, enum.Enum):
        members = {str(member.value): member for member in hint}
        choice: Any = click.Choice([*members])
        return lambda word: word if isinstance(word, hint) else members[choice(word)]
    return hint if hint in _SIMPLE else _native.give_up("this type of an option is not modelled")


def _declared(parameter: inspect.Parameter, hint: Any) -> tuple[_Settings, Any]:
    default: Any = (
        ... if _native.is_known(parameter.default) and parameter.default is parameter.empty else parameter.default
    )
    if typing.get_origin(hint) is typing.Annotated:
        hint, *extras = typing.get_args(hint)
        for extra in extras:
            if isinstance(extra, _Settings):
                names = extra.names if extra.default is ... else (extra.default, *extra.names)
                return type(extra)(default, *names, **extra.settings), hint
    if _native.is_a(default, _Settings):
        return default, hint
    return (Argument if _native.is_a(default, type(...)) else Option)(default), hint


def _parameter_for(name: str, declared: _Settings, hint: Any) -> tuple[Any, bool]:
    """Also whether it is a list."""
    is_required, settings = _native.is_a(declared.default, type(...)), {**declared.settings}
    if hint is None:
        hint = str if is_required or declared.default is None else type(declared.default)
    hint = _without_none(hint)
    is_list = typing.get_origin(hint) is list
    kind = _type_for(typing.get_args(hint)[0] if is_list else hint, settings)
    if settings.keys() - {"envvar", "prompt"}:
        _native.give_up(f"typer's `{[*settings][0]}` is not modelled")
    settings |= {"type": kind, "required": is_required, "default": UNSET if is_required else declared.default}
    if isinstance(declared, Argument):
        argument = click.Argument([name], **settings, nargs=-1 if is_list else None)
        argument.name = name
        return argument, is_list
    spelling = name.lower().replace("_", "-")
    names = declared.names or (f"--{spelling}/--no-{spelling}" if hint is bool else f"--{spelling}",)
    return click.Option([name, *names], is_flag=hint is bool or None, multiple=is_list, **settings), is_list


def _command_of(function: Any, kind: Any, name: str | None, **attrs: Any) -> Any:
    hints = typing.get_type_hints(function, include_extras=True)
    parameters = inspect.signature(function).parameters
    contexts = [key for key in parameters if hints.get(key) is Context]
    made = {
        key: _parameter_for(key, *_declared(one, hints.get(key)))
        for key, one in parameters.items()
        if key not in contexts
    }

    def callback(**values: Any) -> Any:
        for key, (parameter, is_list) in made.items():
            if is_list:
                values[key] = None if not values[key] and parameter.default is None else [*values[key]]
        return _native.call_for_user(function, **values, **{key: click.get_current_context() for key in contexts})

    params = [parameter for parameter, _ in made.values()]
    return kind(name or function.__name__.lower().replace("_", "-"), callback=callback, params=params, **attrs)


def _for_click(settings: dict[str, Any]) -> dict[str, Any]:
    if settings.get("chain") or settings.get("cls") or settings.get("callback") or settings.get("result_callback"):
        _native.give_up("these settings of typer's are not modelled")
    return {name: settings[name] for name in ("context_settings", "invoke_without_command") if name in settings}


class Typer:
    def __init__(self, *, name: str | None = None, **settings: Any) -> None:
        self._name, self._settings = name, _for_click(settings)
        self._callback: Any = None
        self._commands: list[tuple[Any, str | None, dict[str, Any]]] = []
        self._groups: list[tuple[Typer, str | None]] = []

    def command(self, name: str | None = None, **settings: Any) -> Any:
        def register(function: Any) -> Any:
            self._commands.append((function, name, _for_click(settings)))
            return function

        return register

    def callback(self, **settings: Any) -> Any:
        def register(function: Any) -> Any:
            self._callback, self._settings = function, self._settings | _for_click(settings)
            return function

        return register

    def add_typer(self, typer_instance: "Typer", *, name: str | None = None, help: str | None = None) -> None:
        self._groups.append((typer_instance, name or typer_instance._name))

    def _as_group(self, name: str | None) -> Any:
        if self._callback is None:
            group: Any = click.Group(name, **self._settings)
        else:
            group = _command_of(self._callback, click.Group, name, **self._settings)
        for function, own, settings in self._commands:
            group.add_command(_command_of(function, click.Command, own, **settings))
        for inner, own in self._groups:
            made = inner._as_group(own)
            group.commands |= {own: made} if own else made.commands
        return group

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(self._commands) == 1 and self._callback is None and not self._groups:
            function, name, settings = self._commands[0]
            shared = {"context_settings": self._settings.get("context_settings")}
            return _command_of(function, click.Command, name, **(shared | settings))(*args, **kwargs)
        return self._as_group(self._name)(*args, **kwargs)


def run(function: Any) -> None:
    _command_of(function, click.Command, None)()
