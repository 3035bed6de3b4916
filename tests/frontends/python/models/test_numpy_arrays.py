"""Arrays have the same failures, shapes and types here as under the real NumPy."""

import re

import numpy as np
import pytest

from tools.checker import report
from tools.compare.numpy_calls.comparison import compare
from tools.compare.snippets import HEADER, fault_in
from tools.compare.torch_operators.summary import decided_share, summary

IMPORTS = "import copy\nimport numpy as np\nt = torch.from_numpy\n"

EXACT = [
    "t(np.zeros([a, 3], dtype=np.float32) + np.ones((b, 1)))",
    "t(np.ones((a, 2), 'float32') * 0.5 / 3 - np.eye(b, 2, dtype=np.float32))",
    "t(np.full((a, b), 2) / 2) + t(np.zeros_like(np.ones((2, b), int)) ** 2)",
    "t(np.full(a, 1, np.int32) + np.zeros(b, np.int64))",
    "t(np.empty((a - 2, 2)))",
    "g = np.zeros([a, b, 2], np.float32)\n"
    "g[:, :, 0] = np.expand_dims(np.repeat(np.expand_dims(np.arange(0, 1, 0.5), 0), repeats=3, axis=0).T, 0)\n"
    "t(g.astype(np.float32))",
    "p = np.array([[i / np.power(9, j) for j in range(4)] if i else np.zeros(4) for i in range(3)])\n"
    "p[1:, 0::2] = np.sin(p[1:, 0::2])\np[:, 1] *= 2\ntorch.FloatTensor(p).view(a, -1)",
    "x = np.ones((a, 2))\nx += np.ones((b, 2))\nt(x)",
    "x = np.ones(a)\nx -= np.ones((1, b))[: b - 1].T.T if b > 3 else 1\nt(x)",
    "t(np.stack(np.meshgrid(range(3), np.ones(a), np.ones(b)), axis=-1)).view(2, -1)",
    "t(np.stack(np.meshgrid(np.linspace(-1, 1, 3), np.ones(a), indexing='ij')).reshape(b, -1))",
    "t(np.concatenate([np.ones((a, 2), np.float32), np.zeros((b, 3), int)], axis=1))",
    "t(np.concatenate([np.ones((a, 2)), np.zeros(0) if b > 2 else np.zeros((0, 2))]))",
    "t(np.hstack((np.vstack([np.ones(a), [1, 2]]), np.ones((b, 1)))))",
    "t(np.tile(np.ones((a, 2)), (b, 1, 2)).transpose(2, 0, 1)) + t(np.repeat(np.ones((2, b)), 1))[0]",
    "v = np.array([1.0, 2.0, 1.0])\nk = v[:, None] * v[None, :]\ntorch.Tensor(k / k.sum())[a] + t(np.outer(v, v))[0]",
    "torch.Tensor(np.reshape(np.array(range(6)), [1, a, -1])) + t(np.pi * np.arange(1, dtype=np.float32))",
    "t(np.array([0, 1]).astype(np.float32)) + torch.full([a], np.float32(0.1)) + torch.Tensor(np.diff([1, 2, 4]))",
    "x = np.zeros((2, 2), int)\nx[0, 1] = 3\nt(np.ones(5))[t(x)][a]",
    "t(np.random.normal(0, 2, (a, b)) + np.random.rand(2, 1) + np.random.uniform(size=b))",
    "nn.Embedding(5, 2)(t(np.random.randint(5, size=(a, b))))",
    "x = ones(a, b)\nx[:, ::2] = np.cos(x[:, ::2])\nnp.sqrt(x.mean()) * x",
    "ones(a).masked_fill(ones(b) > 0, float(np.finfo(ones(1).numpy().dtype).min))",
    "ones(int(np.rint(np.log2(5))), np.prod([a, 2]).item(), np.round(2.2).astype(np.int64))",
    "t(np.triu(np.ones((1, a, b)), k=1).astype('uint8')) + t(np.tril(np.diag([1.0, 2.0])).astype(bool))",
    "t(np.append(np.zeros((0, 2)), np.square(np.ones((a, b))), axis=0)) + t(np.append(np.array(ones(1)), 2))",
    "t(np.squeeze(np.ones((a, b, 2)), 1))",
    "x = np.zeros((a, 4))\nx[:, 0::2] -= np.tile(x[:, 2] * 0.5, (b, 1)).T\nt(x)",
    "ones(4)[np.random.choice(a, b, replace=False)] + ones(a)[np.random.permutation(a)][:1]",
    "t(np.ones((a, 2, b))[[1, 0, -3]].ravel())",
    "og = np.ogrid[:a, :2]\nw = np.zeros((3, b, 2, 2), np.float32)\n"
    "w[range(3), range(3), :, :] = (1 - abs(og[0] - 0.5) / 2) * og[1]\nt(w)",
    "t(np.eye(a, b, k=-1)).view(np.prod((a, 2), dtype=np.int64), -1)",
    "assert type(np.zeros((2, 2))) is type(np.arange(2)) is np.ndarray\nones(np.ones((a, b)).T.shape)",
    "t(np.ones((3, 2))[:: 1 if a > 2 else -1])",
    "x = np.zeros(4, int)\nx[::2].ravel()[0] = 1\nx.reshape(2, 2)[1] = 2\ny = x[1:]\nx += 1\nones(x[0], y[a - 1])",
    "try:\n    x = np.ones((2, a)) + np.ones(b)\nexcept ValueError:\n    x = np.ones((1, 1))\nt(x)",
    "x = np.ones((2, 2), int)\nx *= 0.5 if a > b else 2\nt(x)",
    "assert not isinstance(np.float32(1), float) and type(np.sqrt(4)) is np.float64 and not hasattr(3, 'shape')\n"
    "torch.tensor(np.ones((2, 2)).sum()) + t(np.ones(2, np.float32) * np.sqrt(2))",
    "with np.errstate(all='ignore'):\n    n = np.int64(a) // (b - 1)\nones(n)",
    "ones(t(np.arange(288, dtype=np.int32).reshape(72, 4))[5, 1].item())",
    "import einops\nt(einops.rearrange(np.ones((a, 4, 3)), 'a (b c) d -> c (a b d)', b=b).copy())",
    "import random\nx = np.arange(a)\nrandom.shuffle(x)\ntorch.tensor([np.float32(1), 2.0]) + ones(4, 2)[x]",
    "x = np.zeros((a, 3))\nfor _ in range(9):\n    x = x[::-1] if np.random.rand() < 0.5 else x * 2\nt(x.copy())",
    "t(np.rot90(np.ones((a, a, b)), np.random.randint(4)).copy())",
    "best = np.inf\nfor _ in range(3000):\n    best = min(best, np.mean(np.random.rand(a)))\nones(b) * best",
    "import numbers\nassert isinstance(np.int32(1), numbers.Integral) and isinstance(np.float32(1), numbers.Real)\n"
    "np.float32(2) - ones(a)",
    "x, cut = ones(4, 4), np.random.randint(a + 1)\nx[:, :cut] = x[torch.randperm(4), :cut]\nx",
]


@pytest.mark.parametrize("snippet", EXACT)
def test_agrees_with_numpy(snippet, tmp_path):
    assert fault_in(snippet, tmp_path, IMPORTS) is None


@pytest.mark.parametrize(
    "snippet",
    ["t(np.concatenate([np.ones((3, 2)).T, np.ones((3, 2)).T])).view(-1)", "t(np.ones((3, 2)).T * 2).view(-1)"],
)
def test_a_tensor_keeps_the_order_of_its_array(snippet, tmp_path):
    (path := tmp_path / "snippet.py").write_text(f"{HEADER}{IMPORTS}{snippet}\n")
    assert report("check", path)["verdict"] != "proved"


@pytest.mark.parametrize(
    ("write", "verdicts"),
    [("x[1] = 9", {"breaks", "unknown"}), ("x.T[0] += 9", {"breaks", "unknown"}), ("copy.copy(x)[1] = 9", {"proved"})],
)
def test_an_array_shares_memory_with_its_tensor(write, verdicts, tmp_path):
    source = f"{HEADER}{IMPORTS}x = np.zeros((2, 2), int)\nids = t(x)\n{write}\nnn.Embedding(5, 2)(ids)\n"
    (path := tmp_path / "snippet.py").write_text(source)
    assert report("check", path)["verdict"] in verdicts


def test_random_calls_agree_with_numpy():
    grades = compare(re.compile(""), count=2, seed=0)
    assert all(grade.mark != "wrong" for grade in grades), summary(grades)
    assert decided_share(grades) > 0.93, summary(grades)


@pytest.mark.parametrize("value", ["np.ones((2, 2))", "np.float64(1)", "np.int32(1)", "np.random.default_rng()"])
def test_no_real_attribute_is_denied(value, tmp_path):
    names = [name for name in dir(eval(value, {"np": np})) if not name.startswith("_")]
    (path := tmp_path / "snippet.py").write_text("import numpy as np\n" + "".join(f"{value}.{n}\n" for n in names))
    assert [found["message"] for found in report("check", path)["diagnostics"] if found["severity"] == "error"] == []


@pytest.mark.parametrize(
    ("code", "verdicts"),
    [
        ("np.Inf", ("unknown", "proved", "breaks")),
        ("float(np.ones(1))", ("unknown", "proved", "breaks")),
        ("assert (np.ones(2, np.float32) * np.sqrt(2)).dtype == np.float32", ("breaks", "unknown", "breaks")),
        ("np.ones(2, np.uint8) + 300", ("breaks", "unknown", "breaks")),
    ],
)
def test_the_installed_release_decides(code, verdicts, tmp_path):
    (path := tmp_path / "project" / "main.py").parent.mkdir()
    path.write_text(f"import numpy as np\nnp.ones(1)\n{code}\n")
    found = [report("check", path)["verdict"]]
    for version in ("1.26.4", "2.5.4"):
        (tmp_path / version / f"numpy-{version}.dist-info").mkdir(parents=True)
        found.append(report("check", path, {}, "--python-path", tmp_path / version)["verdict"])
    assert tuple(found) == verdicts


@pytest.mark.parametrize("kind", ["int64", "int32"])
@pytest.mark.parametrize(
    "use",
    [
        "nn.Conv2d(2, n, n, n)(ones(2, 4, 4)) + nn.LayerNorm(n)(nn.GRU(2, 2, n)(ones(2, 2))[0])",
        "nn.AdaptiveAvgPool2d(n if a > 2 else 2)(ones(2, 4, 4))",
        "nn.GRU(2, n if a > 2 else 2)(ones(b, 2))[0]",
        "ones(4).split(n if a > 2 else 2)[0]",
        "import random\nrandom.seed(n if a > 2 else 2)\nones(n)",
        "np.ones((n, b)).sum(**{'dim' if a > 2 else 'axis': 0})\ntorch.tensor([np.random.rand(n).mean(), 1.0])",
    ],
)
def test_scalars_go_where_they_really_do(kind, use, tmp_path):
    assert fault_in(f"n = np.{kind}(2)\n{use}", tmp_path, IMPORTS) is None
