"""Whisper, from mel features and labels."""

from typing import Any

import torch
from torch import nn
from transformers_config import check_activation, depth, layer_types, optional_integer, size, task
from transformers_layers import (
    Layout,
    group,
    multi_head_attention,
    require_whole_heads,
    shift_right,
    tied_if_set,
    token_table,
)
from transformers_parallel import Split

from shapeproof import config, hint, require, unknown

vocabulary = size("vocab_size", 51865)
width = size("d_model", 384, "hidden_size", least=1)
mel_bins = size("num_mel_bins", 80, least=1)
source_positions = size("max_source_positions", 1500, least=1)
target_positions = size("max_target_positions", 448)
encoder_heads = size("encoder_attention_heads", 6, "num_attention_heads", "num_key_value_heads")
decoder_heads = size("decoder_attention_heads", 6)
encoder_inner, decoder_inner = size("encoder_ffn_dim", 1536), size("decoder_ffn_dim", 1536)
encoder_layers, decoder_layers = depth("encoder_layers", 4, "num_hidden_layers"), size("decoder_layers", 4, least=1)
padding = optional_integer("pad_token_id", 50256)


class Attention(nn.Module):
    def __init__(self, heads: int) -> None:
        super().__init__()
        require_whole_heads(width, heads)
        self.head_width = width // heads
        self.q_proj, self.v_proj, self.out_proj = [nn.Linear(width, width) for _ in range(3)]
        self.k_proj = nn.Linear(width, width, bias=False)

    def forward(self, x: torch.Tensor, source: torch.Tensor) -> Any:
        attended = multi_head_attention(self.q_proj(x), self.k_proj(source), self.v_proj(source), self.head_width)
        return x + self.out_proj(attended)


class Layer(nn.Module):
    def __init__(self, heads: int, inner: int, is_decoder: bool) -> None:
        super().__init__()
        self.self_attn, self.self_attn_layer_norm = Attention(heads), nn.LayerNorm(width)
        if is_decoder:
            self.encoder_attn, self.encoder_attn_layer_norm = Attention(heads), nn.LayerNorm(width)
        self.fc1, self.fc2 = nn.Linear(width, inner), nn.Linear(inner, width)
        self.final_layer_norm = nn.LayerNorm(width)

    def forward(self, x: torch.Tensor, encoded: torch.Tensor | None = None) -> Any:
        x = self.self_attn(x, x)
        if encoded is not None:
            x = self.encoder_attn(x, encoded)
        return x + self.fc2(self.fc1(x))


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(mel_bins, width, 3, padding=1)
        self.conv2 = nn.Conv1d(width, width, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(source_positions, width)
        self.layers = nn.ModuleList([Layer(encoder_heads, encoder_inner, is_decoder=False)])
        self.layer_norm = nn.LayerNorm(width)
        require((width % 2 == 0) & (width > 2), f"sinusoidal positions need an even d_model above 2, not {width}")

    def forward(self, mel: torch.Tensor) -> Any:
        frames, expected = mel.shape[2], 2 * source_positions
        with hint("features are padded to twice max_source_positions"):
            require(frames == expected, f"the features have {frames} frames, and the encoder takes {expected}")
        with hint("num_mel_bins must be the feature extractor's feature_size"):
            x = self.conv1(mel)
        return self.layers[0](self.conv2(x).transpose(1, 2) + self.embed_positions.weight)


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed_tokens = token_table(vocabulary, width, padding)
        self.embed_positions = nn.Embedding(target_positions, width)
        self.layers = nn.ModuleList([Layer(decoder_heads, decoder_inner, is_decoder=True)])
        self.layer_norm = nn.LayerNorm(width)

    def forward(self, ids: torch.Tensor, encoded: torch.Tensor) -> Any:
        with hint("decoder_start_token_id must lie in the vocabulary"):
            x = self.embed_tokens(ids)
        return self.layers[0](x + self.embed_positions(torch.arange(ids.shape[1])), encoded)


class Whisper(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = group(encoder=Encoder(), decoder=Decoder())
        self.proj_out = nn.Linear(width, vocabulary, bias=False)
        self.split = Split([encoder_heads, decoder_heads], [vocabulary], [encoder_inner, decoder_inner])

    def forward(self, mel: torch.Tensor, labels: torch.Tensor) -> Any:
        length = labels.shape[1]
        require(length <= target_positions, f"{length} labels exceed max_target_positions {target_positions}")
        shifted = shift_right(labels, optional_integer("decoder_start_token_id", 50257), padding)
        return self.proj_out(self.model.decoder(shifted, self.model.encoder(mel)))


def build() -> nn.Module:
    task("Whisper", "ForConditionalGeneration")
    if layer_types() is not None:
        unknown("layer_types is not modelled for whisper")
    check_activation(config.get("activation_function", "gelu"))
    return Whisper()


def features(batch: int, bins: int | None, frames: int | None) -> torch.Tensor:
    """What is not declared is as the config says."""
    return torch.zeros(batch, mel_bins if bins is None else bins, 2 * source_positions if frames is None else frames)


def layout() -> Layout:
    stacks = {"encoder.layers": encoder_layers, "decoder.layers": decoder_layers}
    return Layout("model.", stacks, tied_if_set(True, ("proj_out.weight", "model.decoder.embed_tokens.weight")))
