"""Branches, loops, sequences and functions, against ONNX Runtime and over the full default range."""

import pytest

from tests.support.graphs import parse, save
from tools.checker import report
from tools.compare.onnx_runtime import compare

PREAMBLE = """
    (float[b, n, 2] x) => (y)
    <int64[1] i0 = {0}, int64[1] i1 = {1}, int64[1] i2 = {2}, int64[1] i4 = {4}, int64[1] last = {-1},
     int64[1] end = {9223372036854775807}, int64 zero = {0}, int64 one = {1}, int64 four = {4}, bool yes = {1},
     float[1, 4, 2] block = {0, 0, 0, 0, 0, 0, 0, 0}> {
    shape = Shape(x)
    n = Gather(shape, one)
"""
BLOCKS = "up = Add(n, four)  less = Sub(up, one)  blocks = Div(less, four)"
PIECE = "start = Mul(i, i4)  stop = Add(start, i4)  piece = Slice(x, start, stop, i1)"

CASES = {
    "a break in one arm": (
        """long = Greater(n, four)
           y = If <then_branch = t () => (a) { a = Add(x, block) },
                   else_branch = e () => (c) { c = Relu(x) }> (long)""",
        "n <= 4",
    ),
    "arms of different rank": (
        """single = Equal(n, one)
           z = If <then_branch = t () => (a) { a = Squeeze(x, i1) }, else_branch = e () => (c) { c = Relu(x) }> (single)
           y = Concat <axis = 0> (z, x)""",
        "n >= 2",
    ),
    "an arm that states its shape": (
        """long = Greater(n, four)  row = Gather <axis = 0> (x, zero)
           y = If <then_branch = t () => (float[5, 2] a) { a = Relu(row) },
                   else_branch = e () => (c) { c = Relu(row) }> (long)""",
        "n <= 5",
    ),
    "a loop with no condition of its own": (
        """y = Loop <body = g (int64 i, bool go, float[] s) => (more, t) {
               t = Concat <axis = 1> (s, x)  more = Less(i, one) }> (n, "", x)""",
        "True",
    ),
    "a counter that is a vector": (
        """y = Loop <body = g (int64[1] i, bool go, int64[] s) => (more, t) {
               t = Concat <axis = 0> (s, i)  more = Identity(go) }> (n, yes, i0)""",
        "True",
    ),
    "a loop that an earlier check keeps from running": (
        """fours = Constant <value_ints = [0, -1, 4, 2]> ()  w = Reshape(x, fours)  rest = Mod(n, four)
           list = SequenceConstruct(x)
           y = Loop <body = g (int64 i, bool go, float[] s) => (more, t) {
               t = SequenceAt(list, one)  more = Identity(go) }> (rest, yes, x)""",
        "n % 4 == 0",
    ),
    "a scan over nothing": (
        """first = Gather <axis = 1> (x, zero)  tail = Slice(x, i1, end, i1)
           y = Scan <num_scan_inputs = 1, scan_input_axes = [1],
               body = g (float[] s, float[] p) => (t) { t = Add(s, p) }> (first, tail)""",
        "n >= 2",
    ),
    "yielding from no iterations": (
        """rest = Sub(n, one)
           y = Loop <body = g (int64 i, bool go) => (more, float[1, 4, 2] t) {
               t = Relu(block)  more = Identity(go) }> (rest, yes)""",
        "True",
    ),
    "a short last block": (
        f"""{BLOCKS}
            y = Loop <body = g (int64 i, bool go, float[] s) => (more, t) {{
                {PIECE}  t = Add(piece, block)  more = Identity(go) }}> (blocks, yes, block)""",
        "n % 4 <= 1",
    ),
    "a cache that grows": (
        f"""{BLOCKS}
            empty = Slice(x, i0, i0, i1)
            all = Loop <body = g (int64 i, bool go, float[] s) => (more, t) {{
                {PIECE}  t = Concat <axis = 1> (s, piece)  more = Identity(go) }}> (blocks, yes, empty)
            y = Concat <axis = 2> (all, x)""",
        "True",
    ),
    "a while loop that runs one step too far": (
        """y = Loop <body = g (int64 i, bool go, int64 k) => (more, next) {
               row = Gather <axis = 1> (x, k)  next = Add(k, four)  more = LessOrEqual(next, n) }> ("", yes, zero)""",
        "n % 4 != 0",
    ),
    "stacked blocks": (
        f"""{BLOCKS}
            y = Loop <body = g (int64 i, bool go) => (more, piece) {{ {PIECE}  more = Identity(go) }}> (blocks, yes)""",
        "n % 4 == 0 or n <= 3",
    ),
    "blocks appended to a list": (
        f"""{BLOCKS}
            none = SequenceEmpty()
            list = Loop <body = g (int64 i, bool go, seq(float[]) s) => (more, t) {{
                {PIECE}  t = SequenceInsert(s, piece)  more = Identity(go) }}> (blocks, yes, none)
            all = ConcatFromSequence <axis = 1> (list)
            y = Concat <axis = 2> (all, x)""",
        "True",
    ),
    "halving until one is left": (
        """long = Greater(n, one)
           y = Loop <body = g (int64 i, bool go, float[] s) => (more, t) {
               even = Slice(s, i0, end, i1, i2)  odd = Slice(s, i1, end, i1, i2)  pairs = Concat <axis = 2> (even, odd)
               t = Identity(odd)  sizes = Shape(t)  left = Gather(sizes, one)
               more = Greater(left, one) }> ("", long, x)""",
        "n in (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536)",
    ),
    "nested loops": (
        """start = Gather <axis = 1> (block, zero)
           y = Loop <body = g (int64 i, bool go, float[] s) => (more, t) {
               t = Loop <body = h (int64 j, bool on, float[] u) => (again, v) {
                   v = Gather <axis = 1> (block, j)  again = Identity(on) }> (i, yes, s)
               more = Identity(go) }> (n, yes, start)""",
        "n <= 5",
    ),
    "a scan over inputs of different lengths": (
        """first = Gather <axis = 1> (x, zero)
           state, y = Scan <num_scan_inputs = 2, scan_input_axes = [1, 1], scan_output_axes = [1],
               body = g (float[] s, float[] p, float[] q) => (t, out) {
                   t = Add(s, p)  out = Add(t, q) }> (first, x, block)""",
        "n == 4",
    ),
    "the third chunk": (
        "two = Add(one, one)  parts = SplitToSequence <axis = 1> (x, four)  y = SequenceAt(parts, two)",
        "n >= 9",
    ),
    "a map over chunks": (
        """parts = SplitToSequence <axis = 1> (x, four)
           sums = SequenceMap <body = g (float[] p) => (float[] q) { q = Add(p, block) }> (parts)
           y = ConcatFromSequence <axis = 1> (sums)""",
        "n % 4 <= 1",
    ),
    "erasing from a list": (
        "parts = SplitToSequence <axis = 1> (x, four)  rest = SequenceErase(parts, zero)  y = SequenceAt(rest, zero)",
        "n >= 5",
    ),
    "a function with an attribute": ("z = local.Shrink <size = 4> (x)  y = local.Shrink <size = 2> (z)", "b >= 4"),
}
FUNCTIONS = """
    <domain: "local", opset_import: ["": 21]>
    Shrink <size> (a) => (top) {
        k = Constant <value_int: int = @size> ()
        axes = Constant <value_ints = [0]> ()
        ks = Unsqueeze(k, axes)
        top, where = TopK <axis = 0> (a, ks)
    }
"""


@pytest.mark.parametrize("name", CASES)
def test_condition_is_exact(name, tmp_path):
    body, condition = CASES[name]
    path = save(parse(PREAMBLE + body + "}", functions=FUNCTIONS), tmp_path)
    result = compare(path, {"b": (1, 5), "n": (1, 18)})
    assert result.works_when is not None
    assert result.disagreements == []
    assert report("explain", path)["works_when"] == condition


def test_a_failure_names_its_iteration(tmp_path):
    path = save(parse(PREAMBLE + CASES["a short last block"][0] + "}"), tmp_path)
    (error,) = report("check", path, {"n": (10, 600)})["diagnostics"]
    assert {"formula": "iteration", "value": "2"} in error["sizes"]


def test_a_break_that_data_may_avoid_is_unknown(tmp_path):
    text = """(float[n] x, bool flag) => (y) <float[2] w = {0, 0}> {
        y = If <then_branch = t () => (a) { a = Add(x, w) }, else_branch = e () => (c) { c = Relu(x) }> (flag) }"""
    result = report("check", save(parse(text), tmp_path))
    assert result["verdict"] == "unknown"
    assert {d["rule"] for d in result["diagnostics"]} == {"data-dependent"}


def test_a_loop_that_data_ends_is_proved(tmp_path):
    text = """(float[b, 2] x) => (y) <bool yes = {1}, float half = {0.5}> {
        z = Loop <body = g (int64 i, bool go, float[] s) => (more, t) {
            t = Mul(s, half)  top = ReduceMax <keepdims = 0> (t)  more = Greater(top, half) }> ("", yes, x)
        y = Concat <axis = 1> (z, x) }"""
    assert report("check", save(parse(text), tmp_path))["verdict"] == "proved"


def test_values_that_double_in_a_loop_do_not_stall(tmp_path):
    body = """ids = Range(zero, n, one)
        y = Loop <body = g (int64 i, bool go, int64[] s) => (more, t) {
            t = Tile(s, i2)  more = Identity(go) }> (n, yes, ids) }"""
    assert report("check", save(parse(PREAMBLE + body), tmp_path), {"n": (1, 40)})["verdict"] == "proved"
