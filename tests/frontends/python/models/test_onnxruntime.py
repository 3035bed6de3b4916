"""Scripts that feed an InferenceSession, against the real runtime."""

import json
import subprocess

import onnx
import onnx.parser
import pytest

from tests.support.statements import disagreements, real_verdicts, reports, twins
from tools.checker import run

GRAPH = """<ir_version: 9, opset_import: ["" : 17]>
pairs (float[batch, 3, width] x, int64[1] k) => (float[batch, 3, half, 2] y, int64[1] same) {
  shape = Constant<value_ints = [0, 3, -1, 2]>()
  [split] y = Reshape(x, shape)
  same = Identity(k)
}"""
HEADER = """import numpy as np
import onnxruntime as ort
import torch
def fed(*shape, dtype=np.float32):
    return dict(x=np.zeros(shape, dtype), k=np.array([1]))
"""
OPENING = "session = ort.InferenceSession('pairs.onnx', providers=['CPUExecutionProvider'])\n"
EXPORTING = """net = torch.nn.Linear(3, 2)
names = dict(input_names=['x'], output_names=['y'], dynamic_axes={'x': {0: 'batch'}})
torch.onnx.export(net, (torch.zeros(4, 3),), 'net.onnx', dynamo=False, **names)
session = ort.InferenceSession('net.onnx')
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    onnx.save(onnx.parser.parse_model(GRAPH), tmp_path / "pairs.onnx")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_graph_of_the_project(folder):
    expected = twins(
        [
            "session.run(None, fed(2, {3|4}, 8))",
            "session.run(None, fed(2, 3, {8|8, 1}))",
            "session.run(None, fed(2, 3, {8|7}))",
            "session.run(None, fed(2, 3, 8, dtype=np.{float32|float64}))",
            "session.run(None, {fed(2, 3, 8)|dict(k=np.array([1]))})",
            "session.run(None, dict(fed(2, 3, 8), {k|z}=np.array([1])))",
            "session.run(None, dict(fed(2, 3, 8), x=torch.zeros(2, 3, 8){.numpy()|}))",
            "(y,) = session.run(['{y|z}'], fed(2, 3, 8))",
            "y, same = session.run(None, fed(2, 3, 8)); assert y.shape == (2, 3, {4|8}, 2) and same.dtype == np.int64",
            "x = session.get_inputs()[0]; assert (x.shape, x.type) == (['batch', 3, {'width'|8}], 'tensor(float)')",
        ]
    )
    assert real_verdicts(HEADER + OPENING, expected) == expected
    assert disagreements(HEADER + OPENING, expected, folder) == {}


def test_a_failing_node_is_reported_at_the_call(folder):
    statement = "from shapeproof import dim\nsession.run(None, fed(2, 3, dim('width', 2, 9)))"
    (found,) = reports(HEADER + OPENING, [statement], folder)[statement]["diagnostics"]
    assert (found["location"]["line"], found["counterexample"]["width"] % 2) == (8, 1)
    assert "'split' (Reshape)" in str(found)


@pytest.mark.filterwarnings("ignore")
def test_a_graph_that_the_script_exports(folder):
    expected = twins(
        [
            "assert session.run(None, dict(x=np.zeros((4, 3), np.float32)))[0].shape == (4, {2|3})",
            "session.run(['y'], dict(x=np.zeros((4, {3|2}), np.float32)))",
            "session.run(None, dict({x|input}=np.zeros((4, 3), np.float32)))",
        ]
    )
    assert real_verdicts(HEADER + EXPORTING, expected) == expected
    expected["session.run(None, dict(x=np.zeros((5, 3), np.float32)))"] = "unknown"
    assert disagreements(HEADER + EXPORTING, expected, folder) == {}


def test_a_graph_that_cannot_be_read_is_unknown(folder):
    (folder / "torn.onnx").write_bytes(b"\xff" * 9)
    statements = ["ort.InferenceSession('torn.onnx')", "ort.InferenceSession('absent.onnx')"]
    assert disagreements(HEADER, dict.fromkeys(statements, "unknown"), folder) == {}


def test_a_private_graph_gives_only_sizes(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    graph = GRAPH.replace("split", "CANARY").replace("width", "CANARY_width")
    custom = graph.replace("Identity", "CANARY.CANARY").replace('"" : 17', '"" : 17, "CANARY" : 1')
    for text, sizes, verdict in [
        (graph, "2, 3, 8", "proved"),
        (graph, "2, 4, 8", "breaks"),
        (graph, "2, 3, 7", "breaks"),
        (custom, "2, 3, 8", "unknown"),
    ]:
        onnx.save(onnx.parser.parse_model(text), tmp_path / "pairs.onnx")
        (tmp_path / "job.py").write_text(f"{HEADER}{OPENING}session.run(None, fed({sizes}))\n")
        said = run("check", "--format=json", "job.py", cwd=tmp_path).stdout
        assert json.loads(said)["files"][0]["verdict"] == verdict
        assert "CANARY" not in said + run("shapes", "job.py", cwd=tmp_path).stdout


def test_a_graph_beside_the_folder_of_a_script_without_a_project(tmp_path):
    def verdict(path):
        opening = OPENING.replace("pairs.onnx", path)
        (tmp_path / "scripts/job.py").write_text(f"{HEADER}{opening}session.run(None, fed(2, 4, 8))\n")
        return json.loads(run("check", "--format=json", "job.py", cwd=tmp_path / "scripts").stdout)["files"][0][
            "verdict"
        ]

    elsewhere = [".cache/a.onnx", "models/deep/a.onnx", "models/a.bin", "a.onnx"]
    for path in ["scripts/unused.onnx", "models/a.onnx", *elsewhere]:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        onnx.save(onnx.parser.parse_model(GRAPH), tmp_path / path, format="protobuf")
    (tmp_path / "models/link.onnx").symlink_to("deep/a.onnx")
    assert verdict("../models/a.onnx") == "breaks"
    assert {verdict(f"../{path}") for path in [*elsewhere, "models/link.onnx"]} == {"unknown"}
    subprocess.run(["git", "init", "--quiet", tmp_path / "scripts"], check=True)
    assert verdict("../models/a.onnx") == "unknown"
