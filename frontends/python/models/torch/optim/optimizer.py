from typing import Any

import _native

from .._arguments import check_number
from .._modes import MODES, enable_grad
from .._tensor import Tensor, forget_values
from ..nn.module import Module
from ..nn.utils.convert_parameters import listed_parameters

ParamsT = Any
_NUMBERS = ("lr", "lr_decay", "eps", "weight_decay", "momentum", "momentum_decay", "dampening")


class _Required:
    _is_frozen = True


required = _Required()


class _Parameters(list[Tensor]):
    """Code that we do not follow may step the optimizer, which leaves their shapes as they are."""

    _shields_items = True


def _parameters_of(group: Any) -> tuple[list[Tensor], list[str]]:
    """And their names, if they have any."""
    if not isinstance(group, dict):
        raise TypeError(f"a group of parameters must be a dict, and is of type '{type(group).__name__}'")
    if "params" not in group:
        raise KeyError("params")
    given = group["params"]
    if isinstance(given, set):
        raise TypeError("the parameters of a group need an order, which a set lacks")
    entries = [given] if isinstance(given, Tensor) else listed_parameters(given)
    names = [entry[0] for entry in entries if isinstance(entry, tuple)]
    if names and len(names) != len(entries):
        raise ValueError("either all the parameters of a group have names, or none")
    parameters = [entry[1] for entry in entries] if names else entries
    for parameter in parameters:
        if not isinstance(parameter, Tensor):
            advice = "; pass its parameters()" if isinstance(parameter, Module) else ""
            raise TypeError(f"the optimizer takes tensors, and got a {type(parameter).__name__}{advice}")
        if not parameter.is_leaf:
            raise ValueError("an optimizer takes only leaves, and one of these tensors was computed from others")
    return parameters, names


class Optimizer:
    _unmodelled_in_family = (
        " OptimizerPostHook OptimizerPreHook profile_hook_step register_load_state_dict_post_hook"
        " register_load_state_dict_pre_hook register_state_dict_post_hook register_state_dict_pre_hook"
        " register_step_post_hook register_step_pre_hook share_memory "
    )

    def __init__(self, params: Any, defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor):
            raise TypeError("the optimizer needs a list of tensors or of dicts, and got one tensor")
        groups = listed_parameters(params)
        if not groups:
            raise ValueError("the optimizer got no parameters")
        self.defaults, self.state = defaults, self._nn_new_state()
        self.param_groups: list[dict[str, Any]] = []
        for group in groups if isinstance(groups[0], dict) else [{"params": groups}]:
            self.add_param_group(group)

    def _nn_new_state(self) -> Any:
        from collections import defaultdict

        return defaultdict(dict)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        parameters, names = _parameters_of(param_group)
        for other in self.param_groups:
            if ("param_names" in other) != (len(names) > 0 or "param_names" in param_group):
                raise ValueError("either all the groups of an optimizer have named parameters, or none")
            taken = {id(parameter): None for parameter in other["params"]}
            if any([id(parameter) in taken for parameter in parameters]):
                raise ValueError("a parameter is in more than one of the optimizer's groups")
        for name, default in self.defaults.items():
            if _native.is_a(default, _Required) and name not in param_group:
                raise ValueError(f"a group of parameters lacks '{name}', which has no default")
            param_group.setdefault(name, default)
        for parameter in parameters:
            if parameter.is_floating_point():
                forget_values(parameter)
        param_group["params"] = _Parameters(parameters)
        if names:
            param_group["param_names"] = names
        self.param_groups.append(param_group)

    def step(self, closure: Any = None) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no step method")

    def zero_grad(self, set_to_none: bool = True) -> None:
        for group in self.param_groups if set_to_none else ():
            if _native.is_known(group):
                _native.set_gradients(group["params"], False)
            else:
                MODES.has_unseen_gradients = True

    def state_dict(self) -> dict[str, Any]:
        groups, start = [], 0
        for group in self.param_groups:
            if not _native.is_known(group):
                return _native.unmodelled("the state of an optimizer that was loaded")
            groups.append(group | {"params": [*range(start, start + len(group["params"]))]})
            start += len(group["params"])
        return {"state": _native.unmodelled("what an optimizer keeps for each parameter"), "param_groups": groups}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.state = _native.unmodelled("what an optimizer keeps for each parameter")
        if not _native.is_known(state_dict):
            _native.assuming("the state that is loaded fits the optimizer")
            self.param_groups = [_native.unmodelled("a group of parameters that was loaded")] * len(self.param_groups)
            return
        if "param_groups" not in state_dict:
            raise KeyError("param_groups")
        own, saved = [
            [len(group["params"]) for group in groups] for groups in (self.param_groups, state_dict["param_groups"])
        ]
        if own != saved:
            raise ValueError(f"the optimizer has groups of {own} parameters, and the state has groups of {saved}")
        self.param_groups = [
            group | {"params": self.param_groups[at]["params"]} for at, group in enumerate(state_dict["param_groups"])
        ]


def known_groups(optimizer: Optimizer) -> list[dict[str, Any]]:
    """Without those that were loaded from a file."""
    return [group for group in optimizer.param_groups if _native.is_known(group)]


def check_pair(value: Any, role: str) -> tuple[Any, Any]:
    if value is None or isinstance(value, (int, float, str)):
        raise TypeError(f"{role} must be two numbers, and is {value!r}")
    if len(value) < 2:
        raise IndexError(f"{role} must be two numbers, and has {len(value)}")
    return value[0], value[1]


class Algorithm(Optimizer):
    """One of PyTorch's own."""

    def _nn_configure(self, checked: str, arguments: dict[str, Any]) -> None:
        """Takes all the constructor's arguments. `checked` lists those that cannot be negative."""
        settings = {name: arguments[name] for name in arguments if name not in ("self", "params")}
        for name in checked.split():
            check_number(settings[name], f"the optimizer's {name}", 0, None, ValueError)
        if "betas" in settings and _native.is_known(settings["betas"]):
            for beta in check_pair(settings["betas"], "betas"):
                check_number(beta, "each of betas", 0, None, ValueError)
                if _native.is_known(beta) and beta >= 1:
                    raise ValueError(f"each of betas must be below 1, and one is {beta}")
        Optimizer.__init__(self, arguments["params"], settings)
        if settings.get("fused") and (settings["foreach"] or settings["differentiable"]):
            raise RuntimeError("a fused optimizer can be neither foreach nor differentiable")

    def _nn_new_state(self) -> Any:
        return _native.unmodelled("what an optimizer keeps for each parameter")

    def step(self, closure: Any = None) -> Any:
        loss = None if closure is None else enable_grad().run(closure)
        for group in known_groups(self):
            _native.note_step(group["params"])
            if _native.measures_memory():
                _native.import_module("torch.optim._memory").meter(self, group)
            for name in _NUMBERS:
                if _native.is_a(group.get(name), str):
                    _native.give_up(f"a group's {name} is a string, which fails once a parameter has a gradient")
            for name in ("betas", "etas", "step_sizes"):
                if name in self.defaults and _native.is_a(group[name], (list, tuple)) and len(group[name]) != 2:
                    raise ValueError(f"{name} must be two numbers, and has {len(group[name])}")
        return loss
