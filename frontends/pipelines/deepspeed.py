"""DeepSpeed: the arithmetic between the total batch, the micro batch, the accumulation steps and the GPUs.

Models DeepSpeed 0.19.6, and how the Trainer of transformers 5.27.1 with accelerate 1.16.0 completes its config.
"""

from typing import Any

from deepspeed_sections import check_sections

from shapeproof import assuming, config, dim, hint, is_declared, require, unknown, warn

TOTAL, MICRO, STEPS = "train_batch_size", "train_micro_batch_size_per_gpu", "gradient_accumulation_steps"

gpus = dim("gpus", 1, 16384, about="processes; with model or pipeline parallelism, data-parallel replicas")
launcher_micro = dim("micro_batch", optional=True, about="the Trainer's per_device_train_batch_size")
launcher_steps = dim("accumulation", optional=True, about="the Trainer's gradient_accumulation_steps")


def is_auto(key: str) -> bool:
    return isinstance(config.get(key), str) and config[key] == "auto"


def setting(key: str, launcher: int | None = None) -> Any:
    """None where it is left to be derived. An "auto" that nothing pins is as free as that."""
    value = config.get(key)
    if value is None or is_auto(key):
        return None if value is None else launcher
    require(not (isinstance(value, str) and value.isdigit()), f"{key} must be a number, and is the text {value!r}")
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        unknown(f"a {key} of {value!r} is not modelled")
    require(value > 0, f"{key} must be positive, and is {value}")
    if launcher is not None:
        with hint('with "auto" here, the two cannot differ'):
            require(value == launcher, f"{key} is {value}, but the Trainer has {launcher}")
    return int(value) if isinstance(value, float) and value == int(value) else value


def data_parallel_size() -> Any:
    if "sequence_parallel_size" not in config:
        return gpus
    group = config["sequence_parallel_size"]
    if not isinstance(group, int) or group < 1:
        unknown(f"a sequence_parallel_size of {group!r} is not modelled")
    if group > 1 and is_auto(TOTAL):
        unknown(f'a {TOTAL} of "auto" with a sequence_parallel_size of {group} is not modelled')
    assuming("DeepSpeed gets the config as a dict, since with a path it overlooks sequence_parallel_size")
    if "data_parallel_size" in config and config["data_parallel_size"] * group != gpus:
        unknown(f"a mesh of {config['data_parallel_size']} x {group} on {gpus} GPUs is not modelled")
    if gpus % group == 0:
        return gpus // group
    warn(True, f"{gpus} GPUs do not form whole groups of sequence_parallel_size {group}")
    return gpus / group


def is_multiple(total: Any, micro: Any, steps: Any, replicas: Any) -> Any:
    """DeepSpeed derives the missing one of `micro` and `steps` by floor division, and then multiplies back."""
    given = steps if micro is None else micro
    if all(isinstance(size, int) for size in (total, given, replicas)):
        return total % (given * replicas) == 0
    derived = total // replicas // steps if micro is None else total // micro // replicas
    return total == given * derived * replicas


def check_total(total: Any, micro: Any, steps: Any, replicas: Any) -> None:
    factors = f"{replicas} GPUs"
    if steps is not None:
        factors = f"{steps} steps x {factors}"
    if micro is not None:
        factors = f"a micro batch of {micro} x {factors}"
    if micro is None or steps is None:
        fits = is_multiple(total, micro, 1 if steps is None else steps, replicas)
        require(fits, f"{TOTAL} {total} is not a multiple of {factors}")
    else:
        product = micro * steps * replicas
        require(total == product, f"{TOTAL} is {total}, but {factors} makes {product}")


def check_under_trainer(total: Any, micro: Any, steps: Any, replicas: Any) -> None:
    """The Trainer fills in and compares only the keys that are there, and accelerate makes absent steps 1."""
    require("zero_optimization" in config, "the Trainer needs a zero_optimization section, if only with stage 0")
    if STEPS in config and config[STEPS] is None:
        unknown(f"a {STEPS} of null is not modelled under the Trainer")
    own_micro = micro if launcher_micro is None else launcher_micro
    own_steps = steps if launcher_steps is None else launcher_steps
    if total is not None:
        check_total(total, own_micro, own_steps, replicas)
    if STEPS in config:
        return
    if launcher_steps is None:
        if total is not None and config.get(MICRO) is not None:
            check_total(total, own_micro, 1, replicas)
        return
    with hint(f'add "{STEPS}": "auto"', about=(config.get(TOTAL), config.get(MICRO))):
        message = f"without {STEPS}, DeepSpeed gets 1, but the Trainer has {launcher_steps}"
        if config.get(TOTAL) is not None and config.get(MICRO) is not None:
            require(launcher_steps == 1, f"{message}, so {TOTAL} does not add up")
        warn(launcher_steps != 1, message)


def section(key: str) -> Any:
    value = config.get(key, {})
    if not isinstance(value, dict):
        unknown(f"a {key} of {value!r} is not modelled")
    return value


check_sections()
if section("elasticity").get("enabled"):
    unknown("with elasticity, DeepSpeed chooses the batch sizes itself, which is not modelled")
if section("tensor_parallel").get("autotp_size", 0) not in (0, 1):
    assuming("the engine keeps the sizes that it derives before it applies autotp_size")

if config.get(TOTAL) is None and config.get(MICRO) is None:
    if not is_declared("gpus"):
        unknown(f"without {TOTAL} or {MICRO}, this is a template for a launcher; declare gpus to check it as it stands")
    require(False, f"DeepSpeed needs {TOTAL} or {MICRO}")

total, micro, steps = setting(TOTAL), setting(MICRO, launcher_micro), setting(STEPS, launcher_steps)
if any(map(is_auto, (TOTAL, MICRO, STEPS))):
    assuming('a launcher replaces each "auto" with a size that fits')
replicas = data_parallel_size()
if launcher_micro is not None or launcher_steps is not None:
    check_under_trainer(total, micro, steps, replicas)
elif total is not None:
    check_total(total, micro, steps, replicas)
