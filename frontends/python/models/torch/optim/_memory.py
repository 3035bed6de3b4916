"""How many tensors like a parameter each of PyTorch's optimizers keeps, and needs while it updates that."""

from typing import Any

import _native

# What it always keeps, the settings that each add one more, and its scratch.
_TENSORS = {
    "ASGD": (1, "", 1),
    "Adadelta": (2, "", 3),
    "Adagrad": (1, "", 1),
    "Adam": (2, "amsgrad", 2),
    "Adamax": (2, "", 1),
    "Muon": (1, "", 2),
    "NAdam": (2, "", 2),
    "RAdam": (2, "", 2),
    "RMSprop": (1, "centered momentum", 1),
    "Rprop": (2, "", 2),
    "SGD": (0, "momentum", 0),
}


def _is_on(setting: Any) -> bool:
    """A scheduler may have made it a number that is not followed."""
    return bool(setting) if _native.is_constant(setting) else setting is not None


def meter(optimizer: Any, group: dict[str, Any]) -> None:
    rows = [_TENSORS[kind.__name__] for kind in type(optimizer).__mro__ if kind.__name__ in _TENSORS]
    kept, settings, scratch = rows[0] if rows else (0, "", 1)
    kept += sum([_is_on(group.get(name)) for name in settings.split()])
    scratch = (
        0 if group.get("fused") else scratch or int(_is_on(group.get("weight_decay")) or _is_on(group.get("nesterov")))
    )
    first = [parameter for parameter in group["params"][:1] if _native.is_known(parameter)]
    is_on_gpu = any([_native.holds(parameter.is_cuda) for parameter in first])
    _native.meter_update(
        optimizer, group["params"], kept, scratch, is_on_gpu if group.get("foreach") is None else group["foreach"]
    )
