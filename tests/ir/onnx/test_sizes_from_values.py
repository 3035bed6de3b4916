"""Sizes that come from the values in tensors: indices, float arithmetic, and data."""

import pytest

from tests.support.graphs import parse, save
from tools.checker import evaluate, report
from tools.compare.onnx_runtime import compare

PREAMBLE = """
    (int64[b, n] mask) => (y)
    <int64 zero = {0}, int64 one = {1}, int64 two = {2}, int64[1] i0 = {0}, int64[1] i1 = {1}, int64[1] flat = {-1},
     float[6] table = {0, 0, 0, 0, 0, 0}> {
    shape = Shape(mask)
    n = Gather(shape, one)
    ids = Range(zero, n, one)
"""
CASES = {
    "positions": ("y = Gather(table, ids)", "n <= 6"),
    "positions with an offset": ("k = Add(ids, two)  y = Gather(table, k)", "n <= 4"),
    "negative positions": ("k = Neg(ids)  y = Gather(table, k)", "n <= 7"),
    "positions that wrap": ("size = Size(table)  k = Mod(ids, size)  y = Gather(table, k)", "True"),
    "relative positions": ("col = Unsqueeze(ids, i1)  k = Sub(col, ids)  y = Gather(table, k)", "n <= 6"),
    "clamped distances": (
        "col = Unsqueeze(ids, i1)  d = Sub(col, ids)  a = Abs(d)  k = Min(a, two)  y = Gather(table, k)",
        "True",
    ),
    "positions through a reshape": (
        "wide = Expand(ids, shape)  k = Reshape(wide, flat)  y = Gather(table, k)",
        "n <= 6",
    ),
    "one tensor joined to itself": (
        "k = Concat <axis = 0> (ids, ids)  j = Add(k, one)  y = Gather(table, j)",
        "n <= 5",
    ),
    "positions counted from a mask": ("k = CumSum(mask, one)  y = Gather(table, k)", "n <= 5"),
    "positions that a mask picks": ("k = Mul(ids, mask)  y = Gather(table, k)", "n <= 6"),
    "positions that a mask selects": (
        "on = Cast <to = 9> (mask)  k = Where(on, ids, zero)  y = Gather(table, k)",
        "n <= 6",
    ),
    "positions counted in floats": (
        "f = Cast <to = 1> (mask)  c = CumSum(f, one)  k = Cast <to = 7> (c)  y = Gather(table, k)",
        "n <= 5",
    ),
    "the order of a full sort": ("ks = Unsqueeze(n, i0)  v, k = TopK(mask, ks)  y = Gather(table, k)", "n <= 6"),
    "the last token of a mask": (
        "c = ReduceSum(mask, i1)  k = Sub(c, two)  y = GatherElements <axis = 1> (mask, k)",
        "True",
    ),
    "a mask wider than what it selects from": (
        "row = Unsqueeze(table, i0)  rows = Concat <axis = 0> (row, row)  p = NonZero(mask)  k = Transpose(p)"
        "  y = GatherND(rows, k)",
        "b <= 2 and n <= 6",
    ),
    "positions beside data in a list": (
        "both = SequenceConstruct(mask, ids)  k = SequenceAt(both, one)  y = Gather(table, k)",
        "n <= 6",
    ),
    "positions through a float": ("f = Cast <to = 1> (ids)  k = Cast <to = 7> (f)  y = Gather(table, k)", "n <= 6"),
    "a float range": (
        """f = Cast <to = 1> (n)  tenth = Constant <value_float = 0.1> ()  step = Constant <value_float = 1.0> ()
           top = Add(f, tenth)  r = Range(tenth, top, step)  fs = Cast <to = 1> (mask)  y = Add(r, fs)""",
        "True",
    ),
    "indices from data": ("y = Gather(table, mask)", "True"),
    "a float scale": (
        """f = Cast <to = 1> (n)  scale = Constant <value_float = 0.7> ()  g = Mul(f, scale)  k = Cast <to = 7> (g)
           y = Gather(table, k)""",
        "n <= 8",
    ),
    "a scale that the length picks": (
        """long = Greater(n, two)  f = Cast <to = 1> (n)  half = Constant <value_float = 0.5> ()
           s = Where(long, half, f)  g = Mul(f, s)  k = Cast <to = 7> (g)  y = Gather(table, k)""",
        "n <= 11",
    ),
    "scales from a branch": (
        """long = Greater(n, two)
           s = If <then_branch = t () => (p) { p = Constant <value_floats = [1.0, 0.5]> () },
                   else_branch = e () => (q) { q = Constant <value_floats = [1.0, 1.0]> () }> (long)
           f = Cast <to = 1> (mask)  r = Resize(f, "", s)  y = Concat <axis = 0> (r, f)""",
        "n <= 2",
    ),
    "a division by a size": ("less = Sub(n, two)  y = Div(one, less)", "n != 2"),
    "two uses of one mask": (
        "p = NonZero(mask)  q = NonZero(mask)  y = Concat <axis = 0> (p, q)",
        "True",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_condition_is_exact(name, tmp_path):
    body, condition = CASES[name]
    path = save(parse(PREAMBLE + body + "}"), tmp_path)
    assert compare(path, {"b": (1, 2), "n": (1, 12)}).disagreements == []
    assert report("explain", path)["works_when"] == condition


def test_narrow_integers_wrap(tmp_path):
    path = save(
        parse(PREAMBLE + "small = Cast <to = 3> (n)  k = Cast <to = 7> (small)  y = Gather(table, k) }"), tmp_path
    )
    result = compare(path, {"b": (1, 1), "n": (1, 300)})
    assert result.disagreements == []
    assert result.works_when == "n <= 5 or 250 <= n <= 261"


def test_a_break_that_needs_data_comes_with_a_witness(tmp_path):
    body = """row = Reshape(mask, flat)  picked = NonZero(row)  pairs = Constant <value_ints = [-1, 2]> ()
              y = Reshape(picked, pairs) }"""
    path = save(parse(PREAMBLE + body), tmp_path)
    error = report("check", path, {"b": (1, 1), "n": (2, 9)})["diagnostics"][0]
    assert (error["severity"], error["witness"], error["counterexample"]) == ("error", "ones", {"b": 1, "n": 3})
    assert report("explain", path)["works_when"] is None


def test_a_shape_from_data_is_unknown_and_never_an_error(tmp_path):
    path = save(parse("(float[2, 3] x, int64[2] target) => (y) { t = Neg(target)  y = Reshape(x, t) }"), tmp_path)
    assert report("check", path)["verdict"] == "unknown"


def test_an_offset_from_data_is_taken_to_be_as_small_as_it_can(tmp_path):
    path = save(parse(PREAMBLE + "k = Add(ids, mask)  y = Gather(table, k) }"), tmp_path)
    result = compare(path, {"b": (1, 2), "n": (1, 12)}, fill=0)
    assert (result.works_when, result.disagreements) == ("n <= 6", [])


@pytest.mark.parametrize(
    "body",
    [
        "k = BitwiseXor(ids, two)  y = Gather(table, k)",
        "k = ArgMax <axis = 1> (mask)  y = Gather(table, k)",
        "m = Concat <axis = 1> (mask, mask)  p = Pad(m, shape, zero, i1)  k = CumSum(p, one)  y = Gather(table, k)",
        """h = Cast <to = 10> (ids)  w = Constant <value = float16 {15360}> ()  p = Mul(h, w)  k = Cast <to = 7> (p)
           y = Gather(table, k)""",
        """far = Constant <value_ints = [9223372036854775807]> ()  e = Add(far, n)
           z = Slice(ids, i0, e)  y = Add(z, ids)""",
    ],
)
def test_values_that_we_lose_track_of_are_not_trusted(body, tmp_path):
    assert report("check", save(parse(PREAMBLE + body + "}"), tmp_path))["verdict"] == "unknown"


def test_printed_formulas_never_divide_by_zero(tmp_path):
    body = "less = Sub(n, two)  k = Div(two, less)  r = Range(zero, k, one)  y = Squeeze(r) }"
    cases = report("shapes", save(parse(PREAMBLE + body), tmp_path))["cases"]
    formulas = [size for case in cases for tensor in case["tensors"] for size in tensor["shape"]]
    assert all(isinstance(evaluate(formula, {"b": 1, "n": 2}), int) for formula in formulas)
    assert sum(evaluate(case["when"], {"b": 1, "n": 2}) for case in cases) == 1
