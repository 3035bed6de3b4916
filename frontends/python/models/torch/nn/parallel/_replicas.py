"""DataParallel. All replicas but the last get equal chunks, so only the first and the last are run."""

from typing import Any

import _native

from ..._devices import gpu_count, has_cuda, place_on_gpu
from ..._tensor import Tensor
from ..module import Module

_scatter, _gather = _native.operator("aten", "DataParallel.scatter"), _native.operator("aten", "DataParallel.gather")


def _map_tensors(function: Any, value: Any, *others: Any) -> Any:
    if isinstance(value, Tensor):
        return function(value, *others)
    if type(value) is dict:
        return {key: _map_tensors(function, value[key], *[other[key] for other in others]) for key in value}
    if type(value) in (list, tuple):
        return type(value)([_map_tensors(function, *parts) for parts in zip(value, *others, strict=True)])
    if isinstance(value, (dict, tuple, list)) or (others and value is not None):
        _native.give_up(f"a {type(value).__name__} is not modelled in DataParallel")
    return value


def _replica_of(module: Any) -> Any:
    """A shallow copy, so that what forward() stores on it is lost."""
    if _native.has_own(module, "_nn_awaits_input"):
        raise RuntimeError(f"DataParallel cannot copy a {type(module).__name__} before its first call")
    replica = _native.allocate(type(module))
    for name, value in _native.own_attributes(module).items():
        is_child = module._nn_kinds.get(name) == "module" and value is not None
        _native.set_own(
            replica, name, _replica_of(value) if is_child else dict(value) if name == "_nn_kinds" else value
        )
    return replica


class DataParallel(Module):
    def __init__(self, module: Any, device_ids: Any = None, output_device: Any = None, dim: int = 0) -> None:
        super().__init__()
        self.module, self.dim, self._nn_gpus = module, dim, 1
        if has_cuda():
            place_on_gpu(None)
            self._nn_gpus = gpu_count() if device_ids is None else len(device_ids)

    def _nn_sizes(self, arguments: Any) -> Any:
        sizes: Any = []
        _map_tensors(lambda tensor: sizes.append(tensor.size(self.dim) if tensor.ndim > 0 else 0), arguments)
        return sizes

    def _nn_replicas(self, sizes: Any) -> Any:
        """Each tensor is cut on its own, and the one with the fewest chunks decides."""
        count = self._nn_gpus
        for position, size in enumerate(sizes):
            if size == 0:
                _native.give_up("scattering a scalar or an empty tensor is not modelled")
            chunk = (size + self._nn_gpus - 1) // self._nn_gpus
            count = (size + chunk - 1) // chunk if position == 0 else min(count, (size + chunk - 1) // chunk)
        return count

    def _nn_run_replica(self, replica: int, args: Any, kwargs: Any) -> Any:
        args, kwargs = _map_tensors(lambda tensor: _scatter(tensor, self.dim, self._nn_gpus, replica), (args, kwargs))
        return _replica_of(self.module)(*args, **kwargs)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self._nn_gpus == 1:
            return self.module(*inputs, **kwargs)
        sizes = self._nn_sizes((inputs, kwargs))
        replicas = self._nn_replicas(sizes)
        if inputs and kwargs and self._nn_replicas(self._nn_sizes(inputs)) != self._nn_replicas(self._nn_sizes(kwargs)):
            _native.give_up("some replica gets only its keyword arguments or only its positional ones")
        first, last = self._nn_run_replica(0, inputs, kwargs), self._nn_run_replica(replicas - 1, inputs, kwargs)
        batch = sizes[0] if sizes else None
        return _map_tensors(lambda a, b: _gather(a, self.dim, replicas, b, batch), first, last)


def data_parallel(
    module: Any, inputs: Any, device_ids: Any = None, output_device: Any = None, dim: int = 0, module_kwargs: Any = None
) -> Any:
    positional = inputs if isinstance(inputs, tuple) else () if inputs is None else (inputs,)
    return DataParallel(module, device_ids, output_device, dim)(*positional, **module_kwargs or {})
