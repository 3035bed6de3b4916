"""BERT."""

from typing import Any

import torch
from torch import nn
from transformers_config import check_activation, check_cache, depth, flag, labels, optional_integer, size, task
from transformers_layers import (
    Layout,
    group,
    multi_head_attention,
    require_head_width,
    require_whole_heads,
    tied_if_set,
    token_table,
)
from transformers_parallel import Split

from shapeproof import config, hint, require

vocabulary = size("vocab_size", 30522)
width = size("hidden_size", 768)
inner = size("intermediate_size", 3072)
heads = size("num_attention_heads", 12)
positions = size("max_position_embeddings", 512)
token_types = size("type_vocab_size", 2)
layers = depth("num_hidden_layers", 12)
chunk = size("chunk_size_feed_forward", 0)


def projection(inputs: int) -> Any:
    return group(dense=nn.Linear(inputs, width), LayerNorm=nn.LayerNorm(width))


class Embeddings(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.word_embeddings = token_table(vocabulary, width, optional_integer("pad_token_id", 0))
        self.position_embeddings = nn.Embedding(positions, width)
        self.token_type_embeddings = nn.Embedding(token_types, width)
        self.LayerNorm = nn.LayerNorm(width)

    def forward(self, ids: torch.Tensor) -> Any:
        batch, length = ids.shape
        require(token_types > 0, f"every token is of type 0, but type_vocab_size is {token_types}")
        position_ids = torch.arange(positions)[:length].unsqueeze(0)
        with hint("a sequence can have no more than max_position_embeddings tokens"):
            type_ids = torch.zeros_like(position_ids).expand(batch, length)
        return self.word_embeddings(ids) + self.token_type_embeddings(type_ids) + self.position_embeddings(position_ids)


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        if "embedding_size" not in config:
            require_whole_heads(width, heads)
        self.head_width = width // heads
        require_head_width(self.head_width)
        joined = heads * self.head_width
        self.self = group(query=nn.Linear(width, joined), key=nn.Linear(width, joined), value=nn.Linear(width, joined))
        self.output = projection(width)

    def forward(self, x: torch.Tensor) -> Any:
        attended = multi_head_attention(self.self.query(x), self.self.key(x), self.self.value(x), self.head_width)
        with hint("hidden_size must be a multiple of num_attention_heads"):
            return x + self.output.dense(attended)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention = Attention()
        if flag("add_cross_attention"):
            require(flag("is_decoder"), f"add_cross_attention {config['add_cross_attention']} needs is_decoder")
            self.crossattention = Attention()
        self.intermediate = group(dense=nn.Linear(width, inner))
        self.output = projection(inner)

    def forward(self, x: torch.Tensor) -> Any:
        x = self.attention(x)
        length = x.shape[1]
        if chunk > 0:
            require(length % chunk == 0, f"{length} tokens are not a multiple of chunk_size_feed_forward {chunk}")
        return x + self.output.dense(self.intermediate.dense(x))


class Bert(nn.Module):
    def __init__(self, has_pooler: bool) -> None:
        super().__init__()
        if flag("is_decoder"):
            check_cache(window=None)
        check_activation(config.get("hidden_act", "gelu"))
        self.embeddings = Embeddings()
        self.encoder = group(layer=nn.ModuleList([Layer()]))
        if has_pooler:
            self.pooler = group(dense=nn.Linear(width, width))
        self.split = Split([heads], [vocabulary, positions, token_types], [inner])

    def forward(self, ids: torch.Tensor) -> Any:
        return self.encoder.layer[0](self.embeddings(ids))


class BertWithHead(nn.Module):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind, self.bert = kind, Bert(has_pooler=kind in ("ForPreTraining", "ForSequenceClassification"))
        self.split = self.bert.split
        if kind == "ForQuestionAnswering":
            self.qa_outputs = nn.Linear(width, labels())
        elif kind.endswith("Classification"):
            self.classifier = nn.Linear(width, labels())
        else:
            self.cls = group(predictions=group(transform=projection(width), decoder=nn.Linear(width, vocabulary)))
            self.cls.predictions.bias = nn.Parameter(torch.empty(vocabulary))
            if kind == "ForPreTraining":
                self.cls.seq_relationship = nn.Linear(width, 2)

    def forward(self, ids: torch.Tensor) -> Any:
        x = self.bert(ids)
        if self.kind == "ForQuestionAnswering":
            logits = self.qa_outputs(x)
            require(logits.shape[2] == 2, f"{logits.shape[2]} labels cannot be unpacked into an answer's start and end")
            return logits
        return self.classifier(x) if self.kind.endswith("Classification") else self.cls.predictions.decoder(x)


def build() -> nn.Module:
    kind = task(
        "Bert",
        "LMHeadModel",
        "Model",
        "ForMaskedLM",
        "ForPreTraining",
        "ForQuestionAnswering",
        "ForSequenceClassification",
        "ForTokenClassification",
    )
    return Bert(has_pooler=True) if kind == "Model" else BertWithHead(kind)


def layout() -> Layout:
    weights = ("cls.predictions.decoder.weight", "bert.embeddings.word_embeddings.weight")
    biases = ("cls.predictions.decoder.bias", "cls.predictions.bias")
    return Layout("bert.", {"encoder.layer": layers}, tied_if_set(True, weights, biases))
