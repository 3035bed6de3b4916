"""GPT-2."""

from typing import Any

import torch
from torch import nn
from transformers_config import (
    check_activation,
    check_cache,
    depth,
    flag,
    labels,
    optional_integer,
    optional_size,
    size,
    task,
)
from transformers_layers import (
    Layout,
    group,
    multi_head_attention,
    require_last_token,
    require_whole_heads,
    tied_if_set,
)
from transformers_parallel import Split

from shapeproof import config, hint

vocabulary = size("vocab_size", 50257)
width = size("n_embd", 768, "hidden_size", least=1)
heads = size("n_head", 12, "num_attention_heads")
positions = size("n_positions", 1024, "max_position_embeddings")
layers = depth("n_layer", 12, "num_hidden_layers")
inner = optional_size("n_inner", least=1) or 4 * width


class Conv1D(nn.Module):
    """A linear layer that stores its weight transposed."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.empty(inputs, outputs)), nn.Parameter(torch.empty(outputs))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x @ self.weight + self.bias


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        require_whole_heads(width, heads)
        self.ln_1, self.ln_2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attn = group(c_attn=Conv1D(width, 3 * width), c_proj=Conv1D(width, width))
        self.mlp = group(c_fc=Conv1D(width, inner), c_proj=Conv1D(inner, width))
        if flag("add_cross_attention"):
            self.crossattention = group(
                c_attn=Conv1D(width, 2 * width), q_attn=Conv1D(width, width), c_proj=Conv1D(width, width)
            )
            self.ln_cross_attn = nn.LayerNorm(width)

    def forward(self, x: torch.Tensor) -> Any:
        query, key, value = self.attn.c_attn(x).chunk(3, dim=2)
        x = x + self.attn.c_proj(multi_head_attention(query, key, value, width // heads))
        return x + self.mlp.c_proj(self.mlp.c_fc(x))


class GPT2(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        check_cache(window=None)
        check_activation(config.get("activation_function", "gelu_new"))
        self.wte, self.wpe = nn.Embedding(vocabulary, width), nn.Embedding(positions, width)
        self.h = nn.ModuleList([Block()])
        self.ln_f = nn.LayerNorm(width)
        self.split = Split([heads], [vocabulary], [inner])

    def forward(self, ids: torch.Tensor) -> Any:
        with hint("each position needs a row of the position table, whose size is n_positions and not n_ctx"):
            placed = self.wpe(torch.arange(ids.shape[1]))
        return self.h[0](self.wte(ids) + placed)


class GPT2WithHead(nn.Module):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind, self.transformer = kind, GPT2()
        self.split = self.transformer.split
        if kind == "LMHeadModel":
            self.lm_head = nn.Linear(width, vocabulary, bias=False)
        elif kind == "ForSequenceClassification":
            self.score = nn.Linear(width, labels(), bias=False)
        else:
            self.classifier = nn.Linear(width, labels())

    def forward(self, ids: torch.Tensor) -> Any:
        x = self.transformer(ids)
        if self.kind == "ForSequenceClassification":
            require_last_token(ids, optional_integer("pad_token_id"))
            return self.score(x)
        return self.lm_head(x) if self.kind == "LMHeadModel" else self.classifier(x)


def build() -> nn.Module:
    kind = task("GPT2", "LMHeadModel", "Model", "ForSequenceClassification", "ForTokenClassification")
    return GPT2() if kind == "Model" else GPT2WithHead(kind)


def layout() -> Layout:
    return Layout("transformer.", {"h": layers}, tied_if_set(True, ("lm_head.weight", "transformer.wte.weight")))
