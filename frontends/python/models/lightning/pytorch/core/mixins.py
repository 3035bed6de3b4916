"""Hyperparameters: the arguments of the constructors that are running."""

from collections.abc import MutableMapping
from typing import Any

import _native
from _snapshots import PicklingError, Snapshot

from ...fabric.utilities.data import AttributeDict

# The kinds of `*args` and `**kwargs`.
_REST, _KEYWORDS = 3, 4
# While LightningCLI makes a module: its settings, which take the place of its arguments.
GIVEN: list[dict[str, Any]] = []


def _arguments_in(frame: Any) -> dict[str, Any]:
    arguments = {name: value for name, kind, value in frame[1:] if kind not in (_REST, _KEYWORDS)}
    for _, kind, value in frame:
        if kind == _KEYWORDS:
            arguments.update(value)
    return {name: value for name, value in arguments.items() if name not in ("frame", "frame_args")}


def _constructor_arguments(owner: Any) -> dict[str, Any]:
    """Those of a subclass's constructor come last, and win."""
    if GIVEN:
        return {**GIVEN[-1], "_instantiator": "lightning.pytorch.cli.instantiate_module"}
    if _native.defines(type(owner), "__dataclass_fields__"):
        fields = _native.import_module("dataclasses").fields(owner)
        return {field.name: getattr(owner, field.name) for field in fields if field.init}
    arguments: dict[str, Any] = {}
    is_inside = False
    for frame in _native.running_constructors():
        if frame is None or not _native.is_a(frame[0][2], HyperparametersMixin):
            if is_inside:
                break
        elif frame[0][2] is owner:
            is_inside = True
            arguments.update(_arguments_in(frame))
        else:
            # Lightning takes these too, unless a library's call lies in between, which our stack does not show.
            is_inside = True
            for name, value in _arguments_in(frame).items():
                if name not in arguments or not _is_surely_same(arguments[name], value):
                    arguments[name] = _native.unmodelled(f"the hyperparameter '{name}', which an outer module has too,")
    return arguments


def _is_surely_same(a: Any, b: Any) -> bool:
    if not _native.is_known(a) or not _native.is_known(b) or type(a) is not type(b):
        return False
    return _native.holds(a == b) if isinstance(a, (int, float, str)) else a is b


def _as_mapping(given: Any) -> Any:
    if any([base.__name__ == "Namespace" for base in type(given).__mro__]):
        return dict(vars(given))
    if not isinstance(given, MutableMapping):
        raise ValueError(f"hyperparameters come as a dict or a Namespace, and not as a {type(given).__name__}")
    return given


def _can_be_pickled(value: Any) -> bool:
    if not _native.is_known(value) or isinstance(value, (int, float, str, type(None))):
        return True
    try:
        Snapshot(value)
    except (PicklingError, AttributeError, RuntimeError, TypeError):
        return False
    return True


class HyperparametersMixin:
    _unmodelled = " __jit_unused_properties__ _set_hparams _to_hparams_dict remove_ignored_hparams "
    _log_hyperparams = False
    _hparams: Any
    _hparams_initial: Any

    def save_hyperparameters(self, *args: Any, ignore: Any = None, frame: Any = None, logger: bool = True) -> None:
        if frame is not None:
            _native.give_up("saving the hyperparameters of a given frame is not modelled")
        self._log_hyperparams = logger
        if len(args) == 1 and not args[0]:
            return
        ignored = [ignore] if isinstance(ignore, str) else list(ignore or ())
        arguments = {name: value for name, value in _constructor_arguments(self).items() if name not in ignored}
        whole = [argument for argument in args if not isinstance(argument, str)]
        if len(whole) == 1:
            chosen = _as_mapping(whole[0])
            names = [name for name, value in arguments.items() if _is_surely_same(value, whole[0])]
            self._hparams_name = names[0] if names else None
        else:
            chosen = {name: _argument(arguments, name) for name in args if isinstance(name, str)} if args else arguments
            self._hparams_name = "kwargs" if chosen else None
        if isinstance(chosen, dict) and isinstance(self.hparams, dict):
            self._hparams.update(chosen)
        else:
            self._hparams = chosen
        for name in ignored:
            self._hparams.pop(name, None)
        self._hparams_initial = AttributeDict(self._hparams) if isinstance(self._hparams, dict) else self._hparams

    @property
    def hparams(self) -> Any:
        if not _native.has_own(self, "_hparams"):
            self._hparams = AttributeDict()
        return self._hparams

    @property
    def hparams_initial(self) -> Any:
        return _native.import_module("copy").deepcopy(_native.own_attribute(self, "_hparams_initial", AttributeDict()))

    def _nn_drop_unpicklable(self) -> None:
        if isinstance(self.hparams, dict):
            for name in [name for name, value in self._hparams.items() if not _can_be_pickled(value)]:
                del self._hparams[name]


def _argument(arguments: dict[str, Any], name: str) -> Any:
    if name not in arguments:
        raise KeyError(name)
    return arguments[name]
