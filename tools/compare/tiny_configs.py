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


def candidates(config_class: Any) -> Iterator[dict[str, Any]]:
    """Keywords for the class, the smallest first. Not each makes a model that runs."""
    default = config_class()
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
