"""A fault of the machine is never the model's, and `--device auto` then takes the CPU."""

import json
import shlex
import subprocess
import sys

import pytest

from tests.analyzer.confirm.test_confirm import confirmation, script, stand_in
from tests.support.fake_cuda import needs_fake_cuda, runner_with_fake_cuda
from tools.checker import run
from tools.compare.onnx_replays import RUNNER, launch

NO_IMAGE = "CUDA error: no kernel image is available for execution on the device"
NO_BUILTINS = "nvrtc: error: failed to open libnvrtc-builtins.so.13.0."


@pytest.fixture
def clash(tmp_path):
    return script(tmp_path, "torch.zeros(n, 3) @ torch.zeros(3, 2) + torch.zeros(7, 2)")


@pytest.fixture
def break_gpu(tmp_path, monkeypatch):
    return lambda fault: stand_in(tmp_path, monkeypatch, f'exec {shlex.join(runner_with_fake_cuda(fault))} "$@"')


@needs_fake_cuda
def test_auto_takes_a_gpu_that_works(clash, break_gpu):
    break_gpu("")
    found = confirmation(clash)
    assert (found["status"], found["device"], "fallback" in found) == ("confirmed", "cuda:0", False)


@needs_fake_cuda
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("fill_:words that nobody has seen", "words that nobody has seen"),
        (f"mm:{NO_BUILTINS}", NO_BUILTINS),
        ("mm:\"addmm_cuda\" not implemented for 'Long'", "not implemented for 'Long'"),
        ("mm:", "the runner crashed"),
    ],
    ids=["in the first kernel", "in the replay", "a missing kernel", "an abort"],
)
def test_auto_falls_back_and_cuda_does_not(clash, break_gpu, fault, reason):
    break_gpu(fault)
    found = confirmation(clash)
    assert found.items() >= {"status": "confirmed", "device": "cpu", "control": True}.items()
    assert (found["fallback"]["from"], reason in found["fallback"]["message"]) == ("cuda:0", True)
    found = confirmation(clash, "--device=cuda")
    assert (found["status"], reason in found["message"], "fallback" in found) == ("unavailable", True, False)


@needs_fake_cuda
def test_the_text_and_the_probe_say_that_it_fell_back(clash, break_gpu):
    break_gpu(f"fill_:{NO_IMAGE}")
    assert f"fell back from cuda:0 to the CPU: {NO_IMAGE}" in run("check", clash, "--confirm").stdout
    probe = [*runner_with_fake_cuda(f"fill_:{NO_IMAGE}"), "--probe"]
    found = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)
    assert (found["device"], found["fallback"]["message"]) == ("cpu", NO_IMAGE)
    found = json.loads(subprocess.run([*probe, "--device=cuda"], capture_output=True, check=False).stdout)
    assert (found["launches"], found["kind"]) == (False, "no-kernel-image")


def test_a_crash_on_the_cpu_is_not_tried_again(tmp_path, monkeypatch, clash):
    stand_in(tmp_path, monkeypatch, f"echo >> {tmp_path}/launches; kill -SEGV $$")
    assert confirmation(clash)["status"] == "unavailable"
    assert (tmp_path / "launches").read_text() == "\n"


def test_a_cpu_without_the_memory_is_not_the_models_fault():
    """nonzero has no meta kernel, so its input of 2 GiB must be real, which the limit leaves no room for."""
    x = {"tensor": {"type": "int64", "shape": [2**28]}}
    operations = [
        {"op": "Constant", "id": "x", "outputs": ["x"], "attributes": {"value": x}},
        {"op": "aten.nonzero", "id": "y", "inputs": ["x"], "outputs": ["y"]},
    ]
    outcome = launch({"version": 1, "operations": operations}, ["prlimit", f"--data={2**31}", RUNNER, "--device=cpu"])
    assert (outcome["status"], outcome["kind"]) == ("unavailable", "out-of-memory")


def test_nor_is_it_in_the_users_own_code(tmp_path):
    path = script(tmp_path, "torch.zeros(n, 2**50) + torch.zeros(7, 1)")
    found = confirmation(path, "--confirm-with", sys.executable)
    assert (found["status"], found["kind"]) == ("unavailable", "out-of-memory")
