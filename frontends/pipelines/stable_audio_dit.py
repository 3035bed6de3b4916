"""The diffusion transformer of stable-audio-tools, with one block standing for all."""

from typing import Any

import torch
import torch.nn.functional as F
from stable_audio_conditioning import Conditioning
from stable_audio_options import covers
from torch import Tensor

from shapeproof import hint, require, unknown

OPTIONS = (
    "io_channels patch_size embed_dim depth num_heads transformer_type global_cond_type cond_token_dim global_cond_dim "
    "prepend_cond_dim input_concat_dim project_cond_tokens project_global_cond rotary_pos_emb zero_init_branch_outputs "
    "attn_kwargs"
)


def split_heads(x: Tensor, head_width: int) -> Tensor:
    with hint("the number of heads is the width // (embed_dim // num_heads), and must divide the width"):
        return torch.unflatten(x, -1, (x.shape[-1] // head_width, -1)).permute(0, 2, 1, 3)


def rotary_embedding(queries: Tensor, head_width: int) -> Tensor:
    pairs = (max(head_width // 2, 32) + 1) // 2
    with hint("the rotary embedding needs heads that are at least 32 wide"):
        return torch.unflatten(queries[..., : 2 * pairs], -1, (2, pairs))


def cross_attention(queries: Tensor, context: Tensor, head_width: int) -> Tensor:
    keys = split_heads(context, head_width)
    keys = keys.repeat_interleave(queries.shape[1] // keys.shape[1], dim=1)
    return (queries @ keys.transpose(2, 3) @ keys).transpose(1, 2).flatten(2)


class DiffusionTransformer:
    def __init__(self, options: dict[str, Any], version: str) -> None:
        kind = options.get("transformer_type", "x-transformers" if version == "2024-07" else "continuous_transformer")
        if kind != "continuous_transformer":
            unknown(f"the transformer_type {kind} is not modelled")
        covers("dit", options, OPTIONS)
        covers("attn_kwargs", options.get("attn_kwargs", {}), "qk_norm")
        global_type = options.get("global_cond_type", "prepend")
        if global_type not in ("prepend", "adaLN"):
            unknown(f"the global_cond_type {global_type} is not modelled")

        self.options = options
        self.channels, self.patch = options.get("io_channels", 32), options.get("patch_size", 1)
        self.width, heads = options.get("embed_dim", 768), options.get("num_heads", 8)
        self.head_width = self.width // heads
        require(self.head_width > 0, f"a width of {self.width} cannot be shared among {heads} heads")
        self.adaptive_norm = global_type == "adaLN"
        self.keeps_prefix = self.adaptive_norm and version == "2024-07"

    def embed_conditioning(self, x: Tensor, width_key: str, project: bool) -> Tensor:
        width = self.options.get(width_key, 0)
        return F.linear(x, torch.zeros(self.width if project else width, width))

    def global_embedding(self, time: Tensor, global_vector: Tensor | None) -> Tensor:
        timestep = torch.zeros(time.shape[0], self.width)
        if global_vector is None:
            return timestep
        project = self.options.get("project_global_cond", True)
        return self.embed_conditioning(global_vector, "global_cond_dim", project) + timestep

    def patch_embedding(self, x: Tensor) -> Tensor:
        channels = self.channels + self.options.get("input_concat_dim", 0)
        x = F.conv1d(x, torch.zeros(channels, channels, 1))
        patches = torch.unflatten(x.transpose(1, 2), 1, (-1, self.patch)).flatten(2)
        return F.linear(patches, torch.zeros(self.width, channels * self.patch))

    def block(self, x: Tensor, context: Tensor | None) -> Tensor:
        queries = split_heads(x, self.head_width)
        if self.options.get("rotary_pos_emb", True):
            rotary_embedding(queries, self.head_width)
        return x if context is None else x + cross_attention(queries, context, self.head_width)

    def __call__(self, x: Tensor, time: Tensor, conditioning: Conditioning) -> Tensor:
        context, prefix = conditioning.context, conditioning.prefix
        if context is not None:
            context = self.embed_conditioning(context, "cond_token_dim", self.options.get("project_cond_tokens", True))
        if prefix is not None:
            prefix = self.embed_conditioning(prefix, "prepend_cond_dim", project=True)
        token = self.global_embedding(time, conditioning.global_vector).unsqueeze(1)
        if not self.adaptive_norm:
            prefix = token if prefix is None else torch.cat([prefix, token], dim=1)

        x = self.patch_embedding(x)
        if prefix is not None:
            x = torch.cat([prefix, x], dim=1)
        x = self.block(x * token if self.adaptive_norm else x, context)
        if prefix is not None and not self.keeps_prefix:
            x = x[:, prefix.shape[1] :]

        patches = F.linear(x, torch.zeros(self.patch * self.channels, self.width))
        return torch.unflatten(patches, 2, (self.patch, self.channels)).flatten(1, 2).transpose(1, 2)
