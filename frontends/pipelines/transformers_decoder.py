"""The decoders with rotary embeddings: Llama, Mistral, Mixtral, Qwen, Gemma and Phi."""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import nn
from transformers_config import (
    check_activation,
    check_cache,
    depth,
    flag,
    is_integer,
    labels,
    layer_types,
    optional_integer,
    optional_size,
    size,
    task,
    undeclared_size,
)
from transformers_layers import (
    Layout,
    attend,
    require_head_width,
    require_last_token,
    require_whole_heads,
    rms_norm,
    split_heads,
    tied_if_set,
    token_table,
)
from transformers_parallel import Split
from transformers_rope import Rope, rotate, settings_by_layer_type, shared_settings

from shapeproof import config, hint, require, unknown, warn


@dataclass
class Defaults:
    """What a family's config class has for absent keys."""

    prefix: str
    vocabulary: int
    width: int
    inner: int
    layers: int
    heads: int
    kv_heads: int | None
    positions: int
    head_width: int | None = None


DEFAULTS = {
    "llama": ("Llama", 32000, 4096, 11008, 32, 32, None, 2048),
    "mistral": ("Mistral", 32000, 4096, 14336, 32, 32, 8, 131072),
    "mixtral": ("Mixtral", 32000, 4096, 14336, 32, 32, 8, 131072),
    "qwen2": ("Qwen2", 151936, 4096, 22016, 32, 32, 32, 32768),
    "qwen3": ("Qwen3", 151936, 4096, 22016, 32, 32, 32, 32768, 128),
    "qwen3_moe": ("Qwen3Moe", 151936, 2048, 6144, 24, 32, 4, 32768),
    "gemma": ("Gemma", 256000, 3072, 24576, 28, 16, 16, 8192, 256),
    "gemma3_text": ("Gemma3", 262208, 2304, 9216, 26, 8, 4, 131072, 256),
    "phi": ("Phi", 51200, 2048, 8192, 24, 32, None, 2048),
}

family = config["model_type"]
is_gemma, is_phi = family in ("gemma", "gemma3_text"), family == "phi"
is_ministral = family == "mistral" and "layer_types" in config  # So AutoConfig has it.
defaults = Defaults(*DEFAULTS[family])  # type: ignore[arg-type]

vocabulary = size("vocab_size", defaults.vocabulary)
width = size("hidden_size", defaults.width)
inner = size("intermediate_size", defaults.inner)
layers = depth("num_hidden_layers", defaults.layers)
heads = size("num_attention_heads", defaults.heads)
positions = size("max_position_embeddings", defaults.positions, least=2)
padding = optional_integer("pad_token_id", 0 if is_gemma else None)
if family in ("llama", "gemma3_text"):
    require_whole_heads(width, heads)


def read_kv_heads() -> Any:
    if defaults.kv_heads is not None and family not in ("qwen2", "qwen3"):
        return size("num_key_value_heads", defaults.kv_heads)
    given = optional_size("num_key_value_heads", defaults.kv_heads)
    return heads if given is None else given


def read_head_width() -> Any:
    if defaults.head_width is not None:
        return size("head_dim", defaults.head_width)
    if family in ("qwen2", "qwen3_moe", "phi"):
        require(config.get("head_dim", 0) is not None, f"{family} takes no null for head_dim; leave the key out")
        return undeclared_size("head_dim", width // heads)
    given = optional_size("head_dim")
    return width // heads if given is None or (family != "llama" and given == 0) else given


kv_heads, head_width = read_kv_heads(), read_head_width()


def check_window() -> None:
    """A window only masks, so it has to exist and has no other effect on sizes."""
    window = config.get("sliding_window", 4096 if family in ("mistral", "qwen2", "qwen3", "gemma3_text") else None)
    if family.startswith("qwen") and not flag("use_sliding_window"):
        window = None
    if window is not None and not (is_integer(window) and window > 0):
        unknown(f"a sliding_window of {window!r} is not modelled")
    if family == "gemma3_text":
        require(window is not None, "gemma3_text needs a sliding_window")
    if family in ("qwen2", "qwen3") and window is None:
        with hint("sliding_window counts only with use_sliding_window", about=layer_types()):
            require("sliding_attention" not in (layer_types() or ()), "a sliding_attention layer has no window")
    check_cache(window)


def gemma3_ropes() -> list[Rope]:
    kinds = layer_types()
    if kinds is None:
        period = undeclared_size("sliding_window_pattern", 6, least=1)
        kinds = (["sliding_attention"] if period > 1 else []) + (["full_attention"] if layers >= period else [])
    used = []
    for kind, settings in settings_by_layer_type().items():
        if kind in kinds:
            used.append(Rope(settings))
        elif settings.get("rope_type", settings.get("type")) not in ("default", "linear"):
            unknown(f"scaled rope settings for {kind}, which no layer has, are not modelled")
        else:
            Rope(settings)  # It is validated all the same.
    return used


def read_ropes() -> list[Rope]:
    if family == "gemma3_text":
        return gemma3_ropes()
    rope = Rope(shared_settings(), 0.5 if is_phi else 1.0)
    if (family == "mixtral" or is_ministral) and not config.get("head_dim"):
        require(rope.kind not in ("dynamic", "yarn", "longrope"), f"{family} needs head_dim for {rope.kind} scaling")
    return [rope]


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        require_head_width(head_width)
        self.groups = heads // kv_heads
        has_option = family not in ("mistral", "mixtral", "qwen2", "phi")
        bias = flag("attention_bias") if has_option else family in ("qwen2", "phi")
        self.q_proj = nn.Linear(width, heads * head_width, bias)
        self.k_proj = nn.Linear(width, kv_heads * head_width, bias)
        self.v_proj = nn.Linear(width, kv_heads * head_width, bias)
        self.output = "dense" if is_phi else "o_proj"
        setattr(self, self.output, nn.Linear(heads * head_width, width, bias and family != "qwen2"))
        if family in ("qwen3", "qwen3_moe", "gemma3_text"):
            self.q_norm, self.k_norm = rms_norm(head_width), rms_norm(head_width)
        self.has_layer_norms = is_phi and flag("qk_layernorm")
        if self.has_layer_norms:
            self.q_layernorm, self.k_layernorm = nn.LayerNorm(width // heads), nn.LayerNorm(width // heads)

    def forward(self, x: torch.Tensor, rope: Rope, table: torch.Tensor) -> Any:
        query = split_heads(self.q_proj(x), head_width)
        key = split_heads(self.k_proj(x), head_width)
        value = split_heads(self.v_proj(x), head_width)
        if self.has_layer_norms:
            with hint("qk_layernorm is as wide as hidden_size // num_attention_heads, whatever head_dim is"):
                query, key = self.q_layernorm(query), self.k_layernorm(key)
        query, key = rotary_embedding(query, rope, table), rotary_embedding(key, rope, table)
        source = "" if "num_key_value_heads" in config else f", which is {kv_heads} unless it is set"
        with hint(f"num_attention_heads must be a multiple of num_key_value_heads{source}"):
            attended = attend(query, repeat_kv(key, self.groups), repeat_kv(value, self.groups))
            return getattr(self, self.output)(attended)


def rotary_embedding(x: torch.Tensor, rope: Rope, table: torch.Tensor) -> torch.Tensor:
    if is_phi:
        columns = rope.columns(head_width)
        with hint("the columns that partial_rotary_factor takes of a head rotate in pairs, so they must be even"):
            return torch.cat([rotate(x[..., :columns], table), x[..., columns:]], dim=3)
    if rope.kind != "default" and rope.fraction != 1:
        with hint(f"partial_rotary_factor resizes the table of {rope.kind} scaling, but {family} rotates whole heads"):
            return rotate(x, table)
    with hint("columns rotate in pairs, so head_dim, or else hidden_size // num_attention_heads, must be even"):
        return rotate(x, table)


def repeat_kv(x: torch.Tensor, groups: int) -> torch.Tensor:
    return x.unsqueeze(2).expand(-1, -1, max(groups, 1), -1, -1).flatten(1, 2)


class GatedMLP(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        bias = family == "llama" and flag("mlp_bias")
        self.gate_proj, self.up_proj = nn.Linear(width, inner, bias), nn.Linear(width, inner, bias)
        self.down_proj = nn.Linear(inner, width, bias)

    def forward(self, x: torch.Tensor) -> Any:
        return self.down_proj(self.gate_proj(x) * self.up_proj(x))


class PhiMLP(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fc1, self.fc2 = nn.Linear(width, inner), nn.Linear(inner, width)

    def forward(self, x: torch.Tensor) -> Any:
        return self.fc2(self.fc1(x))


class Experts(nn.Module):
    def __init__(self, count: int, expert_width: int) -> None:
        super().__init__()
        self.gate_up_proj = nn.Parameter(torch.empty(count, 2 * expert_width, width))
        self.down_proj = nn.Parameter(torch.empty(count, width, expert_width))
        multiple = 8 if (config.get("dtype") or config.get("torch_dtype")) in ("bfloat16", "float16") else 4
        if config.get("experts_implementation") in (None, "grouped_mm"):
            warn(
                (width % multiple != 0) | (expert_width % multiple != 0),
                f"the default expert kernel needs the widths {width} and {expert_width} to be multiples of {multiple};"
                " experts_implementation eager does not",
            )


class SparseMLP(nn.Module):
    def __init__(self, count: int, expert_width: int, chosen: int) -> None:
        super().__init__()
        self.count, self.width, self.chosen = count, expert_width, chosen
        self.gate = nn.Linear(width, count, bias=False)
        self.experts = Experts(count, expert_width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """An expert's output has the shape of its input, so only the routing can fail."""
        with hint("num_experts_per_tok cannot exceed the number of experts"):
            F.softmax(self.gate(x), dim=2).topk(self.chosen)
        return x


def feed_forwards() -> list[nn.Module]:
    """One of each kind that some layer has."""
    if family == "mixtral":
        count = size("num_local_experts", 8, "num_experts")
        return [SparseMLP(count, inner, size("num_experts_per_tok", 2, least=1))]
    if family != "qwen3_moe":
        return [PhiMLP() if is_phi else GatedMLP()]
    count = size("num_experts", 128, "num_local_experts")
    sparse = sparse_layers() if count > 0 else 0
    kinds: list[nn.Module] = [GatedMLP()] if sparse < layers else []
    if sparse > 0:
        kinds.append(SparseMLP(count, size("moe_intermediate_size", 768), size("num_experts_per_tok", 8, least=1)))
    elif config.get("output_router_logits"):
        unknown("output_router_logits without a layer of experts is not modelled")
    return kinds


def dense_layers() -> Any:
    return config.get("mlp_only_layers") or []


def sparse_layers() -> Any:
    step, dense = size("decoder_sparse_step", 1, least=1), dense_layers()
    require(isinstance(dense, list) and all(map(is_integer, dense)), f"mlp_only_layers {dense!r} is no list of layers")
    return layers // step - len([layer for layer in set(dense) if 0 <= layer < layers and (layer + 1) % step == 0])


class Layer(nn.Module):
    def __init__(self, mlp: nn.Module) -> None:
        super().__init__()
        self.self_attn, self.mlp = Attention(), mlp
        self.input_layernorm = nn.LayerNorm(width) if is_phi else rms_norm(width)
        if not is_phi:
            self.post_attention_layernorm = rms_norm(width)
        if family == "gemma3_text":
            self.pre_feedforward_layernorm, self.post_feedforward_layernorm = rms_norm(width), rms_norm(width)

    def forward(self, x: torch.Tensor, rope: Rope, table: torch.Tensor) -> Any:
        x = x + self.self_attn(x, rope, table)
        return x + self.mlp(x)


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        check_window()
        check_activation(config.get("hidden_activation" if family == "gemma3_text" else "hidden_act", "silu"))
        self.ropes = read_ropes()
        self.embed_tokens = token_table(vocabulary, width, padding)
        mlps = feed_forwards()
        self.layers = nn.ModuleList([Layer(mlp) for mlp in mlps])
        if is_phi:
            self.final_layernorm = nn.LayerNorm(width)
        else:
            self.norm = rms_norm(width)

        self.split = Split([heads], [vocabulary], [], kv_heads, head_width)
        for mlp in mlps:
            if isinstance(mlp, SparseMLP):
                self.split.expert_width = mlp.width
                self.split.most_ranks = mlp.count if family == "qwen3_moe" else None
            else:
                self.split.widths.append(inner)

    def forward(self, ids: torch.Tensor) -> Any:
        x = self.embed_tokens(ids)
        for rope in self.ropes:
            table = rope.table(head_width, ids.shape[1], positions, is_phi)
            for layer in self.layers:
                x = layer(x, rope, table)
        return x


class DecoderWithHead(nn.Module):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind, self.model = kind, Decoder()
        self.split = self.model.split
        if kind == "ForCausalLM":
            self.lm_head = nn.Linear(width, vocabulary, bias=is_phi)
            self.split.gathered = vocabulary
        else:
            self.score = nn.Linear(width, labels(), bias=kind == "ForTokenClassification")

    def forward(self, ids: torch.Tensor) -> Any:
        x = self.model(ids)
        if self.kind.endswith("ForSequenceClassification"):
            require_last_token(ids, padding)
        return self.lm_head(x) if self.kind == "ForCausalLM" else self.score(x)


def build() -> nn.Module:
    if family == "gemma3_text":
        kind = task(defaults.prefix, "ForCausalLM", "TextModel", "TextForSequenceClassification")
    else:
        kind = task(defaults.prefix, "ForCausalLM", "Model", "ForSequenceClassification", "ForTokenClassification")
    if is_ministral and config.get("head_dim") is None:
        problem = "with layer_types, AutoModel builds a Ministral, which fails without head_dim"
        require(config.get("architectures") in (["MistralForCausalLM"], ["MistralModel"]), problem)
        warn(True, problem)
    return Decoder() if kind.endswith("Model") else DecoderWithHead(kind)


def qwen3_moe_has(name: str, layer: int) -> Any:
    if ".mlp." not in name:
        return True
    may_be_sparse = size("num_experts", 128, "num_local_experts") > 0 and layer not in dense_layers()
    is_sparse = may_be_sparse and (layer + 1) % size("decoder_sparse_step", 1, least=1) == 0
    return is_sparse == (".mlp.experts." in name or ".mlp.gate." in name)


def layout() -> Layout:
    tied = tied_if_set(is_gemma, ("lm_head.weight", "model.embed_tokens.weight"))
    result = Layout("model.", {"layers": layers}, tied)
    if family == "mixtral":
        result.renames = {".block_sparse_moe.": ".mlp."}
        result.expert_parts = {"gate_up_proj": ("w1", "w3"), "down_proj": ("w2",)}
    elif family == "qwen3_moe":
        result.expert_parts = {"gate_up_proj": ("gate_proj", "up_proj"), "down_proj": ("down_proj",)}
        result.has = qwen3_moe_has
    return result
