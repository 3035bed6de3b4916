"""Each file is read when one of its functions is first named."""

from typing import Any

import _native

_HOMES = {
    "clip_grad": " clip_grad_norm clip_grad_norm_ clip_grad_value_ clip_grads_with_norm_ get_total_norm ",
    "convert_parameters": " parameters_to_vector vector_to_parameters ",
    "_hooked_norms": " remove_spectral_norm remove_weight_norm spectral_norm weight_norm ",
    "fusion": " fuse_conv_bn_eval fuse_conv_bn_weights fuse_linear_bn_eval fuse_linear_bn_weights ",
}

__all__ = " ".join(_HOMES.values()).split()


def __getattr__(name: str) -> Any:
    for home in _HOMES:
        if f" {name} " in _HOMES[home]:
            return getattr(_native.import_module(f"torch.nn.utils.{home}"), name)
    return _native.unmodelled(f"torch.nn.utils.{name}")
