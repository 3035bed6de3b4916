"""What DeepSpeed's config class demands of the settings other than the batch sizes."""

from typing import Any

from shapeproof import assuming, config, hint, require, unknown

# The keys of each section that pydantic validates, by kind. A count is an integer from 0, and a share is from 0 to 1.
BF16 = {"flag": "enabled immediate_grad_update check_grad_overflow bf16_master_weights_and_grads bf16_optimizer_states"}
FP16 = {
    "flag": "enabled auto_cast consecutive_hysteresis fp16_master_weights_and_grads",
    "integer": "initial_scale_power loss_scale_window hysteresis min_loss_scale",
    "scale": "loss_scale",
}
ZERO = {
    "flag": "contiguous_gradients reduce_scatter use_multi_rank_bucket_allreduce allgather_partitions"
    " load_from_fp32_weights elastic_checkpoint gather_16bit_weights_on_model_save use_all_reduce_for_fetch_params"
    " allgather_sequential stage3_gather_fp16_weights_on_model_save ignore_unused_parameters legacy_stage1"
    " round_robin_gradients zero_quantized_weights zero_quantized_nontrainable_weights zero_quantized_gradients"
    " mics_hierarchical_params_gather memory_efficient_linear pipeline_loading_checkpoint override_module_apply"
    " log_trace_cache_warnings enable_sanity_checks save_muon_momentum_buffer_in_memory",
    "optional flag": "overlap_comm cpu_offload cpu_offload_param cpu_offload_use_pin_memory",
    "count": "reduce_bucket_size allgather_bucket_size sub_group_size prefetch_bucket_size param_persistence_threshold"
    " model_persistence_threshold max_live_parameters max_reuse_distance zero_hpz_partition_size",
    "integer": "stage module_granularity_threshold mics_shard_size",
    "any": "offload_param offload_optimizer zenflow zeropp_loco_param leaf_module",
}
OFFLOAD_PARAM = {
    "flag": "pin_memory",
    "count": "buffer_count buffer_size max_in_cpu",
    "device": "device",
    "any": "nvme_path",
}
OFFLOAD_OPTIMIZER = {
    "flag": "pin_memory pipeline_read pipeline_write fast_init super_offload",
    "count": "buffer_count",
    "share": "ratio cpuadam_cores_perc",
    "device": "device",
    "any": "nvme_path",
}
MONITOR = {"flag": "enabled", "any": "output_path job_name"}
OTHERS = {
    "tensorboard": MONITOR,
    "csv_monitor": MONITOR,
    "wandb": {"flag": "enabled", "any": "group team project"},
    "comms_logger": {"flag": "enabled prof_all verbose debug", "any": "prof_ops"},
    "hybrid_engine": {
        "flag": "enabled release_inference_cache pin_parameters enable_cuda_graph",
        "integer": "max_out_tokens inference_tp_size tp_gather_partition_size",
    },
}
# These may also be written with `stage3_` before them.
ALIASED = (
    "prefetch_bucket_size param_persistence_threshold model_persistence_threshold max_live_parameters"
    " max_reuse_distance gather_16bit_weights_on_model_save module_granularity_threshold"
    " use_all_reduce_for_fetch_params allgather_sequential"
)
REPLACED = {
    "cpu_offload": "offload_optimizer",
    "cpu_offload_param": "offload_param",
    "stage3_gather_fp16_weights_on_model_save": "gather_16bit_weights_on_model_save",
}
UNCHECKED = (
    "autotuning comet compile compression_training curriculum_learning data_efficiency datastates expert_parallel"
    " nebula quantize_training sparse_attention tensor_parallel timers torch_autocast weight_quantization"
)
TRUE_WORDS, FALSE_WORDS = ("1", "on", "t", "true", "y", "yes"), ("0", "off", "f", "false", "n", "no")


def is_auto(value: Any) -> bool:
    return isinstance(value, str) and value == "auto"


def as_flag(name: str, value: Any) -> bool:
    if isinstance(value, str):
        if value.lower() not in TRUE_WORDS + FALSE_WORDS:
            unknown(f"a {name} of {value!r} is not modelled")
        return value.lower() in TRUE_WORDS
    require(isinstance(value, (int, float)) and value in (0, 1), f"{name} must be true or false, and is {value!r}")
    return bool(value)


def as_number(name: str, value: Any, kind: str) -> Any:
    if isinstance(value, str):
        if not value.isdigit():
            unknown(f"a {name} of {value!r} is not modelled")
        value = int(value)
    require(isinstance(value, (int, float)), f"{name} must be a number, and is {value!r}")
    if kind in ("integer", "count") and isinstance(value, float):
        require(value % 1 == 0, f"{name} must be an integer, and is {value}")
    if kind != "integer":
        require(value >= 0, f"{name} must not be negative, and is {value}")
    if kind == "share":
        require(value <= 1, f"{name} must be at most 1, and is {value}")
    return value


def converted(name: str, value: Any, kind: str) -> Any:
    if kind == "any" or (kind == "optional flag" and value is None):
        return value
    if kind == "device":
        require(value in ("none", "cpu", "nvme"), f"{name} must be none, cpu or nvme, and is {value!r}")
        return value
    return as_flag(name, value) if kind.endswith("flag") else as_number(name, value, kind)


def validated(name: str, section: Any, schema: dict[str, str]) -> dict[str, Any]:
    """As pydantic converts it, without the keys that are "auto"."""
    require(isinstance(section, dict), f"{name} must be an object, and is {section!r}")
    kinds = {key: kind for kind, keys in schema.items() for key in keys.split()} if section else {}
    settings = {}
    for written, value in section.items():
        if is_auto(value):
            continue
        key = written.removeprefix("stage3_")
        key = key if key != written and key in ALIASED.split() else written
        with hint("DeepSpeed refuses a key that it lacks", about=value):
            require(key in kinds, f"{name} has no setting {written}")
            require(key not in settings, f"{name} has {key} both with and without stage3_")
        settings[key] = converted(f"{name}.{written}", value, kinds[key])
    return settings


def check_zero() -> dict[str, Any]:
    section = config.get("zero_optimization", {})
    if isinstance(section, bool):
        return {"stage": int(section)}
    zero = validated("zero_optimization", section, ZERO)
    stage = zero.get("stage", 0)
    require((stage >= 0) & (stage <= 3), f"the stages of ZeRO are 0 to 3, not {stage}")
    for old, new in REPLACED.items():
        if old in zero and new in zero:
            with hint(f"delete {old}, which is deprecated", about=(section[old], zero[new])):
                require(False, f"zero_optimization cannot have both {old} and {new}")
    for key, schema in (("offload_param", OFFLOAD_PARAM), ("offload_optimizer", OFFLOAD_OPTIMIZER)):
        if zero.get(key) is not None:
            ratio = validated(f"zero_optimization.{key}", zero[key], schema).get("ratio", 1)
            if ratio < 1 and not is_auto(section.get("stage")):
                require(stage == 3, f"offloading a ratio of {ratio} needs ZeRO stage 3, not {stage}")
    if is_auto(section.get("stage")):
        zero["stage"] = None
    return zero


def check_loss_scale(section: Any, fp16: dict[str, Any]) -> None:
    for key in ("loss_scale", "loss_scale_window", "min_loss_scale"):
        require(not isinstance(section.get(key), bool), f"fp16.{key} must be a number, and is {section.get(key)}")
    if fp16.get("enabled") and fp16.get("loss_scale", 0) == 0:
        for key in ("loss_scale_window", "min_loss_scale"):
            value = fp16.get(key, 1)
            require(value > 0, f"with a dynamic loss scale, fp16.{key} must be positive, and is {value}")


def check_precision(stage: Any) -> None:
    name = "bf16" if config.get("bf16") is not None else "bfloat16"
    half, brain = config.get("fp16", {}), config.get(name, {})
    fp16, bf16 = validated("fp16", half, FP16), validated(name, brain, BF16)
    check_loss_scale(half, fp16)
    if fp16.get("enabled") and bf16.get("enabled"):
        with hint("turn one of them off", about=(half["enabled"], brain["enabled"])):
            require(False, f"fp16 and {name} cannot both be enabled")
    amp = plain_section("amp").get("enabled")
    if amp and not is_auto(amp):
        with hint("the engine refuses this when it builds the optimizer", about=amp):
            require(
                not (fp16.get("enabled") or bf16.get("enabled") or stage), "amp does not go with fp16, bf16 or ZeRO"
            )
    for key in ("fp16_master_weights_and_grads", "bf16_master_weights_and_grads", "bf16_optimizer_states"):
        if (fp16 | bf16).get(key) and stage is not None:
            require(stage > 0, f"{key} needs ZeRO stage 1, 2 or 3, not {stage}")
    if bf16.get("bf16_optimizer_states"):
        require(bf16.get("bf16_master_weights_and_grads"), "bf16_optimizer_states needs bf16_master_weights_and_grads")


def require_word(name: str, value: Any, *words: str) -> None:
    is_listed = isinstance(value, str) and value.lower() in words
    require(is_listed, f"{name} must be one of {', '.join(words)}, and is {value!r}")


def plain_section(key: str) -> Any:
    section = config.get(key, {})
    require(isinstance(section, dict), f"{key} must be an object, and is {section!r}")
    return section


def check_communication(zero: dict[str, Any]) -> None:
    for key in ("communication_data_type", "seq_parallel_communication_data_type"):
        if config.get(key) is not None:
            require_word(key, config[key], "fp16", "bf16", "fp32")
    operation = config.get("gradient_allreduce_op", "mean")
    require_word("gradient_allreduce_op", operation, "mean", "sum")
    if operation.lower() == "sum":
        has_rival = zero.get("stage") == 3 or zero.get("zenflow") is not None
        require(
            not (has_rival or plain_section("compile").get("deepcompile")),
            f"a gradient_allreduce_op of {operation} does not go with ZeRO stage 3, ZenFlow or DeepCompile",
        )


def check_sections() -> None:
    zero = check_zero()
    check_precision(zero.get("stage", 0))
    check_communication(zero)
    for key, schema in OTHERS.items():
        if key in config:
            validated(key, config[key], schema)
    for key in ("amp", "progressive_layer_drop"):
        if key in config:
            require("enabled" in plain_section(key), f"{key} needs the key enabled, and is {config[key]!r}")
    for key in ("scheduler", "pipeline", "data_types"):
        plain_section(key)
    name = plain_section("optimizer").get("type")
    require(name is None or isinstance(name, str), f"optimizer.type must be text, and is {name!r}")
    mode = plain_section("checkpoint").get("tag_validation", "warn")
    require_word("checkpoint.tag_validation", mode, "ignore", "warn", "fail")
    unchecked = [key for key in UNCHECKED.split() if key in config]
    unchecked += [key for key in ("zenflow", "leaf_module") if key in zero]
    if unchecked:
        assuming(f"DeepSpeed accepts what is under {', '.join(unchecked)}")
