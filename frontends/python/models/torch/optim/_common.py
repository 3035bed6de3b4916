"""The optimizers that most programs use."""

from typing import Any

import _native

from .._tensor import Tensor
from .optimizer import Algorithm


class SGD(Algorithm):
    _real_module = "torch.optim.sgd"

    def __init__(
        self,
        params: Any,
        lr: float = 0.001,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        self._nn_configure("lr momentum weight_decay", locals())
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("Nesterov's method needs a momentum, and no dampening")


def _is_narrow(value: Any) -> bool:
    """Whether it is one of NumPy's scalars, and no float to Python."""
    return _native.is_known(value) and _native.defines(type(value), "_as_argument")


class Adam(Algorithm):
    _real_module = "torch.optim.adam"

    def __init__(
        self,
        params: Any,
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        self._nn_configure("lr eps weight_decay", locals())
        pair = betas if _native.is_known(betas) else ()
        if any([_native.is_a(value, Tensor) for value in (lr, *pair)]):
            _native.give_up("tensors as the settings of Adam are not modelled")
        if any([_native.is_a(beta, int) or _is_narrow(beta) for beta in pair]):
            raise ValueError(f"both betas must be floats, and they are {betas}")


class AdamW(Adam):
    _real_module = "torch.optim.adamw"

    def __init__(
        self,
        params: Any,
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.01,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        kernels: Any = {"foreach": foreach, "capturable": capturable, "differentiable": differentiable, "fused": fused}
        super().__init__(
            params, lr, betas, eps, weight_decay, amsgrad, maximize=maximize, decoupled_weight_decay=True, **kernels
        )
