"""The weights in a folder of Hugging Face's layout. Only their names, types and shapes are read."""

import json
from typing import Any

import _filesystem
import _native
import _stored
import torch

from ._hub import has_file

_saved = _native.import_module("torch._saved_tensors")
_devices = _native.import_module("torch._devices")

#: For each name, a type and a shape.
Headers = dict[str, tuple[Any, tuple[int, ...]]]
# What only says how a file is fetched or read.
_WITHOUT_EFFECT = (
    "_commit_hash _fast_init _from_auto _from_pipeline adapter_kwargs cache_dir disable_mmap force_download from_flax"
    " from_tf local_files_only low_cpu_mem_usage max_memory mirror offload_buffers offload_folder offload_state_dict"
    " proxies resume_download revision token tqdm_class trust_remote_code use_auth_token use_flashpack use_safetensors"
    " weights_only"
)


def drop_plumbing(options: dict[str, Any], unmodelled: str) -> None:
    for name in _WITHOUT_EFFECT.split():
        options.pop(name, None)
    for name in unmodelled.split():
        if options.pop(name, None):
            _native.give_up(f"from_pretrained() with {name} is not modelled")


def _headers_in(file: str) -> Headers | None:
    stored = _stored.load(file)
    if stored is not None and stored.kind == "pretrained":
        return {name: (dtype, shape) for name, dtype, shape in stored.value}
    place = "" if stored else _saved.place_of_checkpoint(file)
    if place and file.endswith(".safetensors"):
        return {name: (_saved.type_named(kind), shape) for name, kind, shape, _ in _native.read_safetensors(place)}
    if not place and stored is None:
        return None
    load = _native.import_module("safetensors.torch").load_file if file.endswith(".safetensors") else torch.load
    return {name: (tensor.dtype, tensor.shape) for name, tensor in load(file, "cpu").items()}


def of_variant(name: str, variant: str | None) -> str:
    return name.replace(".", f".{variant}.") if variant else name


def _shards_in(folder: str, name: str) -> list[str]:
    if has_file(folder, name):
        return [name]
    if not has_file(folder, f"{name}.index.json"):
        return []
    with open(f"{folder}/{name}.index.json") as index:
        return sorted(set(json.load(index)["weight_map"].values()))


def stored_in(folder: str, names: tuple[str, ...], variant: str | None) -> Headers:
    """Of the first of these files that is there, whole or in shards. What is not at hand is assumed to fit."""
    for name in names:
        shards = _shards_in(folder, of_variant(name, variant))
        parts = [_headers_in(f"{folder}/{shard}") if has_file(folder, shard) else None for shard in shards]
        if parts:
            break
    if not parts or None in parts:
        _native.assuming("the weights that are not here fit the model")
    return {name: header for part in parts for name, header in (part or {}).items()}


def require_fit(model: Any, name: str, own: Any, shape: tuple[int, ...]) -> None:
    """Each axis is compared apart, so that only the settings behind the wrong one are blamed."""
    if len(shape) != own.ndim or any(size != stored for size, stored in zip(own.shape, shape, strict=True)):
        raise RuntimeError(
            f"the weights do not fit the {type(model).__name__}: '{name}' has shape {[*shape]} in them, and "
            f"{[*own.shape]} in the model; ignore_mismatched_sizes=True initialises it at random"
        )


def first_parameter(module: Any) -> Any:
    """Without a walk through all the rest. None if there is none."""
    for _, parameter in module._nn_members("parameter"):
        return parameter
    for _, child in module._nn_members("module"):
        if (found := first_parameter(child)) is not None:
            return found
    return None


def made_in(dtype: Any, make: Any, /, *args: Any, **options: Any) -> Any:
    return _native.import_module("torch._modes").Switch(default_type=dtype).run(make, *args, **options)


def as_loaded(model: Any, kept_in_float32: list[str]) -> Any:
    for name, tensor in model.state_dict(keep_vars=True).items() if kept_in_float32 else ():
        if tensor.is_floating_point() and any([part in name for part in kept_in_float32]):
            tensor.data = tensor.data.float()
    _native.import_module("torch.nn._loading").fill_with_data(model)
    return model.eval()


def place(model: Any, device_map: Any) -> None:
    if device_map is None:
        return
    targets = {*device_map.values()} if isinstance(device_map, dict) else {device_map}
    if len(targets) > 1 or "disk" in targets:
        _native.give_up("a model that is spread by a device_map of its own is not modelled")
    [target] = targets
    if target not in ("auto", "balanced", "balanced_low_0", "sequential"):
        model.to(target)
    elif _devices.has_cuda():
        # With several GPUs, hooks bring each layer's inputs to wherever it lies.
        model.to(_devices.device_numbered(_devices.ANYWHERE if _devices.gpu_count() > 1 else 0))


def save(file: str, state: dict[str, Any]) -> None:
    """Only `stored_in` reads it back, since the libraries rename and drop tensors as they write them."""
    _stored.save(file, "pretrained", tuple([(name, tensor.dtype, tensor.shape) for name, tensor in state.items()]))


def prepare_folder(folder: Any, options: dict[str, Any]) -> bool:
    """False if it is a file, of which the libraries only warn."""
    import os

    if options.get("push_to_hub"):
        _native.give_up("pushing to the Hub is not modelled")
    place = _filesystem.place_of(folder)
    found = None if place is None else _filesystem.find(place)
    if not _filesystem.is_missing(found) and not _filesystem.is_folder(found):
        return False
    os.makedirs(folder, exist_ok=True)
    return True
