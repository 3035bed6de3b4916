"""`from_pretrained` and `save_pretrained` of a model. The real ones stream the weights through threads."""

import copy
import os
from typing import Any

import _native
import torch

from .. import _weights, nothing, replace
from .._hub import has_file, read_locally

_FILES = ("model.safetensors", "pytorch_model.bin")
_UNMODELLED = (
    "allow_all_kernels device_mesh distributed_config fusion_config gguf_file kernel_config key_mapping load_in_4bit"
    " load_in_8bit output_loading_info quantization_config state_dict tp_plan tp_size"
)
_transformers = _native.import_module("transformers")
_is_release_5 = not _transformers.__version__.startswith("4.")
_TYPE_KEY = "dtype" if _is_release_5 else "torch_dtype"
_is_loading = False


def type_for(asked: Any, config: Any, stored: _weights.Headers) -> Any:
    if asked == "auto" or (asked is None and _is_release_5):
        floats = [dtype for dtype, _ in stored.values() if dtype is not None and dtype.is_floating_point]
        asked = getattr(config, _TYPE_KEY) or (floats[0] if floats else None)
    if isinstance(asked, dict):
        _native.give_up("a type for each part of a model is not modelled")
    return getattr(torch, asked) if isinstance(asked, str) else asked or torch.get_default_dtype()


def _destinations(model: Any, names: list[str], own: dict[str, Any]) -> list[str | None]:
    """Where each stored tensor goes as it is. None for one that is converted, or fused with others."""
    if not _is_release_5:
        prefix = f"{model.base_model_prefix}."
        return [
            name if name in own else prefix + name if prefix + name in own else name.removeprefix(prefix)
            for name in names
        ]
    loading = _native.import_module("transformers.core_model_loading")
    steps = _native.import_module("transformers.conversion_mapping").get_model_conversion_mapping(model)
    renamings = [step for step in steps if isinstance(step, loading.WeightRenaming)]
    converters = [step for step in steps if isinstance(step, loading.WeightConverter)]
    renamed = [loading.rename_source_key(name, renamings, converters, model.base_model_prefix, own) for name in names]
    return [None if converter else name for name, converter in renamed]


def compare(model: Any, stored: _weights.Headers) -> list[str]:
    """Gives the parameters that surely get no value."""
    own = model.state_dict(keep_vars=True)
    destinations = _destinations(model, [*stored], own)
    for destination, (_, shape) in zip(destinations, stored.values(), strict=True):
        if destination is None:
            _native.unmodelled("the fit of weights that are converted as they load")()
        elif destination in own:
            _weights.require_fit(model, destination, own[destination], shape)
    loaded = {id(own[name]) for name in destinations if name in own}
    return [] if None in destinations else [name for name, one in model.named_parameters() if id(one) not in loaded]


def _kept_in_float32(model: Any, dtype: Any) -> list[str]:
    kept = list(getattr(model, "_keep_in_fp32_modules_strict", None) or ()) if dtype.itemsize == 2 else []
    return kept + list(model._keep_in_fp32_modules or ()) if dtype is torch.float16 else kept


def build(cls: Any, config: Any, dtype: Any, args: Any, options: dict[str, Any]) -> Any:
    global _is_loading
    for holder in [config, *[getattr(config, key) for key in config.sub_configs]]:
        if holder is not None:
            setattr(holder, _TYPE_KEY, dtype)
    was_loading, _is_loading = _is_loading, True
    try:
        model = _weights.made_in(dtype, cls, config, *args, **options)
    finally:
        _is_loading = was_loading
    return _weights.as_loaded(model, _kept_in_float32(model, dtype))


def from_pretrained(
    cls: Any,
    /,
    pretrained_model_name_or_path: Any,
    *model_args: Any,
    config: Any = None,
    subfolder: str | None = "",
    ignore_mismatched_sizes: bool = False,
    **options: Any,
) -> Any:
    folder = os.path.join(pretrained_model_name_or_path, subfolder or "")
    _weights.drop_plumbing(options, _UNMODELLED)
    if has_file(folder, "adapter_config.json"):
        _native.give_up("loading a folder with an adapter through transformers is not modelled")
    asked, former = options.pop("dtype", None), options.pop("torch_dtype", None)
    device_map, variant, generation = [
        options.pop(name, None) for name in ("device_map", "variant", "generation_config")
    ]
    kernels = {name: options.pop(name) for name in ("attn_implementation", "experts_implementation") if name in options}
    options.pop("use_kernels", None)
    if isinstance(config, _transformers.PretrainedConfig):
        config = copy.deepcopy(config)
    else:
        load = cls.config_class.from_pretrained
        config, options = _native.call_for_user(load, config or folder, return_unused_kwargs=True, **options)
    if getattr(config, "quantization_config", None):
        _native.give_up("a quantized model is not modelled")
    for name, kernel in kernels.items():
        setattr(config, f"_{name}", kernel)
    config.name_or_path = pretrained_model_name_or_path
    stored = _weights.stored_in(folder, _FILES, variant)
    model = build(cls, config, type_for(former if asked is None else asked, config, stored), model_args, options)
    if stored and not ignore_mismatched_sizes:
        compare(model, stored)
    if model.can_generate() and generation is not None:
        model.generation_config = copy.deepcopy(generation)
    elif model.can_generate() and has_file(folder, "generation_config.json"):
        model.generation_config = _transformers.GenerationConfig.from_pretrained(folder)
    _weights.place(model, device_map)
    return model


def save_pretrained(
    self: Any, save_directory: Any, is_main_process: bool = True, state_dict: Any = None, **options: Any
) -> None:
    if getattr(self, "_hf_peft_config_loaded", False):
        _native.give_up("saving a model's adapters through transformers is not modelled")
    if not _weights.prepare_folder(save_directory, options) or not is_main_process:
        return
    setattr(self.config, _TYPE_KEY, str(self.dtype).removeprefix("torch."))
    self.config.architectures = [type(self).__name__]
    _native.call_for_user(self.config.save_pretrained, save_directory)
    if self.can_generate():
        _native.call_for_user(self.generation_config.save_pretrained, save_directory)
    name = _weights.of_variant(_FILES[0], options.get("variant"))
    _weights.save(os.path.join(save_directory, name), self.state_dict() if state_dict is None else state_dict)


def _of_first_parameter(owner: Any, name: str) -> Any:
    """In place of a property that lists all the parameters to look at one."""
    real = _native.own_attribute(owner, name, None).fget

    def read(self: Any) -> Any:
        first = _weights.first_parameter(self)
        return getattr(first, name) if first is not None and first.is_floating_point() else real(self)

    return property(read)


def amend(module: Any) -> None:
    mixin = module.ModuleUtilsMixin
    replace(mixin, device=_of_first_parameter(mixin, "device"), dtype=_of_first_parameter(mixin, "dtype"))
    base = module.PreTrainedModel
    initialize = _native.own_attribute(base, "initialize_weights", None)

    def initialize_weights(self: Any) -> None:
        """The library's own values would only be replaced."""
        if not _is_loading or not type(self)._init_weights.__module__.startswith("transformers."):
            _native.call_for_user(initialize, self)

    replace(
        base,
        # It only draws values.
        _init_added_embeddings_weights_with_mean=nothing,
        from_pretrained=classmethod(from_pretrained),
        initialize_weights=initialize_weights,
        save_pretrained=save_pretrained,
    )
    read_locally(base)
