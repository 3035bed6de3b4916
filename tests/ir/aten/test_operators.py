"""A slice of the comparison with real PyTorch, operator by operator. tools/compare/torch_operators runs all of it."""

import os
from dataclasses import replace

import pytest

from tools.compare.torch_operators.calls import Call
from tools.compare.torch_operators.cases import Amount, Case, Outcome
from tools.compare.torch_operators.corpus import Corpus, digest
from tools.compare.torch_operators.grading import grade
from tools.compare.torch_operators.isolation import Death, map_in_children
from tools.compare.torch_operators.recording import record
from tools.compare.torch_operators.summary import decided_share, summary

LEAST_DECIDED = 0.9


def test_a_slice_of_the_operators(tmp_path):
    corpus = Corpus(tmp_path)
    # In this order a new operator or line displaces at most one other.
    shuffled = sorted(corpus.subjects(), key=digest)
    subjects = [one for one in shuffled if not one.family][:50] + [one for one in shuffled if one.family][:12]
    amount = Amount(samples=1, mutants=6, seed=0)
    grades = grade([(subject.name, case) for subject in subjects for case in corpus.cases(subject, amount)])
    assert not any(one.mark == "wrong" for one in grades), summary(grades)
    assert decided_share(grades) > LEAST_DECIDED, summary(grades)
    assert sum(one.mark != "left out" for one in grades) > 900


@pytest.mark.parametrize(
    ("line", "lie", "reason"),
    [
        ("torch.rand(2, 3).sum(0)", ("(3,)", "(2,)"), "false belief"),
        ("torch.rand(2, 3).sum(0)", ("torch.float32", "torch.float64"), "false belief"),
        ("torch.tensor([1, 2]) + 1", ("[2, 3]", "[2, 4]"), "false belief"),
        ("torch.rand(2, 3).sum(0)", ("sum(0)", "sum(2)"), "false error"),
        ("torch.rand(2, 3).sum(2)", ("sum(2)", "sum(0)"), "false proof"),
    ],
)
def test_a_disagreement_is_caught(line, lie, reason):
    call, (script,) = record(Call.parse(line))
    scripts = script, replace(script, source=script.source.replace(*lie))
    true, false = grade([("", Case(call, (one,), is_seed=True)) for one in scripts])
    assert (true.mark, false.mark) == ("right", "wrong")
    assert false.reason.startswith(reason)


def test_each_value_of_a_dim_is_compared():
    call, (script,) = record(replace(Call.parse("torch.rand(2, 3).sum(0)[n]"), largest_n=4))
    assert [outcome.kind for outcome in script.outcomes] == ["runs"] * 3 + ["raises"] * 2
    scripts = script, replace(script, outcomes=(*script.outcomes[:4], Outcome("runs")))
    assert [one.mark for one in grade([("", Case(call, (one,), is_seed=True)) for one in scripts])] == [
        "right",
        "wrong",
    ]


def test_a_crash_costs_only_its_own_call():
    assert list(map_in_children(lambda n: n or os.abort(), [1, 0, 2])) == [1, Death.CRASHED, 2]
