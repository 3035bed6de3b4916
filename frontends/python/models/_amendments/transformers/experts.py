"""The product of each token with its expert's weights, for which a kernel is chosen by the machine and by addresses."""

from typing import Any

import _native
import torch

from .. import replace

_ALIGNMENT = 16


def _grouped_product(input: Any, weight: Any, offs: Any) -> Any:
    if weight.dtype.itemsize > 4 or any([size * weight.dtype.itemsize % _ALIGNMENT for size in weight.shape[1:]]):
        _native.give_up(
            f"grouped_mm, where it is used, refuses doubles, and sizes that are no multiple of {_ALIGNMENT} bytes"
        )
    if len(offs) != len(weight):
        raise RuntimeError(f"there are {len(offs)} groups of tokens for {len(weight)} experts")
    with torch.autocast(weight.device.type, enabled=False):
        return input.to(weight.dtype) @ weight[0]


def amend(module: Any) -> None:
    replace(module, _grouped_mm=_grouped_product)
