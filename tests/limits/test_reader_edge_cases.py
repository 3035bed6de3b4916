"""Inputs at the edges of each reader: what the fuzzers found, sizes near 2^63, and files made to cost the most."""

import io
import json
import math
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.support.graphs import floats, ints, parse, save, single_node, varint
from tools.checker import BINARY, report, run, run_capped

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

MAX = 2**63 - 1
MANY = 5_000_000


def written(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def refusal(path, *options):
    done = run("check", path, *options)
    assert done.returncode == 2
    return done.stderr.removeprefix(f"shapeproof: {path}: ").strip()


def messages(result):
    return [found["message"] for found in result["diagnostics"]]


def ladder(depth):
    return "".join(" " * level + "if a:\n" for level in range(depth)) + " " * depth


@pytest.mark.parametrize(
    "source",
    [
        "with " + "a, " * 2000 + "a: pass",
        "a" + " + a.b()" * 2000,
        "(" * 30 + "a" + (".b" * 900 + ")") * 30,
        "match a:\n case " + "1 | " * 2000 + "1: pass",
        "@a\n" * 2000 + "def f(): pass",
        "[a for a in b " + "if a " * 2000 + "]",
        "match a:\n case " + "a." * 2000 + "a: pass",
        "".join(f"{' ' * n}if a: pass\n" + f"{' ' * n}elif a: pass\n" * 290 + f"{' ' * n}else:\n" for n in range(4))
        + "    pass",
    ],
    ids=["with", "sum", "chains in chains", "choices", "decorators", "comprehension", "dotted pattern", "elif in elif"],
)
def test_python_that_is_flat_but_nests_in_our_tree(source):
    assert refusal(written("a.py", source)).endswith(
        "it chains more than 1000 operators, branches, clauses or decorators"
    )


def test_private_names_cannot_multiply_a_long_class_name():
    assert refusal(written("a.py", f"class {'A' * 256}: __a = 1")) == "line 1: the name of a class is too long"


@pytest.mark.parametrize(
    "source",
    [
        ladder(600) + "a",
        "f'{" * 254 + "1" + "}'" * 254,
        "-" * 9999 + "1",
        "lambda: " * 9999 + "1",
        "a ** " * 9999 + "a",
    ],
    ids=["blocks", "f-strings", "signs", "lambdas", "powers"],
)
def test_python_cannot_overrun_the_stack_of_the_parser(source):
    assert refusal(written("a.py", source)).endswith("it is nested more than 64 levels deep")


def test_python_may_have_a_long_block_of_comments():
    source = "def f():\n    return 1\n" + "    # x = layer(x, 'same')  # as it was\n" * 20_000 + "assert f() == 1\n"
    assert report("check", written("a.py", source))["verdict"] == "proved"


@pytest.mark.parametrize(
    "literal",
    ["'''\n# a\\tb\n  #\n'''", '"""\n# a"""', "'a\\\n# b'", 'f"""\n# {1 + 1}\n# c\n"""', '"""\n#\\\n# d\\"\n"""'],
)
def test_a_line_in_a_string_is_no_comment(literal):
    assert report("check", written("a.py", f"assert {literal} == {eval(literal)!r}\n"))["verdict"] == "proved"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[\n", "line 1: Error while parsing key: expected bare key"),
        ("\n[é]", "line 2: only a string or a comment may hold a character beyond ASCII"),
        ("a = “torch”", "line 1: "),
    ],
)
def test_a_malformed_pyproject(text, expected):
    assert refusal(written("pyproject.toml", text), "--gpu=A100").startswith(expected)


def test_a_pyproject_with_accents():
    text = '"é" = 1\n"è" = """\\\n  é"""\nproject.dependencies = ["à", "torch==1.11.0"]  # ü\n'
    [found] = report("check", written("pyproject.toml", text), None, "--gpu=A100")["diagnostics"]
    assert (found["rule"], found["location"]["line"], found["location"]["column"]) == ("no-kernel-image", 4, 31)


def torch_file(pickle):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a/data.pkl", pickle)
    return content.getvalue()


def with_length(code, header):
    return struct.pack(code, len(header)) + header


def length_delimited(field, content):
    return varint(field << 3 | 2) + varint(len(content)) + content


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]})


COSTLY = {
    "brackets": ("a.py", lambda: "(" * 4_000_000, "nested more than 64 levels"),
    "errors": ("a.py", lambda: "a = 1\n" * 999 + 'a b ( : ] "\n' * 100_000, "does not match"),
    "tokens": ("a.py", lambda: "a;" * 2_000_000, "over a million tokens"),
    "messages": ("a.onnx", lambda: length_delimited(7, length_delimited(1, b"\x2a\0" * 500) * 10_000), "768 MiB"),
    "dotted key": ("pyproject.toml", lambda: "a." * 200_000 + "a = 1", "over 20,000 dots"),
    "most dots": ("pyproject.toml", lambda: "[" + "a." * 20_000 + "a]", "it does not install torch"),
    "pins on a line": ("pyproject.toml", lambda: "project.dependencies=[" + "'torch'," * 9999 + "]", "100 times"),
    "pins and indexes": ("requirements.txt", lambda: "torch\n-i a\n" * 200_000, "100 times"),
    "blank lines": ("requirements.txt", lambda: "\n" * MANY, "it is over 4 MiB"),
    "aliases": (
        "environment.yml",
        lambda: "a: &a {pip: [" + "a," * 9999 + "]}\ndependencies: [" + "*a," * 9999 + "]",
        "values",
    ),
    "deep notebook": ("a.ipynb", lambda: "[" * MANY, "over 4 million keys and values"),
    "commas in a notebook": ("a.ipynb", lambda: notebook('\\"' + "," * MANY), "it does not install torch"),
    "commands": ("a.ipynb", lambda: notebook("!" + ";" * MANY), "over 1 MiB of shell commands"),
    "tabs": ("m/config.pbtxt", lambda: "\t" * MANY, "over 1 MiB"),
    "ports": ("m/config.pbtxt", lambda: "input{}" * 100_000, "over 50,000 tokens"),
    "header": ("a.safetensors", lambda: with_length("<Q", b'{"a":' + b"[" * MANY), "over 4 million keys and values"),
    "manifest": ("a.jsonl", lambda: "[]".join(['{"a":', "[" * MANY]), "line 1 has over 4 million keys and values"),
    "pickle": ("a.pt", lambda: torch_file(b"N" + b"\x85" * 2 * MANY), "over 8 million instructions"),
    "axes": (
        "a.npy",
        lambda: b"\x93NUMPY\2\0" + with_length("<I", b"{'descr':'<i8','shape':(" + b"1," * MANY + b")}"),
        "more than 64 axes",
    ),
}


@pytest.mark.parametrize("case", COSTLY)
def test_a_costly_file_gets_an_answer(case):
    name, content, expected = COSTLY[case]
    arguments = [written(name, content()), "--gpu=A100"]
    if name.endswith((".safetensors", ".jsonl", ".pt", ".npy")):
        kind = "manifest" if name.endswith(".jsonl") else "tensors"
        script = written("probe.py", f"from shapeproof import *\nmeasure('own', '{kind}', None, {{'n': 'numel'}})")
        arguments = [script, f"--data={name}"]
    done = run_capped("check", *arguments)
    assert expected in done.stdout + done.stderr


def test_a_reshape_in_a_served_model_does_not_wrap():
    def checked(dims, shape):
        ports = f'input {{ name: "x" data_type: TYPE_FP32 dims: {dims} reshape {{ shape: {shape} }} }}'
        ports += 'output { name: "y" data_type: TYPE_FP32 dims: 1 }'
        return report("check", written("m/config.pbtxt", 'backend: "onnxruntime"' + ports))

    # Both products are 3 in 64 bits.
    assert "cannot be reshaped" in messages(checked([274177, 67280421310721, 3], [3]))[0]
    result = checked([2**32, 2**32, 2], [2**32, 2**32])
    assert result["verdict"] == "unknown"
    assert "input 'x' has 2^63 elements or more, so its reshape is not checked" in messages(result)


TOO_LARGE = "a size formula grew too large to represent"


@pytest.mark.parametrize(
    ("model", "verdict", "message"),
    [
        (single_node("Pad", "a", ints(MAX, MAX)), "unknown", TOO_LARGE),
        (single_node("Pad", "a", ints(-MAX - 1, 0)), "breaks", "leaves less than nothing"),
        (single_node("Tile", "4", ints(2**62)), "unknown", TOO_LARGE),
        (single_node("Reshape", "3", ints(274177, 67280421310721, 3)), "unknown", TOO_LARGE),
        (single_node("Reshape", "a", ints(MAX, -1)), "breaks", f"not a multiple of {MAX}"),
        (single_node("Conv", "1,1,a", "1,1,3", dilations=[MAX]), "unknown", TOO_LARGE),
        (single_node("Conv", "1,1,a", "1,1,3", pads=[MAX, MAX]), "unknown", TOO_LARGE),
        (single_node("Conv", "1,1,a", "1,1,3", strides=[-MAX - 1]), "breaks", "must be positive"),
        (single_node("Slice", "a", ints(MAX), ints(-MAX - 1), ints(0), ints(-MAX - 1)), "unknown", TOO_LARGE),
        (single_node("LpPool", "1,1,a", kernel_shape=[4], strides=[MAX]), "unknown", TOO_LARGE),
        (single_node("MatMul", "a,a*a*a*a", "b,3"), "breaks", "inner sizes differ"),
        (single_node("DepthToSpace", "1,4,1,1", blocksize=2**32), "unknown", TOO_LARGE),
        (single_node("Flatten", "a", axis=-MAX - 1), "breaks", "does not exist"),
        (single_node("Range", *ints(-MAX, MAX, 1)), "unknown", TOO_LARGE),
        (single_node("Resize", "4", None, floats(3e38)), "unknown", TOO_LARGE),
        (single_node("GatherND", "1,2", f"int64:1,{MAX}", batch_dims=1), "breaks", f"tuples of {MAX} indices"),
    ],
    ids=lambda value: value.graph.name if hasattr(value, "graph") else "",
)
def test_sizes_near_the_ends_of_int64(model, verdict, message, tmp_path):
    result = report("check", save(model, tmp_path))
    assert result["verdict"] == verdict
    assert message in messages(result)[0]


@pytest.mark.parametrize("factors", [(2**62, 1), (2**31, 2**31)])
def test_a_product_that_wraps_at_run_time_proves_nothing(factors, tmp_path):
    constants = "int64[1] k = {%d}, int64[1] m = {%d}" % factors  # noqa: UP031
    body = "s = Shape(x)  t = Mul(s, k)  u = Mul(t, m)  sign = Sign(u)  y = ConstantOfShape(sign)"
    path = save(parse(f"(float[a] x) => (y) <{constants}> {{ {body} }}"), tmp_path)
    assert report("check", path, {"a": (0, 1)})["verdict"] == "proved"
    assert report("check", path)["verdict"] == "unknown"


def test_a_huge_factor_counts_though_the_product_starts_at_zero(tmp_path):
    constants = f"int64[1] one = {{1}}, int64[1] k = {{{2**62}}}"
    body = "s = Shape(x)  t = Sub(s, one)  u = Mul(t, k)  sign = Sign(u)  y = ConstantOfShape(sign)"
    assert (
        report("check", save(parse(f"(float[a] x) => (y) <{constants}> {{ {body} }}"), tmp_path))["verdict"]
        == "unknown"
    )


@pytest.mark.parametrize(
    "model",
    [
        single_node("GatherND", "2,4,5,a", f"int64:{2**53}", batch_dims=MAX - 1),
        single_node("Reshape", "2,3", f"int64:{2**53}"),
    ],
    ids=["crash", "endless"],
)
def test_a_served_graph_that_the_inference_of_onnx_cannot_take(model):
    written("m/config.pbtxt", 'backend: "onnxruntime"')
    written("m/1/model.onnx", model.SerializeToString())
    result = report("check", Path("m/config.pbtxt"))
    assert result["verdict"] == "unknown"
    assert messages(result) == ["the server completes the config from 'y0', and what it finds there is not known"]


@pytest.mark.parametrize("far", [1e308, 2**64 - 1])
def test_an_editor_may_send_any_number_as_a_position(far):
    def framed(method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more})
        return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()

    document = {"uri": Path("a.py").resolve().as_uri(), "version": 1, "text": "a = 1\nb = 2"}
    everything = {"start": {"line": -far, "character": -far}, "end": {"line": far, "character": far}}
    change = {"textDocument": document, "contentChanges": [{"range": everything, "text": "import shapeproof\na"}]}
    with subprocess.Popen([BINARY, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        opening = framed("initialize", {}, id=1) + framed("textDocument/didOpen", {"textDocument": document})
        server.stdin.write(opening + framed("textDocument/didChange", change))
        server.stdin.flush()
        received = b""
        while not received.partition(b'"version":1')[2] and (more := server.stdout.read1()):
            received += more
    assert b"name 'a' is not defined" in received


def test_an_empty_tensor_with_values(tmp_path):
    model = single_node("Add", "1", floats())
    model.graph.initializer[0].float_data.append(1)
    assert report("check", save(model, tmp_path))["verdict"] == "proved", "ONNX Runtime loads it"


@pytest.mark.parametrize(("size", "severity"), [(3, "error"), (None, "warning")])
def test_a_break_is_reported_where_a_product_of_declared_sizes_overflows(size, severity):
    source = "import torch\nfrom shapeproof import dim\ntorch.ones(dim('a'), dim('b'), dim('c')).reshape(-1, 8)"
    path = written("a.py", source)
    ranges = dict.fromkeys("ab", (2**48 - 3, 2**48 - 1)) | ({"c": (size, size)} if size else {})
    for command in "check", "explain":
        result = report(command, path, ranges)
        (found,) = result["diagnostics"]
        assert (result["verdict"], found["severity"]) == ("breaks", severity)
        assert math.prod(found["counterexample"].values()) % 8 != 0
