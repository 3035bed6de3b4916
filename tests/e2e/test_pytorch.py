"""The interpreter and real PyTorch agree. tools/torch_differential.py runs more seeds."""

import pytest

from torch_differential import PIPELINES, compare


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


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_built_in_pipeline(pipeline):
    faults, tally = compare(pipeline, range(12))
    assert faults == []
    assert (tally["proved"] > 0, tally["breaks"] > 0, tally["needlessly unknown"]) == (True, True, 0)
