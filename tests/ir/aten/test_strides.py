"""`view` and writes in place are decided just as PyTorch decides them."""

import itertools
import math
import random

import torch

from tests.support.statements import disagreements, real_verdicts, twins
from tools.checker import evaluate, report

HEADER = "import torch\nfrom torch import nn\nassert torch\n"
STEPS = [
    ".transpose(0, -1)",
    ".transpose(-2, -1)",
    ".movedim(0, -1)",
    "[..., :2]",
    "[..., ::2]",
    "[:, 1:]",
    "[:1]",
    "[None]",
    "[None].expand(2, *[-1] * RANK)",
    ".contiguous()",
    ".add(1)",
    ".clone()",
]


def random_view(rng):
    text = f"torch.ones({[rng.randint(2, 4) for _ in range(rng.randint(2, 4))]})"
    for _ in range(rng.randint(1, 3)):
        step = rng.choice(STEPS)
        text += step.replace("RANK", str(eval(text, {"torch": torch}).ndim))
    sizes = list(eval(text, {"torch": torch}).shape)
    cuts = sorted({0, len(sizes), *rng.choices(range(len(sizes)), k=rng.randint(0, 2))})
    return f"{text}.view({[math.prod(sizes[start:stop]) for start, stop in itertools.pairwise(cuts)]})"


def test_random_views(tmp_path):
    rng = random.Random(0)
    expected = real_verdicts(HEADER, [random_view(rng) for _ in range(200)])
    others = disagreements(HEADER, expected, tmp_path)
    assert {text: said for text, said in others.items() if said[0] != "unknown"} == {}
    assert len(others) <= 10
    assert list(expected.values()).count("breaks") >= 50


def test_formats_and_overlaps(tmp_path):
    expected = twins(
        [
            "torch.ones(2, 3, 4, 4).contiguous(memory_format=torch.{contiguous_format|channels_last}).view(2, -1)",
            "torch.ones(2, 3, 4)[..., :2].{relu|relu_}().view(-1)",
            "nn.functional.dropout(torch.ones(2, 3, 4)[..., :2], training={True|False}).view(-1)",
            "torch.ones(3).expand(2, 3){.clone()|}.add_(1)",
            "torch.ones(3).expand(2, 3){.clone()|}.copy_(torch.ones(2, 3))",
            "torch.from_numpy(torch.ones(3).numpy()[::-1]{.copy()|})",
        ]
    )
    assert real_verdicts(HEADER, expected) == expected
    assert disagreements(HEADER, expected, tmp_path) == {}


def test_the_sizes_at_which_a_view_works(tmp_path):
    (tmp_path / "main.py").write_text(
        f"{HEADER}from shapeproof import dim\n"
        "torch.ones(2, dim('a', 1, 3), dim('b', 1, 3), 4).transpose(1, 2).view(2, -1)"
    )
    condition = report("explain", tmp_path / "main.py")["works_when"]
    for a, b in itertools.product((1, 2, 3), repeat=2):
        assert bool(evaluate(condition, {"a": a, "b": b})) == (a == 1 or b == 1)
