"""Triton's config.pbtxt. ONNX Runtime is the oracle for graphs; the server's own rules follow its source."""

import os
import re
import subprocess
import sys

import numpy as np
import onnxruntime as ort
import pytest

from tests.support.graphs import append_weight, parse, save
from tests.support.repository import Repository
from tools.checker import BINARY, ROOT, evaluate, report, run, run_capped
from tools.generate.update_docs import refreshed

EXAMPLES = ROOT / "examples"
RELU = "(float[n, 4] x) => (float[n, 4] y) { y = Relu(x) }"
OPEN = "(float[n, w] x) => (float[n, w] y) { y = Relu(x) }"
# Loads with batching, and runs only up to a batch of 4.
TABLE = """(float[n, 1] x) => (float[n, 1] y) <float[4, 1] table = {1, 2, 3, 4}, int64[1] zero = {0}> {
  count = Shape <end = 1> (x)
  rows = Slice(table, zero, count)
  y = Add(x, rows)
}"""


def port(side, name, dims, more="", kind="FP32"):
    return f'{side} {{ name: "{name}" data_type: TYPE_{kind} dims: {dims} {more} }}\n'


def config(batch=8, x="[4]", y="[4]", more="", start='backend: "onnxruntime"'):
    """The batch is on line 2, the input on line 3 and the output on line 4."""
    x, y = (text.partition("]") for text in (x, y))
    ports = port("input", "x", x[0] + "]", x[2]) + port("output", "y", y[0] + "]", y[2])
    return f"{start}\nmax_batch_size: {batch}\n{ports}{more}"


def model(root, text, graph=RELU, name="model", version=1):
    folder = root / name / str(version)
    folder.mkdir(parents=True, exist_ok=True)
    if graph:
        save(parse(graph), folder)
    if text is not None:
        (folder.parent / "config.pbtxt").write_text(text)
    return folder.parent / "config.pbtxt"


def check(path, *options):
    return report("check", path, None, *options)


def only_error(result):
    [error] = [found for found in result["diagnostics"] if found["severity"] == "error"]
    assert result["verdict"] == "breaks"
    return error


def assert_clean(result):
    assert (result["verdict"], result["diagnostics"]) == ("proved", [])


def runs(path, **shapes):
    session = ort.InferenceSession(path.parent / "1/model.onnx")
    try:
        session.run(None, {name: np.zeros(shape, np.float32) for name, shape in shapes.items()})
    except Exception:
        return False
    return True


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        (config(), RELU),
        (config(0, "[-1, 4]", "[-1, 4]"), RELU),
        (config(0, "[3, 4]", "[-1, 4]"), RELU),
        (config(x="[7]", y="[-1]"), OPEN),
        (config(x="[2, 2] reshape { shape: 4 }", y="[1, 4] reshape { shape: [4] }"), RELU),
        (config(x="[1, -1] reshape { shape: -1 }", y="[-1]"), OPEN),
        (config(x="[1] reshape {}", y="[1] reshape { shape: [] }"), "(float[n] x) => (float[n] y) { y = Relu(x) }"),
        (config(0, "[1]", "[1]"), "(float x) => (float y) { y = Relu(x) }"),
        (config(start='platform: "onnxruntime_onnx" name: "model"'), RELU),
        (config(start=""), RELU),
        (config(4, "[1]", "[1]", "dynamic_batching { preferred_batch_size: [2, 4] preserve_ordering: True }"), TABLE),
        ("input <dims: 2 dims: [0x4], data_type: 11; name: 'x'> output: [{name: 'y' '' data_type: 11 dims: [-1, 4]}]",
         RELU),
        (config(more='instance_group [{ count: 2 kind: KIND_CPU gpus: [] }] parameters [{ key: "a" value {} }]'), RELU),
        (config(more='optimization { execution_accelerators { gpu_execution_accelerator [{ name: "a" }] } }'), RELU),
    ],
)  # fmt: skip
def test_configs_that_work(tmp_path, text, graph):
    assert_clean(check(model(tmp_path, text, graph)))


@pytest.mark.parametrize(
    ("text", "graph", "line", "words"),
    [
        (config(x="[-1, 4]"), RELU, 3, "[-1, -1, 4] in the config, but [-1, 4] in the graph"),
        (config(x="[5]"), RELU, 3, "[-1, 5] in the config"),
        (config(x="[-1]"), RELU, 3, "[-1, -1] in the config"),
        (config(x="[4]", y="[4]"), OPEN, 4, "only an input may fix an open size"),
        (config(1), "(float[n, 4] x) => (float[1, 4] y) { y = Relu(x) }", 2, "output 'y' is [1, 4] in the graph"),
        (config().replace("FP32", "FP16", 1), RELU, 3, "TYPE_FP16 in the config, but TYPE_FP32 in the graph"),
        (config().replace('"x"', '"z"'), RELU, 3, "no input 'z'"),
        (config().replace('"y"', '"z"'), RELU, 4, "no output 'z'"),
        (config(), "(float[n, 4] x, float[n, 4] z) => (float[n, 4] y) { y = Add(x, z) }", 3, "leaves out"),
        (config(more=port("input", "x", "[4]")), RELU, 3, "has 2 inputs, but the graph has 1"),
        (config(0, "[1, 4] optional: true", "[-1, 4]"), RELU, 3, "cannot be optional"),
        (config(0, "[2]", "[1]"), "(float x) => (float y) { y = Relu(x) }", 3, "[2] in the config, but []"),
        (config(x="[4] allow_ragged_batch: true"), RELU, 3, "must take [-1]"),
        (config(x="[0]"), RELU, 3, "a size of 0"),
        (config(x="[]"), RELU, 3, "no dims"),
        (config(x="[4] format: FORMAT_NCHW"), RELU, 3, "needs 3 dims"),
        (config(x="[4] is_shape_tensor: true"), RELU, 3, "only TensorRT"),
        (config(x="[5] reshape { shape: 4 }"), RELU, 3, "from [5] to [4]"),
        (config(x="[-1, 4] reshape { shape: [4, -1] }"), RELU, 3, "from [-1, 4] to [4, -1]"),
        (config(0, "[1] reshape {}"), RELU, 3, "reshaped to a scalar"),
        (config(-1), RELU, 2, "negative"),
        (config(more="dynamic_batching { preferred_batch_size: 9 }"), RELU, 5, "preferred_batch_size 9"),
        ("dynamic_batching { preferred_batch_size: 2 }", RELU, 1, "which is 0"),
        (config(more='name: "other"'), RELU, 5, "its folder is 'model'"),
        (config(more='platform: "tensorrt_plan"'), RELU, 5, "does not go with"),
        (config(start='platform: "onnxruntime"'), RELU, 1, "no platform"),
        (config(more="version_policy { specific { versions: 2 } }"), RELU, 5, "picks none"),
        ("max_batch_size: 2", "(float[4] x) => (float[4] y) { y = Relu(x) }", 1, "first axis of -1"),
        # Completing the outputs turns batching on, even against an explicit 0.
        ("max_batch_size: 0\n" + port("input", "x", "[-1, 4]"), RELU, 2, "[-1, -1, 4] in the config"),
    ],
)
def test_configs_that_do_not_load(tmp_path, text, graph, line, words):
    error = only_error(check(model(tmp_path, text, graph)))
    assert words in error["message"]
    assert error["location"]["line"] == line


@pytest.mark.parametrize("stated", ["[n, w]", "[1, 4]", "[n, 5]", "[]"])
def test_an_output_is_what_onnx_runtime_reports(tmp_path, stated):
    path = model(tmp_path, "", f"(float[n, 4] x) => (float{stated} y) {{ y = Relu(x) }}")
    [output] = ort.InferenceSession(path.parent / "1/model.onnx").get_outputs()
    reported = [size if isinstance(size, int) else -1 for size in output.shape]
    for dims in ([-1, 4], [1, 4], [-1, -1], [-1, 5]):
        path.write_text(config(0, "[1, 4]", str(dims)))
        assert check(path)["verdict"] == ("proved" if dims == reported else "breaks"), dims


def test_what_only_the_optimiser_could_find_is_said(tmp_path):
    graph = "(float[n, 4] x) => (float[a, b] y) { s = Shape(x) t = Abs(s) y = Reshape(x, t) }"
    left_open = check(model(tmp_path, config(y="[-1]"), graph))
    assert left_open["verdict"] == "unknown"
    assert "axis 1 of output 'y' as -1, and it may report 4" in left_open["diagnostics"][0]["message"]
    assert check(model(tmp_path, config(y="[4]"), graph))["verdict"] == "unknown"
    assert check(model(tmp_path, config(y="[5]"), graph))["verdict"] == "breaks"


def test_every_batch_up_to_the_limit_is_tried(tmp_path):
    path = model(tmp_path, config(8, "[1]", "[1]"), TABLE)
    error = only_error(check(path, "--repro", tmp_path / "repro.py"))
    assert (error["counterexample"], error["location"]["line"], error["location"]["op"]) == ({"n": 5}, 2, "Add")
    condition = report("explain", path)["works_when"]
    assert all(evaluate(condition, {"n": n}) == runs(path, x=(n, 1)) for n in range(1, 9))
    assert "Add" in subprocess.run([sys.executable, tmp_path / "repro.py"], capture_output=True, text=True).stderr
    assert_clean(check(path, "--set", "max_batch_size=4"))
    assert check(path, "--dim", "n=2..64")["ranges"] == {"n": [2, 8]}


def test_a_limit_on_an_open_size_is_a_warning_until_it_is_declared(tmp_path):
    graph = "(float[n, w] x) => (float[n, 2, h] y) <int64[3] to = {0, 2, -1}> { y = Reshape(x, to) }"
    path = model(tmp_path, config(x="[-1]", y="[2, -1]"), graph)
    assert [found["severity"] for found in check(path)["diagnostics"]] == ["warning"]
    assert only_error(check(path, "--dim", "w=3"))["rule"] == "reshape-mismatch"
    assert only_error(check(path, "--set", "input.0.dims=[7]"))["location"]["line"] == 3
    assert_clean(check(path, "--set", "input.0.dims.0=6"))


def test_an_output_needs_a_row_for_each_sample(tmp_path):
    graph = "(float[n, 4] x) => (float[m, 4] y) <int64[1] a = {0}, int64[1] b = {2}> { y = Slice(x, a, b) }"
    error = only_error(check(model(tmp_path, config(), graph)))
    assert "too few rows for a batch of 3" in error["message"]


def test_a_config_is_completed_from_the_graph(tmp_path):
    assert check(model(tmp_path, "", TABLE))["ranges"] == {"n": [1, 4]}
    assert only_error(check(model(tmp_path, "max_batch_size: 5", TABLE)))["counterexample"] == {"n": 5}


def test_an_initializer_makes_an_input_optional(tmp_path):
    graph = "(float[2] x, float[k] z) => (float[2] y) <float[2] z = {1, 2}> { y = Add(x, z) }"

    def with_z(dims, more):
        return check(model(tmp_path, config(0, "[2]", "[2]", port("input", "z", dims, more)), graph))

    assert with_z("[2]", "optional: true")["verdict"] == "proved"
    assert only_error(with_z("[3]", "optional: true"))["rule"] == "broadcast-mismatch"
    assert "must be optional" in only_error(with_z("[2]", ""))["message"]


def test_controls_and_states_are_inputs(tmp_path):
    graph = """(float[n, 4] x, float[n, 1] start, float[n, 4] h) => (float[n, 4] y, float[n, 4] next) {
      kept = Mul(h, start) y = Add(x, kept) next = Relu(y) }"""
    text = config(
        more="""sequence_batching {
          control_input { name: "start" control { kind: CONTROL_SEQUENCE_START fp32_false_true: [1, 0] } }
          state { input_name: "h" output_name: "next" data_type: TYPE_FP32 dims: 4 } }"""
    )
    assert_clean(check(model(tmp_path, text, graph)))
    assert only_error(check(model(tmp_path, text.replace("fp32_", "int32_"), graph)))["rule"] == "type-mismatch"
    assert "gets [1, 5]" in only_error(check(model(tmp_path, text.replace("dims: 4", "dims: 5"), graph)))["message"]


def test_the_policy_picks_the_versions(tmp_path):
    model(tmp_path, None, TABLE, version=9)
    model(tmp_path, None, TABLE, version="011")
    fine = RELU.replace("4", "1")
    assert_clean(check(model(tmp_path, config(8, "[1]", "[1]"), fine, version=10)))
    for policy in ("all {}", "latest { num_versions: 2 }", "specific { versions: 9 }"):
        path = model(tmp_path, config(8, "[1]", "[1]", f"version_policy {{ {policy} }}"), fine, version=10)
        assert only_error(check(path))["counterexample"] == {"n": 5}


@pytest.mark.parametrize(
    ("text", "graph", "words"),
    [
        (config(start='backend: "python"'), None, "python backend"),
        (config(), None, "no graph to check"),
        (config(more='default_model_filename: "../1/model.onnx"'), RELU, "outside"),
        (config(x="[-1] allow_ragged_batch: true", y="[1] reshape {}"),
         "(float[n] x) => (float[n] y) { y = Relu(x) }", "ragged"),
    ],
)  # fmt: skip
def test_what_is_not_followed_is_unknown(tmp_path, text, graph, words):
    result = check(model(tmp_path, text, graph))
    assert result["verdict"] == "unknown"
    assert words in result["diagnostics"][0]["message"]


def step(name, source, target, key="x", version="model_version: -1"):
    maps = f'input_map {{ key: "{key}" value: "{source}" }} output_map {{ key: "y" value: "{target}" }}'
    return f'step {{ model_name: "{name}" {version} {maps} }}\n'


def ensemble(root, *steps, name="whole", **options):
    """Its steps start on line 6."""
    text = config(start='platform: "ensemble"', more=f"ensemble_scheduling {{\n{''.join(steps)}}}", **options)
    return model(root, text, None, name)


@pytest.fixture
def parts(tmp_path):
    model(tmp_path, config(), name="relu")
    model(tmp_path, None, name="bare")
    model(tmp_path, config(x="[-1]", y="[-1]"), OPEN, "open")
    model(tmp_path, config(x="[3]", y="[3]"), RELU.replace("4", "3"), "three")
    model(tmp_path, config(0, "[4]", "[4]"), RELU.replace("n, ", ""), "single")
    model(tmp_path, config(8, "[1]", "[1]"), TABLE, "table")
    model(tmp_path, config(x="[9]"), name="broken")
    model(tmp_path, config(start='backend: "python"').replace("FP32", "INT8", 1), None, "script")
    return tmp_path


def test_ensembles_that_work(parts):
    assert_clean(check(ensemble(parts, step("open", "t", "y"), step("relu", "x", "t"), name="inner")))
    assert_clean(check(ensemble(parts, step("inner", "x", "t"), step("bare", "t", "y"), batch=4)))
    assert_clean(check(ensemble(parts, step("single", "x", "t"), step("relu", "t", "y"), batch=1)))


@pytest.mark.parametrize(
    ("steps", "line", "words"),
    [
        ([step("relu", "x", "t"), step("relu", "typo", "y")], 7, "nothing writes ensemble tensor 'typo'"),
        ([step("relu", "x", "y"), step("relu", "x", "y")], 7, "written twice"),
        ([step("relu", "x", "y"), step("relu", "x", "t")], 7, "nothing reads"),
        ([step("relu", "x", "y"), step("relu", "a", "b"), step("relu", "b", "a")], 7, "never runs"),
        ([step("relu", "x", "y", key="z")], 6, "'relu' has no input 'z'"),
        ([step("relu", "x", "y", version="")], 6, "version 0 of 'relu' is not loaded"),
        ([step("bare", "x", "y")], 2, "only of 4"),
        ([step("relu", "x", "t"), step("three", "t", "u"), step("open", "u", "y")], 7, "[-1, 3] in 'three'"),
        ([step("script", "x", "y")], 6, "TYPE_INT8 in 'script'"),
        ([step("broken", "x", "y")], 6, "in step 'broken', input 'x' is [-1, 9]"),
        ([step("whole", "x", "y")], 6, "a step of itself"),
        # These load, and fail on a request.
        ([step("open", "x", "t"), step("three", "t", "u"), step("open", "u", "y")], 7, "[-1, 3], but gets [1, 4]"),
        ([step("single", "x", "y")], 6, "takes [4], but gets [2, 4]"),
    ],
)  # fmt: skip
def test_ensembles_that_break(parts, steps, line, words):
    error = only_error(check(ensemble(parts, *steps)))
    assert words in error["message"]
    assert error["location"]["line"] == line


def test_a_step_that_is_not_there_is_unknown(parts):
    assert check(ensemble(parts, step("elsewhere", "x", "y")))["verdict"] == "unknown"


@pytest.mark.skipif(
    not (os.environ.get("SHAPEPROOF_RUN") or BINARY.with_name("shapeproof-run").exists()), reason="needs the runner"
)
def test_a_failure_in_a_later_step_is_replayed(parts):
    path = ensemble(parts, step("open", "x", "t"), step("table", "t", "y"), x="[1]", y="[1]")
    error = only_error(check(path, "--confirm"))
    assert (error["location"]["node"], error["counterexample"]) == ("table > y", {"batch": 5})
    assert (error["confirmation"]["status"], error["confirmation"]["control"]) == ("confirmed", True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("// a comment", "line 2: "),
        ("max_batch_size: 8.0", "line 2: Expected integer"),
        ("input { dims [4] }", 'line 2: Expected ":"'),
        ("input { data_type: TYPE_FLOAT }", "line 2: Unknown enumeration value"),
        ("dynamic_batching {} sequence_batching {}", "line 2: .* oneof"),
        ("input [ {", "line 2: "),
        ("a {" * 20_000, "line 2: .*too deep"),
        ("a: " + "[" * 40_000, "line 2: .*too deep"),
    ],
    ids=range(8),
)
def test_a_malformed_file_is_refused_with_its_line(tmp_path, text, words):
    done = run("check", model(tmp_path, 'backend: "onnxruntime"\n' + text))
    assert done.returncode == 2
    assert re.search("config.pbtxt: .*" + words, done.stderr)


def test_columns_count_characters(tmp_path):
    line = '\tparameters[{key: "größe"}]\tname: "other"'
    place = only_error(check(model(tmp_path, config(more=line))))["location"]
    assert line[place["column"] - 1 : place["end_column"] - 1] == '"other"'


def test_a_misspelt_field_is_mentioned(tmp_path):
    [warning] = check(model(tmp_path, config(more="dynamic_baching {}")))["diagnostics"]
    assert "'dynamic_baching'" in warning["message"]
    assert (warning["severity"], warning["location"]["line"]) == ("warning", 5)


def test_a_comment_silences_a_finding(tmp_path):
    text = config(x="[5]").replace("input", "# shapeproof: ignore[size-mismatch]\ninput")
    assert run("check", model(tmp_path, text)).returncode == 0


def test_a_folder_has_its_graphs_checked_only_as_served(tmp_path):
    model(tmp_path, config(4, "[1]", "[1]"), TABLE)
    model(tmp_path, config("${batch}"), None, "template")
    (tmp_path / "model/configs").mkdir()
    (tmp_path / "model/configs/large.pbtxt").write_text(config(8, "[1]", "[1]"))
    (tmp_path / "labels.pbtxt").write_text("item { id: 1 }")
    verdicts = {path: file["verdict"] for path, file in Repository(tmp_path).check()[1].items()}
    assert verdicts == {"model/config.pbtxt": "proved", "model/configs/large.pbtxt": "breaks"}
    assert check(tmp_path / "labels.pbtxt")["verdict"] == "skipped"


def test_a_change_to_the_graph_rechecks_the_config(tmp_path):
    repo = Repository(tmp_path)
    model(tmp_path, config(8, "[1]", "[1]"), RELU.replace("4", "1"))
    model(tmp_path, config(x="[5]"), name="old")
    repo.branch()
    assert repo.news() == []
    model(tmp_path, None, TABLE, version=2)
    repo.replace("old/config.pbtxt", "max_batch", "\nmax_batch")
    [found] = repo.news()
    assert (found["location"]["path"], found["counterexample"]) == ("model/config.pbtxt", {"n": 5})
    assert "worked" in found["change"]


def test_a_served_graph_may_be_larger_than_the_memory(tmp_path):
    path = model(tmp_path, config())
    append_weight(path.parent / "1/model.onnx", 1_900_000_000)
    assert "config.pbtxt: proved" in run_capped("check", path).stdout


def test_examples():
    for name, source in (("broken/classifier", "classifier"), ("fixed/classifier", "classifier_fixed"),
                         ("broken/unet", "unet"), ("fixed/unet", "unet")):  # fmt: skip
        folder = EXAMPLES / "triton" / name
        assert (folder / "1/model.onnx").read_bytes() == (EXAMPLES / f"{source}.onnx").read_bytes()
        assert check(folder / "config.pbtxt")["verdict"] == ("breaks" if "broken" in name else "proved")
    page = (ROOT / "docs/frameworks/triton.md").read_text()
    assert refreshed(page, ROOT) == page
