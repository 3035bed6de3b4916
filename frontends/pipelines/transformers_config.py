"""Reads a config.json as the config classes of transformers do."""

from typing import Any

from shapeproof import assuming, config, hint, require, unknown

# These reshape single layers or the cache, or put another config in this one's place.
UNMODELLED_KEYS = (
    "configuration_files",
    "decoder",
    "embed_dim",
    "generator",
    "mlp_layer_types",
    "num_kv_shared_layers",
    "per_layer_config",
    "text_config",
    "text_encoder",
)
ELEMENTWISE_ACTIVATIONS = (
    "gelu gelu_10 gelu_accurate gelu_fast gelu_new gelu_python gelu_python_tanh gelu_pytorch_tanh hardswish laplace"
    " leaky_relu linear mish quick_gelu relu relu2 relu6 sigmoid silu sqrtsoftplus swish tanh"
)


def is_integer(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def optional_integer(key: str, default: int | None = None) -> Any:
    value = config.get(key, default)
    require(value is None or is_integer(value), f"{key} must be an integer, and is {value!r}")
    return value


def optional_size(key: str, default: int | None = None, least: int = 0) -> Any:
    value = optional_integer(key, default)
    if value is not None and value < least:
        unknown(f"a {key} of {value} is not modelled")
    return value


def size(key: str, default: int, *aliases: str, least: int = 0) -> Any:
    """An alias overrides the key itself, and of two aliases the later in the file wins."""
    require(config.get(key, default) is not None, f"{key} must be an integer, and is null")
    value = optional_size(key, default, least)
    for name in config if aliases else ():
        if name in aliases:
            value = undeclared_size(name, default, least)
    return value


def undeclared_size(key: str, default: Any, least: int = 0) -> Any:
    """A key that the model reads although the config class does not declare it, and so does not check its type."""
    value = config.get(key, default)
    if key in config and not (is_integer(value) and value >= least):
        unknown(f"a {key} of {value!r} is not modelled")
    return value


def flag(key: str, default: bool = False) -> Any:
    value = config.get(key, default)
    require(isinstance(value, bool), f"{key} must be true or false, and is {value!r}")
    return value


def depth(key: str, default: int, *aliases: str) -> Any:
    """The number of layers, which layer_types must match even in a family that has no use for the list."""
    layers = size(key, default, *aliases, least=1)
    kinds = layer_types()
    if kinds is not None:
        with hint("without layer_types, a family that needs the list makes its own", about=kinds):
            require(len(kinds) == layers, f"there are {layers} layers, but layer_types lists {len(kinds)}")
    return layers


def layer_types() -> Any:
    kinds = config.get("layer_types")
    if kinds is not None and not isinstance(kinds, list):
        unknown(f"a layer_types of {kinds!r} is not modelled")
    return kinds


def check_cache(window: Any) -> None:
    """The key-value cache follows layer_types, whatever the model does."""
    for kind in layer_types() or ():
        if kind != "full_attention" and (kind != "sliding_attention" or window is None):
            unknown(f"the layer type {kind} is not modelled here")


def check_activation(name: Any) -> None:
    if name not in ELEMENTWISE_ACTIVATIONS.split():
        unknown(f"the activation {name} is not modelled")


def task(prefix: str, *suffixes: str) -> str:
    """How the name of the class in `architectures` ends. The first suffix is the default."""
    names = config.get("architectures") or [prefix + suffixes[0]]
    for suffix in suffixes:
        if names == [prefix + suffix]:
            return suffix
    unknown(f"the architectures {names} are not modelled")


def labels() -> Any:
    names = config.get("id2label")
    return undeclared_size("num_labels", 2 if names is None else len(names))


def check_common_keys() -> None:
    for key in UNMODELLED_KEYS:
        if config.get(key) is not None:
            unknown(f"{key} is not modelled, and is {config[key]!r}")
    is_seq2seq = config["model_type"] in ("t5", "whisper")
    if flag("is_encoder_decoder", is_seq2seq) != is_seq2seq and config.get("architectures") != ["T5EncoderModel"]:
        unknown(f"is_encoder_decoder {config['is_encoder_decoder']} is not modelled for {config['model_type']}")
    if config.get("auto_map"):
        assuming("it is loaded without trust_remote_code")

    names = config.get("id2label")
    if names is not None and not isinstance(names, dict):
        require(False, f"id2label must be an object, and is {names!r}")
    count = labels() if names is None else len(names)
    if config.get("problem_type") == "single_label_classification":
        with hint("a single output goes with the problem_type regression", about=(config["problem_type"], names)):
            require(count != 1, "single_label_classification needs more than one label")


def check_run_options() -> None:
    """These bring further ways to fail. What fails without them fails with them too, so this comes last."""
    if config.get("return_dict", True) is not True:
        unknown(f"return_dict {config['return_dict']} is not modelled, and many classes fail with it")
    if config.get("quantization_config") is not None:
        unknown("quantization_config is not modelled; without it, the model runs")
    for key in ("attn_implementation", "_attn_implementation"):
        if config.get(key) not in (None, "eager", "sdpa"):
            unknown(f"the attention kernel {config[key]} is not modelled; with sdpa, the model runs")
