"""One device, or a process for each of several. The first of those is followed."""

from typing import Any

import _effects
import _native
import torch

from .._release import refuse_removed
from ..fabric.utilities.exceptions import MisconfigurationException

_PRECISIONS = {"32": "32-true", "16": "16-mixed", "bf16": "bf16-mixed", "64": "64-true"}
_UNFOLLOWED_PRECISIONS = ("16-true", "bf16-true", "64-true", "transformer-engine", "transformer-engine-float16")
_UNFOLLOWED_STRATEGIES = ("deepspeed", "fsdp", "xla", "single_", "ddp_sharded", "horovod", "bagua", "colossalai")
_PARALLEL = [
    f"ddp{start}{unused}"
    for start in ("", "_spawn", "_fork", "_notebook")
    for unused in ("", "_find_unused_parameters_true", "_find_unused_parameters_false")
]


class Strategy:
    _nn_is_parallel = _nn_spawns = False
    _nn_precision = "32-true"
    _nn_device_count = num_nodes = 1
    _nn_ids: list[int] | None = None
    root_device = torch.device("cpu")
    global_rank = local_rank = node_rank = 0
    is_global_zero = True
    world_size = property(lambda self: self._nn_device_count * self.num_nodes)

    def _nn_device_ids(self) -> list[int]:
        return list(range(self._nn_device_count) if self._nn_ids is None else self._nn_ids)

    def _nn_launch(self) -> None:
        pass

    def _nn_place(self, module: Any, syncs_norms: bool) -> None:
        if self.root_device.type == "cuda":
            torch.cuda.set_device(self.root_device)
        module.to(self.root_device)

    def _nn_step(self, name: str, step: Any, *args: Any) -> Any:
        """Runs one of the module's four steps."""
        if self._nn_precision == "32-true":
            return _native.call_for_user(step, *args)
        lowered = torch.float16 if self._nn_precision == "16-mixed" else torch.bfloat16
        mode: Any = torch.autocast(self.root_device.type, lowered)
        return mode.run(step, *args)

    def barrier(self, name: str | None = None) -> None:
        pass

    def broadcast(self, obj: Any, src: int = 0) -> Any:
        return obj

    def all_gather(self, tensor: Any, group: Any = None, sync_grads: bool = False) -> Any:
        return tensor

    def reduce(self, tensor: Any, group: Any = None, reduce_op: Any = "mean") -> Any:
        return tensor

    def reduce_boolean_decision(self, decision: bool, all: bool = True) -> bool:
        return decision


class SingleDeviceStrategy(Strategy):
    pass


class ParallelStrategy(Strategy):
    _nn_is_parallel = True


class DDPStrategy(ParallelStrategy):
    def __init__(self, *, start_method: str = "popen", **options: Any) -> None:
        for name in ("accelerator", "parallel_devices", "cluster_environment", "checkpoint_io", "precision_plugin"):
            if options.get(name) is not None:
                _native.give_up(f"a strategy's own {name} is not modelled")
        self._nn_spawns = start_method != "popen"
        self._nn_allows_unused = options.get("find_unused_parameters") or options.get("static_graph")
        self._nn_sync: Any = None

    def _nn_launch(self) -> None:
        if self.world_size > 1:
            _native.assuming("Lightning's other processes run as the first does")

    def _nn_place(self, module: Any, syncs_norms: bool) -> None:
        super()._nn_place(module, syncs_norms)
        if syncs_norms:
            torch.nn.SyncBatchNorm.convert_sync_batchnorm(module)  # type: ignore[no-untyped-call]
        # With manual optimization, Lightning prepares each backward pass itself.
        if module.automatic_optimization and not self._nn_allows_unused:
            self._nn_sync = _native.import_module("torch.nn.parallel._gradient_sync").GradientSync(module)

    def _nn_step(self, name: str, step: Any, *args: Any) -> Any:
        if name == "training_step" and self._nn_sync is not None:
            self._nn_sync.before_forward()
        return super()._nn_step(name, step, *args)

    def all_gather(self, tensor: Any, group: Any = None, sync_grads: bool = False) -> Any:
        return _effects.tensor(self.world_size, *tensor.shape, dtype=tensor.dtype)

    def reduce(self, tensor: Any, group: Any = None, reduce_op: Any = "mean") -> Any:
        return _effects.like(tensor) if isinstance(tensor, torch.Tensor) else tensor


def _uses_gpus(accelerator: Any) -> bool:
    if accelerator == "auto":
        return torch.cuda.is_available()
    if accelerator in ("gpu", "cuda") and not torch.cuda.is_available():
        raise MisconfigurationException(f"the accelerator is '{accelerator}', and there is no GPU")
    if accelerator is None or (
        isinstance(accelerator, str) and accelerator not in ("cpu", "gpu", "cuda", "mps", "tpu")
    ):
        if accelerator in (None, "dp", "ddp", "ddp2", "ddp_spawn", "ddp_cpu", "hpu", "ipu"):
            refuse_removed(f"the accelerator {accelerator!r}", ValueError)
        raise ValueError(f"there is no accelerator called {accelerator!r}")
    if accelerator not in ("cpu", "gpu", "cuda"):
        _native.give_up("accelerators other than the CPU and CUDA are not modelled")
    return accelerator != "cpu"  # type: ignore[no-any-return]


def _parsed(devices: Any) -> Any:
    if not isinstance(devices, str) or devices == "auto":
        return devices
    if "," in devices:
        return [_native.call_for_user(int, part) for part in devices.split(",") if part]
    return _native.call_for_user(int, devices)


def _gpus_among(devices: Any) -> tuple[int, list[int] | None]:
    """Their number, and their ids unless those count from 0."""
    if not isinstance(devices, (int, str)):
        ids = _native.call_for_user(list, devices)
        if len(set(ids)) < len(ids):
            raise MisconfigurationException(f"the devices {ids} are not all different")
        _require_gpus(max(ids) + 1)
        return len(ids), ids
    if devices == "auto" or devices == -1:
        return torch.cuda.device_count(), None
    _require_gpus(devices)  # type: ignore[arg-type]
    return devices, None  # type: ignore[return-value]


def _require_gpus(needed: int) -> None:
    if needed < 1:
        raise MisconfigurationException(f"the trainer cannot use {needed} devices")
    if not _native.holds(needed <= 1):
        count = _native.gpu_count(needed if _native.is_constant(needed) else 1)
        _native.require(needed <= count, f"the trainer's devices need {needed} GPUs, and there are {count}")


def _strategy_of(given: Any, are_several: Any) -> Any:
    if isinstance(given, Strategy):
        if not _native.is_modelled(type(given)):
            _native.give_up("a strategy of the program's own is not modelled")
        return given
    name = given.lower() if isinstance(given, str) else given
    if name == "auto":
        return DDPStrategy() if are_several else SingleDeviceStrategy()
    if name in _PARALLEL:
        start_method = "popen" if name in _PARALLEL[:3] else "spawn"
        return DDPStrategy(start_method=start_method, find_unused_parameters=name.endswith("_true"))
    if name in (None, "dp"):
        refuse_removed(f"the strategy {name!r}", ValueError)
    if not isinstance(name, str) or name.startswith(_UNFOLLOWED_STRATEGIES):
        _native.give_up(f"the strategy {name} is not modelled")
    raise ValueError(f"there is no strategy called {given!r}")


def _precision_of(given: Any) -> str:
    name = "32-true" if given is None else _PRECISIONS.get(str(given), str(given))
    if name in _UNFOLLOWED_PRECISIONS:
        _native.give_up(f"the precision {name} is not modelled")
    if name not in _PRECISIONS.values():
        raise ValueError(f"there is no precision called {given!r}")
    return name


def chosen(given: Any, accelerator: Any, devices: Any, nodes: int, precision: Any) -> Any:
    uses_gpus, devices = _uses_gpus(accelerator), _parsed(devices)
    if not isinstance(nodes, int) or nodes < 1:
        raise ValueError(f"num_nodes is {nodes}, and must be a positive int")
    if devices is None:
        refuse_removed("devices=None", TypeError)
    if not devices:
        raise MisconfigurationException(f"the trainer cannot use the devices {devices}")
    if not uses_gpus and devices != "auto" and (not isinstance(devices, int) or devices < 0):
        raise TypeError(f"on the CPU, devices must be a number of processes, and is {devices}")
    count, ids = _gpus_among(devices) if uses_gpus else (1 if devices == "auto" else devices, None)
    strategy = _strategy_of(given, count * nodes > 1)
    strategy._nn_precision = _precision_of(precision)
    if strategy._nn_is_parallel:
        strategy._nn_device_count, strategy.num_nodes = count, nodes
    strategy._nn_ids = ids
    if uses_gpus:
        strategy.root_device = torch.device("cuda", ids[0] if ids else 0)
    elif strategy._nn_precision == "16-mixed":
        strategy._nn_precision = "bf16-mixed"
    return strategy


ddp = single_device = strategy = _native.import_module(__name__)
