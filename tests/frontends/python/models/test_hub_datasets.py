"""Our model of Hugging Face's datasets. Each statement runs in the real one too, where that is installed."""

import importlib.util
import json

import pytest

from tools.checker import report

START = """
import torch
from datasets import Dataset, concatenate_datasets, load_dataset
torch.zeros(1) + 1
few = Dataset.from_dict({"x": [[1, 2], [3], [4, 5, 6]], "y": [0, 1, 0]})
many = load_dataset("json", data_files="many.jsonl", split="train", cache_dir="cache")
"""
TRUE = [
    "few[-1] == {'x': [4, 5, 6], 'y': 0} and few[:2]['y'] == [0, 1] and few.shape == (3, 2)",
    "few.map(lambda row: {'n': len(row['x'])}, remove_columns='x')[2] == {'y': 0, 'n': 3}",
    "len(few.map(lambda rows: {'z': sum(rows['x'], [])}, batched=True, remove_columns=['x', 'y'])) == 6",
    "few.filter(lambda row: row['y'] == 0)[1]['x'] == [4, 5, 6]",
    "few.rename_column('y', 'label').with_format('torch')[0]['x'].shape == (2,)",
    "few.with_transform(lambda rows: {'n': [len(x) for x in rows['x']]})[1] == {'n': 1}",
    "concatenate_datasets([few, few.select([1])])[3]['y'] == 1",
    "many.column_names == ['text', 'label', 'ids'] and len(many) == 50",
    "0 <= many.shuffle(seed=1)[7]['label'] <= 2 and 1 <= len(many[3]['ids']) <= 4",
    "many.train_test_split(0.25).num_rows == {'train': 37, 'test': 13}",
    "len(load_dataset('text', data_files='many.jsonl', split='train[:10%]', cache_dir='cache')) == 5",
]
REFUSED = [
    "few[3]",
    "few.remove_columns('z')",
    "few.map(lambda rows: {'z': [1]}, batched=True)",
    "many.map(lambda row: {'z': row['txt']})",
    "many.select(range(51))",
]


@pytest.fixture
def verdict_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"text": "a", "label": row % 3, "ids": [5] * (1 + row % 4)} for row in range(50)]
    (tmp_path / "many.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def verdict(statement):
        (tmp_path / "job.py").write_text(START + statement)
        return report("check", tmp_path / "job.py")["verdict"]

    return verdict


@pytest.mark.parametrize("claim", TRUE)
def test_what_holds(verdict_of, claim):
    if importlib.util.find_spec("datasets"):
        exec(f"{START}assert {claim}", {})
    assert verdict_of(f"assert {claim}") == "proved"


@pytest.mark.parametrize("statement", REFUSED)
def test_what_is_refused(verdict_of, statement):
    if importlib.util.find_spec("datasets"):
        with pytest.raises((IndexError, KeyError, ValueError)):
            exec(START + statement, {})
    assert verdict_of(statement) == "breaks"


def test_a_value_that_a_filter_may_have_dropped_is_no_error(verdict_of):
    assert verdict_of("assert many.filter(lambda row: row['label'] < 2)[0]['label'] < 2") == "proved"
    assert verdict_of("assert many.select(range(2))[1]['label'] < 2") == "unknown"


@pytest.mark.parametrize("text", ['{"a": 1}\n{"a": ', "[" * 100_000, "\0", '{"a": 1e999}', "", '{"a": 1}\n{"a": "b"}'])
def test_a_file_that_is_no_table_is_unknown(verdict_of, tmp_path, text):
    (tmp_path / "many.jsonl").write_text(text)
    assert verdict_of("") == "unknown"
