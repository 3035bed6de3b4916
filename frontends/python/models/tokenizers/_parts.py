"""What the stages of a tokenizer share."""

from typing import Any

import _native


class Unfollowed(Exception):
    """A stage cannot say what becomes of a known text, which then counts as unknown."""


class Stage:
    _is_frozen = True

    def __init__(self, *args: Any, **options: Any) -> None:
        pass

    def _apply(self, text: Any) -> Any:
        raise Unfollowed


def stage_from(module: Any, described: dict[str, Any] | None) -> Any:
    """From its description in `tokenizer.json`."""
    if described is None:
        return None
    options = {key: value for key, value in described.items() if key != "type"}
    if described["type"] == "Sequence":
        [parts] = options.values()
        return module.Sequence([stage_from(module, part) for part in parts])
    if isinstance(options.get("pattern"), dict):
        from ._patterns import Regex

        pattern = options["pattern"]
        options["pattern"] = pattern["String"] if "String" in pattern else Regex(pattern["Regex"])
    kind = getattr(module, described["type"])
    return kind(**options) if _native.is_known(kind) else _native.give_up(kind)
