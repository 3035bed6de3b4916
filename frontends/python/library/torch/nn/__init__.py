from typing import Any

from .containers import ModuleDict, ModuleList, ParameterDict, ParameterList, Sequential  # noqa: F401
from .module import Module, Parameter  # noqa: F401


def __getattr__(name: str) -> Any:
    from . import modules

    return modules._layer(name)
