"""MONAI imports each of its modules as it starts. Here they are read when they are used, like any library's."""

from typing import Any

from . import nothing, replace


def amend(module: Any) -> None:
    if module.__name__ == "monai.utils.module":
        replace(module, load_submodules=nothing)
