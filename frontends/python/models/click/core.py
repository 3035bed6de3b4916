"""Commands, groups of them, and the context in which one runs."""

import sys
from typing import Any, NoReturn

import _native
import _usage

from ._parameters import UNSET, Argument, Option, Parameter  # noqa: F401
from ._parser import Words
from .exceptions import Abort, ClickException, Exit, UsageError

_current: Any = None


def get_current_context(silent: bool = False) -> Any:
    if _current is None and not silent:
        raise RuntimeError("no command is running")
    return _current


class Context:
    def __init__(
        self,
        command: Any,
        parent: Any = None,
        info_name: str | None = None,
        *,
        obj: Any = None,
        default_map: Any = None,
        allow_extra_args: bool = False,
        ignore_unknown_options: bool = False,
        help_option_names: Any = None,
        show_default: Any = None,
        max_content_width: int | None = None,
    ) -> None:
        self.command, self.parent, self.info_name = command, parent, info_name
        self.obj, self.default_map, self.help_option_names = obj, default_map, help_option_names or ["--help"]
        if parent is not None:
            self.obj = parent.obj if obj is None else obj
            self.default_map = default_map or (parent.default_map or {}).get(info_name)
            self.help_option_names = help_option_names or parent.help_option_names
        self.allow_interspersed_args = not isinstance(command, Group)
        self.allow_extra_args = allow_extra_args or isinstance(command, Group)
        self.ignore_unknown_options, self.resilient_parsing = ignore_unknown_options, False
        self.params: dict[str, Any] = {}
        self.args: list[str] = []
        self.invoked_subcommand: str | None = None

    def ensure_object(self, object_type: type) -> Any:
        if not isinstance(self.obj, object_type):
            self.obj = object_type()
        return self.obj

    def invoke(self, callback: Any, /, *args: Any, **kwargs: Any) -> Any:
        global _current
        ctx = self
        if isinstance(callback, Command):
            ctx = Context(callback, self, callback.name)
            for parameter in callback.params:
                if parameter.name not in kwargs and parameter.expose_value:
                    kwargs[parameter.name] = parameter._converted(parameter._fallback(ctx), ctx)
            ctx.params, callback = {**kwargs}, callback.callback
        outer, _current = _current, ctx
        result = _native.call_for_user(callback, *args, **kwargs)
        _current = outer
        return result

    def forward(self, cmd: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self.invoke(cmd, *args, **(self.params | kwargs))

    def get_help(self) -> Any:
        return _native.unknown_text("the help of a command")

    def fail(self, message: str) -> NoReturn:
        raise UsageError(message)

    def abort(self) -> NoReturn:
        raise Abort

    def exit(self, code: int = 0) -> NoReturn:
        raise Exit(code)


class Command:
    def __init__(
        self,
        name: str | None,
        context_settings: Any = None,
        callback: Any = None,
        params: Any = None,
        help: str | None = None,
        epilog: str | None = None,
        short_help: str | None = None,
        no_args_is_help: bool = False,
        hidden: bool = False,
    ) -> None:
        self.name, self.context_settings, self.callback = name, context_settings or {}, callback
        self.params, self.no_args_is_help = params or [], no_args_is_help

    def __init_subclass__(cls) -> None:
        if _native.has_own(cls, "make_parser") or _native.has_own(cls, "resolve_command"):
            _native.give_up("a command that parses in a way of its own is not modelled")

    def make_context(self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any) -> Context:
        ctx = Context(self, parent, info_name, **(self.context_settings | extra))
        try:
            self.parse_args(ctx, args)
        except ClickException as error:
            _usage.refuse(error.message, error.exit_code)
        return ctx

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        if not args and self.no_args_is_help:
            _usage.require_command("arguments")
            raise UsageError("the command needs arguments")
        words = Words(self.params, args, ctx)
        order = [*words.given]

        def rank(parameter: Parameter) -> tuple[bool, int]:
            return not parameter.is_eager, order.index(parameter.name) if parameter.name in order else len(order)

        for parameter in sorted(self.params, key=rank):
            value = parameter.value_from(words.given.get(parameter.name, UNSET), ctx)
            # Several flags may set one name.
            is_outdone = parameter.name in ctx.params and parameter.name not in order and not parameter.default
            if parameter.expose_value and not is_outdone:
                ctx.params[parameter.name] = value
        if words.rest and not ctx.allow_extra_args:
            raise UsageError(f"the command takes no further argument {words.rest[0]}")
        ctx.args = words.rest
        return ctx.args

    def invoke(self, ctx: Context) -> Any:
        return None if self.callback is None else ctx.invoke(self.callback, **ctx.params)

    def main(self, args: Any = None, prog_name: str | None = None, standalone_mode: bool = True, **extra: Any) -> Any:
        if not standalone_mode and _native.is_catching():
            _native.give_up("what click raises outside its standalone mode is not modelled")
        ctx = self.make_context(prog_name or sys.argv[0], sys.argv[1:] if args is None else [*args], **extra)
        result = self._invoke_and_exit(ctx) if _native.is_catching() else self.invoke(ctx)
        if standalone_mode:
            raise SystemExit(0)
        return result

    def _invoke_and_exit(self, ctx: Context) -> Any:
        """Only a handler around the command can tell its exception from an exit."""
        try:
            return self.invoke(ctx)
        except (ClickException, Abort) as error:
            _usage.refuse(str(error), getattr(error, "exit_code", 1))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.main(*args, **kwargs)


class Group(Command):
    def __init__(
        self, name: str | None = None, commands: Any = None, invoke_without_command: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(name, **kwargs)
        self.commands = commands if isinstance(commands, dict) else {one.name: one for one in commands or ()}
        self.invoke_without_command = invoke_without_command

    def add_command(self, cmd: Command, name: str | None = None) -> None:
        self.commands[name or cmd.name] = cmd

    def get_command(self, ctx: Context, cmd_name: str) -> Any:
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Context) -> list[str]:
        return sorted(self.commands)

    def command(self, name: Any = None, cls: Any = None, **attrs: Any) -> Any:
        def decorate(function: Any) -> Any:
            made = command(None if callable(name) else name, cls, **attrs)(function)
            self.add_command(made)
            return made

        return decorate(name) if callable(name) else decorate

    def group(self, name: Any = None, cls: Any = None, **attrs: Any) -> Any:
        return self.command(name, cls or Group, **attrs)

    def invoke(self, ctx: Context) -> Any:
        if not ctx.args and self.invoke_without_command:
            return super().invoke(ctx)
        if not ctx.args:
            _usage.require_command("a command")
            _usage.refuse("the command is missing")
        name, words = ctx.args[0], ctx.args[1:]
        chosen = self.get_command(ctx, name)
        if chosen is None:
            _usage.refuse(_usage.with_suggestion(f"there is no command {name}", name, [*self.commands]))
        ctx.invoked_subcommand, ctx.args = name, []
        super().invoke(ctx)
        return chosen.invoke(chosen.make_context(name, words, ctx))


def command(name: Any = None, cls: Any = None, **attrs: Any) -> Any:
    def decorate(function: Any) -> Any:
        if isinstance(function, Command):
            raise TypeError("this function is a command already")
        params = [*attrs.get("params", ()), *_native.own_attribute(function, "__click_params__", [])[::-1]]
        own = function.__name__.lower().replace("_", "-")
        stem, _, ending = own.rpartition("-")
        own = stem if stem and ending in ("command", "cmd", "group", "grp") else own
        stated = None if callable(name) else name
        kind: Any = cls or Command
        return kind(name=stated or own, **(attrs | {"callback": function, "params": params}))

    return decorate(name) if callable(name) else decorate
