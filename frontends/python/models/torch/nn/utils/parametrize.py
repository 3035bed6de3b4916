"""A parametrized tensor is a property of a class that is made for the one module."""

from contextlib import nullcontext
from typing import Any

import _native

from ..._tensor import Tensor
from ..containers import ModuleDict, ModuleList
from ..module import Module, Parameter


def cached() -> Any:
    return nullcontext()


def _register(module: Module, name: str, tensor: Tensor) -> None:
    (module.register_parameter if isinstance(tensor, Parameter) else module.register_buffer)(name, tensor)


def _check_alike(result: Any, original: Tensor) -> None:
    if not isinstance(result, Tensor):
        raise ValueError(f"a parametrization must return a tensor, and returns a {type(result).__name__}")
    if result.dtype is not original.dtype or result.shape != original.shape:
        raise ValueError(
            f"the parametrization turns {original.dtype} {[*original.shape]} into {result.dtype} {[*result.shape]}"
        )


def _inverted(parametrization: Module, value: Any) -> Any:
    if not hasattr(parametrization, "right_inverse"):
        return value
    try:
        return parametrization.right_inverse(value)
    except NotImplementedError:
        return value


class ParametrizationList(ModuleList):
    _unmodelled = " "

    def __init__(self, modules: Any, original: Tensor, unsafe: bool = False) -> None:
        if len(modules) == 0:
            raise ValueError("a ParametrizationList needs a module")
        super().__init__(modules)
        before = source = original.detach()
        for module in [*modules][::-1]:
            source = _inverted(module, source)
        self.unsafe, self.is_tensor = unsafe, isinstance(source, Tensor)
        self.ntensors = 1 if self.is_tensor else len(source)
        if self.is_tensor:
            _register(self, "original", original)
            self._nn_store(source)
        for number, part in enumerate(() if self.is_tensor else source):
            is_trained = isinstance(original, Parameter)
            _register(self, f"original{number}", Parameter(part, original.requires_grad) if is_trained else part)
        if not unsafe:
            _check_alike(self(), before)

    def _nn_originals(self) -> list[Tensor]:
        return [self.original] if self.is_tensor else [getattr(self, f"original{at}") for at in range(self.ntensors)]

    def _nn_store(self, source: Any) -> None:
        for original, part in zip(self._nn_originals(), [source] if self.is_tensor else source, strict=True):
            if part.dtype is not original.dtype:
                raise ValueError(f"right_inverse() turns {original.dtype} into {part.dtype}")
            _native.rebind(original, part)

    def right_inverse(self, value: Tensor) -> None:
        for module in [*self][::-1]:
            if not hasattr(module, "right_inverse"):
                raise RuntimeError(f"the parametrization {type(module).__name__} has no right_inverse()")
            value = module.right_inverse(value)
        self._nn_store(value)

    def forward(self) -> Tensor:
        values = self._nn_originals()
        for module in self:
            values = [module(*values)]
        return values[0]


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    found = getattr(module, "parametrizations", None)
    return isinstance(found, ModuleDict) and (len(found) > 0 if tensor_name is None else tensor_name in found)


def type_before_parametrizations(module: Module) -> Any:
    return type(module).__mro__[1 if is_parametrized(module) else 0]


def register_parametrization(
    module: Module, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> Module:
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            before = getattr(module, tensor_name)
            after = parametrization(before)
            _check_alike(after, before)
            _check_alike(_inverted(parametrization, after), before)
        module.parametrizations[tensor_name].append(parametrization).unsafe |= unsafe
        return module
    if module._nn_kinds.get(tensor_name) not in ("parameter", "buffer"):
        raise ValueError(f"{type(module).__name__} has no parameter or buffer '{tensor_name}'")
    chain = ParametrizationList([parametrization], getattr(module, tensor_name), unsafe)
    delattr(module, tensor_name)
    if not is_parametrized(module):
        _native.set_class(module, type(f"Parametrized{type(module).__name__}", (type(module),), {}))
        module.parametrizations = ModuleDict()
    module.parametrizations[tensor_name] = chain
    computed = property(
        lambda self: self.parametrizations[tensor_name](),
        lambda self, value: self.parametrizations[tensor_name].right_inverse(value),
    )
    setattr(type(module), tensor_name, computed)
    return module


def remove_parametrizations(module: Module, tensor_name: str, leave_parametrized: bool = True) -> Module:
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"'{tensor_name}' of {type(module).__name__} is not parametrized")
    chain = module.parametrizations[tensor_name]
    if not chain.is_tensor and not leave_parametrized:
        raise ValueError(f"'{tensor_name}' is computed from several tensors, so it has no original to go back to")
    tensor = chain._nn_originals()[0]
    if chain.is_tensor and leave_parametrized:
        _native.rebind(tensor, chain())
    elif not chain.is_tensor:
        tensor = Parameter(chain()) if isinstance(tensor, Parameter) and tensor.requires_grad else chain()
    delattr(type(module), tensor_name)
    del module.parametrizations[tensor_name]
    _register(module, tensor_name, tensor)
    if not is_parametrized(module):
        del module.parametrizations
        _native.set_class(module, type(module).__mro__[1])
    return module
