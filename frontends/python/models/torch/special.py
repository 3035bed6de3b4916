from typing import Any

from ._operators import operator_or_unknown


def __getattr__(name: str) -> Any:
    return operator_or_unknown("special", name, "torch.special")
