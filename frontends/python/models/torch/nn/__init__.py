from typing import Any

from .containers import ModuleDict as ModuleDict
from .containers import ModuleList as ModuleList
from .containers import ParameterDict as ParameterDict
from .containers import ParameterList as ParameterList
from .containers import Sequential as Sequential
from .module import Module as Module
from .module import Parameter as Parameter


def __getattr__(name: str) -> Any:
    from . import modules

    return modules._layer(name)
