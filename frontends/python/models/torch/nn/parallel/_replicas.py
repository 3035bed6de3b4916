"""DataParallel. All replicas but the last get equal chunks, so only the first and the last are run."""

from typing import Any

import _native

from ..._devices import device_numbered, gpu_count, has_cuda, place_on_gpu
from ..._modes import MODES, Switch
from ..._tensor import Tensor, moved
from ..module import Module

_scatter, _gather = _native.operator("aten", "DataParallel.scatter"), _native.operator("aten", "DataParallel.gather")


def _map_tensors(function: Any, value: Any, *others: Any) -> Any:
    if isinstance(value, Tensor):
        return function(value, *others)
    if isinstance(value, dict):
        pairs = [(key, _map_tensors(function, value[key], *[other[key] for other in others])) for key in value]
        return _native.call_for_user(type(value), iter(pairs))
    if type(value) in (list, tuple):
        return type(value)([_map_tensors(function, *parts) for parts in zip(value, *others, strict=True)])
    if isinstance(value, (tuple, list)) or (others and value is not None):
        _native.give_up(f"a {type(value).__name__} is not modelled in DataParallel")
    return value


def send(value: Any, number: int) -> Any:
    """Moves the tensors among a module's arguments."""
    if isinstance(value, Tensor):
        return moved(value, number)
    if isinstance(value, dict):
        return _native.call_for_user(type(value), iter([(key, send(value[key], number)) for key in value]))
    if type(value) in (list, tuple):
        return type(value)([send(item, number) for item in value])
    if isinstance(value, (tuple, list)):
        _native.give_up(f"sending a {type(value).__name__} to a GPU is not modelled")
    return value


def _replica_of(module: Any, number: int | None) -> Any:
    """A shallow copy, so that what forward() stores on it is lost. Only parameters and buffers go to its device."""
    if _native.has_own(module, "_nn_awaits_input"):
        raise RuntimeError(f"DataParallel cannot copy a {type(module).__name__} before its first call")
    replica, kinds = _native.allocate(type(module)), module._nn_kinds
    _native.copy_attributes(replica, module)
    _native.set_own(replica, "_nn_kinds", dict(kinds))
    for name in kinds:
        value = _native.own_attribute(module, name, None)
        if kinds[name] == "module" and value is not None:
            _native.set_own(replica, name, _replica_of(value, number))
        elif number is not None and _native.is_a(value, Tensor):
            _native.set_own(replica, name, _native.seen_on(value, number))
    return replica


def first_tensor_of(module: Any) -> Any:
    """It stands for where the module is. One that lies elsewhere is found when it is used."""
    for _, tensor in module._nn_members("parameter") + module._nn_members("buffer"):
        return tensor
    for _, child in module._nn_members("module"):
        if (found := first_tensor_of(child)) is not None:
            return found
    return None


class DataParallel(Module):
    def __init__(self, module: Any, device_ids: Any = None, output_device: Any = None, dim: int = 0) -> None:
        super().__init__()
        self.module, self.dim, self._nn_gpus, self._nn_ids = module, dim, 0, None
        if not has_cuda():
            return
        if device_ids is not None:
            self._nn_ids = [place_on_gpu(one) for one in device_ids] if _native.is_constant(len(device_ids)) else None
        self._nn_gpus = gpu_count() if device_ids is None else len(device_ids)
        self._nn_home = place_on_gpu(0 if device_ids is None else device_ids[0])
        self._nn_output = self._nn_home if output_device is None else place_on_gpu(output_device)
        if not MODES.places_freely and self._nn_gpus == 1:
            module.to(self._nn_home)

    device_ids = property(lambda self: [*range(self._nn_gpus)] if self._nn_ids is None else self._nn_ids)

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
        if MODES.places_freely:
            return _replica_of(self.module, None)(*args, **kwargs)
        number = replica if self._nn_ids is None else self._nn_ids[replica]
        copy = _replica_of(self.module, None if _native.holds(number == self._nn_home) else number)
        return Switch(current_gpu=number).run(copy, *send(args, number), **send(kwargs, number))

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self._nn_gpus == 0 or (self._nn_gpus == 1 and MODES.places_freely):
            return self.module(*inputs, **kwargs)
        first = None if MODES.places_freely else first_tensor_of(self.module)
        if first is not None and _native.device_of(first) != self._nn_home:
            home = device_numbered(self._nn_home)
            raise RuntimeError(f"DataParallel needs its module on {home}, and it is on {first.device}")
        if self._nn_gpus == 1:
            return self.module(*send(inputs, self._nn_home), **send(kwargs, self._nn_home))
        sizes = self._nn_sizes((inputs, kwargs))
        replicas = self._nn_replicas(sizes)
        if inputs and kwargs and self._nn_replicas(self._nn_sizes(inputs)) != self._nn_replicas(self._nn_sizes(kwargs)):
            _native.give_up("some replica gets only its keyword arguments or only its positional ones")
        first, last = self._nn_run_replica(0, inputs, kwargs), self._nn_run_replica(replicas - 1, inputs, kwargs)
        batch = sizes[0] if sizes else None
        gathered = _map_tensors(lambda a, b: _gather(a, self.dim, replicas, b, batch), first, last)
        return gathered if MODES.places_freely else send(gathered, self._nn_output)


def data_parallel(
    module: Any, inputs: Any, device_ids: Any = None, output_device: Any = None, dim: int = 0, module_kwargs: Any = None
) -> Any:
    positional = inputs if isinstance(inputs, tuple) else () if inputs is None else (inputs,)
    return DataParallel(module, device_ids, output_device, dim)(*positional, **module_kwargs or {})
