"""DeepSpeed, as far as its batch sizes and the forward pass. The rest of the engine is a gap, so no job is proved."""

import os
from typing import Any

import _native
import torch
from torch import distributed
from torch.utils.data import DataLoader, DistributedSampler

_TOTAL, _MICRO, _STEPS = "train_batch_size", "train_micro_batch_size_per_gpu", "gradient_accumulation_steps"
_CHANGE_THE_WORLD = ("elasticity", "sequence_parallel_size", "tensor_parallel")


def add_config_arguments(parser: Any) -> Any:
    for name in ("deepspeed", "deepscale"):
        parser.add_argument(f"--{name}", default=False, action="store_true")
        parser.add_argument(f"--{name}_config", default=None, type=str)
    return parser


def init_distributed(dist_backend: str | None = None, *args: Any, **options: Any) -> None:
    if distributed.is_initialized():
        return
    if "RANK" not in os.environ:
        _native.halt("DeepSpeed without a launcher looks for MPI, which is not modelled")
    distributed.init_process_group(dist_backend or ("nccl" if torch.cuda.is_available() else "gloo"))


def _settings_in(config: Any) -> Any:
    if isinstance(config, dict):
        return config
    with open(config) as file:
        parsed = _native.parse_json(file.read())
    return _native.halt("a config of DeepSpeed's is read only as plain JSON") if parsed is None else parsed[0]


def _batch_sizes(settings: Any, world: int) -> tuple[int, int]:
    """The micro batch and the accumulation steps. One that is missing comes from a floor division of the total."""
    total, micro, steps = [settings.get(key) for key in (_TOTAL, _MICRO, _STEPS)]
    if any([isinstance(size, str) for size in (total, micro, steps)]):
        raise TypeError("DeepSpeed needs numbers as batch sizes; only a Trainer fills in 'auto'")
    assert total is not None or micro is not None, f"DeepSpeed needs {_TOTAL} or {_MICRO}"
    assert all([size is None or size > 0 for size in (total, micro, steps)]), "DeepSpeed's batch sizes must be positive"
    if steps is None:
        steps = 1 if total is None or micro is None else total // micro // world
    if micro is None:
        micro = total // world // steps
    is_whole = total is None or total == micro * steps * world
    assert is_whole, f"{_TOTAL} is {total}, and must be {micro} a GPU x {steps} steps x {world} ranks"
    return micro, steps


def _precision(settings: Any) -> Any:
    for key, dtype in (("fp16", torch.float16), ("bf16", torch.bfloat16), ("bfloat16", torch.bfloat16)):
        section = settings.get(key, {})
        if section.get("auto_cast") or settings.get("torch_autocast", {}).get("enabled"):
            _native.halt("DeepSpeed's own casting of inputs is not modelled")
        if section.get("enabled"):
            return dtype
    return None


class DeepSpeedEngine(torch.nn.Module):
    def __init__(self, module: Any, settings: Any) -> None:
        super().__init__()
        self.global_rank, self.world_size = distributed.get_rank(), distributed.get_world_size()
        self.local_rank = int(os.environ.get("LOCAL_RANK", "0"))
        self._nn_micro, self._nn_steps = _batch_sizes(settings, self.world_size)
        self._nn_precision = _precision(settings)
        self.device = torch.device("cuda", self.local_rank) if torch.cuda.is_available() else torch.device("cpu")
        self.module = module.to(self.device, dtype=self._nn_precision)

    def __getattr__(self, name: str) -> Any:
        if _native.has_own(self.module, name) or _native.defines(type(self.module), name):
            return getattr(self.module, name)
        return _native.unmodelled(f"deepspeed.DeepSpeedEngine.{name}")

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self.module(*inputs, **kwargs)

    def backward(self, loss: Any, **options: Any) -> Any:
        loss.backward(**{name: options[name] for name in options if name == "retain_graph"})
        return loss

    def step(self, lr_kwargs: Any = None) -> None:
        self.module.zero_grad()

    def train_micro_batch_size_per_gpu(self) -> int:
        return self._nn_micro

    def gradient_accumulation_steps(self) -> int:
        return self._nn_steps

    def train_batch_size(self) -> int:
        return self._nn_micro * self._nn_steps * self.world_size

    def fp16_enabled(self) -> bool:
        return self._nn_precision is torch.float16

    def bfloat16_enabled(self) -> bool:
        return self._nn_precision is torch.bfloat16


def initialize(
    args: Any = None,
    model: Any = None,
    optimizer: Any = None,
    model_parameters: Any = None,
    training_data: Any = None,
    lr_scheduler: Any = None,
    *,
    dist_init_required: bool | None = None,
    collate_fn: Any = None,
    config: Any = None,
    config_params: Any = None,
) -> tuple[Any, Any, Any, Any]:
    assert model is not None, "deepspeed.initialize needs a model"
    stated, named = config_params if config is None else config, getattr(args, "deepspeed_config", None)
    assert (stated is None) != (named is None), "DeepSpeed needs one config: `config`, or --deepspeed_config"
    settings = _settings_in(named or stated)
    if any([key in settings for key in _CHANGE_THE_WORLD]):
        _native.halt("DeepSpeed with elasticity, or with parallel sequences or tensors, is not modelled")
    init_distributed()
    engine, loader = DeepSpeedEngine(model, settings), None
    if training_data is not None:
        batching = {"batch_size": engine._nn_micro, "drop_last": settings.get("dataloader_drop_last", False)}
        loader = DataLoader(training_data, sampler=DistributedSampler(training_data), collate_fn=collate_fn, **batching)
    _native.unknown_value("of DeepSpeed's engine, only the batch sizes and the forward pass are checked")()
    return engine, _native.unmodelled("DeepSpeed's optimizer"), loader, _native.unmodelled("DeepSpeed's scheduler")
