"""The layers that only hold the arguments of a function. Each class is made on first use."""

from typing import Any

import _native

from .._arguments import MISSING, bound
from .._tensor import Tensor
from . import functional as F
from .module import Module

_LOSS = {"size_average": None, "reduce": None, "reduction": "mean"}
_INPLACE = {"inplace": False}
_TARGET = {"size": None, "scale_factor": None}
_PATCHES = {"kernel_size": MISSING, "dilation": 1, "padding": 0, "stride": 1}

# For each layer, its function and the parameters of its constructor, in order.
_LAYERS: dict[str, tuple[Any, dict[str, Any]]] = {
    "CELU": ("celu", {"alpha": 1.0, **_INPLACE}),
    "ELU": ("elu", {"alpha": 1.0, **_INPLACE}),
    "GELU": ("gelu", {"approximate": "none"}),
    "GLU": ("glu", {"dim": -1}),
    "Hardsigmoid": ("hardsigmoid", _INPLACE),
    "Hardswish": ("hardswish", _INPLACE),
    "Hardtanh": ("hardtanh", {"min_val": -1.0, "max_val": 1.0, **_INPLACE}),
    "LeakyReLU": ("leaky_relu", {"negative_slope": 0.01, **_INPLACE}),
    "LogSigmoid": ("logsigmoid", {}),
    "LogSoftmax": ("log_softmax", {"dim": None}),
    "Mish": ("mish", _INPLACE),
    "ReLU": ("relu", _INPLACE),
    "ReLU6": ("relu6", _INPLACE),
    "SELU": ("selu", _INPLACE),
    "SiLU": ("silu", _INPLACE),
    "Sigmoid": ("sigmoid", {}),
    "Softmax": ("softmax", {"dim": None}),
    "Softplus": ("softplus", {"beta": 1.0, "threshold": 20.0}),
    "Tanh": ("tanh", {}),
    "Hardshrink": ("hardshrink", {"lambd": 0.5}),
    "Softmin": ("softmin", {"dim": None}),
    "Softsign": ("softsign", {}),
    "Tanhshrink": ("tanhshrink", {}),
    "Threshold": ("threshold", {"threshold": MISSING, "value": MISSING, **_INPLACE}),
    "ChannelShuffle": ("channel_shuffle", {"groups": MISSING}),
    "CosineSimilarity": ("cosine_similarity", {"dim": 1, "eps": 1e-8}),
    "Fold": ("fold", {"output_size": MISSING, **_PATCHES}),
    "Unfold": ("unfold", _PATCHES),
    "LocalResponseNorm": ("local_response_norm", {"size": MISSING, "alpha": 1e-4, "beta": 0.75, "k": 1.0}),
    "PixelUnshuffle": ("pixel_unshuffle", {"downscale_factor": MISSING}),
    "PixelShuffle": ("pixel_shuffle", {"upscale_factor": MISSING}),
    "Upsample": ("interpolate", {**_TARGET, "mode": "nearest", "align_corners": None, "recompute_scale_factor": None}),
    "UpsamplingNearest2d": (lambda input, **target: F.interpolate(input, **target), _TARGET),
    "UpsamplingBilinear2d": (lambda input, **target: F.interpolate(input, mode="bilinear", **target), _TARGET),
    "Flatten": (
        lambda input, start_dim=1, end_dim=-1: input.flatten(start_dim, end_dim),
        {"start_dim": 1, "end_dim": -1},
    ),
    "Unflatten": (
        lambda input, dim, unflattened_size: input.unflatten(dim, unflattened_size),
        {"dim": MISSING, "unflattened_size": MISSING},
    ),
    "L1Loss": ("l1_loss", _LOSS),
    "MSELoss": ("mse_loss", _LOSS),
    "SmoothL1Loss": ("smooth_l1_loss", {**_LOSS, "beta": 1.0}),
    "HuberLoss": ("huber_loss", {"reduction": "mean", "delta": 1.0}),
    "BCELoss": ("binary_cross_entropy", {"weight": None, **_LOSS}),
    "BCEWithLogitsLoss": ("binary_cross_entropy_with_logits", {"weight": None, **_LOSS, "pos_weight": None}),
    "NLLLoss": ("nll_loss", {"weight": None, "size_average": None, "ignore_index": -100, **_LOSS}),
    "CrossEntropyLoss": (
        "cross_entropy",
        {"weight": None, "size_average": None, "ignore_index": -100, **_LOSS, "label_smoothing": 0.0},
    ),
}
_WINDOW = {"kernel_size": MISSING, "stride": None, "padding": 0}
_POOLS = {
    "MaxPool": ("max_pool", {**_WINDOW, "dilation": 1, "return_indices": False, "ceil_mode": False}),
    "AvgPool": ("avg_pool", {**_WINDOW, "ceil_mode": False, "count_include_pad": True, "divisor_override": None}),
    "AdaptiveMaxPool": ("adaptive_max_pool", {"output_size": MISSING, "return_indices": False}),
    "AdaptiveAvgPool": ("adaptive_avg_pool", {"output_size": MISSING}),
}
_PADS = {
    "ZeroPad": "constant",
    "ConstantPad": "constant",
    "ReflectionPad": "reflect",
    "ReplicationPad": "replicate",
    "CircularPad": "circular",
}
_CLASSES: dict[str, Any] = {}


def _definition(name: str) -> Any:
    stem, ending = name[:-2], name[-2:]
    if ending in ("1d", "2d", "3d") and stem in _POOLS:
        function, defaults = _POOLS[stem]
        return function + ending, {
            key: defaults[key] for key in defaults if (name, key) != ("AvgPool1d", "divisor_override")
        }
    if ending in ("1d", "2d", "3d") and stem in _PADS:

        def pad(input: Any, padding: Any, value: Any = None) -> Any:
            return F.pad(input, padding, _PADS[stem], value)

        return pad, {"padding": MISSING, "value": MISSING} if stem == "ConstantPad" else {"padding": MISSING}
    return None


def _make_class(name: str, function: Any, defaults: dict[str, Any]) -> Any:
    class Layer(Module):
        __name__ = name
        _unmodelled = " align_corners max_val min_val mode name value "

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__()
            if name == "Hardtanh" and (len(args) > len(defaults) or "min_value" in kwargs or "max_value" in kwargs):
                _native.give_up("the old names of Hardtanh's bounds are not modelled")
            settings = bound(name, defaults, args, kwargs)
            if name == "Hardtanh":
                assert settings["max_val"] > settings["min_val"], "max_val must be greater than min_val"
            if name.startswith("Upsampl") and _native.is_a(settings["scale_factor"], list):
                raise TypeError(f"{name}() takes a tuple of scale factors, and not a list")
            for key in ("size_average", "reduce"):
                if _native.is_a(settings.get(key), Tensor) and settings[key].numel() != 1:
                    raise RuntimeError(f"{name}() got a tensor for {key}; it makes a layer, which takes the tensors")
            if "Pool" in name and "stride" in settings and settings["stride"] is None:
                settings["stride"] = settings["kernel_size"]
            if name[:-2] in _PADS and isinstance(settings["padding"], int):
                settings["padding"] = (settings["padding"],) * 2 * int(name[-2])
            for key, value in settings.items():
                if key in ("weight", "pos_weight"):
                    self.register_buffer(key, value)
                else:
                    _native.set_own(self, key, value)

        def forward(self, *inputs: Any) -> Any:
            if len(inputs) != (2 if name.endswith(("Loss", "Similarity")) else 1):
                raise TypeError(f"{name} cannot take {len(inputs)} inputs")
            return function(*inputs, **{key: getattr(self, key) for key in defaults})

    return Layer


def stateless_layer(name: str) -> Any:
    if name not in _CLASSES:
        definition = _LAYERS[name] if name in _LAYERS else _definition(name)
        if definition is None:
            return _native.unmodelled(f"torch.nn.{name}")
        function, defaults = definition
        _CLASSES[name] = _make_class(name, getattr(F, function) if isinstance(function, str) else function, defaults)
    return _CLASSES[name]
