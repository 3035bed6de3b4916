"""Python Fire: the words of the command walk through an object, calling what they meet."""

import inspect
import sys
from typing import Any

import _native
import _usage

from ._words import Call


def _is_routine(component: Any) -> bool:
    return _native.is_function(component) or _native.is_method(component)


def _called(component: Any, words: list[str]) -> tuple[Any, list[str]]:
    """An option that it does not take is left for its result, so that it is refused only after the call."""
    has_no_parameters = isinstance(component, type) and component.__init__ is object.__init__  # type: ignore[misc]
    parameters = [] if has_no_parameters else [*inspect.signature(component).parameters.values()]
    call = Call(parameters, words, takes_positional=_is_routine(component))
    if call.asks_for_help:
        raise SystemExit(0)
    if call.missing:
        member = _member_name(component, words)
        if member is not None:
            return getattr(component, member), words[1:]
        _usage.require_command(f"--{call.missing[0]}")
        _usage.refuse(f"the required argument {call.missing[0]} gets no value")
    return _native.call_for_user(component, *call.args, **call.kwargs), call.rest


def _member_name(component: Any, words: list[str]) -> str | None:
    name = words[0].replace("-", "_") if words and not words[0].startswith("-") else ""
    return name if name and hasattr(component, name) else None


def _part(component: Any, words: list[str]) -> tuple[Any, list[str]]:
    word = words[0]
    if word in ("-h", "--help"):
        raise SystemExit(0)
    if isinstance(component, (list, tuple)):
        place = _native.parse_int(word, 10)
        if place is not None and -len(component) <= place < len(component):
            return component[place], words[1:]
    for key in component if isinstance(component, dict) else ():
        if str(key) in (word, word.replace("-", "_")):
            return component[key], words[1:]
    member = _member_name(component, words)
    if member is not None:
        return getattr(component, member), words[1:]
    if not callable(component):
        _usage.refuse(f"Fire cannot use the argument {word}")
    return _called(component, words)


def _walked(component: Any, words: list[str]) -> Any:
    while True:
        end = words.index("-") if "-" in words else len(words)
        own, later = words[:end], words[end:]
        if not words and not _native.is_known(component):
            return component
        if isinstance(component, type) or _is_routine(component):
            component, own = _called(component, own)
        elif own:
            component, own = _part(component, own)
            words = own + later
            continue
        elif not later:
            return _called(component, [])[0] if callable(component) else component
        words = own + later if own else later[1:]


def Fire(component: Any = None, command: Any = None, name: str | None = None) -> Any:
    words = _native.import_module("shlex").split(command) if isinstance(command, str) else command
    words = sys.argv[1:] if words is None else [*words]
    if "--" in words:
        end = len(words) - 1 - words[::-1].index("--")
        if words[end + 1 :] not in ([], ["--verbose"], ["-v"]):
            _native.give_up("Fire's own options are not modelled")
        words = words[:end]
    if component is None:
        component = {**vars(_native.callers_module())}
    if not words and not _is_routine(component):
        _usage.require_command("a command")
    result = _walked(component, words)
    for _ in result if _native.is_known(result) and inspect.isgenerator(result) else ():
        pass  # Each item is printed.
    return result
