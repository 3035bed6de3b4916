"""Random DeepSpeed settings."""

import random
from typing import Any

FLAGS = [True, True, False, "auto", "true", "False", 1, 2, None]
COUNTS = [0, 1, 1000, 5e8, "auto", "16", 0.5, -1, True, None]
OFFLOADS = [None, {}, {"device": "cpu", "pin_memory": True}, {"device": "gpu"}, {"ratio": 0.5}, {"ratio": 2}, "cpu"]
# The values to draw from, by dotted key.
SETTINGS: dict[str, list[Any]] = {
    **dict.fromkeys(("fp16.enabled", "bf16.enabled", "bfloat16.enabled", "bf16.enable"), FLAGS),
    **dict.fromkeys(("fp16.fp16_master_weights_and_grads", "bf16.bf16_master_weights_and_grads"), FLAGS),
    **dict.fromkeys(("bf16.bf16_optimizer_states", "tensorboard.enabled", "wandb.name", "amp.opt_level"), FLAGS),
    **dict.fromkeys(("fp16.loss_scale", "fp16.loss_scale_window", "fp16.min_loss_scale", "fp16.hysteresis"), COUNTS),
    **{f"zero_optimization.{key}": FLAGS for key in ("overlap_comm", "cpu_offload", "cpu_offload_param", "overlap")},
    **{
        f"zero_optimization.{key}_weights_on_model_save": FLAGS for key in ("stage3_gather_16bit", "stage3_gather_fp16")
    },
    **{
        f"zero_optimization.{key}_bucket_size": COUNTS
        for key in ("reduce", "prefetch", "stage3_prefetch", "stage3_reduce")
    },
    **{f"zero_optimization.offload_{key}": OFFLOADS for key in ("param", "optimizer")},
    "zero_optimization.stage": [0, 2, 3, 3, 4, -1, "2", 2.0, True, None],
    "amp.enabled": [False, "auto"],  # It is the engine that refuses True, and that is not run.
    "communication_data_type": ["fp32", "BF16", "float16", None],
    "gradient_allreduce_op": ["sum", "Mean", "max", None],
    "checkpoint.tag_validation": ["Warn", "never"],
    "optimizer.type": ["Adam", None, 1],
    "hybrid_engine.max_out_tokens": COUNTS,
}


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
    if rng.random() < 0.5:
        config |= fitting
        for key in rng.sample(list(SETTINGS), rng.randint(1, 3)):
            section, _, name = key.rpartition(".")
            (config.setdefault(section, {}) if section else config)[name] = rng.choice(SETTINGS[key])
    return config, {"gpus": gpus}
