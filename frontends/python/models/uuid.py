from typing import Any

import _native


class _Random:
    _is_frozen = True
    hex = _native.unknown_text("the text of a random UUID")

    def __str__(self) -> Any:
        return _native.unknown_text("the text of a random UUID")


def uuid4() -> _Random:
    return _Random()
