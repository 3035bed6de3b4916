"""A number that a program takes out of a random tensor is a draw: a failure for some draw is an error."""

import torch

from tests.support.statements import disagreements, reports, twins
from tools.checker import report

HEADER = "import torch\n"
SAMPLES = [
    "assert torch.rand(1) < {1|0.5}",
    "assert not {0|0.5} > torch.rand(())",
    "coin = torch.rand(1, 1)\nassert bool(coin[0] >= 0.3) == (coin.item() > {0.3|0.7})",
    "assert (torch.rand(1) < 0.5).item() {in (0, 1)|== (torch.rand(1) < 0.5).item()}",
    "assert float(torch.empty(1).uniform_(-0.5, {0.5|1.5})) <= 0.5",
    "assert torch.empty(1).uniform_().item() < {1|0.5}",
    "[1, 2, 3][torch.randint({3|4}, (1,)).item()]",
    "[1, 2, 3][int(torch.empty((), dtype=torch.long).random_({3|4}))]",
    "[1, 2, 3][int(torch.multinomial(torch.ones({3|4}), 1))]",
    "a, b = torch.randint(3, (2,)).tolist()\nassert a + b < {5|4}",
    "x = torch.arange(9)\ntorch.stack([x[i + 1 : i + 5] for i in torch.randint({5|6}, (4,))])",
    "assert torch.rand(2, 4).min() >= 0 and torch.rand(5).max().item() <= 1 and torch.rand(1) > {0|2}",
]
# Each of these always runs, for a reason that is not followed.
DEPENDENT = [
    "a, b = torch.randperm(3)[:2].tolist()\nassert a != b",
    "a, b = torch.multinomial(torch.ones(3), 2).tolist()\nassert a != b",
    "assert int(torch.multinomial(torch.tensor([1.0, 0.0]), 1)) == 0",
    "x = torch.rand(1)\nx[:].add_(1)\nassert x > 0.5",
]


def real_verdict(text):
    try:
        for seed in range(60):
            torch.manual_seed(seed)
            exec(HEADER + text, {})
    except (AssertionError, IndexError, RuntimeError):
        return "breaks"
    return "proved"


def test_a_failure_for_some_draw_is_an_error(tmp_path):
    expected = twins(SAMPLES)
    assert {text: real_verdict(text) for text in expected} == expected
    assert disagreements(HEADER, expected, tmp_path) == {}


def test_numbers_that_are_not_free_are_no_draws(tmp_path):
    assert {real_verdict(text) for text in DEPENDENT} == {"proved"}
    assert disagreements(HEADER, dict.fromkeys(DEPENDENT, "unknown"), tmp_path) == {}


def test_what_is_forgotten_for_a_choice_is_none_of_its_alternatives(tmp_path):
    text = """def apply(policy, x):
    for step in policy[int(torch.randint(2, ()))]:
        x = step(x)
    return x
assert isinstance(apply([[abs], [lambda x: x]], 1), int)"""
    assert real_verdict(text) == "proved"
    assert reports(HEADER, [text], tmp_path)[text]["verdict"] != "breaks"


def test_the_failing_draw_is_confirmed(tmp_path):
    (path := tmp_path / "main.py").write_text(
        f"{HEADER}x = torch.ones(4)\nif torch.rand(1) < 0.001:\n    x = x[torch.randint(2, (1,)).item() :]\n"
        "x + torch.ones(4)"
    )
    (error,) = report("check", path, {}, "--confirm", "--device=cpu")["diagnostics"]
    assert (error["severity"], error["confirmation"]["status"]) == ("error", "confirmed")
