"""The runner with the CUDA device of tests/runner/fake_cuda.cpp."""

import pytest

from tools.compare.onnx_replays import RUNNER

LIBRARY = RUNNER.with_name("libfake_cuda.so")
needs_fake_cuda = pytest.mark.skipif(not LIBRARY.exists(), reason="the target fake_cuda is not built for this runner")


def runner_with_fake_cuda(fault=""):
    return ["env", f"LD_PRELOAD={LIBRARY}", f"FAKE_CUDA_FAULT={fault}", str(RUNNER)]
