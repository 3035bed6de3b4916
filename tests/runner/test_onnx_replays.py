"""Replays of ONNX graphs against ONNX Runtime. What passes shares one launch; of what fails, a few are drawn."""

import random

import pytest
from onnx import TensorProto, helper

from tests.frontends.onnx import test_control_flow
from tests.ir.onnx import test_operators
from tests.support.graphs import dim_names, parse, save
from tools.checker import ROOT, report
from tools.compare import backend_tests
from tools.compare.onnx_replays import (
    AGREES,
    RUNNER,
    backend_trial,
    judge,
    launch,
    random_trials,
    replay_of,
    runtime_trials,
)
from tools.compare.onnx_runtime import grid

pytestmark = pytest.mark.skipif(not RUNNER.exists(), reason="the runner is not built")

NODE_TESTS = [
    *("add", "and", "argm", "attention_3d_gqa", "attention_4d_with", "averagepool", "batchnorm", "clip", "concat"),
    *("conv", "cumsum", "div", "einsum", "expand", "gather", "gemm", "gru", "layer_norm", "lstm", "matmul", "maxpool"),
    *("mod", "range", "reduce", "reshape", "resize", "rotary", "scatter", "sce", "slice", "softmax", "split", "top_k"),
]


def assert_agree(trials, failures):
    failing = [trial for trial in trials if isinstance(trial.expected, str)]
    passing = [trial for trial in trials if not isinstance(trial.expected, str)]
    assert len(passing) >= 30
    verdicts = judge(passing + random.Random(0).sample(failing, failures))
    assert {name: verdict for name, verdict in verdicts.items() if verdict != AGREES} == {}


def test_random_graphs():
    assert_agree([trial for seed in range(40) for trial in random_trials(seed, 3)], failures=10)


def test_single_operators():
    trials = []
    for index, case in enumerate(test_operators.STANDARD + test_operators.CONTRIB):
        model, most, is_exact = case.values
        if is_exact:
            points = grid(dict.fromkeys(dim_names(model), (1, most)))
            trials += runtime_trials(f"{case.id} {index}", model, [points[len(points) // 3], points[-1]], fill=0)
    assert_agree(trials, failures=8)


def test_control_flow_and_functions():
    trials = []
    for name, (body, _) in test_control_flow.CASES.items():
        model = parse(test_control_flow.PREAMBLE + body + "}", functions=test_control_flow.FUNCTIONS)
        trials += runtime_trials(name, model, [{"b": 1, "n": 4}, {"b": 2, "n": 5}, {"b": 3, "n": 8}])
    assert_agree(trials, failures=6)


def test_backend_node_tests():
    folders = [folder for family in NODE_TESTS for folder in sorted(backend_tests.TESTS.glob(f"test_{family}*"))]
    assert_agree(list(map(backend_trial, random.Random(0).sample(folders, 120))), failures=0)


@pytest.mark.parametrize(
    ("example", "words"),
    [("classifier", "shapes cannot be multiplied"), ("positions", "out of bounds"), ("unet", "Sizes of tensors")],
)
def test_a_counterexample_fails_at_its_node_and_the_nearest_sizes_pass(example, words):
    path = ROOT / f"examples/{example}.onnx"
    diagnostic = report("check", path)["diagnostics"][0]
    node, sizes = diagnostic["location"]["node"], diagnostic["counterexample"]
    outcome = launch(replay_of(path, sizes, "any", node))
    assert (outcome["status"], outcome["operation"], outcome["check"]) == ("failed", node, "libtorch")
    assert words in outcome["message"]
    assert launch(replay_of(path, sizes | diagnostic["nearest"][0], "any", node))["status"] == "passed"


def test_a_node_in_a_function_in_a_branch_keeps_its_name_and_only_what_it_needs(tmp_path):
    model = parse(
        """(float[n, 2] x, bool flag) => (y, z) {
            z = acme.Unknown(x)
            outer = Relu(x)
            chosen = If <then_branch = t () => (a) { a = local.Shrink <size = 3> (outer) },
                         else_branch = e () => (c) { c = local.Shrink <size = 3> (outer) }> (flag)
            y = Relu(chosen)
        }""",
        functions=test_control_flow.FUNCTIONS,
    )
    path = save(model, tmp_path)
    replay = replay_of(path, {"n": 2}, node="a > top")
    assert [operation["id"] for operation in replay["operations"]] == ["x", "flag", "outer", "chosen"]
    assert launch(replay)["operation"] == "a > top"
    whole = launch(replay_of(path, {"n": 3}))
    assert (whole["status"], whole["message"]) == ("unavailable", "the runner has no kernel for acme.Unknown")


def test_a_check_that_aten_lacks_is_said_to_be_the_runners(tmp_path):
    path = save(parse("(float[n, 2] x) => (y) <int64[1] axes = {0}> { y = Squeeze(x, axes) }"), tmp_path)
    assert launch(replay_of(path, {"n": 2}))["check"] == "runner"


def test_stored_shapes_are_left_out(tmp_path):
    model = parse("(float[n, 2] x) => (y) { h = Relu(x)  y = Relu(h) }")
    plain = replay_of(save(model, tmp_path), {"n": 3})
    model.graph.value_info.append(helper.make_tensor_value_info("h", TensorProto.FLOAT, [3, 2]))
    assert replay_of(save(model, tmp_path), {"n": 3}) == plain


def test_inputs_take_formulas_and_harmless_values(tmp_path):
    model = parse("(int64[past, seq] ids, int64[total] mask, int64[?] step) => (y) { y = Div(ids, step) }")
    model.graph.input[1].type.tensor_type.shape.dim[0].dim_param = "past + seq"
    replay = replay_of(save(model, tmp_path), {"past": 2, "seq": 3, "step_dim0": 4}, "any")
    tensors = [operation["attributes"]["value"]["tensor"] for operation in replay["operations"][:3]]
    assert [(tensor["shape"], tensor["fill"]) for tensor in tensors] == [([2, 3], 0), ([5], 1), ([4], 1)]
