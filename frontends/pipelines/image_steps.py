"""Reads a torchvision transform from a config, in any of the three ways of naming a class and its arguments."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from shapeproof import is_known

# The key that names the class, and the key that holds its arguments: Hydra, Lightning CLI and latent-diffusion.
STYLES = {"_target_": None, "class_path": "init_args", "target": "params"}
CONTAINERS = ("Compose", "RandomApply", "RandomChoice", "RandomOrder")
V2_ONLY = (
    "GaussianNoise",
    "Identity",
    "JPEG",
    "RGB",
    "RandomChannelPermutation",
    "RandomPhotometricDistort",
    "ToDtype",
    "ToImage",
    "ToPureTensor",
)

# The arguments without a default that bear on shapes, in their positional order.
REQUIRED = {
    "CenterCrop": ["size"],
    "GaussianBlur": ["kernel_size"],
    "Normalize": ["mean", "std"],
    "Pad": ["padding"],
    "RandomCrop": ["size"],
    "RandomResizedCrop": ["size"],
    "RandomSolarize": ["threshold"],
    "Resize": ["size"],
    "ToDtype": ["dtype"],
} | {name: ["transforms"] for name in CONTAINERS}
INTEGERS = ("size", "max_size", "padding", "kernel_size", "num_output_channels")
NUMBERS = ("mean", "std", "p", "fill", "sigma", "threshold", "brightness", "contrast", "saturation", "hue")


class UncoveredError(Exception):
    """Nothing can be said about the list that holds this transform."""


@dataclass
class Step:
    name: str
    v2: bool
    args: dict[str, Any]
    children: list["Step"]


def class_key(node: Any) -> str | None:
    for key in STYLES:
        if isinstance(node, dict) and key in node and is_known(node[key]) and isinstance(node[key], str):
            return key
    return None


def class_path(node: Any) -> str:
    """The class that `node` builds, or "". Lightning CLI also takes the path alone."""
    if not is_known(node):
        return ""
    if isinstance(node, str):
        return node
    key = class_key(node)
    return "" if key is None else str(node[key])


def class_name(node: Any) -> str:
    return class_path(node).split(".")[-1]


def is_transform(node: Any) -> bool:
    return class_path(node).startswith("torchvision.transforms.")


def sibling(node: Any, name: str, args: dict[str, Any]) -> dict[str, Any]:
    """A config for the class `name`, in the style and namespace of the transform `node`."""
    key = class_key(node) or "_target_"
    namespace = "torchvision.transforms.v2" if ".v2." in class_path(node) else "torchvision.transforms"
    holder = STYLES[key]
    return {key: f"{namespace}.{name}"} | (args if holder is None else {holder: args})


def arguments(node: Any) -> dict[str, Any]:
    key = class_key(node)
    if key is None:
        return {}
    holder = STYLES[key]
    given = node if holder is None else node.get(holder)
    if not is_resolved(given):
        raise UncoveredError(f"{class_name(node)} has a value that could not be resolved")
    args = dict(given or {})
    names, positional = REQUIRED.get(class_name(node), []), args.pop("_args_", [])
    if len(positional) > len(names) or args.get("_partial_"):
        raise UncoveredError(f"{class_name(node)} with these positional arguments, or _partial_, is not covered")
    return args | dict(zip(names, positional, strict=False))


def is_resolved(value: Any) -> bool:
    if not is_known(value):
        return False
    if isinstance(value, dict):
        return all(is_resolved(item) for item in value.values())
    return not isinstance(value, list) or all(is_resolved(item) for item in value)


def from_text(value: Any) -> Any:
    """Lightning CLI parses numbers that reach it as text, as those from environment variables do."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if text.startswith("[") and text.endswith("]"):
        return [from_text(item) for item in text[1:-1].split(",")]
    if text.isdigit():
        return int(text)
    return float(text) if text.replace(".", "", 1).isdigit() else value


def numeric(step: str, key: str, value: Any) -> Any:
    value = from_text(value)
    kinds = (int,) if key in INTEGERS else (int, float)
    if value is not None and not all(isinstance(item, kinds) for item in as_list(value)):
        raise UncoveredError(f"this {key} of {step} is not covered")
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def dtype_name(value: Any) -> str:
    """Reads `torch.float32`, given as text or through `hydra.utils.get_object`."""
    name = str(value.get("path") if isinstance(value, dict) else value).split(".")[-1]
    if name == "uint8":
        return name
    if name in ("float", "float16", "float32", "float64", "bfloat16", "half", "double"):
        return "float"
    raise UncoveredError("only conversions to uint8 or to one floating-point type are covered")


def read_step(node: Any, covered: Collection[str]) -> Step:
    path, name = class_path(node), class_name(node)
    if path == "torch.nn.Identity":
        return Step(name, True, {}, [])
    v2 = ".v2." in path
    exists = v2 or name not in V2_ONLY
    if not (is_transform(node) and exists and (name in covered or name in CONTAINERS)):
        raise UncoveredError(f"{path or 'an entry that names no class'} is not covered")

    args = {key: numeric(name, key, arg) if key in INTEGERS + NUMBERS else arg for key, arg in arguments(node).items()}
    for key in REQUIRED.get(name, []):
        if key not in args or (args[key] is None and name != "Resize"):
            raise UncoveredError(f"{name} has no {key}")
    if name in ("ToDtype", "ConvertImageDtype"):
        args["dtype"] = dtype_name(args.get("dtype", "float32"))
    for key in ("expand", "mode"):
        if args.get(key):
            raise UncoveredError(f"{name} with {key} is not covered")

    children = read_steps(args["transforms"], covered) if name in CONTAINERS else []
    if name == "RandomOrder" and len(children) > 4:
        raise UncoveredError("RandomOrder of more than four transforms is not covered")
    return Step(name, v2, args, children)


def read_steps(nodes: Any, covered: Collection[str]) -> list[Step]:
    if not isinstance(nodes, list):
        raise UncoveredError("transforms that are not in a list are not covered")
    return [read_step(node, covered) for node in nodes]


def flattened(steps: list[Step]) -> list[Step]:
    return [inner for step in steps for inner in (flattened(step.children) if step.name in CONTAINERS else [step])]
