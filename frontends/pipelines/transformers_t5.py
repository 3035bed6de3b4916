"""T5. The decoder gets labels as long as the input."""

from typing import Any

import torch
from torch import nn
from transformers_config import check_activation, depth, layer_types, optional_integer, optional_size, size, task
from transformers_layers import Layout, group, multi_head_attention, rms_norm, shift_right

from shapeproof import config, hint, require, unknown

vocabulary = size("vocab_size", 32128)
width = size("d_model", 512, "hidden_size", least=1)
inner = size("d_ff", 2048, least=1)
heads = size("num_heads", 8, "num_attention_heads", least=1)
head_width = size("d_kv", 64, "head_dim", least=1)
buckets = size("relative_attention_num_buckets", 32)
farthest = size("relative_attention_max_distance", 128, least=1)
layers = depth("num_layers", 6, "num_hidden_layers")
decoder_layers = optional_size("num_decoder_layers", least=1)


def is_gated() -> Any:
    projection = config.get("feed_forward_proj", "relu")
    activation = str(projection).removeprefix("gated-")
    check_activation(activation)
    check_activation(config.get("dense_act_fn", activation))
    return config.get("is_gated_act", activation != projection)


def check_buckets(length: int, is_decoder: bool) -> None:
    """Half the buckets of a direction hold one distance each. The others grow by the log of farthest / exact."""
    exact = buckets // 2 if is_decoder else buckets // 4
    require(exact > 0, f"relative_attention_num_buckets {buckets} leaves no bucket for near positions; it takes 4")
    if (farthest <= exact) & (length > exact):
        unknown(f"a relative_attention_max_distance of {farthest}, within the {exact} exact buckets, is not modelled")


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        joined = heads * head_width
        self.q, self.k, self.v = [nn.Linear(width, joined, bias=False) for _ in range(3)]
        self.o = nn.Linear(joined, width, bias=False)

    def forward(self, x: torch.Tensor, source: torch.Tensor) -> Any:
        return x + self.o(multi_head_attention(self.q(x), self.k(source), self.v(source), head_width))


class FeedForward(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.is_gated = is_gated()
        if self.is_gated:
            self.wi_0, self.wi_1 = nn.Linear(width, inner, bias=False), nn.Linear(width, inner, bias=False)
        else:
            self.wi = nn.Linear(width, inner, bias=False)
        self.wo = nn.Linear(inner, width, bias=False)

    def forward(self, x: torch.Tensor) -> Any:
        return x + self.wo(self.wi_0(x) * self.wi_1(x) if self.is_gated else self.wi(x))


class Stack(nn.Module):
    def __init__(self, is_decoder: bool) -> None:
        super().__init__()
        self.embed_tokens = nn.Embedding(vocabulary, width)
        self.parts = [group(SelfAttention=Attention(), layer_norm=rms_norm(width))]
        # Only the first block has this table.
        self.parts[0].SelfAttention.relative_attention_bias = nn.Embedding(buckets, heads)
        if is_decoder:
            self.parts.append(group(EncDecAttention=Attention(), layer_norm=rms_norm(width)))
        self.parts.append(group(DenseReluDense=FeedForward(), layer_norm=rms_norm(width)))
        self.block = nn.ModuleList([group(layer=nn.ModuleList(self.parts))])
        self.final_layer_norm = rms_norm(width)

    def forward(self, x: torch.Tensor, encoded: torch.Tensor | None = None) -> Any:
        check_buckets(x.shape[1], is_decoder=encoded is not None)
        x = self.parts[0].SelfAttention(x, x)
        if encoded is not None:
            x = self.parts[1].EncDecAttention(x, encoded)
        return self.parts[-1].DenseReluDense(x)


class T5(nn.Module):
    def __init__(self, has_decoder: bool) -> None:
        super().__init__()
        self.has_decoder = has_decoder
        self.shared = nn.Embedding(vocabulary, width)
        self.encoder = Stack(is_decoder=False)
        if has_decoder:
            self.decoder = Stack(is_decoder=True)
            self.lm_head = nn.Linear(width, vocabulary, bias=False)

    def forward(self, ids: torch.Tensor) -> Any:
        encoded = self.encoder(self.shared(ids))
        if not self.has_decoder:
            return encoded
        shifted = shift_right(ids, optional_integer("decoder_start_token_id"), optional_integer("pad_token_id", 0))
        with hint("decoder_start_token_id must lie in the vocabulary"):
            x = self.shared(shifted)
        return self.lm_head(self.decoder(x, encoded))


def build() -> nn.Module:
    if layer_types() is not None:
        unknown("layer_types is not modelled for t5")
    # WithLMHeadModel is the first one's former name.
    return T5(has_decoder=task("T5", "ForConditionalGeneration", "WithLMHeadModel", "EncoderModel") != "EncoderModel")


def layout() -> Layout:
    stacks = {"encoder.block": layers}
    if config.get("architectures") != ["T5EncoderModel"]:
        # The default is taken before the alias num_hidden_layers is applied.
        stacks["decoder.block"] = size("num_layers", 6) if decoder_layers is None else decoder_layers
    tables = ("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")
    return Layout("transformer.", stacks, [tables], has=lambda name, layer: layer == 0 or "attention_bias" not in name)
