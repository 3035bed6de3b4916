"""Every ONNX operator that has a shape rule replays, with the shapes that ONNX Runtime gives."""

import re
import subprocess

import numpy as np
import onnx
import pytest

from tests.ir.onnx.test_operators import CONTRIB, MS, ONE, QUANTIZED
from tests.support.fake_cuda import needs_fake_cuda, runner_with_fake_cuda
from tests.support.graphs import dim_names, floats, ints, parse, single_node
from tools.checker import BINARY, ROOT
from tools.compare import backend_tests
from tools.compare.onnx_replays import AGREES, RUNNER, Trial, backend_trial, judge, replay_of
from tools.compare.onnx_runtime import outcomes_in_process

WITHOUT_KERNEL = {"ImageDecoder", "RegexFullMatch", "StringConcat", "StringNormalizer", "StringSplit"}

BOXES, SCORES = (np.random.default_rng(0).random(shape, np.float32) for shape in [(2, 8, 4), (2, 2, 8)])
# For the operators that ONNX's node tests and test_operators' CONTRIB do not run alone.
MODELS = [
    single_node("GlobalLpPool", "2,3,4,5"),
    single_node("MaxRoiPool", "2,3,4,4", "6,5", pooled_shape=[2, 3]),
    *[single_node(op, shape=[2, 3]) for op in ("RandomNormal", "RandomUniform")],
    *[single_node(op, "2,3") for op in ("RandomNormalLike", "RandomUniformLike", "Multinomial", MS + "Gelu")],
    parse(
        """(float[2, 3] x) => (y, length, item, has) <int64 first = {0}> {
            none = SequenceEmpty()  one = SequenceInsert(none, x)  two = SequenceConstruct(x, x)
            rest = SequenceErase(two)  y = ConcatFromSequence <axis = 1> (two)  length = SequenceLength(rest)
            item = SequenceAt(one, first)  maybe = Optional(x)  has = OptionalHasElement(maybe)
        }"""
    ),
    parse(
        """(float[2, 3] x) => (y) {
            two = SequenceConstruct(x, x)
            mapped = SequenceMap <body = b (float[2, 3] a) => (float[2, 3] c) { c = Relu(a) }> (two)
            y = ConcatFromSequence <axis = 0> (mapped)
        }"""
    ),
    *[
        single_node("NonMaxSuppression", BOXES, SCORES, ints(5), floats(0.1), floats(0.2), center_point_box=centred)
        for centred in (0, 1)
    ],
    single_node(MS + "FusedConv", "1,2,5", "2,2,3", "2", "1,2,3", activation="Relu"),
    single_node(
        MS + "GroupQueryAttention",
        *("2,1,16", "2,1,8", "2,1,8", "2,1,3,8", "2,1,3,8", ints(3, 3, dtype=np.int32), ints(4, dtype=np.int32)),
        num_heads=2,
        kv_num_heads=1,
        outputs=3,
    ),
    single_node(MS + "QuantizeLinear", "2,3", *QUANTIZED),
    single_node(MS + "DequantizeLinear", "uint8:2,3", *QUANTIZED),
    single_node(MS + "QLinearMul", "uint8:2,1", *QUANTIZED, "uint8:3", *QUANTIZED, *QUANTIZED),
    *[single_node(MS + op, "uint8:2,3", *QUANTIZED, *QUANTIZED) for op in ("QLinearLeakyRelu", "QLinearSigmoid")],
    parse(
        """(uint8[2, 3] x) => (y) <float scale = {1}, uint8 zero = {0}> {
            y = com.microsoft.QLinearSoftmax <axis = 1, opset = 13> (x, scale, zero, scale, zero)
        }"""
    ),
    single_node(MS + "QLinearWhere", "bool:2,1", "uint8:3", *QUANTIZED, "uint8:4,1,1", *QUANTIZED, *QUANTIZED),
    single_node(MS + "QLinearAveragePool", "uint8:2,5,6,3", *QUANTIZED * 2, kernel_shape=[2, 3], channels_last=1),
    single_node(
        MS + "DynamicQuantizeLSTM",
        *("5,2,3", "int8:1,3,8", "int8:1,2,8", *[None] * 5, *[floats(1), ints(0, dtype=np.int8)] * 2),
        hidden_size=2,
        outputs=3,
    ),
    single_node(
        MS + "QEmbedLayerNormalization",
        *("int32:2,3", "int32:2,3", "uint8:5,4", "uint8:3,4", "uint8:2,4", "uint8:4", "uint8:4", "int32:2,3"),
        *[ONE] * 5,
        *[np.uint8(0)] * 5,
        outputs=2,
    ),
]
# ONNX Runtime runs these only on a GPU, or not yet. The shapes are those of their specifications.
SPECIFIED = [
    (single_node(MS + "BiasAdd", "2,3,4", "4", "2,3,4"), [[2, 3, 4]]),
    (single_node(MS + "BiasSplitGelu", "2,3,8", "8"), [[2, 3, 4]]),
    (single_node(MS + "GemmFastGelu", "2,3,4", "4,5", "5"), [[2, 3, 5]]),
    (single_node(MS + "GroupNorm", "2,3,5,4", "4", "4", groups=2, activation=0), [[2, 3, 5, 4]]),
    (
        single_node(MS + "SkipGroupNorm", "2,3,5,4", "4", "4", "2,4", "4", groups=2, activation=0, outputs=2),
        [[2, 3, 5, 4]] * 2,
    ),
    (single_node(MS + "NhwcConv", "2,6,7,3", "4,2,3,3"), [[2, 5, 5, 4]]),
    (single_node(MS + "RelativePositionBias", "8,2", np.int64(3), np.int64(4)), [[1, 2, 3, 4]]),
    (single_node("CausalConvWithState", "2,3,5", "3,1,4", "3", "2,3,3", outputs=2, opset=27), [[2, 3, 5], [2, 3, 3]]),
    (
        single_node(
            "LinearAttention",
            *("2,3,8", "2,3,4", "2,3,6", "2,2,2,3", "2,3,4", "2,3,2"),
            q_num_heads=4,
            kv_num_heads=2,
            outputs=2,
            opset=27,
        ),
        [[2, 3, 12], [2, 2, 2, 3]],
    ),
]


def operators_with_a_rule():
    page = subprocess.check_output([BINARY.with_name("operator_table")], text=True)
    rows = re.findall(r"^\| [a-z ]+ \|([\w, ]*)\|([\w, ]*)\|$", page.partition("## Without a rule")[0], re.MULTILINE)
    names = {name for standard, _ in rows for name in re.findall(r"\w+", standard)}
    names |= {MS + name for _, contrib in rows for name in re.findall(r"\w+", contrib)}
    assert {"Abs", "Loop", MS + "Gelu"} <= names
    return names


def operators_in(trial):
    return {operation["op"] for operation in trial.replay["operations"]}


def trial_of(model, path, expected=None):
    """At the first size, the same for every dim, that ONNX Runtime runs."""
    onnx.save(model, path)
    points = [dict.fromkeys(dim_names(model), size) for size in (2, 1, 3, 4)]
    outcomes = [expected] if expected else outcomes_in_process(path, points, 0)
    for sizes, outcome in zip(points, outcomes, strict=False):
        if not isinstance(outcome, str):
            return Trial(f"{model.graph.node[-1].op_type} {path.stem}", replay_of(path, sizes, "zeros"), outcome)
    return None


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    """The first trial of each operator. ONNX's node tests come with their shapes, and supply the plain ones."""
    folder = tmp_path_factory.mktemp("graphs")
    found = [trial_of(model, folder / f"stated {i}.onnx", shapes) for i, (model, shapes) in enumerate(SPECIFIED)]
    models = MODELS + [case.values[0] for case in CONTRIB]
    found += filter(None, [trial_of(model, folder / f"{i}.onnx") for i, model in enumerate(models)])
    wanted = operators_with_a_rule() - WITHOUT_KERNEL - set().union(*map(operators_in, found))
    for test in sorted(backend_tests.TESTS.iterdir()):
        model = onnx.load(test / "model.onnx")
        takes_tensors = all(value.type.HasField("tensor_type") for value in model.graph.input)
        has_strings = any(value.type.tensor_type.elem_type == onnx.TensorProto.STRING for value in model.graph.input)
        is_plain = len(model.graph.node) == 1 and test.name != "test_scan_sum"  # of opset 8
        if is_plain and takes_tensors and not has_strings and model.graph.node[0].op_type in wanted:
            found.append(backend_trial(test))
            wanted -= operators_in(found[-1])
    return found


def test_each_operator_has_a_trial_or_is_documented_to_lack_a_kernel(trials):
    assert operators_with_a_rule() - set().union(*map(operators_in, trials)) == WITHOUT_KERNEL
    documented = re.search(r"has a kernel, except for ([^.]+)\.", (ROOT / "docs/confirm.md").read_text())
    assert set(re.findall(r"[A-Z]\w+", documented[1])) == WITHOUT_KERNEL


@pytest.mark.parametrize(
    "runner",
    [[RUNNER], pytest.param([*runner_with_fake_cuda(), "--device=cuda"], marks=needs_fake_cuda)],
    ids=["auto", "fake cuda"],
)
def test_each_trial_agrees(trials, runner):
    assert {name: verdict for name, verdict in judge(trials, runner).items() if verdict != AGREES} == {}
