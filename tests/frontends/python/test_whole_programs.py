"""Branches, loops, loaders and NumPy agree with real Python. tools/compare/whole_programs.py runs more seeds."""

from collections import Counter

import pytest

from tools.compare.shrinking import shrink
from tools.compare.whole_programs import compare
from tools.outcomes import refute

COINS = "import random\nassert sum(random.random() < 0.5 for _ in range(6)) != {}\n"
DATA = "import torch\nassert torch.empty(1).item() > 0\n"


def test_random_programs():
    judgements = compare(range(40))
    assert {seed: found.detail for seed, found in judgements.items() if found.fault} == {}
    verdicts = Counter(found.verdict for found in judgements.values())
    assert min(verdicts["proved"], verdicts["breaks"]) >= 5


@pytest.mark.parametrize(
    ("source", "may_be_proved", "may_break"),
    [(COINS.format(5), False, True), (COINS.format(7), True, False), (DATA, False, False)],
)
def test_the_oracle_tries_each_draw_and_other_data(source, may_be_proved, may_break):
    assert [refute(source, 1, breaks, seconds=10) is None for breaks in (False, True)] == [may_be_proved, may_break]


def test_a_script_shrinks():
    source = "a = 1\nfor i in range(3):\n    if a and i:\n        b = a + 7\n"
    assert shrink(source, lambda text: "7" in text) == "b = 7\n"
