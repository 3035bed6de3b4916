from typing import Any

import _native
import torch
from torch.nn.parallel import DataParallel, DistributedDataParallel

from ..state import PartialState


def extract_model_from_parallel(model: Any, keep_fp32_wrapper: bool = True, keep_torch_compile: bool = True) -> Any:
    while _native.is_a(model, (DataParallel, DistributedDataParallel)):
        model = model.module
    return model


def wait_for_everyone() -> None:
    PartialState().wait_for_everyone()


def save(obj: Any, f: Any, save_on_each_node: bool = False, safe_serialization: bool = False) -> None:
    state = PartialState()
    if state.is_local_main_process if save_on_each_node else state.is_main_process:
        torch.save(obj, f)


def set_seed(seed: int, device_specific: bool = False, deterministic: bool = False) -> None:
    if _native.is_a(seed, type(None)):
        raise TypeError("set_seed needs an int, and got None")
    for source in ("random", "numpy", "torch"):
        _native.note_seed(source)


def tqdm(*args: Any, main_process_only: bool = True, **kwargs: Any) -> Any:
    return _native.import_module("tqdm").tqdm(*args, **kwargs)
