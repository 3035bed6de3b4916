"""Sizes that come from the values in tensors: indices, float arithmetic, and data."""

import pytest
from checker import report
from graphs import parse, save
from runtime import compare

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
    "indices from data": ("y = Gather(table, mask)", "True"),
    "a float scale": (
        """f = Cast <to = 1> (n)  scale = Constant <value_float = 0.7> ()  g = Mul(f, scale)  k = Cast <to = 7> (g)
           y = Gather(table, k)""",
        "n <= 8",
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
    path = save(parse("(float[2, 3] x, int64[2] target) => (y) { z = Reshape(x, target)  y = NonZero(z) }"), tmp_path)
    assert report("check", path)["verdict"] == "unknown"


def test_indices_that_we_lose_track_of_are_not_trusted(tmp_path):
    path = save(parse(PREAMBLE + "k = BitwiseXor(ids, two)  y = Gather(table, k) }"), tmp_path)
    assert report("check", path)["verdict"] == "unknown"
