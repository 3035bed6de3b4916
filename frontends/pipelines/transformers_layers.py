"""What the families of transformers have in common."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
import torch.nn.functional as F
from torch import nn

from shapeproof import config, hint, require

ROTARY_DECODERS = ("llama", "mistral", "mixtral", "qwen2", "qwen3", "qwen3_moe", "gemma", "gemma3_text", "phi")
FAMILIES = (*ROTARY_DECODERS, "gpt2", "bert", "t5", "vit", "whisper")


@dataclass
class Layout:
    """How a family's parameters lie in a checkpoint."""

    prefix: str  # Of the base model's names, in a model with a head.
    stacks: dict[str, int]  # Each list of layers, by its name in the base model, with its length.
    tied: list[tuple[str, ...]] = field(default_factory=list)  # Parameters of which one is enough.
    renames: dict[str, str] = field(default_factory=dict)  # From stored names, in this order.
    expert_parts: dict[str, tuple[str, ...]] = field(default_factory=dict)  # What a fused parameter is stored as.
    has: Callable[[str, int], bool] | None = None  # Whether a layer has a parameter, if they differ.


def tied_if_set(default: bool, *groups: tuple[str, ...]) -> list[tuple[str, ...]]:
    return list(groups) if config.get("tie_word_embeddings", default) else []


class Group(nn.Module):
    """Holds modules under the names that they have in the real model."""

    def __init__(self, **members: nn.Module) -> None:
        super().__init__()
        for name, member in members.items():
            setattr(self, name, member)


def group(**members: nn.Module) -> Any:
    return Group(**members)


def rms_norm(width: int) -> nn.Module:
    """It has the parameters and the shape rule of a layer norm without a bias."""
    return nn.LayerNorm(width, bias=False)


def token_table(vocabulary: int, width: int, padding: int | None) -> nn.Embedding:
    if padding is not None:
        with hint("a token that was added to the tokenizer needs a larger vocab_size"):
            require(
                (-vocabulary <= padding) & (padding < vocabulary),
                f"pad_token_id {padding} lies outside the vocabulary of {vocabulary} tokens",
            )
    return nn.Embedding(vocabulary, width)


def require_whole_heads(width: int, heads: int) -> None:
    require(width % heads == 0, f"the hidden size {width} is not a multiple of the {heads} attention heads")


def require_head_width(width: int) -> None:
    """Attention is scaled by its inverse square root."""
    require(width > 0, f"an attention head is {width} wide")


def split_heads(x: torch.Tensor, head_width: int) -> torch.Tensor:
    return x.view(x.shape[0], x.shape[1], -1, head_width).transpose(1, 2)


def attend(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    return F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)


def multi_head_attention(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, head_width: int) -> torch.Tensor:
    return attend(split_heads(query, head_width), split_heads(key, head_width), split_heads(value, head_width))


def require_last_token(ids: torch.Tensor, padding: int | None) -> None:
    """A decoder classifies a sequence by its last token, which it finds by the padding."""
    batch = ids.shape[0]
    if padding is None:
        require(batch == 1, f"without a pad_token_id, sequences are classified one at a time, not {batch}")


def shift_right(labels: torch.Tensor, start: int | None, padding: int | None) -> torch.Tensor:
    """The decoder's input. Only the first token of a row comes from the config, so it stands for all."""
    require(start is not None, "a decoder_start_token_id is needed to make the decoder's input from labels")
    require(padding is not None, "a pad_token_id is needed to make the decoder's input from labels")
    return torch.full(labels.shape, 0 if start is None else start)
