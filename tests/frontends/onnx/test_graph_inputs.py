"""Axes that work at one size only, and arguments that a graph's caller or its data supplies."""

import numpy as np
import onnxruntime
import pytest

from tests.support.graphs import floats, ints, parse, save, single_node
from tools.checker import report

WEIGHTS = np.ones((4, 3, 1), np.float32)


@pytest.mark.parametrize(
    ("model", "severity"),
    [
        (single_node("Reshape", "b,seq,8", ints(0, 16, 8)), "error"),
        (single_node("Split", "b,seq", ints(4, 4), axis=1, outputs=2), "error"),
        (single_node("Concat", "b,seq,2", "b,16,2", axis=2), "error"),
        (single_node("Concat", np.ones((1, 1, 4), np.float32), "b,seq,4", axis=1), "error"),
        (
            single_node(
                "RNN",
                "seq,b,1",
                *(np.ones((1, 1, 1), np.float32),) * 2,
                None,
                None,
                np.ones((1, 1, 1), np.float32),
                hidden_size=1,
            ),
            "error",
        ),
        (single_node("Conv", "b,channels,n", WEIGHTS), "warning"),
        (single_node("MatMul", "features", WEIGHTS), "warning"),
        (single_node("InstanceNormalization", "b,channels,n", floats(1, 1), floats(0, 0)), "warning"),
        (parse("(float[b, d] x) => (y) <float[1, 2] w = {1, 2}> { t = Transpose(w)  y = MatMul(x, t) }"), "warning"),
        (single_node("Reshape", "1,seq", ints(-1, 16)), "warning"),
    ],
)
def test_one_size_is_an_error_unless_a_weight_fixes_it(model, severity, tmp_path):
    assert {d["severity"] for d in report("check", save(model, tmp_path))["diagnostics"]} == {severity}


@pytest.mark.parametrize(("target", "severity"), [("0, 2, -1", "error"), ("0, 1, -1", "warning")])
def test_a_weight_does_not_excuse_a_reshape_before_it(target, severity, tmp_path):
    rows = 2 if severity == "error" else 4
    weights = f"float[{rows}, 1] w = {{{', '.join('1' * rows)}}}, int64[3] target = {{{target}}}"
    text = f"(float[b, seq, 2] x) => (y) <{weights}> {{ r = Reshape(x, target)  y = MatMul(r, w) }}"
    assert {d["severity"] for d in report("check", save(parse(text), tmp_path))["diagnostics"]} == {severity}


def test_a_weight_excuses_only_its_own_axis(tmp_path):
    text = """(float[b, seq, d] x) => (y) <float[2, 1] w = {1, 2}, int64[2] target = {0, 16}> {
        p = MatMul(x, w)  y = Reshape(p, target) }"""
    found = report("check", save(parse(text), tmp_path))["diagnostics"]
    assert {d["location"]["op"]: d["severity"] for d in found} == {"MatMul": "warning", "Reshape": "error"}


@pytest.mark.parametrize(
    ("model", "choices"),
    [
        (single_node("Reshape", "2,6", "int64:2"), [[3, 4], [-1, 1], [0, 6]]),
        (single_node("ReduceSum", "2,3,4", "int64:2", keepdims=0), [[0, 1], [-1, 0]]),
        (single_node("ReduceMax", "2,2,2", "int64:1", keepdims=0), [[0], [-1]]),
        (single_node("Squeeze", "1,3,1", "int64:1"), [[0], [-1]]),
        (single_node("Unsqueeze", "2,3", "int64:2"), [[0, 1], [3, -3]]),
        (single_node("Slice", "3,4", ints(1), ints(3), "int64:1"), [[0], [1]]),
        (single_node("TopK", "5", "int64:1", outputs=2), [[1], [5]]),
        (single_node("Resize", "2,2", None, "2"), [[1, 2], [0.5, 1]]),
    ],
)
def test_supplied_arguments_are_assumed_valid(model, choices, tmp_path):
    path = save(model, tmp_path)
    result = report("check", path)
    data, argument = onnxruntime.InferenceSession(path).get_inputs()
    assert (result["verdict"], result["assumptions"]) == (
        "proved",
        [f"the values of input '{argument.name}' are valid"],
    )
    stated = next(t["shape"] for t in report("shapes", path)["cases"][0]["tensors"] if t["name"] == "y0")
    for choice in choices:
        values = floats(*choice) if "float" in argument.type else ints(*choice)
        real = (
            onnxruntime.InferenceSession(path)
            .run(None, {data.name: np.ones(data.shape, np.float32), argument.name: values})[0]
            .shape
        )
        assert all(isinstance(a, str) or a == b for a, b in zip(stated, real, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        # What follows from the argument's value is not assumed.
        "(float[12] x, int64[1] s, float[5] z) => (y) { r = Reshape(x, s)  y = Add(r, z) }",
        "(int64[1] s, float[5] z) => (y) { r = ConstantOfShape(s)  y = Add(r, z) }",
        # No value is valid, at some sizes or at all.
        "(float[n, 3] x, int64[1] a) => (y) { y = Squeeze(x, a) }",
        "(float[2, 3] x, int64[1] a) => (y) { y = Squeeze(x, a) }",
        "(float[2] x, int64[2] a) => (y) { y = ReduceSum(x, a) }",
        "(float[n] x, int64[1] s) => (y) <int64[1] four = {4}> { t = Concat <axis = 0> (s, four)  y = Reshape(x, t) }",
        # A count against stored thresholds may reach its greatest value.
        """(float[n, 1] x, float[3] table) => (y) <float[3] bins = {1, 2, 3}, int64[1] one = {1}> {
            g = Greater(x, bins)  c = Cast <to = 7> (g)  k = ReduceSum(c, one)  y = Gather(table, k) }""",
    ],
)
def test_no_assumption_hides_a_failure(text, tmp_path):
    assert report("check", save(parse(text), tmp_path))["verdict"] == "unknown"


def test_a_voice_that_predicts_its_length(tmp_path):
    """The three things that VITS does: a masked spline, a search among its bins, and a clipped count of frames."""
    text = """(float[b, n] x, float[b, n, 4] bins) => (y) <
        float five = {5}, float low = {1}, float start = {0},
        int64 zero = {0}, int64 one = {1}, int64[1] first = {0}, int64[1] last = {-1}
    > {
        inside = Less(x, five)  places = NonZero(inside)  rows = Transpose(places)
        picked = GatherND(x, rows)  edges = GatherND(bins, rows)  column = Unsqueeze(picked, last)
        passed = GreaterOrEqual(column, edges)  ones = Cast <to = 7> (passed)
        count = ReduceSum <keepdims = 0> (ones, last)
        bin = Unsqueeze(count, last)  found = GatherElements <axis = 1> (edges, bin)
        total = ReduceSum <keepdims = 0> (x)  clipped = Clip(total, low)  frames = Cast <to = 7> (clipped)
        whole = Range(zero, frames, one)  size = Size(whole)  end = Cast <to = 1> (size)  steps = Range(start, end, low)
        length = Unsqueeze(frames, first)  target = Concat <axis = 0> (last, length)  y = Reshape(steps, target)
    }"""
    result = report("check", save(parse(text), tmp_path))
    assert result["verdict"] == "proved"
    assert result["assumptions"] == [
        "masks that come from data select at least one element",
        "the values of 'clipped' are numbers under 2^24",
        "indices that come from data are valid",
    ]
