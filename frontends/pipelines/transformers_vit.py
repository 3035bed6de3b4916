"""The vision transformer."""

from typing import Any

import torch
from torch import nn
from transformers_config import (
    check_activation,
    depth,
    flag,
    is_integer,
    labels,
    optional_size,
    size,
    task,
    undeclared_size,
)
from transformers_layers import Layout, group, multi_head_attention, require_head_width

from shapeproof import config, hint, require, unknown


def height_and_width(key: str, default: int) -> Any:
    value = config.get(key, default)
    sides = value if isinstance(value, list) else [value, value]
    require(all(map(is_integer, sides)), f"{key} must be an integer or a list of them, and is {value!r}")
    if len(sides) != 2 or min(sides) < 1:
        unknown(f"a {key} of {value} is not modelled")
    return sides[0], sides[1]


width = size("hidden_size", 768, least=1)
inner = size("intermediate_size", 3072)
heads = size("num_attention_heads", 12)
channels = size("num_channels", 3, least=1)
layers = depth("num_hidden_layers", 12)
image, patch = height_and_width("image_size", 224), height_and_width("patch_size", 16)


class Embeddings(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        patches = (image[0] // patch[0]) * (image[1] // patch[1])
        self.cls_token = nn.Parameter(torch.empty(1, 1, width))
        self.position_embeddings = nn.Parameter(torch.empty(1, patches + 1, width))
        self.patch_embeddings = group(projection=nn.Conv2d(channels, width, patch, stride=patch))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        batch, given, rows, columns = pixels.shape
        require(given == channels, f"the images have {given} channels, but num_channels is {channels}")
        with hint("a patch cannot be larger than the image"):
            tokens = self.patch_embeddings.projection(pixels).flatten(2).transpose(1, 2)
        with hint("other sizes need interpolate_pos_encoding=True in the call"):
            require(
                (rows == image[0]) & (columns == image[1]),
                f"the images are {rows} x {columns}, but image_size is {image[0]} x {image[1]}",
            )
        return torch.cat([self.cls_token.expand(batch, -1, -1), tokens], dim=1) + self.position_embeddings


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.head_width = undeclared_size("head_dim", width // heads)
        require_head_width(self.head_width)
        joined, bias = heads * self.head_width, flag("qkv_bias", True)
        self.attention = group(
            q_proj=nn.Linear(width, joined, bias),
            k_proj=nn.Linear(width, joined, bias),
            v_proj=nn.Linear(width, joined, bias),
            o_proj=nn.Linear(joined, width),
        )
        self.layernorm_before, self.layernorm_after = nn.LayerNorm(width), nn.LayerNorm(width)
        self.mlp = group(fc1=nn.Linear(width, inner), fc2=nn.Linear(inner, width))

    def forward(self, x: torch.Tensor) -> Any:
        query, key, value = self.attention.q_proj(x), self.attention.k_proj(x), self.attention.v_proj(x)
        x = x + self.attention.o_proj(multi_head_attention(query, key, value, self.head_width))
        return x + self.mlp.fc2(self.mlp.fc1(x))


class ViT(nn.Module):
    def __init__(self, has_pooler: bool) -> None:
        super().__init__()
        check_activation(config.get("hidden_act", "gelu"))
        self.embeddings = Embeddings()
        self.layers = nn.ModuleList([Layer()])
        self.layernorm = nn.LayerNorm(width)
        if has_pooler:
            self.pooler = group(dense=nn.Linear(width, optional_size("pooler_output_size") or width))

    def forward(self, pixels: torch.Tensor) -> Any:
        return self.layers[0](self.embeddings(pixels))


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.vit = ViT(has_pooler=False)
        self.classifier = nn.Linear(width, labels()) if labels() > 0 else nn.Identity()

    def forward(self, pixels: torch.Tensor) -> Any:
        return self.classifier(self.vit(pixels)[:, 0])


def build() -> nn.Module:
    return ViT(has_pooler=True) if task("ViT", "Model", "ForImageClassification") == "Model" else Classifier()


def pixels(batch: int, given_channels: int | None, side: int | None) -> torch.Tensor:
    """What is not declared is as the config says."""
    rows, columns = image if side is None else (side, side)
    return torch.zeros(batch, channels if given_channels is None else given_channels, rows, columns)


def layout() -> Layout:
    renames = {
        "encoder.layer.": "layers.",
        "attention.query": "q_proj",
        "attention.key": "k_proj",
        "attention.value": "v_proj",
        "attention.output.dense": "attention.o_proj",
        "intermediate.dense": "mlp.fc1",
        "output.dense": "mlp.fc2",
    }
    return Layout("vit.", {"layers": layers}, renames=renames)
