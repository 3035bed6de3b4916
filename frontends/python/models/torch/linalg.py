from typing import Any

from ._operators import bound


def __getattr__(name: str) -> Any:
    return bound("linalg", name, "torch.linalg")
