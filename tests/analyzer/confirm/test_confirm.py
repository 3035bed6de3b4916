"""--confirm, --repro and the runner. Tests that take `device` run on CUDA too, where there is one."""

import functools
import json
import re
import runpy
import shutil
import subprocess

import pytest

from tests.analyzer.diagnostics.test_config_failures import EXAMPLES, FOUNDING, STABLE_AUDIO
from tools.checker import BINARY, ROOT, report, run
from tools.compare.confirm_programs import confirm_programs
from tools.compare.onnx_replays import RUNNER

MESSAGES = [
    "The size of tensor a (14) must match the size of tensor b (12)",
    "expected input[1, 284, 1] to have 1 channels, but got 284 channels instead",
    "The size of tensor a (648) must match the size of tensor b (649)",
    "stack expects each tensor to be equal size, but got [3, 512, 770] at entry 0 and [3, 512, 768] at entry 1",
]
BROKEN = [
    (EXAMPLES / path.format("broken"), sizes, text) for (path, sizes, *_), text in zip(FOUNDING, MESSAGES, strict=True)
]


def runner(*args, replay=None):
    text = replay if replay is None or isinstance(replay, str) else json.dumps(replay)
    return subprocess.run([RUNNER, *args], input=text, capture_output=True, text=True, timeout=120, check=False)


@functools.cache
def has_cuda():
    return runner("--probe", "--device=cuda").returncode == 0


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not has_cuda():
        pytest.skip("the runner has no CUDA device")
    return request.param


def confirmation(path, *options):
    return report("check", path, {}, "--confirm", *options)["diagnostics"][0]["confirmation"]


def script(folder, body):
    path = folder / "script.py"
    path.write_text("import torch\nfrom torch import nn\nfrom shapeproof import dim\nn = dim('n', 1, 20)\n" + body)
    return path


def stand_in(folder, monkeypatch, body):
    """Puts a shell script in the runner's place."""
    path = folder / "stand-in"
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    monkeypatch.setenv("SHAPEPROOF_RUN", str(path))


@pytest.mark.parametrize(("path", "sizes", "message"), BROKEN)
def test_a_founding_failure_gets_libtorchs_message(path, sizes, message, device):
    # CUDA's own libraries take more than the limit.
    found = confirmation(path, *sizes, f"--device={device}", f"--confirm-memory={2000 if device == 'cpu' else 8000}")
    assert found.items() >= {"status": "confirmed", "check": "libtorch", "replayed": "summary", "control": True}.items()
    assert message in found["message"]
    assert found["device"].startswith(device)


def test_a_graph_is_replayed_itself(device):
    found = confirmation(EXAMPLES / "classifier.onnx", f"--device={device}")
    assert found.items() >= {"status": "confirmed", "replayed": "graph", "control": True}.items()


def test_an_index_fails_at_its_own_operation(tmp_path, device):
    found = confirmation(script(tmp_path, "nn.Embedding(9, 2)(torch.arange(n)).sum()"), f"--device={device}")
    assert (
        found.items() >= {"status": "confirmed", "kind": "error" if device == "cpu" else "device-side-assert"}.items()
    )


def test_a_huge_model_needs_no_memory(tmp_path):
    body = """x = torch.zeros(64, 8192, 16384)
for _ in range(80):
    x = x + nn.Linear(65536, 16384)(nn.Linear(16384, 65536)(nn.LayerNorm(16384)(x)).relu()).softmax(2)
nn.Conv1d(8192, 8192, 3)(x).view(n, 7, -1)
"""
    found = confirmation(script(tmp_path, body), "--device=cpu", "--confirm-memory=1000", "--confirm-timeout=60")
    assert found["status"] == "confirmed"


def test_the_runner_can_say_no(tmp_path, device):
    saved = tmp_path / "replay.json"
    run("check", script(tmp_path, "torch.zeros(n) + torch.zeros(7)"), "--dim=n=13", "--save-replay", saved)
    assert runner(saved, "--device", device).returncode == 1
    done = runner("-", "--device", device, replay=saved.read_text().replace("[13]", "[7]"))
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "passed")


@pytest.mark.parametrize(
    ("doctoring", "words"),
    [
        ("s/\\[13\\]/[7]/", "the counterexample runs"),
        ("s/\\[13\\]/[-1]/", "another operation fails first"),
        ("s/\\[7\\]/[5]/", "fails too"),
    ],
)
def test_a_doctored_counterexample_is_not_reproduced(tmp_path, monkeypatch, doctoring, words):
    # The last one changes only the first 7 of the control, which has two.
    stand_in(tmp_path, monkeypatch, f"sed '{doctoring}' | {RUNNER} \"$@\"")
    found = confirmation(script(tmp_path, "torch.zeros(n) + torch.zeros(7)"), "--dim=n=13")
    assert (found["status"], words in found["message"]) == ("not-reproduced", True)


def test_a_wrong_rule_is_contradicted(tmp_path, monkeypatch):
    """The runner is told that the call was to matmul, which our rule for mm would then be wrong about."""
    path = script(tmp_path, "torch.mm(torch.zeros(n, 3, 4), torch.zeros(4, 5))")
    assert confirmation(path)["status"] == "confirmed"
    stand_in(tmp_path, monkeypatch, f"sed 's/aten.mm/aten.matmul/; s/mat2/other/' | {RUNNER} \"$@\"")
    assert confirmation(path).items() >= {"status": "not-reproduced", "message": "the counterexample runs"}.items()


def test_a_check_that_pytorch_makes_in_python_is_the_runners_own(tmp_path):
    found = confirmation(script(tmp_path, "nn.BatchNorm1d(4)(torch.zeros(n, 4))"))
    assert found.items() >= {"status": "confirmed", "check": "runner", "control": True}.items()


def test_another_failure_does_not_pass_for_the_predicted_one(tmp_path):
    body = "from shapeproof import is_declared\n"
    body += "if is_declared('n'):\n    torch.zeros(2).view(3)\ntorch.zeros(n).view(2, -1)"
    assert confirmation(script(tmp_path, body))["status"] == "unavailable"


def test_python_code_that_raises_has_nothing_to_replay(tmp_path):
    assert confirmation(script(tmp_path, "assert n < 9"))["status"] == "nothing-to-replay"


@pytest.mark.parametrize(
    ("body", "options", "reason"),
    [
        ("kill -SEGV $$", [], "crashed"),
        ("exec sleep 60", ["--confirm-timeout=0.2"], "took more than 0.2 s"),
        (f'exec {RUNNER} "$@"', ["--confirm-memory=1"], "more than 1 MB"),
        ("echo nonsense; echo trouble >&2; exit 7", [], "status 7: trouble"),
    ],
)
def test_the_finding_outlives_the_runner(tmp_path, monkeypatch, body, options, reason):
    stand_in(tmp_path, monkeypatch, body)
    (error,) = report("check", STABLE_AUDIO, {}, "--confirm", *options)["diagnostics"]
    assert (error["severity"], error["confirmation"]["status"]) == ("error", "unavailable")
    assert reason in error["confirmation"]["message"]


def test_without_a_runner_it_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("SHAPEPROOF_RUN", str(tmp_path / "missing"))
    assert "./dev build" in confirmation(STABLE_AUDIO)["message"]
    assert "torch" not in subprocess.check_output(["ldd", BINARY], text=True)


def test_a_device_that_is_not_there_is_unavailable():
    assert confirmation(STABLE_AUDIO, "--device=cuda:99")["status"] == "unavailable"
    assert run("check", STABLE_AUDIO, "--confirm", "--device=tpu").returncode == 2


def test_the_probe_launches_a_kernel(device):
    found = json.loads(runner("--probe", "--device", device).stdout)
    assert (found["launches"], found["capability"] is None) == (True, device == "cpu")


@pytest.mark.parametrize(
    ("replay", "cause"),
    [
        ("{", "parse error"),
        ({"version": 3, "operations": []}, "version 3"),
        ({"version": 2, "operations": [{"op": "aten.abs", "id": "0"}]}, "lacks its 'parameters'"),
        ({"version": 2, "operations": [{"op": "aten.abs", "id": "0", "parameters": []}]}, "lacks its argument 'self'"),
        ({"version": 2, "operations": [{"op": "aten.abs", "id": "0", "parameters": ["self"]}]}, "for each input"),
        ({"version": 1, "operations": [{"op": "aten.abs", "id": "0", "inputs": ["x"]}]}, "nothing defines 'x'"),
    ],
)
def test_a_bad_replay_file_is_refused(replay, cause):
    done = runner("-", replay=replay)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_stored_replay_of_version_1_opens():
    found = json.loads(runner(ROOT / "tests/analyzer/confirm/replay_version1.json", "--device=cpu").stdout)
    assert MESSAGES[1] in found["message"]


@pytest.mark.parametrize(("path", "sizes", "message"), BROKEN)
def test_a_repro_script_raises(tmp_path, path, sizes, message):
    run("check", path, *sizes, "--repro", tmp_path / "repro.py")
    assert len((tmp_path / "repro.py").read_text().splitlines()) <= 25
    with pytest.raises(RuntimeError, match=re.escape(message)):
        runpy.run_path(str(tmp_path / "repro.py"))


def test_names_stay_data_in_a_repro_script(tmp_path):
    graph = shutil.copy(EXAMPLES / "classifier.onnx", tmp_path / 'é"); raise SystemExit #\\\n.onnx')
    run("check", graph, "--repro", tmp_path / "repro.py")
    with pytest.raises(Exception, match="Gemm"):
        runpy.run_path(str(tmp_path / "repro.py"))


def test_a_repro_script_overwrites_nothing(tmp_path):
    (tmp_path / "train.py").write_text("mine")
    done = run("check", STABLE_AUDIO, "--repro", tmp_path / "train.py")
    assert (done.returncode, (tmp_path / "train.py").read_text()) == (2, "mine")


@pytest.mark.filterwarnings("ignore")
def test_the_failures_of_random_programs_are_confirmed_and_reproduced(tmp_path):
    faults, tally = confirm_programs(range(60), tmp_path)
    assert faults == []
    assert tally["confirmed"] > 10
