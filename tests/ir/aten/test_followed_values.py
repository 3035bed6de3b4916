"""Values that are followed are the real ones, and indices that an operator made are checked against their bounds."""

import json

import pytest

from tools.checker import report, run
from tools.compare.confirm_programs import repro_fault
from tools.compare.snippets import HEADER, fault_in
from tools.compare.torch_programs import run_program

TENSORS = """f, g = torch.linspace(4, 12, 3), torch.tensor([8.0, 2.0, 4.0])
i = torch.arange(16).view(1, 1, 4, 4)
"""
FOLLOWED = [
    "f.median()",
    "g.median()",
    "torch.tensor([5, 1, 9, 3]).median()",
    "g.argmin()",
    "torch.tensor([[1, 5, 2], [7, 0, 3]]).argmax(0)",
    "torch.addcmul(f, f, g, value=2)",
    "torch.addcdiv(f, f, g, value=2)",
    "f.lerp(g, 0.5)",
    "torch.eye(2, 3, dtype=torch.long)",
    "F.pixel_unshuffle(i, 2)",
    "F.pixel_shuffle(i.view(1, 4, 2, 2), 2)",
    "F.channel_shuffle(i.view(1, 8, 2), 2)",
    "torch.full((2,), i.max())",
    "(i[0, 0] % 5 == 1).nonzero()",
    "torch.tensor([3, 1, 3, 0]).unique(return_counts=True)[1]",
    "torch.tensor([3, 3, 1, 3]).unique_consecutive()",
    "(g * 2).unique()",
    "torch.tensor([3, 1, 2, 7]).diff(2, prepend=torch.tensor([0]))",
    "torch.tensor([[3, 0, 2], [0, 0, 4]]).count_nonzero()",
    "torch.tensor([3, 0, 2]).cumsum(0, dtype=torch.int32)",
    "(torch.arange(6) - 3).relu().fmod(2)",
    "(torch.arange(6) < 5).all()",
    "(torch.arange(6) - 3) // 2",
    "torch.div(torch.arange(6) - 3, 2, rounding_mode='trunc')",
    "(torch.arange(4) < 3) * (torch.arange(4) > 0)",
    "(torch.pow(2.25, torch.arange(2.0)) * 10).round()",
    "(f > 3.5).all()",
]
# These may be right or unknown.
OTHERS = [
    "f.clone().addcmul_(f, g, value=2)",
    "f.clone().addcdiv_(f, g)",
    "f.clone().lerp_(g, 0.5)",
    "f.median(0).values",
    "f.cumprod(0)",
    "torch.std_mean(f)[1]",
    "torch.cdist(f[None], g[None])",
    "torch.addmm(f[None], f[:1, None], g[None], beta=2)",
    "f.scatter_add(0, torch.zeros(3).long(), g)",
    "f.index_add(0, torch.arange(3), g)",
    "f.diag()",
    "f.exp2()",
    "f.asinh()",
    "F.threshold(f, 5, 20)",
    "F.hardshrink(f, 5)",
    "F.cosine_similarity(f, g, 0)",
    "F.huber_loss(f, g)",
    "F.unfold(i.float(), 2)",
    "F.max_pool2d(i.float(), 2, return_indices=True)[1]",
    "F.avg_pool2d(torch.ones(1, 2, 2), 2, divisor_override=1)",
    "torch.hann_window(4) * 2",
    "torch.isclose(f, g)",
    "torch.logical_xor(f, g)",
    "nn.utils.rnn.pad_sequence([i[0, 0, 1], i[0, 0, 2, :2]], padding_side='left')",
]


def test_values_are_right_or_unknown(tmp_path):
    """Each script states the real values, and its twin states others."""
    allowed = {}
    for number, expression in enumerate(FOLLOWED + OTHERS):
        source = f"{HEADER}{TENSORS}values = ({expression}).flatten().long().tolist()\n"
        error, variables = run_program(source, {"a": 1, "b": 1})
        assert error is None, expression
        for relation, verdict in (("==", "proved"), ("!=", "breaks")):
            (tmp_path / f"{number}_{verdict}.py").write_text(
                f"{source}assert values {relation} {variables['values']}\n"
            )
            allowed[f"{number}_{verdict}.py"] = (
                expression,
                {verdict} if expression in FOLLOWED else {verdict, "unknown"},
            )
    files = json.loads(run("check", "--format=json", *allowed, cwd=tmp_path).stdout)["files"]
    assert [allowed[found["path"]] for found in files if found["verdict"] not in allowed[found["path"]][1]] == []


@pytest.mark.parametrize(
    "snippet",
    [
        "ones(a)[torch.randint(1, 8, (b,)).sort(descending=True).indices]",
        "ones(a, 2).index_select(0, nn.Linear(2, b)(ones(2)).argsort())",
        "ones(a)[torch.randperm(b) + 1]",
        "ones(a)[ones(b).nonzero()]",
        "ones(a)[torch.rand(b).topk(b).indices]",
        "ones(a)[torch.multinomial(ones(b), b)]",
        "ones(a + 4)[nn.Linear(2, b)(ones(20, 2)).argmax(1)]",
        "x = torch.rand(a, b + 4)\nrows, columns = (x > 0.5).nonzero(as_tuple=True)\nx[rows, columns].sum()",
        "ones(b + 1)[torch.bucketize(torch.rand(a), torch.arange(b))]",
        "ones(b + 1)[(torch.rand(a, b) > 0.5).cumsum(1)]",
        "ones(10)[(torch.rand(a) * 10).long()]",
        "ones(b + 1)[torch.searchsorted(torch.arange(b), torch.rand(a))]",
        "ones(b)[torch.zeros(a, dtype=torch.long).random_(b)]",
        "torch.arange(a).bincount(minlength=b) + ones(b)",
        "torch.randint(b, (a,)).bincount(ones(a), minlength=b) + ones(b)",
        "ones(a).kthvalue(b).indices",
        "ones(a).diff(2) + ones(b)",
        "torch.trapezoid(ones(3, a), ones(b))",
        "torch.isclose(ones(a), ones(b), equal_nan=True)",
        "torch.normal(ones(a), F.softplus(torch.randn(b)))",
        "y = torch.randint(3, (a, 9)).masked_fill(torch.rand(9) < 0.2, -100)\nF.cross_entropy(ones(a, 3, 9), y)",
        "x = torch.tensor([ones((), dtype=torch.float64), a])\ntorch.full((b,), x[0])",
        "m = nn.utils.weight_norm(nn.Linear(2, a)).double()\nm(ones(len(list(m.buffers())) + b).double())",
        "m = nn.utils.spectral_norm(nn.Linear(2, a))\nones(len(list(m.buffers())), len(m.state_dict()))",
    ],
)
def test_the_condition_is_exact(snippet, tmp_path):
    assert fault_in(snippet, tmp_path) is None


def checked(snippet, folder, *options):
    (path := folder / "snippet.py").write_text(f"{HEADER}{snippet}\n")
    return report("check", path, {}, *options)


@pytest.mark.parametrize(
    "snippet",
    [
        "ones(3)[nn.Linear(2, 5)(ones(20, 2)).argmax(1)]",
        "ones(3)[nn.Linear(2, 5)(ones(2)).argsort()[:2]]",
        "ones(3)[(torch.rand(20) > 0.5).nonzero()]",
        "ones(3)[torch.arange(20)[torch.rand(20) > 0.5]]",
        "ones(3)[(torch.rand(20) > 0.5).cumsum(0)]",
        "ones(3)[(torch.rand(20) * 5).long()]",
        "ones(3)[torch.randn(20).long()]",
        "ones(3)[torch.empty(20).count_nonzero()]",
        "ones(3)[torch.empty(20, dtype=torch.long).unique(return_counts=True)[1]]",
        "ones(3)[torch.rand(20).sort().values.argmin()]",
        "ones(3)[torch.randn(1, 20).softmax(0).argmax(1)]",
        "ones(3)[torch.cat([torch.empty(20, dtype=torch.long), torch.rand(20, 5).exp().argmax(1)])]",
        "ones(3)[F.max_pool1d(torch.rand(1, 40), 2, return_indices=True)[1]]",
        "ones(3)[torch.cat([torch.zeros(20).long(), torch.randint(9, (20,))])[:20] * 2]",
        "x = torch.randint(9, (20,))\nx[:].clamp_(max=2)\nones(3)[x]",
        "F.cross_entropy(ones(20, 3), torch.randint(-1, 4, (20,)), ignore_index=3)",
    ],
)
def test_indices_that_may_not_fit_are_unknown(snippet, tmp_path):
    assert checked(snippet, tmp_path)["verdict"] == "unknown"


def test_a_replica_does_not_know_the_extremes_of_the_batch(tmp_path):
    model = "class M(nn.Module):\n    def forward(self, n):\n        return ones(len(n), int(n.max()))\n"
    assert checked(model + "nn.DataParallel(M(), [0, 1])(torch.arange(1, 5))", tmp_path)["verdict"] != "proved"


def test_indices_that_the_program_never_set_are_data(tmp_path):
    assert (
        checked("nn.Embedding(3, 2)(torch.empty(a, 20, dtype=torch.long)[:, 1:] + 1)", tmp_path)["verdict"] == "proved"
    )


@pytest.mark.parametrize(
    "snippet",
    [
        "nn.Embedding(9, 2)(torch.randint(10, (a, 3))[:, :-1])",
        "nn.Embedding(9, 2)(torch.cat([torch.zeros(1).long(), torch.randint(5, (1,)) - 1]))",
        "ones(99)[torch.randperm(100)[:1]]",
        "ones(99)[torch.randn(1, 100).softmax(1).argmin(1)]",
        "ones(99)[torch.multinomial(ones(100), 1)]",
        "ones(4)[nn.Linear(2000, 5)(ones(2000)).expand(300000, 5).sum(0).argsort()]",
        "ones(3).narrow(0, torch.tensor(True), 1)",
        "F.binary_cross_entropy(torch.randn(1), ones(1))",
        "x = torch.rand(1200, 1200)\nx += x.t()",
    ],
)
def test_the_failure_is_confirmed_and_reproduced(snippet, tmp_path):
    (error,) = checked(snippet, tmp_path, "--confirm", "--device=cpu", f"--repro={tmp_path / 'repro.py'}")[
        "diagnostics"
    ]
    assert (error["severity"], error["confirmation"]["status"]) == ("error", "confirmed")
    assert repro_fault(tmp_path / "repro.py") is None
