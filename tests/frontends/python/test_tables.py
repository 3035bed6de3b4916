"""Lists that are read where chance or a loop's index says, beside real Python."""

import pytest

from tests.support.statements import disagreements, twins, variant
from tools.outcomes import refute

HEADER = """import random, torch
from torch.nn.functional import embedding
table = [k * k % 101 for k in range(300)]
"""
SAMPLES = [
    "assert table[random.randint(0, 299)] != {2|4}",
    "table[random.randint({-300|-301}, -200)]",
    "for step in range({300|301}):\n    torch.ones(table[step])",
    "rows = [dict(size=k % 9, name=str(k)) for k in range(99)]\nassert random.choice(rows)['size'] < {9|8}",
    "name, size = random.choice([('a', 1), ('b', 2), ('a', 3)])\nassert name == 'a' or size == {2|3}",
    "assert random.choice([0.5, 2.0, 4.0]) != {1.0|2.0}",
    "rows = [[], []]\nrandom.choice(rows).append(1)\nassert len(rows[0]) + len(rows[1]) == {1|2}",
    "rows = [torch.ones(k % 5 + 1) for k in range(70)]\ntorch.ones({5|4})[len(random.choice(rows)) - 1]",
    "start = random.randint(0, 296)\nfirst, second, third = table[start : start + {3|4}]",
    "start = random.randint(0, {200|201})\nwindow = torch.tensor(table[start : start + 100])\n"
    "embedding(window, torch.ones(101, 2)).view(100, 2)",
    "rows = [[k % 7] * (k + 1) for k in range(70)]\ntorch.tensor(random.choice(rows)) + torch.ones({1|2})",
    "losses = []\nfor step in range(20000):\n    losses.append(torch.empty(1).item())\n"
    "torch.tensor(losses[-100:]).view({100|101})",
]


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_samples_are_right(sample):
    assert refute(HEADER + variant(sample, 0), 1, breaks=False, seconds=30) is None
    assert refute(HEADER + variant(sample, 1), 1, breaks=True, seconds=30) is None


def test_agrees_with_python(tmp_path):
    assert disagreements(HEADER, twins(SAMPLES), tmp_path) == {}
