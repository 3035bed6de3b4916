"""Autograd refuses what PyTorch's does, and nothing else."""

import json
import warnings
from collections import Counter

import pytest
import torch

from tools.checker import report, run
from tools.compare.whole_programs import compare

HEADER = """\
import copy, torch
import torch.nn.functional as F
from torch import nn, distributions as D
layer, x = nn.Linear(4, 4), torch.rand(4, 4)
optimizer = torch.optim.SGD(layer.parameters(), lr=0.0)
"""
CUSTOM = """\
class Twice(torch.autograd.Function):
    @staticmethod
    def forward(ctx, value, factor):
        ctx.save_for_backward(value)
        return torch.from_numpy(value.numpy()) * factor
    @staticmethod
    def backward(ctx, gradient):
        (value,) = ctx.saved_tensors
        return {}
Twice.apply(layer(x), 2).sum().backward()
"""
PROGRAMS = [
    "layer.requires_grad_(False); layer(x).sum().backward()",
    "layer.weight.requires_grad = False; layer(x).sum().backward(); assert layer.weight.grad is None",
    "layer(x).sum().backward(); optimizer.zero_grad(); layer.bias.grad.sum()",
    "layer(x).sum().backward(); optimizer.zero_grad(set_to_none=False); layer.bias.grad.sum()",
    "for _ in range(9999):\n layer.zero_grad(); layer(x).sum().backward()\n"
    " for p in layer.parameters(): p.data -= 0 * p.grad",
    "for p in layer.parameters(): p -= 1",
    "with torch.no_grad():\n for p in layer.parameters(): p -= 1",
    "layer.weight[0] = 0",
    "y = x + layer.bias; y[0] = 1; y.sum().backward(); y.sum().backward()",
    "with torch.no_grad():\n row = layer.weight[0]; layer.weight.add_(1)\nrow + 1",
    "with torch.inference_mode(), torch.enable_grad(): layer.weight.add_(1)",
    "torch.optim.SGD([layer.weight * 2])",
    "nn.init.normal_(layer.weight); nn.init.constant_(layer.bias, x[0, 0]); layer.weight.data[0] = 0",
    "for _ in range(999):\n x = layer(x).tanh(); x.sum().backward()",
    "for _ in range(999):\n x = layer(x.detach()).tanh(); x.sum().backward(); optimizer.step()",
    "for _ in range(999): x = layer(x).tanh()\nx.sum().backward(); optimizer.step()",
    "total = 0\nfor _ in range(999):\n loss = layer(x).sum(); loss.backward(); optimizer.step(); "
    "total += loss\ntotal.item()",
    "y = layer(layer(x)); y.sum().backward(retain_graph=True); optimizer.step(); y.sum().backward()",
    "y = layer(x); y.sum().backward(retain_graph=True); optimizer.step(); y.sum().backward()",
    "y = layer(x).relu(); y += 1; y.sum().backward()",
    "y = layer(x); y += 1; y.relu_().sum().backward()",
    "y = torch.zeros(4, 4); row = y[0]; y[1] = layer(x)[1]; row.sum().backward()",
    "a, b = layer(x).chunk(2); a *= 2",
    "@torch.no_grad()\ndef run(): return layer(x)\nrun().numpy(); layer(x).sum().backward()",
    "@torch.no_grad\ndef run(): return layer(x)\nrun().sum().backward()",
    "@torch.no_grad()\ndef run():\n yield layer(x)\nfor y in run(): y.numpy(); layer(x).sum().backward()",
    "torch.set_grad_enabled(False); layer(x).sum().backward()",
    "for on in (False, True):\n with torch.set_grad_enabled(on): assert layer(x).requires_grad == on",
    "try:\n with torch.no_grad(): raise KeyError\nexcept KeyError: layer(x).sum().backward()",
    "try: x.sum().backward()\nexcept RuntimeError: pass",
    "with torch.inference_mode(): y = x + 1\nlayer(y)",
    "with torch.inference_mode(): y = x + 1\nlayer(y.clone()).sum().backward()",
    "with torch.inference_mode(): y = x + 1\ny[0].requires_grad_()",
    "with torch.inference_mode(): y = x + 1\nnn.Parameter(y)",
    "with torch.inference_mode(): y = (x + 1).requires_grad_(); nn.Linear(4, 4)\ny.clone().requires_grad_()",
    "import numpy; numpy.asarray(layer(x))",
    "torch.optim.SGD([layer.weight * 2], lr=0.1)",
    "twin = copy.deepcopy(layer); twin(x).sum().backward(); assert layer.bias.grad is None; twin.bias.grad.sum()",
    "x.requires_grad_(); (g,) = torch.autograd.grad(layer(x).tanh().sum(), x, create_graph=True); g.norm().backward()",
    "x.requires_grad_(); torch.autograd.grad(layer(torch.ones(4)).sum(), x)",
    "x.requires_grad_(); assert torch.autograd.grad(layer(torch.ones(4)).sum(), x, allow_unused=True) == (None,)",
    "from torch.utils.checkpoint import checkpoint; checkpoint(layer, x, use_reentrant=True).sum().backward()",
    "from torch.utils.checkpoint import checkpoint; checkpoint(layer, x, use_reentrant=False).sum().backward()",
    "for kind in (D.Normal, D.Gamma, D.Beta, D.Laplace, D.LogNormal, D.Weibull, D.Gumbel, D.Cauchy):\n"
    " d = kind(layer(x).exp(), x + 1); d.sample().numpy(); d.rsample().sum().backward()",
    "for kind in (D.Bernoulli, D.Categorical, D.OneHotCategorical, D.Geometric):\n"
    " d = kind(logits=layer(x)); y = d.sample(); y.numpy(); d.log_prob(y).sum().backward()",
    "for kind in (nn.LSTM(4, 4), nn.GRUCell(4, 4), nn.TransformerEncoderLayer(4, 2), nn.BatchNorm1d(4)):\n"
    " kind(x)[0].sum().backward()\n for p in kind.parameters(): p.grad.sum()",
    "torch._foreach_lerp_([x, x.clone()], [x * 2, x[0]], weight=0.5); torch._foreach_addcmul_([x], [x], [x], [2])",
    "torch._foreach_mul_(list(layer.parameters()), 2)",
    "torch._foreach_add([x, x], [x])",
    *[
        CUSTOM.format(result)
        for result in ("gradient * value, None", "gradient", "gradient[0], None", "None, gradient")
    ],
]
# Over `p` and `q`, of shape [2, 2, 2, 2]. Each row of autograd/saved.cpp has some here.
CALLS = """
p + q; p - q; 1 - p; p.ceil(); p.floor(); p.round(); p.trunc(); p.sign(); p.clone(); p.cumsum(0); p.flip(0); p.roll(1)
-p; p.mean(); p.sum(0); p.repeat(1, 1, 1, 2); p.tile(2); p.double(); p.tril(); p.triu(); F.pad(p, (1, 1))
torch.cat([p, q]); torch.stack([p, q]); F.pixel_unshuffle(p, 2); F.interpolate(p, 4)
F.interpolate(p, 4, mode="bilinear"); p.exp(); p.expm1(); p.log_softmax(1); p.softmax(1); p.reciprocal(); p.relu()
p.rsqrt(); p.sigmoid(); p.sqrt(); p.tan(); p.tanh(); p.abs(); p.cos(); p.erf(); F.gelu(p); F.glu(p); F.hardsigmoid(p)
F.hardswish(p); F.hardtanh(p); p.log(); p.log10(); p.log1p(); p.log2(); F.logsigmoid(p); F.mish(p); F.relu6(p)
F.silu(p); p.sin(); F.softplus(p); p.square(); F.celu(p); F.elu(p); F.selu(p); F.leaky_relu(p); F.avg_pool1d(p[0], 2)
F.avg_pool2d(p, 2); F.avg_pool3d(p, 2); F.max_pool1d(p[0], 2); F.max_pool2d(p, 2); F.max_pool3d(p, 2)
F.adaptive_avg_pool2d(p, 1); F.adaptive_max_pool2d(p, 1); p.clamp(0, 1); p.clamp(min=q); p.clamp_min(0); p.maximum(q)
F.mse_loss(p, q); F.smooth_l1_loss(p, q); F.huber_loss(p, q); F.l1_loss(p, q); p ** 2; p ** q; p * q; p * 2; p / q
p / 2; p[0].bmm(q[0]); p[0, 0].mm(q[0, 0]); p[0, 0].mv(q[0, 0, 0]); p[0, 0, 0].dot(q[0, 0, 0]); p @ q
F.linear(p, q[0, 0]); torch.einsum("abcd,abcd->a", p, q); F.conv2d(p, q); F.conv1d(p[0], q[0]); F.conv_transpose2d(p, q)
F.layer_norm(p, q.shape, q); F.batch_norm(p, None, None, q[0, 0, 0], training=True); F.group_norm(p, 1)
F.cross_entropy(p, q); F.kl_div(p, q); p[q > 0]; F.binary_cross_entropy_with_logits(p, q); p.masked_fill(q > 0, 0)
p.gather(0, q.long() * 0); torch.where(q > 0, p, q); F.dropout(p); F.dropout(p, training=False)
F.scaled_dot_product_attention(p, q, q); p.max(); p.amax(0); p.std(); p.norm(); F.leaky_relu(p + 0, inplace=True)
F.silu(p + 0, True); F.relu6(p + 0, True); F.hardswish(p + 0, True); F.elu(p + 0, inplace=True); (p + 0).mul_(q)
(p + 0).div_(q); (p + 0).sigmoid_(); (p + 0).clamp_(0, 1); (p + 0).copy_(q); torch.ones_like(p) + q
"""
OPERANDS = """\
import torch, torch.nn.functional as F
p, q = [torch.rand(2, 2, 2, 2, requires_grad=flag) + 1 for flag in {}]
y = {}
"""
ENDINGS = ("p.add_(1)", "q.add_(1)", "y.add_(1)", "y.sum().backward()")


def really_runs(source):
    try:
        with warnings.catch_warnings(action="ignore"), torch.enable_grad():
            exec(source, {})
    except (AssertionError, AttributeError, RuntimeError, TypeError, ValueError):
        return False
    return True


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_gets_pytorchs_verdict(tmp_path, program):
    (path := tmp_path / "train.py").write_text(HEADER + program + "\n")
    result = report("check", path)
    assert result["verdict"] == ("proved" if really_runs(HEADER + program) else "breaks"), result["diagnostics"]


def test_operators_save_what_pytorchs_do(tmp_path):
    uses = [
        OPERANDS.format(flags, call) + f"{ending}\ny.sum().backward()\n"
        for call in CALLS.strip().replace("\n", "; ").split("; ")
        for flags in ([(True, False), (True, True), (False, True)] if "q" in call else [(True, False)])
        for ending in ENDINGS
        if "q" in call or "q" not in ending
    ]
    paths = [tmp_path / f"use{at}.py" for at in range(len(uses))]
    for path, use in zip(paths, uses, strict=True):
        path.write_text(use)
    verdicts = [file["verdict"] for file in json.loads(run("check", "--format=json", *paths).stdout)["files"]]
    opposites = ["breaks" if really_runs(use) else "proved" for use in uses]
    assert [use for use, ours, opposite in zip(uses, verdicts, opposites, strict=True) if ours == opposite] == []
    assert verdicts.count("unknown") < len(uses) / 5


def test_a_message_names_the_places_that_the_state_came_from(tmp_path):
    (path := tmp_path / "train.py").write_text(HEADER + "y = layer(x).relu()\ny += 1\ny.sum().backward()\n")
    [found] = report("check", path)["diagnostics"]
    assert found["location"]["line"] == 8
    assert f"the result of relu at {path}:6, which add_ at {path}:7 has changed" in found["message"]


# Tensors from inference mode, views that may be copies or come from one arm of a branch, and a leaf frozen late.
CORNERS = [21332, 22966, 23292, 23663, 30230, 31199, 31908, 32608]


def test_random_programs():
    judgements = compare([*range(40), *CORNERS], "autograd")
    assert {seed: found.detail for seed, found in judgements.items() if found.fault} == {}
    verdicts = Counter(found.verdict for found in judgements.values())
    assert min(verdicts["proved"], verdicts["breaks"]) >= 5


def test_each_arm_of_a_branch_keeps_its_own_history(tmp_path):
    path = tmp_path / "main.py"
    path.write_text(f"{HEADER}import random\ny = layer(x)\nif random.random() < 0.5: y = x + 1\ny.sum().backward()")
    assert report("check", path)["verdict"] == "breaks"
