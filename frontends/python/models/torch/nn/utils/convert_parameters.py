from typing import Any

import _native

from ..._operators import aten
from ..._tensor import Tensor
from ..module import Module


def listed_parameters(given: Any) -> Any:
    if _native.is_method(given) or _native.is_function(given):
        raise TypeError("a function is given in place of the parameters; call it")
    is_container = _native.defines(type(given), "__iter__") or _native.defines(type(given), "__getitem__")
    if given is None or (isinstance(given, (Module, int, float)) and not is_container):
        raise TypeError(f"a {type(given).__name__} is given in place of the parameters")
    return [*given]


def parameters_to_vector(parameters: Any) -> Tensor:
    return aten.cat([parameter.view(-1) for parameter in listed_parameters(parameters)])


def vector_to_parameters(vec: Tensor, parameters: Any) -> None:
    if not isinstance(vec, Tensor):
        raise TypeError(f"the vector must be a tensor, and is of type '{type(vec).__name__}'")
    start = 0
    for parameter in listed_parameters(parameters):
        parameter.data = vec[start : start + parameter.numel()].view_as(parameter)
        start += parameter.numel()
