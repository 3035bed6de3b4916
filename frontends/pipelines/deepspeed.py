"""DeepSpeed: the arithmetic between the total batch, the micro batch, the accumulation steps and the GPUs.

Models DeepSpeed 0.19.6, and how the Trainer of transformers 5.17.0 fills in "auto".
"""

from typing import Any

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
        return launcher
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


def section(key: str) -> Any:
    value = config.get(key, {})
    if not isinstance(value, dict):
        unknown(f"a {key} of {value!r} is not modelled")
    return value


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
if total is not None:
    check_total(total, micro, steps, replicas)
