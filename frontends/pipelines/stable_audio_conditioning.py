"""How stable-audio-tools turns prompts and numbers into the inputs of a diffusion model."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from shapeproof import require, unknown

CLAP_TOKENS = 77


@dataclass
class Conditioning:
    context: Tensor | None  # [rows, tokens, width], for cross-attention
    prefix: Tensor | None  # [rows, tokens, width], put before the sequence
    global_vector: Tensor | None  # [rows, width]

    @property
    def can_guide(self) -> bool:
        return self.context is not None or self.prefix is not None

    def doubled(self) -> "Conditioning":
        parts = [self.context, self.prefix, self.global_vector]
        return Conditioning(*[None if part is None else torch.cat([part, part]) for part in parts])


def check_demo_prompts(conditioning: dict[str, Any], entries: list[dict[str, Any]]) -> None:
    fallbacks = conditioning.get("default_keys", {})
    for section in conditioning["configs"]:
        require(len(entries) > 0, "demo_cond has no prompts")
        key = section["id"]
        for entry in entries:
            if key not in entry:
                key = fallbacks.get(key, key)  # It stays in force for the entries that follow.
            require(key in entry, f"an entry of demo_cond has no {key}, which the conditioner {section['id']} reads")


def conditioner(section: dict[str, Any], cond_dim: int, rows: int) -> Tensor:
    kind, options = section["type"], section["config"]
    if kind == "t5":
        tokens = options.get("max_length", 128)
    elif kind == "clap_text":
        tokens = CLAP_TOKENS if options.get("use_text_features", False) else 1
    elif kind in ("number", "int"):
        tokens = 1
    else:
        unknown(f"the conditioner type {kind} is not modelled")
    return torch.zeros(rows, tokens, options.get("output_dim", cond_dim))


def join_conditioners(outputs: dict[str, Tensor], names: list[str], axis: int) -> Tensor | None:
    if len(names) == 0:
        return None
    for name in names:
        require(name in outputs, f"no conditioner has the id {name}")
    return torch.cat([outputs[name] for name in names], dim=axis)


def condition(model: dict[str, Any], rows: int) -> Conditioning:
    conditioning, diffusion = model["conditioning"], model["diffusion"]
    if diffusion.get("input_concat_ids") or conditioning.get("pre_encoded_keys"):
        unknown("input_concat_ids and pre_encoded_keys are not modelled")
    outputs = {each["id"]: conditioner(each, conditioning["cond_dim"], rows) for each in conditioning["configs"]}
    context = join_conditioners(outputs, diffusion.get("cross_attention_cond_ids", []), axis=1)
    features = join_conditioners(outputs, diffusion.get("global_cond_ids", []), axis=2)
    prefix = join_conditioners(outputs, diffusion.get("prepend_cond_ids", []), axis=1)
    return Conditioning(context, prefix, None if features is None else features.squeeze(1))
