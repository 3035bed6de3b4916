"""The interpreter and real PyTorch agree. tools/compare/torch_programs.py runs more seeds."""

from tools.compare.torch_programs import compare


def test_random_programs():
    faults, tally = compare("programs", range(200))
    assert faults == []
    assert tally["exact"] > 160
    assert tally["runs"] / 10 < tally["failing runs"] < tally["runs"] / 2
    assert tally["shapes"] > tally["runs"]


def test_views_of_strided_tensors():
    faults, tally = compare("layouts", range(50))
    assert faults == []
    assert tally["exact"] > 25
