"""Each built-in pipeline on random configs, under the interpreter and under real PyTorch."""

import pytest

from tools.compare.torch_programs import PIPELINES, compare


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_built_in_pipeline(pipeline):
    faults, tally = compare(pipeline, range(12))
    assert faults == []
    assert (tally["proved"] > 0, tally["breaks"] > 0, tally["needlessly unknown"]) == (True, True, 0)
