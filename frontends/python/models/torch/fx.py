"""Nothing is traced, so no value is a Proxy."""

from typing import Any


class Proxy:
    _is_frozen = True


def wrap(function_or_name: Any) -> Any:
    return function_or_name
