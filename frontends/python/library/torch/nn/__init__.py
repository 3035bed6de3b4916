from .containers import ModuleDict, ModuleList, ParameterList, Sequential  # noqa: F401
from .convolutions import *  # noqa: F403
from .layers import *  # noqa: F403
from .module import Module, Parameter  # noqa: F401
from .parallel import DataParallel  # noqa: F401


def __getattr__(name: str) -> object:
    from .stateless import stateless_layer

    return stateless_layer(name)
