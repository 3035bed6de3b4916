"""transformers from its installed source, against real runs."""

import json
from pathlib import Path

import pytest
import tokenizers
import torch

from tools.checker import evaluate, report

SITE = f"--python-path={Path(torch.__file__).parents[1]}"
GPT2 = """
import torch
from transformers import GPT2Config, GPT2LMHeadModel
config = GPT2Config(vocab_size=50, n_positions=24, n_embd=8, n_layer=1, n_head=2, bos_token_id=1, eos_token_id=2)
model = GPT2LMHeadModel(config)
TEN = {"min_new_tokens": 10, "max_new_tokens": 10}
"""
TEXTS = ["the film was good", "Not a GOOD film, was it?  no!", "unseen words\tand 123 digits", ""]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.chdir(tmp_path)

    def checked(program, command="check"):
        (tmp_path / "job.py").write_text(program)
        return report(command, tmp_path / "job.py", {}, SITE, "--dim=gpus=0")

    return checked


def really_runs(program, **names):
    try:
        exec(program, names)
    except (IndexError, RuntimeError, ValueError):
        return False
    return True


@pytest.mark.parametrize(
    "use",
    [
        "ids = torch.randint(0, 50, (2, size))\nmodel(ids, labels=ids.masked_fill(ids == 3, -100)).loss.backward()",
        "model.generate(ids := torch.ones(2, size, dtype=torch.long), attention_mask=ids, **TEN)",
    ],
    ids=["training", "greedy"],
)
def test_the_lengths_that_work_are_the_real_ones(check, use):
    works_when = check(f"{GPT2}from shapeproof import dim\nsize = dim('size', 2, 30)\n{use}", "explain")["works_when"]
    for size in (2, 15, 16, 24, 25):
        assert bool(evaluate(works_when, {"size": size})) == really_runs(GPT2 + use, size=size)


def test_beam_search_gives_the_real_shape(check):
    call = "model.generate(ids, attention_mask=ids, num_beams=3, num_return_sequences=2, **TEN)"
    program = f"{GPT2}ids = torch.ones(2, 4, dtype=torch.long)\nassert {call}.shape == (4, 14)"
    assert really_runs(program)
    assert check(program)["verdict"] == "proved"


@pytest.mark.parametrize(("change", "verdict"), [("", "proved"), (", n_positions=32", "breaks")])
def test_from_pretrained_compares_the_stored_weights(check, change, verdict):
    exec(GPT2 + "model.save_pretrained('stored')", {})
    program = f"import transformers\nmodel = transformers.AutoModelForCausalLM.from_pretrained('stored'{change})\n"
    assert really_runs(program) == (verdict == "proved")
    assert check(program)["verdict"] == verdict


def test_a_model_that_is_not_cached_is_unknown_with_the_command_that_gets_it(check):
    found = check("import transformers\ntransformers.AutoConfig.from_pretrained('acme/absent')\n")
    assert found["verdict"] == "unknown"
    assert "hf download acme/absent" in str(found["diagnostics"])


@pytest.mark.parametrize(("heads", "verdict"), [(2, "proved"), (3, "breaks")])
def test_a_config_of_a_family_without_a_summary(tmp_path, heads, verdict):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": heads}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "olmo2", "vocab_size": 50, **sizes}))
    assert report("check", tmp_path / "config.json", {"seq": (1, 64)}, SITE)["verdict"] == verdict


@pytest.mark.parametrize(
    "kind", [tokenizers.BertWordPieceTokenizer, tokenizers.ByteLevelBPETokenizer, tokenizers.CharBPETokenizer]
)
def test_known_texts_get_their_real_tokens(check, kind):
    real = kind()
    real.train_from_iterator(TEXTS * 3, show_progress=False)
    real.enable_truncation(9)
    real.enable_padding()
    real.save("tokenizer.json")
    ids = [encoding.ids for encoding in real.encode_batch(TEXTS)]
    program = f"""import torch, tokenizers
made = tokenizers.Tokenizer.from_file('tokenizer.json').encode_batch({TEXTS})
assert [encoding.ids for encoding in made] == {ids}
torch.zeros(1) + 1
"""
    assert check(program)["verdict"] == "proved"


def test_a_text_of_the_data_may_have_no_tokens(check):
    real = tokenizers.ByteLevelBPETokenizer()
    real.train_from_iterator(TEXTS, show_progress=False)
    real.save("tokenizer.json")
    assert real.encode("").ids == []
    Path("lines.txt").write_text("good\n\n" * 50)
    program = """import datasets, torch, tokenizers
text = datasets.load_dataset('text', data_files='lines.txt', split='train')[1]['text']
torch.zeros(len(tokenizers.Tokenizer.from_file('tokenizer.json').encode(text).ids) + {})[0]
"""
    assert [check(program.format(more))["verdict"] for more in (0, 1)] == ["unknown", "proved"]


def test_a_chat_template_may_refuse_its_messages(check):
    program = """import torch
from transformers import BertTokenizer
tokenizer = BertTokenizer(vocab={"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "[MASK]": 4})
tokenizer.chat_template = "{{ raise_exception('roles must alternate') }}"
tokenizer.apply_chat_template([{"role": "user", "content": "good"}], tokenize=False)
torch.zeros(1) + 1
"""
    with pytest.raises(Exception, match="roles must alternate"):
        exec(program, {})
    found = check(program)
    assert found["verdict"] == "unknown"
    assert "chat template" in json.dumps(found["diagnostics"])


def test_weights_that_are_converted_as_they_load_are_not_taken_to_fit(check):
    from transformers import MixtralConfig, MixtralModel

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 2}
    MixtralModel(MixtralConfig(vocab_size=8, intermediate_size=8, **sizes)).save_pretrained("model")
    program = "import transformers\ntransformers.MixtralModel.from_pretrained('model', intermediate_size=16)"
    with pytest.raises(RuntimeError, match="mismatched"):
        exec(program, {})
    found = check(program)
    assert found["verdict"] == "unknown"
    assert "converted as they load" in json.dumps(found["diagnostics"])


TRAINER = """
from datasets import load_dataset
from transformers import BertConfig, BertForSequenceClassification, BertTokenizer, Trainer, TrainingArguments
words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good"]
tokenizer = BertTokenizer(vocab={{word: number for number, word in enumerate(words)}})
data = load_dataset("json", data_files="reviews.jsonl", split="train")
data = data.map(lambda rows: tokenizer(rows["text"], truncation=True, max_length={length}), batched=True)
config = BertConfig(vocab_size=6, hidden_size=8, num_hidden_layers=1, num_attention_heads=2,
                    max_position_embeddings=16, num_labels={labels})
args = TrainingArguments("out", per_device_train_batch_size=8, report_to="none")
Trainer(BertForSequenceClassification(config), args, train_dataset=data, processing_class=tokenizer).train()
"""


@pytest.mark.parametrize(("length", "labels", "verdict"), [(16, 3, "proved"), (16, 2, "unknown"), (17, 3, "unknown")])
def test_a_trainer_on_a_long_file(check, length, labels, verdict):
    rows = [json.dumps({"text": "good " * (row % 5), "label": row % 3}) for row in range(100)]
    Path("reviews.jsonl").write_text("\n".join(rows))
    assert check(TRAINER.format(length=length, labels=labels))["verdict"] == verdict


def test_a_damaged_cache_of_trees_changes_nothing(check, tmp_path, monkeypatch):
    monkeypatch.setenv("SHAPEPROOF_CACHE", str(tmp_path / "trees"))
    program = GPT2 + "model(torch.zeros(1, 25, dtype=torch.long))"
    first = check(program)
    entries = sorted(path for path in (tmp_path / "trees").rglob("*") if path.is_file())
    assert first["verdict"] == "breaks"
    assert entries
    for number, entry in enumerate(entries):
        whole = entry.read_bytes()
        entry.write_bytes([whole[: len(whole) // 2], whole[:-9] + b"\xff" * 9, b""][number % 3])
    assert check(program) == first
