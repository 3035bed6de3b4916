"""The optimizers that few programs use."""

from typing import Any

import _native

from .._arguments import check_choice, check_number, check_positive
from .._modes import enable_grad
from .optimizer import Algorithm, check_pair


class ASGD(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.01,
        lambd: float = 0.0001,
        alpha: float = 0.75,
        t0: float = 1000000.0,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        self._nn_configure("lr weight_decay", locals())


class Adadelta(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._nn_configure("lr eps weight_decay", locals())
        check_number(rho, "the optimizer's rho", 0, 1, ValueError)


class Adafactor(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.01,
        beta2_decay: float = -0.8,
        eps: tuple[float | None, float] = (None, 0.001),
        d: float = 1.0,
        weight_decay: float = 0.0,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
    ) -> None:
        self._nn_configure("lr weight_decay", locals())
        check_number(beta2_decay, "the optimizer's beta2_decay", None, 0, ValueError)
        check_number(d, "the optimizer's d", 1, None, ValueError)
        first, second = check_pair(eps, "eps")
        for part in (0 if first is None else first, second):
            check_number(part, "each of eps", 0, None, ValueError)


class Adagrad(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.01,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        self._nn_configure("lr lr_decay weight_decay initial_accumulator_value eps", locals())


class Adamax(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.002,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        self._nn_configure("lr eps weight_decay", locals())


class LBFGS(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        self._nn_configure("lr", locals())
        if len(self.param_groups) != 1:
            raise ValueError("LBFGS takes only one group of parameters")

    def step(self, closure: Any) -> Any:  # type: ignore[override]
        loss = enable_grad().run(closure)
        if loss is None:
            raise TypeError("the closure of LBFGS must return the loss")
        float(loss)
        _native.unmodelled("how often LBFGS calls its closure")(closure)
        return loss


class Muon(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.001,
        weight_decay: float = 0.1,
        momentum: float = 0.95,
        nesterov: bool = True,
        ns_coefficients: tuple[float, float, float] = (3.4445, -4.775, 2.0315),
        eps: float = 1e-7,
        ns_steps: int = 5,
        adjust_lr_fn: str | None = None,
    ) -> None:
        self._nn_configure("lr momentum weight_decay", locals())
        check_choice(adjust_lr_fn, "adjust_lr_fn", (None, "original", "match_rms_adamw"), ValueError)
        for parameter in [parameter for group in self.param_groups for parameter in group["params"]]:
            if parameter.ndim != 2:
                raise ValueError(f"Muon takes only matrices, and got a parameter of shape {[*parameter.shape]}")
        if ns_steps >= 100 or len(ns_coefficients) != 3:
            _native.give_up(
                "100 iterations or more, or other than 3 coefficients, fail once a parameter has a gradient"
            )


class NAdam(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.002,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 0.004,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._nn_configure("lr eps weight_decay momentum_decay", locals())


class RAdam(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._nn_configure("lr eps weight_decay", locals())


class RMSprop(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.01,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._nn_configure("lr alpha eps weight_decay momentum", locals())


class Rprop(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.01,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._nn_configure("lr", locals())
        shrink, grow = check_pair(etas, "etas")
        if not 0 < shrink < 1 < grow:
            raise ValueError(f"one of etas must be below 1 and the other above, and they are {shrink} and {grow}")


class SparseAdam(Algorithm):
    def __init__(
        self,
        params: Any,
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        maximize: bool = False,
    ) -> None:
        self._nn_configure("", locals())
        check_positive(lr, "the optimizer's lr", ValueError)
        check_positive(eps, "the optimizer's eps", ValueError)
        if any([parameter.is_complex() for group in self.param_groups for parameter in group["params"]]):
            raise ValueError("SparseAdam takes no complex parameters")

    def step(self, closure: Any = None) -> Any:
        _native.unmodelled("whether the gradients are sparse, as SparseAdam needs,")()
        return super().step(closure)
