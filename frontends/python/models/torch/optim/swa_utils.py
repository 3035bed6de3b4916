"""Averages of a model's weights, which have their shapes and values that are not followed."""

from copy import deepcopy
from typing import Any

import _native

from .._arguments import check_choice, check_number
from .._modes import no_grad
from .._operators import aten
from .._tensor import Tensor, forget_values
from .._types import int64
from ..nn.module import Module
from ._cyclic import set_in_groups
from .lr_scheduler import Schedule
from .optimizer import Optimizer


def _average(averaged: Any, current: Any, count: Any) -> Any:
    _native.give_up("calling a function that averages weights is not modelled")


def get_swa_avg_fn() -> Any:
    return _average


def get_ema_avg_fn(decay: float = 0.999) -> Any:
    check_number(decay, "the decay", 0, 1, ValueError)
    return _average


get_swa_multi_avg_fn, get_ema_multi_avg_fn = get_swa_avg_fn, get_ema_avg_fn


class AveragedModel(Module):
    def __init__(
        self, model: Module, device: Any = None, avg_fn: Any = None, multi_avg_fn: Any = None, use_buffers: bool = False
    ) -> None:
        super().__init__()
        assert avg_fn is None or multi_avg_fn is None, "only one of avg_fn and multi_avg_fn can be given"
        self.module, self.avg_fn, self.multi_avg_fn, self.use_buffers = (
            deepcopy(model) if device is None else deepcopy(model).to(device),
            avg_fn,
            multi_avg_fn,
            use_buffers,
        )
        self.register_buffer("n_averaged", forget_values(aten.zeros((), dtype=int64)))

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def update_parameters(self, model: Module) -> None:
        if self.multi_avg_fn not in (None, _average):
            _native.give_up("a multi_avg_fn of the program's own is not modelled")
        if not self.use_buffers and len([*self.module.buffers()]) != len([*model.buffers()]):
            raise ValueError("the model has another number of buffers than its average")
        for kind in ("parameters", "buffers"):
            for own, current in zip(getattr(self.module, kind)(), getattr(model, kind)(), strict=False):
                own, current = own.detach(), current.detach()
                own.copy_(current)
                if self.avg_fn not in (None, _average) and (kind == "parameters" or self.use_buffers):
                    own.copy_(_native.call_for_user(self.avg_fn, own.clone(), current.to(own.device), self.n_averaged))
                forget_values(own)


def update_bn(loader: Any, model: Module, device: Any = None) -> None:
    from ..nn.modules.batchnorm import _BatchNorm

    if any([isinstance(module, _BatchNorm) for module in model.modules()]):
        was_training = model.training
        model.train()
        for batch in loader:
            inputs: Tensor = batch[0] if isinstance(batch, (list, tuple)) else batch
            no_grad().run(model, inputs.to(device))
        model.train(was_training)


class SWALR(Schedule):
    def __init__(
        self,
        optimizer: Optimizer,
        swa_lr: Any,
        anneal_epochs: int = 10,
        anneal_strategy: str = "cos",
        last_epoch: int = -1,
    ) -> None:
        set_in_groups(optimizer, swa_lr=swa_lr)
        check_choice(anneal_strategy, "anneal_strategy", ("cos", "linear"), ValueError)
        if not isinstance(anneal_epochs, int) or anneal_epochs < 0:
            raise ValueError(f"anneal_epochs must be an int that is not negative, and is {anneal_epochs!r}")
        self.anneal_epochs = anneal_epochs
        super().__init__(optimizer, last_epoch)
