"""Datasets, samplers and loaders, beside PyTorch's own."""

import pytest

from tests.support.statements import disagreements, real_verdicts, reports, twins

HEADER = """import collections, itertools, random, torch
import numpy as np
import torch.nn.functional as F
from torch import ones
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import *
def made(length, make):
    class Samples(Dataset):
        def __len__(self):
            return length
        def __getitem__(self, index):
            return make(index)
    return Samples()
class Stream(IterableDataset):
    def __init__(self, length):
        self.length = length
    def __iter__(self):
        for index in range(self.length):
            yield ones(3)
def run(loader, use=lambda batch: None):
    for batch in loader:
        use(batch)
def sizes(loader):
    return [len(batch) for batch in loader]
def classify(classes):
    return lambda labels: F.cross_entropy(ones(len(labels), classes), labels)
ones(2) @ ones(2)
"""
REFUSALS = [
    "DataLoader([1], shuffle={False|True}, sampler=[0])",
    "DataLoader([1], batch_size={1|2}, batch_sampler=[[0]])",
    "DataLoader([1], batch_size=None, drop_last={False|True})",
    "DataLoader([1], batch_size={1|0})",
    "DataLoader([1], batch_size={2|2.0})",
    "DataLoader([1], batch_size={1|True})",
    "DataLoader([1], drop_last={True|1})",
    "DataLoader([1], num_workers={0|-1})",
    "DataLoader([1], num_workers={1|0}, multiprocessing_context='fork')",
    "iter(DataLoader([1], timeout={0|5}))",
    "DataLoader([], shuffle={False|True})",
    "DataLoader(Stream(3), shuffle={False|True})",
    "DataLoader([1]).{num_workers|batch_size} = 0",
    "{iter|len}(DataLoader(Stream(3)))",
    "class Unsized(Dataset):\n    def {__len__|length}(self):\n        return 0\nrun(DataLoader(Unsized()))",
    "class Empty(IterableDataset):\n    def {__iter__|items}(self):\n        return iter(())\nEmpty()",
    "TensorDataset({ones|np.ones}(3))",
    "run(DataLoader(TensorDataset(ones(5), ones({6|4})), 2))",
    "StackDataset([1, 2], [1, 2{|, 3}])",
    "ConcatDataset([{[1]|Stream(1)}])",
    "ConcatDataset([[1], [2, 3]])[{-3|3}]",
    "run(ChainDataset([Stream(1), {Stream(1)|[1]}]))",
    "random_split(range(10), [7, {3|2}])",
    "random_split(range(10), [0.7, {0.3|0.2}])",
    "RandomSampler([1], num_samples={3|0})",
    "run(WeightedRandomSampler([1, 2], {2|3}, replacement=False))",
    "DistributedSampler([1], 2, {1|2})",
    "run(DataLoader(Subset([1, 2], [0, {1|2}])))",
]
COLLATION = [
    "default_collate([{1|None}, 2])",
    "default_collate([1, {2|None}])",
    "default_collate([{'a'|object()}] * 2)",
    "default_collate([[1, 2], [1{, 2|}]])",
    "default_collate([dict(a=1), dict({a|b}=1)])",
    "assert default_collate([1.0, 2]).dtype == torch.{float64|float32}",
    "assert default_collate([True] * 20).dtype == torch.{bool|int64}",
    "assert default_collate([np.ones((2, 3), np.float32)] * 4).shape == ({4, |}2, 3)",
    "assert default_collate([(1, 'a'), (2, 'b')])[1] == {('a', 'b')|['a', 'b']}",
    "Pair = collections.namedtuple('Pair', 'x y')\ndefault_collate([Pair(1, ones(2))] * 3).{y|x}.view(6)",
    "assert type(default_collate([collections.OrderedDict(a=1)])) {is not|is} dict",
    "assert default_convert((np.ones(2), 1))[0].dtype == torch.{float64|float32}",
    "assert next(iter(DataLoader([ones(3)], batch_size={None|1}))).shape == (3,)",
]
ORDERS = [
    "assert sizes(DataLoader(range(10), 4, drop_last={False|True})) == [4, 4, 2]",
    "assert sizes(DataLoader(Stream(10), 4, drop_last={False|True})) == [4, 4, 2]",
    "assert sizes(DataLoader(Stream(3), 2, num_workers={2|0})) == [2, 2, 1, 1]",
    "assert sizes(DataLoader(range(9), batch_sampler=[[0, 1], [{2|9}]])) == [2, 1]",
    "assert sizes(DataLoader(range(9), 4, sampler=RandomSampler(range(9), True, {6|7}))) == [4, 2]",
    "assert list(BatchSampler(range(5), 2, {False|True})) == [[0, 1], [2, 3], [4]]",
    "assert list(DistributedSampler(range(5), 2, {1|0}, shuffle=False)) == [1, 3, 0]",
    "assert [len(part) for part in random_split(range({11|10}), [0.5, 0.25, 0.25])] == [6, 3, 2]",
    "assert next(iter(DataLoader(StackDataset(a=range(4), b=range(1, 5)), 2)))['{b|a}'].tolist() == [1, 2]",
    "class Backwards(Sampler):\n    def __iter__(self):\n        return iter(range({8|9}, -1, -1))\n"
    "run(DataLoader(ones(9), 4, sampler=Backwards()))",
    "class Twice(Subset):\n    def __getitem__(self, index):\n        return ones(2)\n"
    "assert next(iter(DataLoader(Twice([ones(3)], [0]), {1|None}))).shape[-1] == 3",
    "class Whole:\n    def __len__(self):\n        return 5\n    def __getitems__(self, indices):\n"
    "        return ones(len(indices), {3|4})\nrun(DataLoader(Whole(), 2, collate_fn=lambda x: x @ ones(3)))",
    "run(DataLoader(made(4, lambda i: get_worker_info().num_workers), num_workers={1|0}))",
    "part = random_split(range(100), [70, 30])[1]\nones(100)[part.indices].view({30|70})",
    "class Noting(Dataset):\n    def __init__(self):\n        self.seen = []\n"
    "    def __getitem__(self, index):\n        return self.seen.append(index) or 0\n"
    "samples = Noting()\nrun(DataLoader(samples, sampler=[0], num_workers={0|1}))\nsamples.seen[0]",
    "calls = []\nrun(DataLoader(made(100, lambda i: calls.append(0) or 1), 8))\nassert len(calls) {==|<} 100",
]
LONG = [
    "run(DataLoader(made(2000, lambda i: ones(3 + (i >= {1000|1001}))), 8))",
    "run(DataLoader(made(1001, lambda i: ones(3 + (i >= 999 + {1|0}))), 8, drop_last=True))",
    "run(DataLoader(made(400, lambda i: ones(3 + i // 200)), 8, shuffle={False|True}))",
    "run(DataLoader(made(400, lambda i: ones(random.randint(3, {3|4}))), 8))",
    "run(DataLoader(made(2000, lambda i: i // 200), 32, shuffle=True), classify({10|9}))",
    "run(DataLoader([k * k % 1009 % 7 + (k == 1777) * 9 for k in range(3000)], 32), classify({16|7}))",
    "run(DataLoader([k * k % 1009 % 7 + (k == 1777) * 9 for k in range(3000)], 32, True), classify({16|7}))",
    "run(DataLoader([-100, 1, 4, 2, 0] * 100, 32), classify({5|4}))",
    "run(DataLoader(torch.tensor([k * k % 11 for k in range(500)]), 32), classify({10|9}))",
    "run(DataLoader(torch.randint(0, 10, (900,)), 32, True), classify({10|9}))",
    "run(DataLoader(random_split(made(900, lambda i: i % 10), [800, 100])[0], 32, True), classify({10|9}))",
    "run(DataLoader(made(500, lambda i: 1) + made(500, lambda i: {2|3}), 32), classify(3))",
    "rows = [(f'{{k}}.png', ones(3 + (k == {500|77})), k % 3) for k in range(500)]\nrun(DataLoader(rows, 16))",
    "rows = [ones(k * k % 31 + 1) for k in range(200)]\n"
    "loader = DataLoader(rows, 8, True, collate_fn=pad_sequence)\n"
    "run(loader, lambda x: F.embedding(torch.arange(len(x)), ones({29|28}, 2)))",
    "run(DataLoader(Stream({1026|1025}), 8), torch.nn.BatchNorm1d(3))",
    "for step, x in zip(range({125|126}), DataLoader(ones(1001, 3), 8)):\n    x.view(8, 3)",
    "for x in itertools.islice(itertools.cycle(DataLoader(ones(20, 3), 8)), {2|3}):\n    x.view(8, 3)",
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "samples", [REFUSALS, COLLATION, ORDERS, LONG], ids=["refusals", "collation", "orders", "long"]
)
def test_agrees_with_pytorch(samples, tmp_path):
    expected = twins(samples)
    assert real_verdicts(HEADER, expected) == expected
    assert disagreements(HEADER, expected, tmp_path) == {}


@pytest.mark.parametrize(
    "statement",
    [
        # Each sample comes once, though no two draws are known to differ.
        "total = sum(x.shape[1] for x in DataLoader([ones(1), ones(2), ones(3)], shuffle=True))\nassert total == 6",
        # The samples of a batch are not all the one that stands for them.
        "for labels in DataLoader(made(400, lambda i: i % 2), 8):\n    assert labels.sum() == 4",
        "for labels in DataLoader(made(400, lambda i: i % 2), 100, collate_fn=sum):\n    assert labels == 50",
        "run(DataLoader(made(400, lambda i: dict(a=1)), 100, collate_fn=lambda rows: [row.pop('a') for row in rows]))",
        "rows = [dict(a=k) for k in range(400)]\nrows[random.randint(0, 399)].pop('a')\n"
        "assert sum(map(len, rows)) == 399",
        # It is no matter of chance whether a bad sample is read.
        "try:\n    run(DataLoader(made(100, lambda i: 1 // (i - 70)), 100))\n"
        "except Exception:\n    failed = True\nfailed",
        "try:\n    run(DataLoader(range(100), 100), classify(99))\nexcept Exception:\n    failed = True\nfailed",
        "try:\n    run(DataLoader(made(100, lambda i: ones(3 + (i == 0))), 32))\n"
        "except Exception:\n    failed = True\nfailed",
        "failed = 0\nfor labels in DataLoader(made(200, lambda i: i % 10), 100):\n    try:\n"
        "        F.embedding(labels, ones(9, 2))\n    except Exception:\n        failed += 1\nassert failed == 2",
        "run(DataLoader([1, 9], sampler=WeightedRandomSampler([1, 0], 50)), classify(2))",
    ],
)
def test_what_runs_is_no_error(statement, tmp_path):
    assert real_verdicts(HEADER, [statement]) == {statement: "proved"}
    assert reports(HEADER, [statement], tmp_path)[statement]["verdict"] != "breaks"


def test_the_length_and_the_batch_size_may_be_any(tmp_path):
    loop = """from shapeproof import dim
samples = made(dim("n", 1, 10**9), lambda i: (ones(3), i % 10))
for epoch in range(100):
    for x, labels in DataLoader(samples, dim("batch", 2, 4096), shuffle=True, drop_last={True|False}):
        F.cross_entropy(torch.nn.BatchNorm1d(3)(x) @ ones(3, 10), labels)"""
    assert disagreements(HEADER, twins([loop]), tmp_path) == {}
