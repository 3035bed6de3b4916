from ..containers import ModuleDict, ModuleList, ParameterList, Sequential  # noqa: F401
