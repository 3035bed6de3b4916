"""Compares a model's parameters with the weights beside its config, as from_pretrained does.

That raises only for a tensor of the right name and another shape. Names here have `*` for a layer or an expert.
"""

from typing import Any

from torch import nn
from transformers_layers import Layout

from shapeproof import assuming, config, hint, require, unknown, warn

FLOATS = ("BF16", "F16", "F32", "F64", "F8_E4M3", "F8_E5M2")
LEGACY_RENAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}
# Older releases saved these, and none is a weight that the model uses.
LEFTOVERS = (
    ".attn.bias",
    ".crossattention.bias",
    ".masked_bias",
    ".position_ids",
    ".rotary_emb.inv_freq",
    ".EncDecAttention.relative_attention_bias.weight",
)


class Stored:
    """Tensors of one shape, whose names differ only in their layer or their expert."""

    def __init__(self, pattern: str, dtype: str, shape: Any, experts: int, files: dict[int, str]) -> None:
        self.pattern, self.dtype, self.shape, self.experts, self.files = pattern, dtype, shape, experts, files


class Wanted:
    """A parameter, in every layer that has it."""

    def __init__(self, name: str, shape: Any, stack: str | None, experts: Any = None) -> None:
        self.name, self.shape, self.stack, self.experts = name, shape, stack, experts
        self.stored: list[Stored] = []


def in_layer(pattern: str, layer: int) -> str:
    return pattern.replace("*", str(layer), 1)


def parameters(model: nn.Module, layout: Layout, is_per_expert: bool) -> dict[str, Wanted]:
    wanted = []
    for name, parameter in model.named_parameters():
        inner, shape = name.removeprefix(layout.prefix), tuple(parameter.shape)
        stack = next((stack for stack in layout.stacks if inner.startswith(f"{stack}.")), None)
        if stack is not None:
            name = f"{name.removesuffix(inner)}{stack}.*.{inner.removeprefix(f'{stack}.').partition('.')[2]}"
        owner, _, last = name.rpartition(".")
        if is_per_expert and last in layout.expert_parts:
            parts = layout.expert_parts[last]
            part_shape = (shape[1] // len(parts), shape[2])
            wanted += [Wanted(f"{owner}.*.{part}.weight", part_shape, stack, shape[0]) for part in parts]
        else:
            wanted.append(Wanted(name, shape, stack))
    return {one.name: one for one in wanted}


def destination(pattern: str, layout: Layout, wanted: dict[str, Wanted]) -> Wanted | None:
    """Either side may be the base model alone, whose names lack the prefix."""
    renamed = pattern
    for old, new in (layout.renames | LEGACY_RENAMES).items():
        if old in renamed:
            renamed = renamed.replace(old, new, 1)
    for name in (renamed, pattern):
        for spelling in (name.removeprefix(layout.prefix), layout.prefix + name, name):
            if spelling in wanted:
                return wanted[spelling]
    return None


def has_layer(wanted: Wanted, layout: Layout, layer: int) -> Any:
    if wanted.stack is None:
        return True
    exists = layer == 0 or layer < layout.stacks[wanted.stack]
    return exists and (layout.has is None or layout.has(wanted.name, layer))


def require_fit(wanted: Wanted, stored: Stored, layer: int, is_whole: bool) -> None:
    """Each axis is required apart, so that only the keys behind the wrong one are blamed."""
    name, file = in_layer(stored.pattern, layer), stored.files[layer]
    found = f"{name} in {file} has shape [{', '.join(map(str, stored.shape))}]"
    require(len(stored.shape) == len(wanted.shape), f"{found}, but the model's has rank {len(wanted.shape)}")
    for axis, size in enumerate(wanted.shape):
        require(size == stored.shape[axis], f"{found}, but the config makes axis {axis} of size {size}")
    if wanted.experts is not None:
        fits = wanted.experts == stored.experts if is_whole else wanted.experts >= stored.experts
        require(fits, f"{name} in {file} is stored for {stored.experts} experts, but the config has {wanted.experts}")


def compare(wanted: Wanted, layout: Layout, is_whole: bool) -> list[str]:
    """Returns the names that were left out as quantised."""
    quantised = []
    for stored in wanted.stored:
        layer = next((layer for layer in stored.files if has_layer(wanted, layout, layer)), None)
        if layer is not None and stored.dtype not in FLOATS:
            quantised.append(f"{in_layer(stored.pattern, layer)} of type {stored.dtype}")
        elif layer is not None:
            require_fit(wanted, stored, layer, is_whole)
    return quantised


def layers_held(wanted: list[Wanted]) -> set[int]:
    return {layer for one in wanted for stored in one.stored for layer in stored.files}


def warn_of_depth(checkpoint: str, stack: str, depth: Any, held: set[int], is_whole: bool) -> None:
    stored_depth = max(held, default=-1) + 1
    warn(
        depth < stored_depth,
        f"{checkpoint} has {stored_depth} layers in {stack}, but the config has {depth}; the rest are dropped",
    )
    if is_whole:
        absent = next(layer for layer in range(len(held) + 1) if layer not in held)
        warn(
            depth > absent,
            f"the config has {depth} layers, but {checkpoint} lacks {stack}.{absent}, which is initialised at random",
        )


def absent_names(wanted: dict[str, Wanted], layout: Layout, held: dict[str, set[int]]) -> list[str]:
    """One for each parameter that is absent, unless its whole layer is, or it is tied to one that is there."""
    supplied: set[str] = set()
    for names in layout.tied:
        if any(wanted[name].stored for name in names if name in wanted):
            supplied.update(names)
    absent = []
    for name, one in wanted.items():
        lacking = set() if name in supplied else ({0} if one.stack is None else held[one.stack]) - layers_held([one])
        absent += [in_layer(name, layer) for layer in lacking if has_layer(one, layout, layer)][:1]
    return absent


def and_others(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and others"


def report_faults(faults: list[tuple[str, str, str]]) -> bool:
    """Returns whether every header was read."""
    unread: dict[str, list[str]] = {}
    for kind, file, reason in faults:
        warn(kind in ("damaged", "cut short"), f"{file} cannot be loaded: {reason}")
        if kind != "cut short":
            unread.setdefault("it is damaged" if kind == "damaged" else reason, []).append(file)
    for reason, files in unread.items():
        others = f", like {len(files) - 1} more" if len(files) > 1 else ""
        assuming(f"the weights fit ({files[0]} was not compared, since {reason}{others})")
    return not unread


def doubt_if_damaged(checkpoint: str, faults: list[Any]) -> None:
    damaged = [
        f"{file} {'is not read' if kind == 'unsupported' else 'cannot be loaded'}: {reason}"
        for kind, file, reason in faults
        if kind != "unavailable"
    ]
    if damaged and config.get("transformers_weights") in (None, checkpoint):
        unknown(damaged[0])


def check(model: nn.Module, layout: Layout, checkpoint: str, groups: list[Any], faults: list[Any]) -> None:
    if config.get("quantization_config") is not None:
        assuming(f"the weights fit ({checkpoint} was not compared, since it is quantised)")
        return
    if config.get("transformers_weights") not in (None, checkpoint):
        assuming("the weights fit (the file that transformers_weights names was not compared)")
        return
    is_whole = report_faults(faults)

    all_stored = [Stored(*group) for group in groups]
    wanted = parameters(model, layout, is_per_expert=any(stored.experts for stored in all_stored))
    unplaced = []
    for stored in all_stored:
        place = destination(stored.pattern, layout, wanted)
        if place is not None:
            place.stored.append(stored)
        elif not stored.pattern.endswith(LEFTOVERS):
            unplaced.append(in_layer(stored.pattern, min(stored.files)))
    if unplaced:
        assuming(f"what matches no parameter in {checkpoint} is not needed ({and_others(unplaced)})")

    with hint("from_pretrained raises on this; with ignore_mismatched_sizes=True it initialises the tensor at random"):
        quantised = [name for one in wanted.values() for name in compare(one, layout, is_whole)]
    if quantised:
        assuming(f"what is quantised in {checkpoint} fits, which was not compared ({and_others(quantised)})")

    if not any(one.stored for one in wanted.values()):
        warn(is_whole, f"no tensor of {checkpoint} has the name of a parameter, so nothing is loaded or compared")
        return
    held = {stack: layers_held([one for one in wanted.values() if one.stack == stack]) for stack in layout.stacks}
    for stack, depth in layout.stacks.items():
        warn_of_depth(checkpoint, stack, depth, held[stack], is_whole)
    # Without architectures, the head is a guess.
    absent = absent_names(wanted, layout, held) if is_whole and config.get("architectures") else []
    if absent:
        warn(True, f"{checkpoint} lacks {and_others(absent)}, which from_pretrained initialises at random")
