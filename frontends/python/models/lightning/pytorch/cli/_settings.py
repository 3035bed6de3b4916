"""What the files and the words of a command have set, before any of it has a type.

A class and its arguments are one dict here, so `model.width` and `model.init_args.width` are the same key.
"""

import re
from typing import Any, NoReturn

import _native

_FLOAT = r"[-+]?[0-9][0-9_]*(\.[0-9_]*)?[eE][-+]?[0-9]+"
# Marks a dict whose class has been replaced. It forgets the arguments that the new one does not take.
REPLACED = "<replaced>"


def refuse(message: str) -> NoReturn:
    _native.import_module("argparse").ArgumentParser(prog="LightningCLI", add_help=False).error(message)
    raise SystemExit(2)


class Word:
    """Whether it is text or YAML depends on the type of its option."""

    _is_frozen = True

    def __init__(self, text: str) -> None:
        self.text = text

    def value(self) -> Any:
        number = _native.parse_int(self.text, 10)
        if number is not None:
            return number
        value, objection = _native.parse_yaml(self.text, False)
        is_pattern = isinstance(value, dict) and ":" not in self.text.replace(":.", "")
        return self.text if objection or is_pattern or not self.text.strip() else value


def untyped(value: Any) -> Any:
    """Unlike PyYAML, this reader takes `1e-4` for a number."""
    value = value.value() if isinstance(value, Word) else value
    return float(value) if isinstance(value, str) and re.fullmatch(_FLOAT, value) else value


def read_file(path: str) -> Any:
    with open(path) as file:
        return _native.call_for_user(_native.import_module("yaml").safe_load, file) or {}


def as_group(value: Any) -> dict[str, Any]:
    """For a value that turns out to have keys below it."""
    value = untyped(value)
    if isinstance(value, str):
        return normalised(read_file(value)) if value.endswith((".yaml", ".yml", ".json")) else {"class_path": value}
    return normalised(value) if isinstance(value, dict) else {}


def normalised(value: Any) -> Any:
    if isinstance(value, list):
        return [normalised(item) for item in value]
    if not isinstance(value, dict):
        return value
    group: dict[str, Any] = {}
    for key, item in value.items():
        put(group, [key], item)
    return group


def _names_another_class(old: Any, new: Any) -> bool:
    return old is not None and untyped(old).rpartition(".")[2] != untyped(new).rpartition(".")[2]


def put(group: dict[str, Any], path: list[Any], value: Any) -> None:
    key, old = path[0], group.get(path[0])
    if key == "init_args" and path[1:]:
        put(group, path[1:], value)
    elif key == "init_args":
        for name, item in as_group(value).items():
            put(group, [name], item)
    elif path[1:] and isinstance(old, list) and old:
        old[-1] = as_group(old[-1])
        put(old[-1], path[1:], value)
    elif path[1:]:
        group[key] = as_group(old)
        put(group[key], path[1:], value)
    elif isinstance(key, str) and key.endswith("+"):
        earlier, more = untyped(group.get(key[:-1])), normalised(untyped(value))
        earlier = earlier if isinstance(earlier, list) else [] if earlier is None else [earlier]
        group[key[:-1]] = earlier + (more if isinstance(more, list) else [more])
    elif isinstance(old, dict) and isinstance(untyped(value), (dict, str)):
        for name, item in as_group(value).items():
            put(old, [name], item)
    else:
        if key == "class_path" and _names_another_class(old, value):
            group[REPLACED] = True
        group[key] = normalised(value)


def interpolated(value: Any, root: dict[str, Any]) -> Any:
    """With OmegaConf's references, of which only those to a whole value are followed."""
    if isinstance(value, dict):
        return {key: interpolated(item, root) for key, item in value.items()}
    if isinstance(value, list):
        return [interpolated(item, root) for item in value]
    if not isinstance(value, str) or "${" not in value:
        return value
    found: Any = root
    for key in value.removeprefix("${").removesuffix("}").replace(".init_args.", ".").split("."):
        if not isinstance(found, dict) or key not in found:
            _native.give_up(f"the reference {value} in a config of LightningCLI is not modelled")
        found = found[key]
    return interpolated(found, root)
