from ..containers import ModuleDict, ModuleList, ParameterDict, ParameterList, Sequential  # noqa: F401
from ..module import Module


class Container(Module):
    _unmodelled = " "

    def __init__(self, **kwargs: Module) -> None:
        super().__init__()
        for name in kwargs:
            self.add_module(name, kwargs[name])
