"""The options and the arguments of a command."""

import os
from typing import Any

import _native
import _usage

from .exceptions import UsageError
from .types import BOOL, UNPROCESSED, IntRange, convert_type


class _Unset:
    _is_frozen = True


UNSET: Any = _Unset()
# These have no bearing on a value.
_FOR_HELP = ("deprecated", "help", "hidden", "metavar", "shell_complete", "show_choices", "show_default", "show_envvar")


def is_unset(value: Any) -> bool:
    return _native.is_a(value, _Unset)


class Parameter:
    name: str
    opts: list[str]
    is_flag = count = False
    prompt: Any = None

    def __init__(
        self,
        type: Any = None,
        required: bool = False,
        default: Any = UNSET,
        callback: Any = None,
        nargs: int | None = None,
        multiple: bool = False,
        expose_value: bool = True,
        is_eager: bool = False,
        envvar: Any = None,
        **for_help: Any,
    ) -> None:
        for keyword in for_help:
            if keyword not in _FOR_HELP:
                _native.give_up(f"click's `{keyword}` is not modelled")
        self.type = convert_type(type, default)
        self.nargs = self.type.arity if nargs is None else nargs
        self.required, self.default, self.callback, self.multiple = required, default, callback, multiple
        self.expose_value, self.is_eager, self.envvar = expose_value, is_eager, envvar

    def _from_environment(self) -> Any:
        for name in [self.envvar] if isinstance(self.envvar, str) else self.envvar or ():
            if text := os.environ.get(name):
                return text.split() if self.multiple or self.nargs != 1 else text
        return UNSET

    def _fallback(self, ctx: Any) -> Any:
        value = self._from_environment()
        if is_unset(value):
            value = (ctx.default_map or {}).get(self.name, self.default)
            if self.prompt:
                _native.give_up(f"what is typed in for {self.opts[0]} is not known")
        return _native.call_for_user(value) if _native.is_known(value) and callable(value) else value

    def _converted(self, value: Any, ctx: Any) -> Any:
        def one(given: Any) -> Any:
            is_single = self.nargs == 1 or self.type.is_composite
            return self.type(given, self, ctx) if is_single else tuple([self.type(part, self, ctx) for part in given])

        if is_unset(value) or _native.is_a(value, type(None)):
            return () if self.multiple or self.nargs == -1 else None
        return tuple([one(given) for given in value]) if self.multiple else one(value)

    def value_from(self, given: Any, ctx: Any) -> Any:
        value = self._fallback(ctx) if is_unset(given) else given
        if self.required and (is_unset(value) or (_native.is_a(value, (list, tuple)) and not value)):
            _usage.require_command(self.opts[0])
            raise UsageError(f"{self.opts[0]} is missing")
        value = self._converted(value, ctx)
        return value if self.callback is None else _native.call_for_user(self.callback, ctx, self, value)


class Option(Parameter):
    def __init__(
        self,
        param_decls: Any,
        is_flag: bool | None = None,
        flag_value: Any = UNSET,
        count: bool = False,
        prompt: Any = False,
        **attrs: Any,
    ) -> None:
        super().__init__(**attrs)
        self._read_declarations(param_decls)
        self.is_flag = bool(not is_unset(flag_value) or self.secondary_opts) if is_flag is None else is_flag
        self.flag_value, self.count, self.prompt = True if is_unset(flag_value) else flag_value, count, prompt
        if is_flag is False and not is_unset(flag_value):
            _native.give_up("an option whose value may be left out is not modelled")
        is_switch = self.is_flag and isinstance(self.flag_value, bool)
        if attrs.get("type") is None and (self.is_flag or count):
            self.type = IntRange(0) if count else BOOL if is_switch else UNPROCESSED
        if is_unset(self.default) and (count or (is_switch and not self.required and not self.multiple)):
            self.default = 0 if count else False
        elif self.is_flag and not is_switch and self.default is True:
            self.default = flag_value

    def _read_declarations(self, declarations: Any) -> None:
        names = [text for text in declarations if text.isidentifier()]
        pairs = [text.partition("/") for text in declarations if text not in names]
        self.opts = [on.strip() for on, _, _ in pairs if on.strip()]
        self.secondary_opts = [off.strip() for _, _, off in pairs if off.strip()]
        if not self.opts or not all([text.startswith("-") for text in self.opts + self.secondary_opts]):
            _native.give_up("an option that does not start with a dash is not modelled")
        longest = [*[text for text in self.opts if text.startswith("--")], *self.opts][0]
        self.name = names[0] if names else longest.lstrip("-").replace("-", "_").lower()


class Argument(Parameter):
    def __init__(self, param_decls: Any, required: bool | None = None, **attrs: Any) -> None:
        if required is None:
            required = "default" not in attrs and attrs.get("nargs", 1) > 0
        super().__init__(required=required, **attrs)
        self.name, self.opts = param_decls[0].replace("-", "_").lower(), [param_decls[0].upper()]
