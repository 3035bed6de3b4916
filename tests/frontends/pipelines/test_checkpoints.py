"""A config.json against the weights beside it, with the outcomes of transformers 5.17.0."""

import json
import math
import os
import struct
import subprocess

import pytest
import torch

from tests.support.repository import Repository
from tools.checker import report, run, run_capped

INDEX = "model.safetensors.index.json"
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 1000\n"
SIZES = {"vocab_size": 64, "hidden_size": 8, "intermediate_size": 12, "num_hidden_layers": 2, "num_attention_heads": 2}
LLAMA = SIZES | {"model_type": "llama", "architectures": ["LlamaForCausalLM"], "num_key_value_heads": 1}
MIXTRAL = LLAMA | {"model_type": "mixtral", "architectures": ["MixtralForCausalLM"], "num_local_experts": 3}
ATTENTION = {"q_proj": [8, 8], "k_proj": [4, 8], "v_proj": [4, 8], "o_proj": [8, 8]}
MLP = {"mlp.gate_proj": [12, 8], "mlp.up_proj": [12, 8], "mlp.down_proj": [8, 12]}
EXPERTS = {"block_sparse_moe.gate": [3, 8]} | {
    f"block_sparse_moe.experts.{expert}.{part}": shape
    for expert in range(3)
    for part, shape in (("w1", [12, 8]), ("w2", [8, 12]), ("w3", [12, 8]))
}


def decoder_weights(mlp=MLP):
    layer = {f"self_attn.{name}": shape for name, shape in ATTENTION.items()} | mlp
    layer |= {"input_layernorm": [8], "post_attention_layernorm": [8]}
    layers = {f"model.layers.{index}.{name}": shape for index in range(2) for name, shape in layer.items()}
    shapes = {"model.embed_tokens": [64, 8], **layers, "model.norm": [8], "lm_head": [64, 8]}
    return {f"{name}.weight": shape for name, shape in shapes.items()}


def framed(header):
    return struct.pack("<Q", len(header)) + header


def safetensors(shapes, dtype="F32", width=4):
    header, end = {"__metadata__": {"format": "pt"}}, 0
    for name, shape in shapes.items():
        start, end = end, end + width * math.prod(shape)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}
    return framed(json.dumps(header).encode()) + bytes(end)


def save(folder, config=LLAMA, weights=None):
    folder.mkdir(parents=True, exist_ok=True)
    if weights is not None:
        (folder / "model.safetensors").write_bytes(weights if isinstance(weights, bytes) else safetensors(weights))
    (folder / "config.json").write_text(json.dumps(config, indent=1))
    return folder / "config.json"


def save_shards(folder, shards):
    for file, shapes in shards.items():
        (folder / file).write_bytes(safetensors(shapes))
    files = {name: file for file, shapes in shards.items() for name in shapes}
    (folder / INDEX).write_text(json.dumps({"metadata": {}, "weight_map": files}))


def test_an_ignored_checkpoint_gives_sizes_but_no_names(tmp_path):
    Repository(tmp_path).write(".gitignore", "*.safetensors*")
    config = save(tmp_path, LLAMA | {"vocab_size": 65}, decoder_weights() | {"canary": [1]})
    assert report("check", config)["verdict"] == "breaks"
    (tmp_path / "show.py").write_text("import _native\nraise ValueError(str(_native.stored_weights()))")
    assert "canary" not in run("check", config, "--pipeline", tmp_path / "show.py").stdout
    (tmp_path / "model.safetensors").unlink()
    (tmp_path / INDEX).write_text(json.dumps({"metadata": {}, "weight_map": {"a": "canary.safetensors"}}))
    assert "canary" not in run("check", config).stdout
    assert "canary" in run("check", config, "--allow-read", tmp_path).stdout


def two_shards(weights):
    second = {name: shape for name, shape in weights.items() if ".layers.1." in name or name == "lm_head.weight"}
    return {"a.safetensors": {name: weights[name] for name in weights.keys() - second}, "b.safetensors": second}


def check(path, *options):
    length = {} if "vit" in path.read_text() else {"seq": (4, 4)}
    return report("check", path, {"batch": (1, 1)} | length, *options)


def messages(result, severity):
    return [found["message"] for found in result["diagnostics"] if found["severity"] == severity]


def notes(result):
    return " ".join(text for text in result["assumptions"] if "safetensors" in text or "weights" in text)


def assert_clean(result):
    assert (result["verdict"], result["diagnostics"], notes(result)) == ("proved", [], "")


def the_error(result):
    (error,) = [found for found in result["diagnostics"] if found["severity"] == "error"]
    return error


def blamed(result):
    return {related["key"] for related in the_error(result)["related"]}


@pytest.mark.parametrize(("config", "mlp"), [(LLAMA, MLP), (MIXTRAL, EXPERTS)])
def test_matching_weights_pass(tmp_path, config, mlp):
    assert_clean(check(save(tmp_path, config, decoder_weights(mlp))))


def test_a_mismatch_names_the_key_the_file_and_the_tensor_and_is_fixed(tmp_path):
    path = save(tmp_path, LLAMA | {"vocab_size": 60}, decoder_weights())
    result = check(path)
    assert blamed(result) == {"vocab_size"}
    assert "model.embed_tokens.weight in model.safetensors has shape [64, 8]" in the_error(result)["message"]
    assert "set vocab_size to 64" in run("check", path).stdout
    run("check", path, "--fix")
    assert json.loads(path.read_text()) == LLAMA


@pytest.mark.parametrize(
    ("config", "weights", "key", "value"),
    [
        (LLAMA, decoder_weights(), "intermediate_size", 16),
        (LLAMA, {"embed_tokens.weight": [64, 8]}, "vocab_size", 65),
        (LLAMA | {"architectures": ["LlamaModel"]}, decoder_weights(), "vocab_size", 65),
        (MIXTRAL, decoder_weights(EXPERTS), "intermediate_size", 16),
        (MIXTRAL, decoder_weights(EXPERTS), "num_local_experts", 4),
        (
            MIXTRAL,
            {name: shape for name, shape in decoder_weights(EXPERTS).items() if ".gate." not in name},
            "num_local_experts",
            4,
        ),
        (MIXTRAL, {"model.layers.0.mlp.experts.gate_up_proj": [3, 24, 8]}, "intermediate_size", 16),
        (
            {"model_type": "gpt2", "architectures": ["GPT2LMHeadModel"], "n_embd": 8, "n_head": 2},
            {"h.0.mlp.c_fc.weight": [8, 32]},
            "n_inner",
            8,
        ),
        (SIZES | {"model_type": "bert"}, {"bert.embeddings.LayerNorm.gamma": [8]}, "hidden_size", 16),
        (SIZES | {"model_type": "vit"}, {"vit.encoder.layer.1.output.dense.weight": [8, 12]}, "intermediate_size", 16),
        (
            {"model_type": "t5", "architectures": ["T5EncoderModel"]},
            {"encoder.final_layer_norm.weight": [512]},
            "d_model",
            8,
        ),
        (
            {"model_type": "whisper", "architectures": ["WhisperForConditionalGeneration"], "d_model": 12},
            {"encoder.conv1.weight": [12, 80, 3]},
            "num_mel_bins",
            128,
        ),
    ],
)
def test_stored_names_are_matched(tmp_path, config, weights, key, value):
    result = check(save(tmp_path, config | {key: value}, weights))
    assert blamed(result) == {key}
    assert "in model.safetensors" in the_error(result)["message"]


def test_a_product_blames_each_of_its_keys(tmp_path):
    result = check(save(tmp_path, LLAMA | {"num_key_value_heads": 2}, decoder_weights()))
    assert blamed(result) == {"num_key_value_heads", "num_attention_heads", "hidden_size"}


def test_a_tensor_of_another_rank_is_an_error(tmp_path):
    result = check(save(tmp_path, LLAMA, decoder_weights() | {"model.norm.weight": [8, 1]}))
    assert "rank 1" in the_error(result)["message"]


@pytest.mark.parametrize(("layers", "words"), [(1, "the rest are dropped"), (3, "lacks layers.2")])
def test_another_depth_only_warns(tmp_path, layers, words):
    result = check(save(tmp_path, LLAMA | {"num_hidden_layers": layers}, decoder_weights()))
    (warning,) = result["diagnostics"]
    assert (result["verdict"], warning["severity"]) == ("proved", "warning")
    assert words in warning["message"]
    assert [related["key"] for related in warning["related"]] == ["num_hidden_layers"]


def test_only_layers_that_are_loaded_must_fit(tmp_path):
    path = save(tmp_path, LLAMA, decoder_weights() | {"model.layers.1.mlp.up_proj.weight": [5, 8]})
    assert "model.layers.1.mlp.up_proj.weight" in the_error(check(path))["message"]
    assert check(path, "--set", "num_hidden_layers=1")["verdict"] == "proved"


def test_a_layer_without_experts_does_not_load_them(tmp_path):
    config = LLAMA | {"model_type": "qwen3_moe", "architectures": ["Qwen3MoeForCausalLM"], "num_experts": 8}
    weights = {"model.layers.1.mlp.gate.weight": [3, 8]}
    assert check(save(tmp_path, config | {"mlp_only_layers": [1]}, weights))["verdict"] == "proved"
    assert blamed(check(save(tmp_path, config | {"mlp_only_layers": [0]}))) == {"num_experts"}


def test_an_absent_weight_warns_unless_it_is_tied(tmp_path):
    weights = decoder_weights()
    del weights["lm_head.weight"]
    assert "lacks lm_head.weight" in messages(check(save(tmp_path, LLAMA, weights)), "warning")[0]
    assert_clean(check(save(tmp_path, LLAMA | {"tie_word_embeddings": True})))


def test_names_that_match_nothing_are_not_passed_over_in_silence(tmp_path):
    assert "value_head.weight" in notes(check(save(tmp_path, LLAMA, decoder_weights() | {"value_head.weight": [1]})))
    result = check(save(tmp_path, LLAMA, {"tok_embeddings.weight": [3, 3], "": [], "a.99999999999999999999.é": [1]}))
    assert "nothing is loaded or compared" in messages(result, "warning")[0]


def test_quantised_weights_are_not_compared(tmp_path):
    packed = safetensors({"model.layers.0.mlp.up_proj.weight": [12, 1]}, "U32")
    for config in (LLAMA, LLAMA | {"quantization_config": {"quant_method": "bitsandbytes"}}):
        result = check(save(tmp_path, config, packed))
        assert not messages(result, "error")
        assert "quantised" in notes(result)


def test_eight_bit_floats_are_compared(tmp_path):
    weights = safetensors({"lm_head.weight": [60, 8]}, "F8_E4M3", 1)
    assert blamed(check(save(tmp_path, LLAMA, weights))) == {"vocab_size"}


def test_shards_are_compared_as_far_as_they_are_there(tmp_path):
    path = save(tmp_path)
    save_shards(tmp_path, two_shards(decoder_weights()))
    assert_clean(check(path))
    (tmp_path / "a.safetensors").unlink()
    result = check(path)
    assert (result["verdict"], result["diagnostics"]) == ("proved", [])
    assert "a.safetensors was not compared, since it is absent" in notes(result)
    assert "lm_head.weight in b.safetensors" in the_error(check(path, "--set", "vocab_size=60"))["message"]


def save_pickled(path, shapes, dtype=torch.bfloat16, is_zip=True):
    tensors = {name: torch.zeros(shape, dtype=dtype) for name, shape in shapes.items()}
    torch.save(tensors, path, _use_new_zipfile_serialization=is_zip)


@pytest.mark.parametrize(
    ("dtype", "is_zip"), [(torch.bfloat16, True), (torch.float8_e4m3fn, True), (torch.float32, False)]
)
def test_pickled_weights_are_compared(tmp_path, dtype, is_zip):
    path, weights = save(tmp_path), tmp_path / "pytorch_model.bin"
    save_pickled(weights, decoder_weights(), dtype, is_zip)
    assert_clean(check(path))
    assert "in pytorch_model.bin has shape [64, 8]" in the_error(check(path, "--set", "vocab_size=60"))["message"]
    save(tmp_path, LLAMA, decoder_weights() | {"model.norm.weight": [5]})
    assert "in model.safetensors" in the_error(check(path))["message"]


def test_pickled_shards_are_compared(tmp_path):
    shards = {name.replace("safetensors", "bin"): shapes for name, shapes in two_shards(decoder_weights()).items()}
    for file, shapes in shards.items():
        save_pickled(tmp_path / file, shapes)
    index = json.dumps({"metadata": {}, "weight_map": {name: file for file in shards for name in shards[file]}})
    (tmp_path / "pytorch_model.bin.index.json").write_text(index)
    assert_clean(check(save(tmp_path)))
    assert blamed(check(save(tmp_path), "--set", "intermediate_size=16")) == {"intermediate_size"}
    (tmp_path / "pytorch_model.bin.index.json").write_text(index, encoding="utf-8-sig")
    assert "byte order mark" in messages(check(save(tmp_path)), "warning")[0]


@pytest.mark.parametrize("is_zip", [True, False])
def test_pickled_weights_that_are_cut_short(tmp_path, is_zip):
    weights = tmp_path / "pytorch_model.bin"
    save_pickled(weights, decoder_weights() | {"large": [50_000]}, is_zip=is_zip)
    os.truncate(weights, 50_000)
    with pytest.raises((RuntimeError, OSError)):
        torch.load(weights)
    result = check(save(tmp_path))
    assert result["verdict"] == "unknown"
    assert messages(result, "warning")[0].startswith("pytorch_model.bin cannot be loaded: ")


def test_a_pickle_of_other_objects_is_unknown(tmp_path):
    torch.save(torch.nn.Linear(1, 1), tmp_path / "pytorch_model.bin")
    result = check(save(tmp_path))
    assert (result["verdict"], messages(result, "warning")) == ("unknown", [])


def test_a_git_lfs_pointer_is_an_assumption(tmp_path):
    result = check(save(tmp_path, LLAMA, LFS_POINTER))
    assert (result["verdict"], result["diagnostics"]) == ("proved", [])
    assert "Git LFS pointer" in notes(result)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("model.safetensors", b""),
        ("model.safetensors", b"\xff" * 64),
        ("model.safetensors", framed(b'{"a": \xff')),
        ("model.safetensors", framed(b"[" * 100_000 + b"]" * 100_000)),
        ("model.safetensors", framed(b'{"a": 1}')),
        ("model.safetensors", framed(b'{"a": {"dtype": "F32", "shape": [-1], "data_offsets": [0, 0]}}')),
        ("model.safetensors", framed(b'{"a": {"dtype": "F32", "shape": [], "data_offsets": []}}')),
        ("model.safetensors", safetensors({"a": [2]}, "F16")),
        ("model.safetensors", safetensors({"a": [2]}) + b"more"),
        ("model.safetensors", framed(b'{"a": {"dtype": "U8", "shape": [1], "data_offsets": [1, 2]}}') + bytes(2)),
        (INDEX, b'{"weight_map": {"a": "a.safetensors"}}'),
        (INDEX, b"{"),
        (INDEX, b'{"weight_map": {"a": 1}}'),
    ],
    ids=range(13),
)
def test_a_damaged_file_is_reported(tmp_path, file, content):
    (tmp_path / file).write_bytes(content)
    result = check(save(tmp_path))
    assert result["verdict"] == "unknown"
    assert messages(result, "warning")[0].startswith(f"{file} cannot be loaded: ")
    assert f"{file} was not compared" in notes(result)


def test_a_file_that_is_cut_short_warns_and_is_still_compared(tmp_path):
    path = save(tmp_path, LLAMA, safetensors(decoder_weights())[:-1])
    assert "ends before its last tensor" in messages(check(path), "warning")[0]
    assert blamed(check(path, "--set", "vocab_size=60")) == {"vocab_size"}


@pytest.mark.parametrize("way", ["link", "relative entry", "absolute entry"])
def test_nothing_outside_the_project_is_read(tmp_path, way):
    outside = tmp_path / "outside.safetensors"
    outside.write_bytes(safetensors({"model.norm.weight": [5]}))
    path = save(tmp_path / "project")
    if way == "link":
        path.with_name("model.safetensors").symlink_to(outside)
    else:
        entry = str(outside) if way == "absolute entry" else f"../{outside.name}"
        path.with_name(INDEX).write_text(json.dumps({"metadata": {}, "weight_map": {"model.norm.weight": entry}}))
    result = check(path)
    assert result["verdict"] == "proved"
    assert "outside the project" in notes(result)
    outside.unlink()
    assert check(path) == result


def test_weights_outside_are_compared_once_they_are_allowed(tmp_path):
    save(tmp_path / "store", weights=decoder_weights() | {"model.norm.weight": [5]})
    path = save(tmp_path / "project")
    path.with_name("model.safetensors").symlink_to(tmp_path / "store/model.safetensors")
    assert "model.norm.weight" in the_error(check(path, f"--allow-read={tmp_path / 'store'}"))["message"]


def test_a_shard_may_be_larger_than_the_memory(tmp_path):
    size = 5_000_000_000
    header = framed(
        json.dumps({"lm_head.weight": {"dtype": "F32", "shape": [size // 4], "data_offsets": [0, size]}}).encode()
    )
    path = save(tmp_path, weights=header)
    os.truncate(tmp_path / "model.safetensors", len(header) + size)
    assert f"[{size // 4}]" in run_capped("check", path).stdout


def test_a_snapshot_in_the_hubs_cache_is_compared(tmp_path):
    blobs, snapshot = tmp_path / "models--a--b/blobs", tmp_path / "models--a--b/snapshots/0123"
    save(blobs, LLAMA | {"vocab_size": 60}, decoder_weights())
    snapshot.mkdir(parents=True)
    for name, blob in (("config.json", "aa"), ("model.safetensors", "bb")):
        (blobs / name).rename(blobs / blob)
        (snapshot / name).symlink_to(f"../../blobs/{blob}")
    assert blamed(check(snapshot / "config.json")) == {"vocab_size"}


def test_weights_that_would_not_be_loaded_with_the_config_are_left_alone(tmp_path):
    path = save(tmp_path, LLAMA | {"vocab_size": 60}, decoder_weights())
    assert_clean(check(path.rename(tmp_path / "smaller.json")))
    result = check(save(tmp_path, LLAMA | {"vocab_size": 60, "transformers_weights": "other.safetensors"}))
    assert result["verdict"] == "proved"
    assert "transformers_weights" in notes(result)


def test_base_sees_a_change_to_the_weights_alone(tmp_path):
    save(tmp_path, LLAMA, decoder_weights())
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "base"]):
        subprocess.run(git + command, cwd=tmp_path, check=True, capture_output=True)
    assert run("check", "--base", "HEAD", cwd=tmp_path).returncode == 0
    save(tmp_path, LLAMA, decoder_weights() | {"lm_head.weight": [65, 8]})
    done = run("check", "--base", "HEAD", cwd=tmp_path)
    assert done.returncode == 1
    assert "lm_head.weight in model.safetensors" in done.stdout
