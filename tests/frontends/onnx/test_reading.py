"""Files as they come: odd dims, huge or missing weights, and damage."""

import random
import subprocess
import sys

import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from tests.support.graphs import append_weight, parse, save
from tools.checker import BINARY, ROOT, report, run

EXAMPLE = ROOT / "examples/positions.onnx"


def adding(first, second):
    inputs = [helper.make_tensor_value_info(n, TensorProto.FLOAT, dims) for n, dims in (("x", first), ("z", second))]
    model = parse("() => (y) { y = Concat <axis = 1> (x, z) }")
    model.graph.input.extend(inputs)
    return model


@pytest.mark.parametrize(
    ("first", "second", "condition"),
    [
        ([None, 1], [None, 1], "x_dim0 == z_dim0"),
        ([-1, 1], ["?", 1], "x_dim0 == z_dim0"),
        (["past + seq", "past"], ["seq+past", "seq"], "True"),
        (["2*half", 1], [6, 1], "half == 3"),
        (["floor(n/2 - 1/2) + 1", "n"], ["(n + 1)//2", 1], "True"),
        (["batch-size", 1], [3, 1], "batch_size == 3"),
        (["batch size", 1], ["größe", 1], "batch_size == größe"),
        (["2d", 1], [3, 1], None),
    ],
)
def test_dims(first, second, condition, tmp_path):
    assert report("explain", save(adding(first, second), tmp_path))["works_when"] == condition


def test_nodes_out_of_order(tmp_path):
    model = onnx.load(EXAMPLE)
    nodes = list(model.graph.node)[::-1]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    assert report("explain", save(model, tmp_path))["works_when"] == "seq <= 128"


def save_externally(folder, threshold):
    model = onnx.load(EXAMPLE)
    for tensor in model.graph.initializer:
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor), tensor.name))
    path = folder / "model.onnx"
    onnx.save(model, path, save_as_external_data=True, location="weights.bin", size_threshold=threshold)
    return path


def test_small_external_constants_are_read(tmp_path):
    assert report("explain", save_externally(tmp_path, 0))["works_when"] == "seq <= 128"


@pytest.mark.plain_build
def test_weights_are_not_loaded(tmp_path):
    size = 1_900_000_000
    path = tmp_path / "huge.onnx"
    path.write_bytes(EXAMPLE.read_bytes())
    append_weight(path, size)
    assert {"name": "w", "shape": [size]}.items() <= report("shapes", path)["cases"][0]["tensors"][4].items()

    # From a small parent, because a child's peak counts what it inherited.
    measure = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    done = subprocess.run([sys.executable, "-c", measure, BINARY, "check", path], capture_output=True, check=True)
    assert int(done.stdout.split()[-1]) < 100_000


def test_an_unknown_operator_loses_only_its_dependants(tmp_path):
    text = "(float[n] x, float[3] z) => (y, w) { a = acme.Magic(x)  y = Relu(a)  w = Concat <axis = 0> (x, z) }"
    path = save(parse(text), tmp_path)
    result = report("check", path)
    assert result["verdict"] == "unknown"
    assert [(d["rule"], d["location"]["op"]) for d in result["diagnostics"]] == [("unsupported", "acme.Magic")]
    shapes = {tensor["name"]: tensor["shape"] for tensor in report("shapes", path)["cases"][0]["tensors"]}
    assert (shapes["y"], shapes["w"]) == (None, ["n + 3"])


@pytest.mark.parametrize(
    ("metadata", "doc_string", "expected"),
    [
        (
            {
                "pkg.torch.onnx.name_scopes": "['', 'encoder', 'encoder.attn', 'view_3']",
                "pkg.torch.onnx.stack_trace": 'File "net.py", line 9, in forward\n  File "attn.py", line 41, in f\n'
                '  File "/lib/torch/nn/modules/linear.py", line 134, in forward',
            },
            "",
            {"module": "encoder.attn", "source": "attn.py:41"},
        ),
        ({}, "/lib/torch/nn/functional.py(5): pad\nnet.py(12): forward\nmain.py(3): <module>", {"source": "net.py:12"}),
    ],
)
def test_the_exporters_record_of_a_node(metadata, doc_string, expected, tmp_path):
    model = adding(["n", 1], [3, 1])
    helper.set_metadata_props(model.graph.node[0], metadata)
    model.graph.node[0].doc_string = doc_string
    assert expected.items() <= report("check", save(model, tmp_path))["diagnostics"][0]["location"].items()


def graph_bytes(body, functions=""):
    return parse("(float[n] x) => (y) {" + body + "}", functions=functions).SerializeToString()


BAD_FILES = {
    "the file is empty": b"",
    "cut short": EXAMPLE.read_bytes()[:700],
    "not an ONNX model": b'{"weights": [1, 2, 3]}\n',
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
    "zip archive": b"PK\x03\x04" + bytes(40),
    "cycle through Relu node": graph_bytes("y = Neg(a)  a = Relu(b)  b = Relu(a)"),
    "refers to 'ghost', which nothing defines": graph_bytes("y = Add(x, ghost)"),
    "'y' is defined twice": graph_bytes("y = Relu(x)  y = Neg(x)"),
    "calls itself": graph_bytes(
        "y = local.F(x)", '<domain: "local", opset_import: ["local": 1]> F (a) => (b) { b = local.F(a) }'
    ),
}


@pytest.mark.parametrize("command", ["check", "explain", "shapes"])
@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_files_get_one_line(command, cause, tmp_path):
    (tmp_path / "bad.onnx").write_bytes(BAD_FILES[cause])
    done = run(command, "bad.onnx", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith("shapeproof: bad.onnx: ")
    assert cause in line


def test_damage_never_crashes(tmp_path):
    rng = random.Random(0)
    originals = [path.read_bytes().replace(bytes(64), b"\1" * 64) for path in sorted(EXAMPLE.parent.glob("*.onnx"))]
    for i in range(600):
        data = bytearray(rng.choice(originals))
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(min(len(data), 500))] = rng.choice([0, 1, 2, 127, 255, rng.randrange(256)])
        (tmp_path / f"{i}.onnx").write_bytes(data)
    done = run("check", tmp_path)
    assert done.returncode == 2
    assert done.stdout.splitlines()[-1].startswith("600 files: ")
    assert "bug" not in done.stderr
