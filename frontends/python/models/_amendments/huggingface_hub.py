"""Nothing is downloaded."""

from typing import Any

IS_LAZY = True


def amend(module: Any) -> None:
    pass
