from .containers import ModuleDict, ModuleList, ParameterList, Sequential  # noqa: F401
from .convolutions import *  # noqa: F403
from .layers import *  # noqa: F403
from .module import Module, Parameter  # noqa: F401
from .parallel import DataParallel  # noqa: F401

__getattr__ = stateless_layer  # noqa: F405
