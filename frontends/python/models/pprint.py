"""CPython's measures the text of each value, and a loss or a tensor has none that we know. So the layout is unknown."""

from typing import Any

import _native


class PrettyPrinter:
    _is_frozen = True

    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: int | None = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        self._stream = stream

    def pformat(self, object: object) -> Any:
        return _native.unknown_text("the text that pprint lays out", object)

    def pprint(self, object: object) -> None:
        print(self.pformat(object), file=self._stream)


def pformat(object: object, indent: int = 1, width: int = 80, depth: int | None = None, **options: bool) -> Any:
    return PrettyPrinter(indent, width, depth, None, **options).pformat(object)


def pprint(object: object, stream: Any = None, *layout: Any, **options: Any) -> None:
    print(pformat(object, *layout, **options), file=stream)


pp = pprint
