"""`from_pretrained` and `save_pretrained` of a model."""

import os
from typing import Any

import _native
import torch

from .. import _weights, replace
from .._hub import read_locally

_FILES = ("diffusion_pytorch_model.safetensors", "diffusion_pytorch_model.bin")
_UNMODELLED = "dduf_entries flashpack_kwargs output_loading_info parallel_config quantization_config"


def from_pretrained(
    cls: Any, /, pretrained_model_name_or_path: Any, *, ignore_mismatched_sizes: bool = False, **options: Any
) -> Any:
    folder = os.path.join(pretrained_model_name_or_path, options.pop("subfolder", None) or "")
    _weights.drop_plumbing(options, _UNMODELLED)
    dtype, former, device_map, variant = [
        options.pop(name, None) for name in ("dtype", "torch_dtype", "device_map", "variant")
    ]
    config = _native.call_for_user(cls.load_config, folder)
    if config.get("quantization_config"):
        _native.give_up("a quantized model is not modelled")
    dtype = dtype or former if isinstance(dtype or former, torch.dtype) else torch.get_default_dtype()
    model = _weights.made_in(dtype, cls.from_config, config, **options)
    own = model.state_dict(keep_vars=True)
    for name, (_, shape) in _weights.stored_in(folder, _FILES, variant).items():
        if name in own and not ignore_mismatched_sizes:
            _weights.require_fit(model, name, own[name], shape)
    model.register_to_config(_name_or_path=pretrained_model_name_or_path)
    _weights.place(model, device_map)
    return _weights.as_loaded(model, cls._keep_in_fp32_modules or [])


def save_pretrained(
    self: Any,
    save_directory: Any,
    is_main_process: bool = True,
    save_function: Any = None,
    safe_serialization: bool = True,
    variant: str | None = None,
    **options: Any,
) -> None:
    if not _weights.prepare_folder(save_directory, options):
        return
    if is_main_process:
        _native.call_for_user(self.save_config, save_directory)
    name = _weights.of_variant(_FILES[0 if safe_serialization else 1], variant)
    _weights.save(os.path.join(save_directory, name), self.state_dict())


def amend(module: Any) -> None:
    replace(module.ModelMixin, from_pretrained=classmethod(from_pretrained), save_pretrained=save_pretrained)
    read_locally(module.ModelMixin)
