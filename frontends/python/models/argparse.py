"""CPython's, amended for what a check does not know: the command, the terminal and some default values."""

import sys
from typing import Any, NoReturn

import _native

_cpython = _native.original(__name__)
_Parser, _Formatter = _cpython.ArgumentParser, _cpython.HelpFormatter
_parse, _start_formatter = _Parser._parse_known_args2, _Formatter.__init__
# Options that a launcher may spell otherwise: that spelling, and what is assumed if the parser knows only that.
_SPELLINGS: dict[str, tuple[str, str]] = {}


class _UnknownDefault:
    """Carries one past the parser's tests of it, which would make every option unknown."""

    def __init__(self, action: Any) -> None:
        self.action, self.value = action, action.default

    def converted(self) -> Any:
        """The parser converts a default if it is a str."""
        is_kept = self.action.type in (None, str) or _native.is_float(self.value)
        return self.value if is_kept else self.action.type(self.value)


def _required_names(parser: Any) -> list[str]:
    groups = [group._group_actions for group in parser._mutually_exclusive_groups if group.required]
    groups += [[action] for action in parser._actions if action.required]
    return [" or ".join([_cpython._get_action_name(action) or "a command" for action in group]) for group in groups]


def _respelled(word: str, parser: Any) -> str:
    for option, (other, assumption) in _SPELLINGS.items():
        known = parser._option_string_actions
        if option not in known and other in known and word.startswith(f"{option}="):
            _native.assuming(assumption)
            return word.replace(option, other)
    return word


def _parse_known_args(parser: Any, args: Any, namespace: Any, intermixed: bool) -> Any:
    words = sys.argv[1:] if args is None else [*args]
    if not words and not _native.has_command() and (required := _required_names(parser)):
        _native.give_up(
            f"the script needs {', '.join(required)} on its command line, and was checked without any arguments"
        )
    words = [_respelled(word, parser) for word in words] if _SPELLINGS else words
    stores = (_cpython._StoreAction, _cpython._StoreConstAction, _cpython.BooleanOptionalAction)
    carried = [
        _UnknownDefault(action)
        for action in parser._actions
        if not _native.is_known(action.default) and action.option_strings and isinstance(action, stores)
    ]
    for default in carried:
        default.action.default = default
    try:
        namespace, rest = _parse(parser, words, namespace, intermixed)
    finally:
        for default in carried:
            default.action.default = default.value
    for default in carried:
        if _native.is_a(getattr(namespace, default.action.dest), _UnknownDefault):
            setattr(namespace, default.action.dest, default.converted())
    return namespace, rest


def exit(parser: Any, status: int = 0, message: str | None = None) -> NoReturn:
    """The message goes with the exception, since nobody sees what the program prints."""
    ending = SystemExit(status)
    if _native.is_a(message, str):
        parser._print_message(message, sys.stderr)
        ending.__notes__ = [str(message).strip()]
    raise ending


def _start_without_terminal(
    formatter: Any, prog: str, indent_increment: int = 2, max_help_position: int = 24, width: int | None = None
) -> None:
    _start_formatter(formatter, prog, indent_increment, max_help_position, 78 if width is None else width)


_Parser._parse_known_args2, _Parser.exit, _Formatter.__init__ = _parse_known_args, exit, _start_without_terminal
del exit
