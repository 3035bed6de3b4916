"""An optimizer checks its settings and its parameters. It changes values, and never a shape."""
# ruff: noqa: RUF012

from typing import Any

import _native

from .._arguments import MISSING, bound, check_number
from .._tensor import Tensor, scrambled
from ..nn.module import Module
from ..nn.utils.convert_parameters import listed_parameters

_NOT_NEGATIVE = ("lr", "lr_decay", "eps", "weight_decay", "momentum", "momentum_decay", "initial_accumulator_value")
_BETAS = (0.9, 0.999)
_KERNELS = ("foreach", "maximize", "differentiable")


class Optimizer:
    _is_frozen = True

    def __init__(self, params: Any, defaults: Any) -> None:
        if isinstance(params, Tensor):
            raise TypeError("the optimizer needs a list of tensors or of dicts, and got one tensor")
        groups = listed_parameters(params)
        if not groups:
            raise ValueError("the optimizer got no parameters")
        groups = groups if isinstance(groups[0], dict) else [{"params": groups}]
        self._nn_group_count = len(groups)
        taken: Any = {}
        for number, group in enumerate(groups):
            for parameter in _parameters_of(group):
                if len(groups) > 1 and taken.setdefault(id(parameter), number) != number:
                    raise ValueError("a parameter is in more than one of the optimizer's groups")
                if parameter.is_floating_point():
                    scrambled(parameter)

    def add_param_group(self, param_group: Any) -> None:
        self._nn_group_count += 1
        _native.give_up("adding a group of parameters to an optimizer is not modelled")

    def step(self) -> None:
        pass

    def zero_grad(self, set_to_none: bool = True) -> None:
        pass


def _parameters_of(group: Any) -> Any:
    if not isinstance(group, dict):
        raise TypeError(f"a group of parameters must be a dict, and is of type '{type(group).__name__}'")
    if "params" not in group:
        raise KeyError("params")
    for name in _NOT_NEGATIVE:
        if _native.is_a(group.get(name), str):
            _native.give_up(f"a group's {name} is a string, which fails once a step reads it")
    given = group["params"]
    if isinstance(given, set):
        raise TypeError("the parameters of a group need an order, which a set lacks")
    entries = [given] if isinstance(given, Tensor) else listed_parameters(given)
    parameters = [entry[1] if isinstance(entry, tuple) else entry for entry in entries]
    for parameter in parameters:
        if not isinstance(parameter, Tensor):
            advice = "; pass its parameters()" if isinstance(parameter, Module) else ""
            raise TypeError(f"the optimizer takes tensors, and got a {type(parameter).__name__}{advice}")
    return parameters


def _pair(value: Any, role: str) -> Any:
    if value is None or isinstance(value, (int, float, str)):
        raise TypeError(f"{role} must be two numbers, and is {value!r}")
    if len(value) < 2:
        raise IndexError(f"{role} must be two numbers, and has {len(value)}")
    if len(value) > 2:
        _native.give_up(f"more than two {role} fail once a step reads them")
    for number in value:
        check_number(number, f"each of {role}", 0, None, ValueError)
    return value[0], value[1]


class _Algorithm(Optimizer):
    _positional: Any
    _named: Any = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        settings = bound(type(self).__name__, {"params": MISSING} | self._positional, args, kwargs, self._named)
        for name in _NOT_NEGATIVE:
            if name in settings:
                check_number(settings[name], f"the optimizer's {name}", 0, None, ValueError)
        if _native.is_known(settings.get("betas")) and "betas" in settings:
            for beta in _pair(settings["betas"], "betas"):
                if _native.is_known(beta) and not isinstance(beta, Tensor) and beta >= 1:
                    raise ValueError(f"each of betas must be below 1, and one is {beta}")
        self._nn_check(settings)
        Optimizer.__init__(self, settings["params"], settings)
        if settings.get("fused") and (settings.get("foreach") or settings.get("differentiable")):
            raise RuntimeError("a fused optimizer can be neither foreach nor differentiable")

    def _nn_check(self, settings: Any) -> None:
        """For what only one algorithm asks."""


class SGD(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1e-3, "momentum": 0, "dampening": 0, "weight_decay": 0, "nesterov": False}
    _named = (*_KERNELS, "fused")

    def _nn_check(self, settings: Any) -> None:
        if settings["nesterov"] and (settings["momentum"] <= 0 or settings["dampening"] != 0):
            raise ValueError("Nesterov's method needs a momentum, and no dampening")


class Adam(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1e-3, "betas": _BETAS, "eps": 1e-8, "weight_decay": 0, "amsgrad": False}
    _named: Any = (*_KERNELS, "capturable", "fused", "decoupled_weight_decay")

    def _nn_check(self, settings: Any) -> None:
        betas = settings["betas"] if _native.is_known(settings["betas"]) else ()
        if any([_native.is_a(value, Tensor) for value in (settings["lr"], *betas)]):
            _native.give_up("tensors as the settings of Adam are not modelled")
        if any([_native.is_a(beta, int) for beta in betas]):
            raise ValueError(f"both betas must be floats, and they are {betas}")


class AdamW(Adam):
    _is_frozen = True
    _named = (*_KERNELS, "capturable", "fused")


class Adamax(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 2e-3, "betas": _BETAS, "eps": 1e-8, "weight_decay": 0, "foreach": None}
    _named = (*_KERNELS, "capturable")


class NAdam(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 2e-3, "betas": _BETAS, "eps": 1e-8, "weight_decay": 0, "momentum_decay": 4e-3}
    _positional |= {"decoupled_weight_decay": False}
    _named = (*_KERNELS, "capturable")


class RAdam(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1e-3, "betas": _BETAS, "eps": 1e-8, "weight_decay": 0, "decoupled_weight_decay": False}
    _named = (*_KERNELS, "capturable")


class RMSprop(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1e-2, "alpha": 0.99, "eps": 1e-8, "weight_decay": 0, "momentum": 0}
    _positional |= dict.fromkeys(("centered", "capturable", *_KERNELS), False)

    def _nn_check(self, settings: Any) -> None:
        check_number(settings["alpha"], "the optimizer's alpha", 0, None, ValueError)


class Adagrad(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1e-2, "lr_decay": 0, "weight_decay": 0, "initial_accumulator_value": 0, "eps": 1e-10}
    _positional |= {"foreach": False}
    _named = (*_KERNELS, "fused")


class Adadelta(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1.0, "rho": 0.9, "eps": 1e-6, "weight_decay": 0, "foreach": None}
    _named = (*_KERNELS, "capturable")

    def _nn_check(self, settings: Any) -> None:
        check_number(settings["rho"], "the optimizer's rho", 0, 1, ValueError)


class ASGD(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1e-2, "lambd": 1e-4, "alpha": 0.75, "t0": 1e6, "weight_decay": 0}
    _positional |= dict.fromkeys((*_KERNELS, "capturable"), False)


class Rprop(_Algorithm):
    _is_frozen = True
    _positional = {"lr": 1e-2, "etas": (0.5, 1.2), "step_sizes": (1e-6, 50)}
    _named = (*_KERNELS, "capturable")

    def _nn_check(self, settings: Any) -> None:
        shrink, grow = _pair(settings["etas"], "etas")
        if not 0 < shrink < 1 < grow:
            raise ValueError(f"one of etas must be below 1 and the other above, and they are {shrink} and {grow}")
