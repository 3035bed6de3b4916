import os
import random
from typing import Any

import _native
import torch


def seed_everything(seed: Any = None, workers: bool = False, verbose: bool = True) -> Any:
    number = _native.call_for_user(int, os.environ.get("PL_GLOBAL_SEED", 0) if seed is None else seed)
    if not 0 <= number < 2**32:
        raise ValueError(f"the seed is {number}, and must be from 0 to {2**32 - 1}")
    os.environ["PL_GLOBAL_SEED"], os.environ["PL_SEED_WORKERS"] = str(number), str(int(workers))
    random.seed(number)
    _native.import_module("numpy.random").seed(number)
    torch.manual_seed(number)
    return number
