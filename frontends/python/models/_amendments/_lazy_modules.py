"""Hugging Face's libraries replace a package by an object that imports each name on first use. Here it gets a hook."""

from typing import Any

import _native


class Scan:
    """In place of the table that transformers builds by reading each file of a folder."""

    def __init__(self, folder: str | None) -> None:
        self.folder = folder
        self.listed: dict[str, Any] = {}

    def __getitem__(self, backends: frozenset[str]) -> dict[str, Any]:
        return self.listed


def _modules_under(package: str, name: str) -> Any:
    """Those come first whose package the name starts like, as `GPT2Model` does like `gpt2`."""
    parts, word = _native.parts_of(package), name.lower().replace("_", "")
    likely = sorted([part for part in parts if word.startswith(part.replace("_", ""))], key=len, reverse=True)
    for part in likely + [part for part in parts if part not in likely]:
        if not part.startswith(("convert_", "modular_")):
            inner = _native.parts_of(f"{package}.{part}")
            yield from _modules_under(f"{package}.{part}", name) if inner else [f"{package}.{part}"]


def _exporter(package: str, name: str) -> Any:
    for module in _modules_under(package, name):
        if _native.mentions(module, f'"{name}"') and _native.mentions(module, "__all__"):
            imported = _native.import_module(module)
            if name in imported.__all__:
                return imported
    return None


def _tokenizers_like(name: str) -> list[str]:
    """transformers answers with any that is converted in the same way."""
    converters = _native.import_module("transformers.convert_slow_tokenizer").SLOW_TO_FAST_CONVERTERS
    if name not in converters:
        return []
    alike = [other for other in converters if converters[other] is converters[name] and other != name]
    return [converters[name].__name__.replace("Converter", "") + "Tokenizer", *alike]


def lazy_module(name: str, module_file: str, import_structure: Any, **options: Any) -> Any:
    package, objects = _native.import_module(name), options.get("extra_objects") or {}
    is_scanned = isinstance(import_structure, Scan)
    listed = import_structure.listed if is_scanned else import_structure

    def home_of(member: str) -> Any:
        # A later entry replaces an earlier one, as the stand-ins for a missing package do.
        for module in reversed(listed):
            if member in listed[module]:
                return _native.import_module(f"{name}.{module}")
        if not is_scanned:
            return None
        return _exporter(f"{name}.{import_structure.folder}" if import_structure.folder else name, member)

    def find(member: str) -> Any:
        if member in objects:
            return objects[member]
        if member.startswith("__"):
            return _native.unmodelled(f"{name}.{member}")
        # transformers has dropped the suffix, and still answers to it.
        is_renamed = is_scanned and member.endswith(("TokenizerFast", "ImageProcessorFast"))
        for spelling in (member.removesuffix("Fast"), member) if is_renamed else (member,):
            if (home := home_of(spelling)) is not None:
                found = getattr(home, spelling)
                _native.remember(package, member, found) if _native.is_known(found) else None
                return found
        if is_scanned and member.endswith(("Tokenizer", "TokenizerFast")):
            for spelling in _tokenizers_like(member.removesuffix("Fast")):
                if (home := home_of(spelling) or _exporter("transformers.models", spelling)) is not None:
                    return getattr(home, spelling)
        raise AttributeError(f"module {name} has no attribute {member}")

    _native.set_own(package, "__getattr__", find)
    return package
