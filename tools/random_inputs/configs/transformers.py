"""Tiny config.json files of each transformers family, mostly sound, with the sizes of an input."""

import random
from typing import Any

Config = dict[str, Any]
ABSENT = object()
DECODER_TASKS = ["ForCausalLM", "ForCausalLM", "Model", "ForSequenceClassification", "ForTokenClassification"]
CLASSES = {
    "llama": ("Llama", DECODER_TASKS),
    "mistral": ("Mistral", DECODER_TASKS),
    "mixtral": ("Mixtral", DECODER_TASKS),
    "qwen2": ("Qwen2", DECODER_TASKS),
    "qwen3": ("Qwen3", DECODER_TASKS),
    "qwen3_moe": ("Qwen3Moe", DECODER_TASKS),
    "gemma": ("Gemma", DECODER_TASKS),
    "gemma3_text": ("Gemma3", ["ForCausalLM", "TextModel", "TextForSequenceClassification"]),
    "phi": ("Phi", DECODER_TASKS),
    "gpt2": ("GPT2", ["LMHeadModel", "Model", "ForSequenceClassification", "ForTokenClassification"]),
    "bert": ("Bert", ["LMHeadModel", "ForMaskedLM", "ForPreTraining", "ForQuestionAnswering", *DECODER_TASKS[2:]]),
    "t5": ("T5", ["ForConditionalGeneration", "ForConditionalGeneration", "EncoderModel"]),
    "vit": ("ViT", ["Model", "ForImageClassification"]),
    "whisper": ("Whisper", ["ForConditionalGeneration"]),
}


class Draw:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.heads, self.head_width = rng.choice([1, 2, 4, 6]), rng.choice([4, 8, 12])
        self.width = self.mostly(self.heads * self.head_width, 2, 9, 20, 30)
        self.layers = rng.randint(1, 3)

    def mostly(self, usual: Any, *others: Any, rate: float = 0.1) -> Any:
        return self.rng.choice(others) if self.rng.random() < rate else usual

    def seldom(self, *values: Any, rate: float = 0.1) -> Any:
        return self.mostly(ABSENT, *values, rate=rate)

    def common(self) -> Config:
        kinds = [self.mostly("full_attention", "sliding_attention", rate=0.3) for _ in range(self.layers + 1)]
        return {
            "vocab_size": self.mostly(16, 1, 5),
            "pad_token_id": self.mostly(self.rng.randint(0, 4), None, ABSENT, 15, 16, -16, -17, rate=0.25),
            "layer_types": self.seldom(kinds[1:], kinds[1:], kinds, None),
            "num_labels": self.seldom(1, 3),
            "id2label": self.seldom({"0": "a"}, {"0": "a", "1": "b", "2": "c"}),
            "problem_type": self.seldom("single_label_classification", "regression"),
            "chunk_size_feed_forward": self.seldom(0, 1, 2, 3),
            "tie_word_embeddings": self.seldom(True, False),
            "use_cache": self.seldom(False),
            "return_dict": self.seldom(False, rate=0.03),
            "attn_implementation": self.seldom("eager"),
        }

    def standard(self) -> Config:
        return {
            "hidden_size": self.width,
            "intermediate_size": self.mostly(16, 7),
            "num_hidden_layers": self.layers,
            "num_attention_heads": self.mostly(self.heads, 1, 3, 5, 0, 4.0),
        }

    def rope(self) -> Config:
        kind = self.rng.choice(["default", "linear", "dynamic", "yarn", "longrope", "llama3", "proportional"])
        settings = {
            self.mostly("rope_type", "type", rate=0.3): kind,
            "factor": self.mostly(2.0, ABSENT),
            "original_max_position_embeddings": self.mostly(4, ABSENT),
            "partial_rotary_factor": self.seldom(0.5, 0.3, 1.0),
            "rope_theta": self.seldom(500.0, 1, None),
            "beta_fast": self.seldom(16, 0, -1, None),
        }
        if kind == "llama3":
            settings |= {"low_freq_factor": 1.0, "high_freq_factor": self.mostly(4.0, ABSENT)}
        for key in ("short_factor", "long_factor") if kind == "longrope" else ():
            settings[key] = [1.0] * self.mostly(self.head_width // 2, 1, 2, 3, rate=0.3)
        return present(settings)

    def decoder(self, family: str) -> Config:
        has_wide_default = family in ("qwen3", "gemma", "gemma3_text")
        by_type = {"full_attention": self.rope(), "sliding_attention": self.rope()}
        return self.standard() | {
            "num_key_value_heads": self.mostly(self.rng.choice([1, self.heads]), 2, 3, 8, None, ABSENT, rate=0.3),
            "head_dim": self.mostly(self.head_width if has_wide_default else ABSENT, 1, 2, 3, 6, 8, None, rate=0.25),
            "max_position_embeddings": self.rng.choice([5, 64]),
            "original_max_position_embeddings": self.seldom(2, 6),
            "rope_scaling": self.seldom(self.rope(), self.rope(), None, rate=0.4),
            "rope_parameters": self.seldom(by_type if family == "gemma3_text" else self.rope(), rate=0.3),
            "partial_rotary_factor": self.seldom(0.1, 0.25, 0.4, 0.5, 0.75, 1.0, 1.5, rate=0.2),
            "sliding_window": self.seldom(None, 1, 3, rate=0.3),
            "use_sliding_window": self.seldom(True, rate=0.3),
            "max_window_layers": self.seldom(0, 1),
            "sliding_window_pattern": self.seldom(1, 2, rate=0.5),
            "attention_bias": self.seldom(True),
            "mlp_bias": self.seldom(True),
            "qk_layernorm": self.seldom(True, rate=0.3),
            "num_experts": self.seldom(0, 1, 4, rate=0.6),
            "num_local_experts": self.seldom(2, 4, rate=0.5),
            "num_experts_per_tok": self.mostly(2, 1, 5, ABSENT, rate=0.2),
            "moe_intermediate_size": 8,
            "decoder_sparse_step": self.seldom(2, 3, rate=0.3),
            "mlp_only_layers": self.seldom([0], [1, 1], [0, 1, 2], None, rate=0.3),
            "output_router_logits": self.seldom(True),
            # The default kernel has a rule of its own, which is a warning.
            "experts_implementation": "eager",
        }

    def gpt2(self) -> Config:
        return {
            "n_embd": self.width,
            "n_head": self.heads,
            "n_layer": self.layers,
            "n_positions": self.mostly(8, 1, 4, rate=0.3),
            "n_inner": self.seldom(None, 5),
            "hidden_size": self.seldom(12, 10),
            "num_attention_heads": self.seldom(2, 5),
            "num_hidden_layers": self.seldom(1, 2),
            "max_position_embeddings": self.seldom(3, 9),
            "add_cross_attention": self.seldom(True),
        }

    def bert(self) -> Config:
        return self.standard() | {
            "max_position_embeddings": self.mostly(8, 1, 2, 4, rate=0.3),
            "type_vocab_size": self.seldom(0, 1),
            "embedding_size": self.seldom(8, rate=0.3),
            "is_decoder": self.seldom(True, rate=0.2),
            "add_cross_attention": self.seldom(True),
        }

    def t5(self) -> Config:
        return {
            "d_model": self.width,
            "d_kv": self.rng.randint(1, 5),
            "d_ff": 6,
            "num_heads": self.heads,
            "num_layers": self.layers,
            "num_decoder_layers": self.seldom(None, 1, 4, rate=0.5),
            "head_dim": self.seldom(3),
            "hidden_size": self.seldom(7),
            "decoder_start_token_id": self.mostly(0, ABSENT, None, -1, 15, 16, rate=0.3),
            "relative_attention_num_buckets": self.seldom(1, 3, 4, 5, 8, rate=0.4),
            "relative_attention_max_distance": self.seldom(2, 5, 20, rate=0.3),
            "feed_forward_proj": self.seldom("gated-gelu", "gated-silu", "gelu", rate=0.3),
            "is_gated_act": self.seldom(True, False),
        }

    def vit(self) -> Config:
        return self.standard() | {
            "image_size": self.mostly(8, 9, [8, 6], [8, 8], rate=0.3),
            "patch_size": self.mostly(4, 3, 9, [2, 7], rate=0.3),
            "num_channels": self.seldom(1),
            "head_dim": self.seldom(3, 0),
            "qkv_bias": self.seldom(False),
            "pooler_output_size": self.seldom(5),
        }

    def whisper(self) -> Config:
        return {
            "d_model": self.width,
            "num_mel_bins": self.mostly(4, 5),
            "encoder_layers": self.layers,
            "decoder_layers": self.rng.randint(1, 3),
            "encoder_attention_heads": self.heads,
            "decoder_attention_heads": self.mostly(self.heads, 1, 3, 4),
            "num_key_value_heads": self.seldom(1, 5),
            "num_attention_heads": self.seldom(2, 3),
            "encoder_ffn_dim": 6,
            "decoder_ffn_dim": 5,
            "max_source_positions": self.mostly(3, 4),
            "max_target_positions": self.mostly(8, 1, 4),
            "decoder_start_token_id": self.mostly(1, -1, 16, ABSENT),
        }


def present(config: Config) -> Config:
    return {key: value for key, value in config.items() if value is not ABSENT}


def draw(rng: random.Random) -> tuple[Config, dict[str, int]]:
    family = rng.choice(list(CLASSES))
    prefix, tasks = CLASSES[family]
    choose = Draw(rng)
    layers = getattr(choose, family)() if hasattr(choose, family) else choose.decoder(family)
    config = present({"model_type": family, "architectures": [prefix + rng.choice(tasks)]} | choose.common() | layers)
    dims: Config = {"batch": rng.randint(1, 3), "seq": rng.randint(1, 7)}
    if family == "vit":
        dims |= {"seq": ABSENT, "image": choose.seldom(8, 9, rate=0.4), "channels": choose.seldom(1, 3, rate=0.4)}
    if family == "whisper":
        dims |= {"mel_bins": choose.seldom(4, rate=0.5), "frames": choose.seldom(5, 6, 6, rate=0.4)}
    return config, present(dims)
