"""Random DeepSpeed batch settings."""

import random
from typing import Any


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    gpus, micro, steps = rng.randint(1, 8), rng.randint(1, 4), rng.randint(1, 4)
    config: dict[str, Any] = {"zero_optimization": {"stage": 1}}
    fitting = {
        "train_batch_size": gpus * micro * steps,
        "train_micro_batch_size_per_gpu": micro,
        "gradient_accumulation_steps": steps,
    }
    for key, value in fitting.items():
        if rng.random() < 0.75:
            config[key] = rng.choice([value] * 8 + [rng.randint(1, 48)] * 3 + [float(value), None, 0, -value, 2.5])
    if rng.random() < 0.25:
        config["sequence_parallel_size"] = rng.randint(1, 4)
    return config, {"gpus": gpus}
