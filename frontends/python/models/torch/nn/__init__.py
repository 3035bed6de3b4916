from typing import Any

import _native

from .containers import ModuleDict as ModuleDict
from .containers import ModuleList as ModuleList
from .containers import ParameterDict as ParameterDict
from .containers import ParameterList as ParameterList
from .containers import Sequential as Sequential
from .module import Module as Module
from .module import Parameter as Parameter

_HOMES = {
    "Buffer": "parameter",
    "DataParallel": "parallel",
    "UninitializedBuffer": "parameter",
    "UninitializedParameter": "parameter",
}


def __getattr__(name: str) -> Any:
    from .modules import _layer

    found = getattr(_native.import_module(f"torch.nn.{_HOMES[name]}"), name) if name in _HOMES else _layer(name)
    if _native.is_known(found):
        _native.remember(_native.import_module("torch.nn"), name, found)
    return found
