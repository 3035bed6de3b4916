"""Hugging Face config.json, with the outcomes of transformers 5.17.0. tools/compare/frameworks.py runs that."""

import json

import pytest

from tools.checker import ROOT, evaluate, report, run

EXAMPLES = ROOT / "examples/transformers"
SIZES = {"vocab_size": 64, "hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 6}
DECODER = SIZES | {"num_key_value_heads": 2}
BASES = dict.fromkeys(("llama", "mistral", "mixtral", "qwen2", "qwen3", "gemma", "gemma3_text", "phi"), DECODER) | {
    "qwen3_moe": DECODER | {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 24},
    "gpt2": {"vocab_size": 64, "n_embd": 48, "n_head": 6, "n_positions": 16},
    "bert": SIZES | {"max_position_embeddings": 16},
    "t5": {"vocab_size": 64, "d_model": 50, "d_kv": 7, "num_heads": 3, "decoder_start_token_id": 0},
    "vit": SIZES | {"image_size": 30, "patch_size": 8},
    "whisper": {"d_model": 48, "encoder_attention_heads": 6, "max_source_positions": 10, "max_target_positions": 16},
}
LINEAR = {"rope_type": "linear", "factor": 2.0}
FULL, SLIDING = "full_attention", "sliding_attention"


def longrope(short, long):
    factors = {"short_factor": [1.0] * short, "long_factor": [1.0] * long}
    return {"rope_scaling": {"type": "longrope", "original_max_position_embeddings": 32} | factors}


@pytest.fixture
def write(tmp_path):
    def write(family, changes=None, without=()):
        config = {"model_type": family} | BASES.get(family, SIZES) | (changes or {})
        path = tmp_path / "config.json"
        path.write_text(json.dumps({key: value for key, value in config.items() if key not in without}, indent=1))
        return path

    return write


def check(path, *options, **dims):
    sizes = {"batch": 2, "seq": 7} | dims
    return report("check", path, {name: (size, size) for name, size in sizes.items()}, *options)


def blamed(result):
    (error,) = [found for found in result["diagnostics"] if found["severity"] == "error"]
    return {related["key"] for related in error["related"]}


@pytest.mark.parametrize("family", BASES)
def test_each_family_is_recognised_and_proved(write, family):
    result = check(write(family))
    assert (result["pipeline"], result["verdict"]) == ("transformers", "proved")


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("llama", {"head_dim": 1}),
        ("llama", {"num_key_value_heads": None}),
        ("llama", {"partial_rotary_factor": 0.5}),
        ("llama", {"pad_token_id": -64, "eos_token_id": 999, "max_position_embeddings": 4}),
        ("llama", longrope(1, 4)),
        ("mistral", {"hidden_size": 50, "sliding_window": 2}),
        ("qwen2", {"use_sliding_window": True, "layer_types": [FULL, SLIDING]}),
        ("qwen3_moe", {"num_experts_per_tok": 5, "decoder_sparse_step": 2, "mlp_only_layers": [1]}),
        ("gemma3_text", {"rope_scaling": LINEAR, "partial_rotary_factor": 0.5}),
        ("phi", {"head_dim": 9}),
        ("gpt2", {"n_head": 5, "num_attention_heads": 16, "pad_token_id": 64}),
        ("bert", {"max_position_embeddings": 1}),
        ("t5", {"relative_attention_num_buckets": 4, "num_layers": 1, "num_decoder_layers": 3}),
        ("vit", {"num_attention_heads": 5, "image_size": [30, 9]}),
        ("whisper", {"decoder_attention_heads": 4}),
    ],
)
def test_what_looks_wrong_but_runs(write, family, changes):
    assert check(write(family, changes))["verdict"] == "proved"


@pytest.mark.parametrize(
    ("family", "changes", "key"),
    [
        ("llama", {"hidden_size": 50, "head_dim": 8}, "hidden_size"),
        ("llama", {"hidden_size": 48.0}, "hidden_size"),
        ("llama", {"head_dim": 7}, "head_dim"),
        ("llama", {"num_key_value_heads": 4}, "num_key_value_heads"),
        ("llama", {"num_attention_heads": 1}, "num_attention_heads"),
        ("llama", {"partial_rotary_factor": 0.5, "rope_scaling": LINEAR}, "partial_rotary_factor"),
        ("llama", longrope(3, 4), "rope_scaling.short_factor"),
        ("llama", longrope(4, 3), "rope_scaling.long_factor"),
        ("llama", longrope(4, 3) | {"transformers_version": "5.21.0.dev0"}, "rope_scaling.long_factor"),
        ("llama", {"pad_token_id": 64}, "pad_token_id"),
        ("llama", {"layer_types": [FULL]}, "layer_types"),
        ("mistral", {"hidden_size": 54}, "hidden_size"),
        ("mixtral", {"num_local_experts": 8, "num_experts": 1}, "num_experts"),
        ("qwen3", {"layer_types": [FULL, SLIDING]}, "layer_types.1"),
        ("qwen3_moe", {"num_experts_per_tok": 5, "mlp_only_layers": [1]}, "num_experts_per_tok"),
        (
            "gemma3_text",
            {"rope_scaling": LINEAR, "partial_rotary_factor": 0.5, "num_hidden_layers": 6},
            "partial_rotary_factor",
        ),
        ("phi", {"partial_rotary_factor": 0.4}, "partial_rotary_factor"),
        ("phi", {"head_dim": 16, "qk_layernorm": True}, "head_dim"),
        ("gpt2", {"num_attention_heads": 5}, "num_attention_heads"),
        ("bert", {"num_attention_heads": 5, "embedding_size": 48}, "num_attention_heads"),
        ("bert", {"type_vocab_size": 0}, "type_vocab_size"),
        ("bert", {"problem_type": "single_label_classification", "num_labels": 1}, "num_labels"),
        ("t5", {"decoder_start_token_id": -1}, "decoder_start_token_id"),
        ("t5", {"relative_attention_num_buckets": 3}, "relative_attention_num_buckets"),
        ("vit", {"patch_size": 31}, "patch_size"),
        ("vit", {"num_attention_heads": 49}, "num_attention_heads"),
        ("whisper", {"vocab_size": 1000}, "vocab_size"),
    ],
)
def test_a_break_is_traced_to_its_key(write, family, changes, key):
    assert key in blamed(check(write(family, changes)))


def test_an_absent_key_has_the_familys_default(write):
    assert check(write("llama", without=["num_key_value_heads"]))["verdict"] == "proved"
    (error,) = check(write("qwen2", without=["num_key_value_heads"]))["diagnostics"]
    assert "which is 32 unless it is set" in error["help"][0]


@pytest.mark.parametrize(
    ("family", "changes", "works"),
    [
        ("gpt2", {"n_ctx": 64}, lambda batch, seq: seq <= 16),
        ("bert", {"chunk_size_feed_forward": 3}, lambda batch, seq: seq <= 16 and seq % 3 == 0),
        ("whisper", {}, lambda batch, seq: seq <= 16),
        ("llama", longrope(4, 3) | {"transformers_version": "5.20.2"}, lambda batch, seq: seq <= 32),
        ("llama", {"architectures": ["LlamaForSequenceClassification"]}, lambda batch, seq: batch == 1),
    ],
)
def test_a_limit_is_exact_and_only_a_warning(write, family, changes, works):
    path = write(family, changes)
    assert {found["severity"] for found in report("check", path)["diagnostics"]} == {"warning"}
    condition = report("explain", path, {}, "--vary=vocab_size=60000..60000", "--set=vocab_size=60000")["works_when"]
    for batch, seq in [(batch, seq) for batch in (1, 2) for seq in range(1, 40)]:
        assert evaluate(condition, {"batch": batch, "seq": seq, "vocab_size": 60000}) == works(batch, seq)


@pytest.mark.parametrize(
    ("family", "dims", "key"),
    [
        ("vit", {"image": 31}, "image_size"),
        ("whisper", {"frames": 19}, "max_source_positions"),
        ("whisper", {"mel_bins": 80}, "num_mel_bins"),
    ],
)
def test_a_declared_input_must_match(write, family, dims, key):
    assert key in blamed(check(write(family, {"num_mel_bins": 128}), **dims))


@pytest.mark.parametrize(
    ("family", "changes", "named"),
    [
        ("falcon", {}, "falcon"),
        ("bert", {"architectures": ["OtherBertForMaskedLM"]}, "OtherBertForMaskedLM"),
        ("bert", {"hidden_act": "swiglu"}, "swiglu"),
        ("llama", {"rope_scaling": {"type": "mrope"}}, "mrope"),
        ("llama", {"per_layer_config": {"0": {"head_dim": 3}}}, "per_layer_config"),
        ("llama", {"layer_types": [FULL, "linear_attention"]}, "linear_attention"),
        ("llama", {"quantization_config": {"bits": 4}}, "quantization_config"),
    ],
)
def test_what_is_not_modelled_is_named(write, family, changes, named):
    result = check(write(family, changes))
    assert result["verdict"] == "unknown"
    assert named in result["diagnostics"][0]["message"]


def test_quantization_hides_no_error(write):
    assert "head_dim" in blamed(check(write("llama", {"quantization_config": {"bits": 4}, "head_dim": 7})))


def test_the_expert_kernel_gets_advice(write):
    result = check(write("mixtral", {"intermediate_size": 100, "dtype": "bfloat16"}))
    assert (result["verdict"], [found["severity"] for found in result["diagnostics"]]) == ("proved", ["warning"])
    assert check(write("mixtral", {"intermediate_size": 100}))["diagnostics"] == []


@pytest.mark.parametrize(
    ("family", "changes", "ranks", "verdict", "message"),
    [
        ("llama", {}, 2, "proved", None),
        ("llama", {}, 4, "breaks", "6 attention heads"),
        ("llama", {"num_key_value_heads": 1}, 2, "proved", "transformers cannot run this: 1 key-value heads"),
        ("llama", {"vocab_size": 65}, 2, "proved", "transformers cannot run this: 65 rows"),
        ("llama", {"intermediate_size": 97}, 2, "proved", "vLLM cannot run this: 97 feed-forward"),
        ("llama", {"num_key_value_heads": 3}, 2, "breaks", "in vLLM, 3 key-value heads"),
        ("llama", {"intermediate_size": 97, "vocab_size": 65}, 2, "breaks", "in vLLM, 97 feed-forward"),
        ("gpt2", {}, 3, "breaks", "in vLLM, 64 embedding rows"),
        ("t5", {}, 3, "unknown", "tensor_parallel is not modelled for t5"),
    ],
)
def test_tensor_parallel(write, family, changes, ranks, verdict, message):
    result = check(write(family, changes), tensor_parallel=ranks)
    assert result["verdict"] == verdict
    assert [found["message"].startswith(message) for found in result["diagnostics"]] == ([True] if message else [])


def test_only_the_models_config_is_recognised(write, tmp_path):
    write("llama")
    others = {
        "generation_config.json": {"model_type": "llama", "transformers_version": "5.0.0", "do_sample": True},
        "tokenizer_config.json": {"model_type": "llama", "tokenizer_class": "LlamaTokenizer", "vocab_size": 64},
        "adapter_config.json": {"model_type": "bert", "hidden_size": 48, "config": {"reduction_factor": 16}},
        "train.yaml": {"model_type": "llama"} | SIZES,
    }
    for name, content in others.items():
        (tmp_path / name).write_text(json.dumps(content))
        assert report("check", tmp_path / name)["verdict"] == "skipped"
    files = json.loads(run("check", "--format=json", cwd=tmp_path).stdout)["files"]
    assert [file["path"] for file in files if file["verdict"] != "skipped"] == ["config.json"]


def test_the_example_and_its_fix():
    (error,) = report("check", EXAMPLES / "broken/config.json", {}, "--confirm")["diagnostics"]
    assert (error["severity"], error["confirmation"]["status"]) == ("error", "confirmed")
    fixed = EXAMPLES / "fixed/config.json"
    assert json.loads(fixed.read_text())[error["fix"]["key"]] == error["fix"]["value"]
    assert report("check", fixed)["verdict"] == "proved"
