"""Makes the default config of any of transformers' architectures small, by the names of its keys."""

import dataclasses
import re
from collections.abc import Iterator
from typing import Any

WIDTH, HEADS, VOCABULARY, POSITIONS, SIDE = 32, 4, 128, 32, 64

# Tried in order, on keys whose default is a greater integer.
_DEPTHS = {
    r"^(num_|n_)?(hidden_|encoder_|decoder_|transformer_)?layers?$|^depth$|^num_blocks$": 2,
    r"^(n_routed|num_local|num|moe_num|num_routed|zero)_experts?(_num)?$": 4,
    r"experts_per_tok|top_?k$|moe_k$|^num_selected_experts$|^n_group$|^topk_group$": 2,
    r"vocab_size": VOCABULARY,
    r"max_(target_|source_|encoder_|decoder_)?position|^n_positions$|^max_seq_len$|^context_length$": POSITIONS,
    r"^image_size$": SIDE,
}
_WIDTHS = {
    r"(key_value|kv)_heads?$|^num_query_groups$": HEADS // 2,
    r"^(num_|n_)?(attention_|encoder_attention_|decoder_attention_)?heads?$": HEADS,
    r"^(hidden_size|d_model|n_embd|embed_dim|emb_dim|dim|embedding_size|embedding_dim|word_embed_proj_dim)$": WIDTH,
    r"^(head_dim|d_kv|d_head|kv_channels|v_head_dim|qk_\w+_head_dim|attention_head_dim|rotary_dim)$": WIDTH // HEADS,
    r"intermediate|ffn_(hidden_)?(dim|size)|^d_ff$|^dff$|^d_inner$|^n_inner$|^hidden_dim$": 2 * WIDTH,
    r"lora_rank$|^sliding_window$|^window_size$|chunk_size$": 16,
}
# Keys that must agree with each other. Each group is tried on the classes that have all its keys.
_EXTRAS: list[dict[str, Any]] = [
    {"mamba_n_heads": 4, "mamba_d_head": 16, "mamba_d_state": 8, "attn_layer_indices": [1]},
    {"mamba_n_heads": 4, "mamba_d_head": 16, "mamba_d_state": 8, "layer_types": ["mamba", "attention"]},
    {"num_heads": 8, "head_dim": 8, "n_groups": 1, "state_size": 8},
    {"layer_types": ["conv", "full_attention"], "conv_L_cache": 3, "num_dense_layers": 1},
    {"layer_types": ["linear_attention", "full_attention"], "num_key_value_heads": HEADS},
    {"languages": ["en"], "default_language": "en"},
    {"num_codebooks": 1},
    {"axial_pos_embds": False, "attn_layers": ["local", "local"], "is_decoder": True},
    {"axial_pos_embds": False, "attn_layers": ["local", "local"]},
    {"embed_dim": 16, "depths": [1, 1], "num_heads": [2, 2], "window_size": 4},
    {"embed_dim": 16, "image_size": [SIDE, SIDE], "masked_unit_size": [8, 8]},
    {"d_latents": WIDTH, "num_latents": 8, "num_self_attends_per_block": 1, "num_cross_attention_heads": 1},
    {"attention_window": 8, "max_encoder_position_embeddings": 64},
    {"attn_config": {"kv_n_heads": 2, "rope_theta": 10000.0}, "ffn_config": {"ffn_hidden_size": 64}},
    {"pad_token_id": 1, "mask_token_id": 2, "vocab_size": VOCABULARY},
    {"acoustic_tokenizer_chunk_size": 3200},
]


def _smaller(name: str, value: Any, rules: dict[str, int]) -> Any:
    if type(value) is int and re.search(r"token_(id|index)$|_index$", name) and value >= VOCABULARY:
        return 3 + value % 7
    if isinstance(value, list) and name.endswith("token_id"):
        return [_smaller(name, item, rules) for item in value]
    if isinstance(value, (list, tuple)) and name in ("depths", "num_blocks", "stage_num_blocks"):
        return [min(depth, 2) for depth in value]
    most = next((most for pattern, most in rules.items() if re.search(pattern, name)), None)
    return min(value, most) if most and type(value) is int else value


def _settings(config: Any, rules: dict[str, int]) -> dict[str, Any]:
    settings = {}
    for field in dataclasses.fields(config):
        value = vars(config).get(field.name)
        if field.name in config.sub_configs and value is not None:
            settings[field.name] = {"model_type": value.model_type, **_settings(value, rules)}
        elif field.default is not None and (smaller := _smaller(field.name, value, rules)) != value:
            settings[field.name] = smaller
    return settings


def _for_unset(default: Any) -> dict[str, Any]:
    """Some classes leave None where their model needs a number."""
    unset = [field.name for field in dataclasses.fields(default) if vars(default).get(field.name, 0) is None]
    numbers = {
        name: most for name in unset for pattern, most in (_DEPTHS | _WIDTHS).items() if re.search(pattern, name)
    }
    return numbers | ({"n_shared_experts": 1} if "n_shared_experts" in unset else {})


def candidates(config_class: Any) -> Iterator[dict[str, Any]]:
    """Keywords for the class, the smallest first. Not each makes a model that runs."""
    default = config_class()
    fields = {field.name for field in dataclasses.fields(default)}
    extras = [_for_unset(default), *[extra for extra in _EXTRAS if fields >= extra.keys()]]
    plain = list(_by_names(default))
    yield from plain
    yield from (settings | extras[0] | extra for settings in plain for extra in extras)


def _by_names(default: Any) -> Iterator[dict[str, Any]]:
    keeps_heads = {pattern: most for pattern, most in _WIDTHS.items() if "intermediate" in pattern}
    same_heads = {pattern: HEADS if "kv)" in pattern else most for pattern, most in _WIDTHS.items()}
    keeps_depth = {pattern: most for pattern, most in _DEPTHS.items() if "layers" not in pattern}
    deeper = {pattern: 4 if "layers" in pattern else most for pattern, most in _DEPTHS.items()}
    for widths in (_WIDTHS, same_heads, keeps_heads, {}):
        for depths in (_DEPTHS, deeper, keeps_depth):
            settings = _settings(default, depths | widths)
            yield settings
            if getattr(default, "decoder_start_token_id", None) is None:
                yield settings | {"decoder_start_token_id": 1, "pad_token_id": 0}
