"""A verdict may assume things of the data and the machine, and nothing of code that was read."""

import pytest

from tests.support.statements import disagreements, real_verdicts, reports

HEADER = """import torch
from torch import distributions, nn
class Sizes:
    width = 1
net, size = nn.Linear(2, 2), 1
"""

# Each runs, and would fail if the skipped statement changed nothing.
PATCHES = [
    ("def grow():\n    global size\n    size = 2\ngrow()", "size == 2"),
    ("def outer():\n    def grow():\n        global size\n        size = 2\n    grow()\nouter()", "size == 2"),
    ("Sizes.width, other = 2, 3", "Sizes.width == 2"),
    ("del Sizes.width", "not hasattr(Sizes, 'width')"),
    ("type(Sizes()).width = 2", "Sizes.width == 2"),
    ("for kind in [Sizes]:\n    kind.width = 2", "Sizes.width == 2"),
    ("(lambda kind, name: setattr(kind, name, 2))(Sizes, 'width')", "Sizes.width == 2"),
    ("class Other:\n    Sizes.width = 2", "Sizes.width == 2"),
]


def test_what_a_skipped_statement_assigns_is_forgotten(tmp_path):
    def script(condition, patch, check):
        return f"if {condition}:\n    " + patch.replace("\n", "\n    ") + f"\nassert {check}"

    assert set(real_verdicts(HEADER, [script("True", *case) for case in PATCHES]).values()) == {"proved"}
    skipped = [script("missing.flag", *case) for case in PATCHES]
    assert disagreements(HEADER + "import missing\n", dict.fromkeys(skipped, "unknown"), tmp_path) == {}


def test_a_skipped_statement_may_assign_a_variable_of_the_function_around_it(tmp_path):
    text = (
        "import missing\ndef run():\n    size = 1\n    if missing.flag:\n        def grow():\n"
        "            nonlocal size\n            size = 2\n        grow()\n    assert size == 2\nrun()"
    )
    assert disagreements("", {text: "unknown"}, tmp_path) == {}


def test_a_class_whose_base_is_missing_may_run_its_methods(tmp_path):
    header = (
        "import missing\ncalls = []\nclass Job(missing.Base):\n    def run(self):\n        calls.append(1)\n"
        "class Longer(Job): pass\n"
    )
    expected = {f"{use}\nassert calls": "unknown" for use in ("Job().fit()", "missing.fit(Longer)", "Job.fit()")}
    assert disagreements(header, expected | {"assert calls": "breaks"}, tmp_path) == {}


@pytest.mark.parametrize(
    ("handler", "verdict"),
    [
        ("print('no {}'.format('apex'))", "proved"),
        ("log.warning('slow')\n    logging.getLogger().info('slow')\n    say('slow')", "proved"),
        ("logging = int('slow')", "unknown"),
        ("def warnings():\n        raise ValueError\n    warnings()", "unknown"),
    ],
)
def test_a_call_is_judged_by_what_it_calls_and_not_by_its_name(handler, verdict, tmp_path):
    (tmp_path / "own.py").write_text(
        "import logging\nfrom warnings import warn as say\nlog = logging.getLogger('own')\n"
        f"try:\n    import apex\n    apex.init()\nexcept ImportError:\n    {handler}\n"
    )
    assert disagreements(HEADER, {"import own\nnet(torch.zeros(2))": verdict}, tmp_path) == {}


GENERATOR = """log = []
def items():
    try:
        yield 1
    finally:
        log.append(1)
"""


def test_a_generator_that_is_dropped_may_have_cleaned_up(tmp_path):
    dropped = {"next(items())\nassert log": "proved", "it = items()\nnext(it)\ndel it\nassert not log": "breaks"}
    followed = {"it = items()\nnext(it)\nassert not log": "proved", "list(items())\nassert not log": "breaks"}
    assert real_verdicts(GENERATOR, dropped | followed) == dropped | followed
    assert disagreements(GENERATOR, dict.fromkeys(dropped, "unknown") | followed, tmp_path) == {}


FAIL_ON_THEIR_VALUES = [
    "1 / (torch.randn(1).item() * 0)",
    "torch.linalg.inv(torch.zeros(2, 2))",
    "torch.linalg.inv(torch.tensor([[1.0, 2.0], [2.0, 4.0]]))",
    "torch.linalg.solve(torch.randn(1, 3).expand(3, 3) * 0, torch.ones(3))",
    "torch.linalg.cholesky(-torch.eye(3))",
    "torch.linalg.cholesky(torch.randn(30, 30))",
    "torch.multinomial(nn.Linear(99, 1).weight, 1)",
    "distributions.Normal(0, nn.Linear(99, 1).weight)",
    "distributions.Normal(0, torch.full((2,), -1000.0).exp())",
    "distributions.Normal(torch.zeros(2) / torch.zeros(2), 1)",
    "distributions.Normal(net(torch.randn(99, 2).log()), 1)",
    "distributions.Normal(torch.randn(99) ** 0.5, 1)",
    "assert (torch.rand(1) * 1e18 + 1e18).long().item() < 2**50",
]

SUIT_THEIR_OPERATORS = [
    "torch.linalg.inv(torch.tensor([[0.0, 2.0], [1.0, 4.0]]))",
    "torch.linalg.inv(torch.randn(4, 3, 3).mT)",
    "torch.linalg.inv_ex(torch.zeros(2, 2))",
    "x = net(torch.randn(5, 2))\ntorch.linalg.cholesky(x @ x.T + 0.1 * torch.eye(5))",
    "torch.linalg.solve(torch.diag(torch.rand(3) + 1), torch.ones(3))",
    "distributions.Normal(torch.rand(2).sqrt() + torch.randn(2) ** 2, net(torch.randn(2)).exp())",
]


@pytest.mark.parametrize(("texts", "verdict"), [(FAIL_ON_THEIR_VALUES, "breaks"), (SUIT_THEIR_OPERATORS, "proved")])
def test_values_that_the_program_makes_are_not_taken_to_be_valid(texts, verdict, tmp_path):
    assert real_verdicts(HEADER, texts) == dict.fromkeys(texts, verdict)
    is_proved = {text: found["verdict"] == "proved" for text, found in reports(HEADER, texts, tmp_path).items()}
    assert is_proved == dict.fromkeys(texts, verdict == "proved")


def test_the_verdict_says_what_it_assumes_of_a_matrix(tmp_path):
    (found,) = reports(HEADER, ["torch.empty(3, 3).inverse()"], tmp_path).values()
    assert found["assumptions"] == ["the data and the draws give matrices that are invertible"]
