"""click. It is modelled since the real one runs each command inside a `try`, where any gap would spoil it all."""

import functools
from typing import Any

import _native

from ._parameters import Argument, Option, Parameter
from .core import Command, Context, Group, command, get_current_context
from .exceptions import Abort, BadParameter, ClickException, Exit, UsageError  # noqa: F401
from .types import (  # noqa: F401
    BOOL,
    FLOAT,
    INT,
    STRING,
    UNPROCESSED,
    Choice,
    File,
    FloatRange,
    IntRange,
    ParamType,
    Path,
    Tuple,
)


def group(name: Any = None, cls: Any = None, **attrs: Any) -> Any:
    return command(name, cls or Group, **attrs)


def _adding(make: Any) -> Any:
    def decorate(target: Any) -> Any:
        if isinstance(target, Command):
            target.params.append(make())
        else:
            target.__click_params__ = [*_native.own_attribute(target, "__click_params__", []), make()]
        return target

    return decorate


def option(*param_decls: str, cls: Any = None, **attrs: Any) -> Any:
    return _adding(lambda: (cls or Option)(param_decls, **attrs))


def argument(*param_decls: str, cls: Any = None, **attrs: Any) -> Any:
    return _adding(lambda: (cls or Argument)(param_decls, **attrs))


def _exit_if_given(ctx: Context, param: Parameter, is_given: bool) -> None:
    if is_given:
        ctx.exit()


def help_option(*param_decls: str, **texts: Any) -> Any:
    return option(*param_decls or ["--help"], is_flag=True, expose_value=False, is_eager=True, callback=_exit_if_given)


def version_option(version: Any = None, *param_decls: str, **texts: Any) -> Any:
    return help_option(*param_decls or ["--version"])


def _passing(function: Any, first: Any) -> Any:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return _native.call_for_user(function, first(get_current_context()), *args, **kwargs)

    return call


def pass_context(f: Any) -> Any:
    return _passing(f, lambda ctx: ctx)


def pass_obj(f: Any) -> Any:
    return _passing(f, lambda ctx: ctx.obj)


def echo(message: Any = None, file: Any = None, nl: bool = True, err: bool = False, color: Any = None) -> None:
    print("" if _native.is_a(message, type(None)) else message, end="\n" if nl else "", file=file)


def secho(message: Any = None, file: Any = None, nl: bool = True, err: bool = False, **styles: Any) -> None:
    echo(message, file, nl)


def style(text: Any, *args: Any, **styles: Any) -> Any:
    return _native.unknown_text("a text with colours")


class progressbar:
    def __init__(self, iterable: Any = None, length: int | None = None, label: Any = None, **layout: Any) -> None:
        self._items = range(length or 0) if _native.is_a(iterable, type(None)) else iterable

    def __enter__(self) -> "progressbar":
        return self

    def __exit__(self, *exception: Any) -> None:
        pass

    def __iter__(self) -> Any:
        return iter(self._items)

    def update(self, n_steps: int, current_item: Any = None) -> None:
        pass
