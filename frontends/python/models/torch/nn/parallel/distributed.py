"""DistributedDataParallel. Its ranks meet in each backward pass, for which the forward pass in training stands."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import _native

from ..._devices import is_surely_on_cpu, place_on_gpu
from ..._modes import MODES
from ...distributed._collectives import whole
from ...distributed._groups import Backend
from ...distributed._values import ranks
from ..module import Module
from ._gradient_sync import GradientSync
from ._replicas import first_tensor_of, send


def _is_on_cpu(module: Module) -> bool:
    first = first_tensor_of(module)
    return first is not None and is_surely_on_cpu(first)


def _check_module(module: Module, backend: str) -> None:
    parameters = [value for _, value in module._nn_named("parameter", "", True)]
    if not any([not _native.is_known(value) or value._requires_grad is not False for value in parameters]):
        raise RuntimeError("DistributedDataParallel needs a module with a parameter that requires gradients")
    parts = module._nn_known_modules()
    if any([_native.has_own(part, "_nn_awaits_input") for part in parts]):
        raise RuntimeError("DistributedDataParallel cannot take a lazy layer before its first call")
    if _is_on_cpu(module) and backend == Backend.NCCL:
        raise RuntimeError("the backend nccl needs the module on a GPU, and it is on the CPU")
    if _is_on_cpu(module) and any([_native.defines(type(part), "convert_sync_batchnorm") for part in parts]):
        raise ValueError("SyncBatchNorm needs the module on a GPU, and it is on the CPU")
    if not ranks().meet("DistributedDataParallel"):
        return ranks().doubt("the ranks wrap their modules in different places, and may not agree on them")
    for value in parameters:
        for size in value.shape if _native.is_known(value) else ():
            if not _native.is_constant(size):
                ranks().require_agreement(size, "the shapes of the module's parameters", tuple(value.shape))


class DistributedDataParallel(Module):
    _unmodelled = (
        " _ddp_init_helper _get_ddp_logging_data _join_config _module_parameters _post_forward _pre_forward"
        " _rebuild_buckets _register_builtin_comm_hook _register_fused_optim _run_ddp_forward"
        " _set_params_and_buffers_to_ignore_for_model _sync_buffers _sync_params broadcast_bucket_size bucket_bytes_cap"
        " bucket_bytes_cap_default device_type gather is_multi_device_module join join_device join_hook"
        " join_process_group logger mixed_precision modules_buffers named_module_buffers parameters_to_ignore reducer"
        " register_comm_hook scatter skip_all_reduce_unused_params to_kwargs use_side_stream_for_tensor_copies"
        " will_sync_module_buffers "
    )
    require_backward_grad_sync = require_forward_param_sync = True
    device = property(lambda self: first_tensor_of(self.module).device)

    def __init__(
        self,
        module: Module,
        device_ids: Any = None,
        output_device: Any = None,
        dim: int = 0,
        broadcast_buffers: bool = True,
        init_sync: bool = True,
        process_group: Any = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        check_reduction: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
        delay_all_reduce_named_params: Any = None,
        param_to_hook_all_reduce: Any = None,
        mixed_precision: Any = None,
        device_mesh: Any = None,
        skip_all_reduce_unused_params: bool = False,
    ) -> None:
        super().__init__()
        if not all([option is None for option in (delay_all_reduce_named_params, mixed_precision, device_mesh)]):
            _native.give_up("this option of DistributedDataParallel is not modelled")
        self.process_group = whole(process_group)
        if _native.measures_memory() and not gradient_as_bucket_view:
            _native.reserve_gradients(self, [parameter for parameter in module.parameters() if parameter.requires_grad])
        if device_ids is not None and _native.call_for_user(len, device_ids) > 1:
            raise ValueError(f"device_ids names the one device of this rank, and has {len(device_ids)}")
        if _is_on_cpu(module) and (device_ids or output_device):
            raise ValueError("device_ids and output_device are for a module on a GPU, and this one is on the CPU")
        self._nn_gpu = place_on_gpu(device_ids[0]) if device_ids else None
        _check_module(module, self.process_group._backend)
        self.module, self.device_ids, self.output_device, self.dim = module, device_ids, output_device, dim
        self.broadcast_buffers, self.find_unused_parameters = broadcast_buffers, find_unused_parameters
        self.gradient_as_bucket_view, self.static_graph = gradient_as_bucket_view, static_graph
        self._nn_sends_buffers = broadcast_buffers and len(module._nn_named("buffer", "", True)) > 0
        self._nn_sync = None if find_unused_parameters else GradientSync(module)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self.module.training and not ranks().meet("the backward pass"):
            ranks().doubt("the ranks may take different numbers of steps, and then wait for each other's gradients")
        elif not self.module.training and self._nn_sends_buffers and not ranks().are_together():
            ranks().doubt("only some ranks may make this call, which broadcasts the buffers; call .module instead")
        if self._nn_sync is not None and not self.static_graph and MODES.is_grad_enabled:
            self._nn_sync.before_forward() if self.require_backward_grad_sync else self._nn_sync.pause()
        if self._nn_gpu is not None:
            inputs, kwargs = send((inputs, kwargs), self._nn_gpu)
        return self.module(*inputs, **kwargs)

    @contextmanager
    def no_sync(self) -> Iterator[None]:
        before, self.require_backward_grad_sync = self.require_backward_grad_sync, False
        yield
        self.require_backward_grad_sync = before

    def _set_static_graph(self) -> None:
        self.static_graph = True
