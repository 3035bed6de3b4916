from abc import ABC, abstractmethod
from typing import Any

import _native
import torch

_OPTIONS = (
    "compute_on_cpu compute_with_cache dist_sync_fn dist_sync_on_step distributed_available_fn process_group"
    " sync_on_compute"
)
_VERSION = _native.installed_version("torchmetrics")


def refuse(what: str, error: type[Exception]) -> Any:
    """For what an older release took. It is an error only where release 1 is installed."""
    if _VERSION is None or not _VERSION.startswith("1."):
        _native.give_up(f"{what}, which only torchmetrics 0 takes, and that is not modelled")
    raise error(what)


def _squeezed(value: Any) -> Any:
    apply = _native.import_module("lightning_utilities").apply_to_collection
    return apply(value, torch.Tensor, lambda tensor: tensor.squeeze() if tensor.numel() == 1 else tensor)


_Switch = _native.import_module("torch._modes").Switch


class Metric(torch.nn.Module, ABC):
    """A subclass of the user's has its states for real."""

    _unmodelled = (
        " __jit_ignored_attributes__ __jit_unused_properties__ _cache _copy_state_dict _device _dtype _dtype_convert"
        " _enable_grad _filter_kwargs _forward_full_state_update _forward_reduce_state_update _is_synced"
        " _move_list_states_to_cpu _persistent _plot _reduce_states _reductions _should_unsync _sync_dist _to_sync"
        " _update_called _update_count _update_signature _wrap_compute _wrap_update compute_on_cpu compute_with_cache"
        " dist_sync_fn dist_sync_on_step distributed_available_fn merge_state persistent plot plot_legend_name"
        " plot_lower_bound plot_upper_bound process_group set_dtype sync sync_context sync_on_compute unsync"
        " update_count _TORCH_GREATER_EQUAL_2_1 "
    )
    _nn_is_metric = True
    _nn_keeps_gradients = False
    full_state_update: bool | None = None
    higher_is_better = is_differentiable = None
    dtype = torch.float32
    _nn_device = torch.device("cpu")
    device = property(lambda self: self._nn_device)
    metric_state = property(lambda self: {name: getattr(self, name) for name in self._defaults})

    def __init__(self, **kwargs: Any) -> None:
        super().__init__()
        for name in kwargs:
            if name not in _OPTIONS.split():
                refuse(f"{type(self).__name__} has no option '{name}'", ValueError)
        self._defaults: dict[str, Any] = {}
        self._computed = self._forward_cache = None
        self.update_called = False
        if not _native.is_modelled(type(self)):
            _native.store(self, "update", self._nn_update)
            _native.store(self, "compute", self._nn_compute)

    @abstractmethod
    def update(self, *args: Any, **kwargs: Any) -> None: ...

    @abstractmethod
    def compute(self) -> Any: ...

    def _nn_update(self, *args: Any, **kwargs: Any) -> None:
        self._computed, self.update_called = None, True
        _Switch(is_grad_enabled=self._nn_keeps_gradients).run(type(self).update, self, *args, **kwargs)

    def _nn_compute(self) -> Any:
        if self._computed is None:
            self._computed = _squeezed(_native.call_for_user(type(self).compute, self))
        return self._computed

    def add_state(self, name: str, default: Any, dist_reduce_fx: Any = None, persistent: bool = False) -> None:
        if not isinstance(default, torch.Tensor) and (not isinstance(default, list) or default):
            raise ValueError(f"the state '{name}' must start as a tensor or an empty list")
        if dist_reduce_fx not in (None, "sum", "mean", "max", "min", "cat") and not callable(dist_reduce_fx):
            raise ValueError(f"the state '{name}' cannot be reduced by {dist_reduce_fx!r}")
        if persistent or (dist_reduce_fx is None and self.full_state_update is False and not isinstance(default, list)):
            _native.give_up("a state that is saved, or that grows an axis at each call, is not modelled")
        self._defaults[name] = [] if isinstance(default, list) else default.clone()
        setattr(self, name, default)

    def _apply(self, fn: Any, recurse: bool = True) -> Any:
        """The states follow to a device, and keep their types."""
        self._nn_device = device = fn(torch.zeros(1, device=self._nn_device)).device
        for name, default in self._defaults.items():
            state = getattr(self, name)
            self._defaults[name] = default if isinstance(default, list) else default.to(device)
            setattr(self, name, [part.to(device) for part in state] if isinstance(state, list) else state.to(device))
        return super()._apply(fn, recurse)  # type: ignore[no-untyped-call]

    def _nn_start_states(self) -> None:
        for name, default in self._defaults.items():
            setattr(self, name, [] if isinstance(default, list) else default.clone())

    def reset(self) -> None:
        self._computed = self._forward_cache = None
        self.update_called = False
        self._nn_start_states()

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """Adds a batch, and gives the value of that batch alone."""
        self.update(*args, **kwargs)
        states = self.metric_state
        self._nn_start_states()
        self._nn_keeps_gradients = torch.is_grad_enabled()
        self.update(*args, **kwargs)
        self._nn_keeps_gradients = False
        self._forward_cache = self.compute()
        for name, state in states.items():
            setattr(self, name, state)
        self._computed = None
        return self._forward_cache

    def clone(self) -> Any:
        return _native.import_module("copy").deepcopy(self)

    def _nn_is_part_of(self, module: Any) -> bool:
        """The answer is kept, since going through a large module at each step would cost much."""
        if _native.own_attribute(self, "_nn_owner", None) != id(module):
            if not any([part is self for part in module._nn_known_modules()]):
                return False
            _native.remember(self, "_nn_owner", id(module))
        return True


class Stateless(Metric):
    """One of the library's. The shape of its value does not depend on the batches."""

    def _nn_check(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    def update(self, *args: Any, **kwargs: Any) -> None:
        self.update_called = True
        if (
            args
            and _native.is_a(args[0], torch.Tensor)
            and _native.holds(args[0].is_cuda)
            and self.device.type == "cpu"
        ):
            _native.unmodelled("whether a metric that was left on the CPU takes tensors on a GPU")()
        self._nn_check(*args, **kwargs)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        if not _native.is_modelled(type(self)):
            return super().forward(*args, **kwargs)
        self.update(*args, **kwargs)
        self._forward_cache = self.compute()
        return self._forward_cache
