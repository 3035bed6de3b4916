"""The types that autocast chooses, on the CPU and on fake CUDA tensors."""

from contextlib import contextmanager, nullcontext

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode

from tests.support.statements import disagreements, real_verdicts, twins

HEADER = """\
import torch
import torch.nn.functional as F
from torch import nn
def inputs(device):
    x, labels = torch.rand(4, 4, device=device), torch.zeros(4, dtype=torch.long, device=device)
    return x, x.bfloat16(), x.bfloat16()[None, None], labels
"""
# `x` is in single precision. `h` and the image `m` are halves.
EXPRESSIONS = """
x @ x; x @ h; x.double() @ x.double(); F.linear(h, x, x[0]); torch.addmm(x, x, h); x[None].bmm(h[None]); x.mv(x[0])
F.conv2d(m, x[None, None]); F.conv1d(x[None], x[..., None]); F.conv_transpose2d(m, x[None, None]); F.prelu(x, x[0])
F.scaled_dot_product_attention(x[None], x[None], h[None]); torch.linalg.vecdot(x, h)
h + 1; h + x; h * h; h / 2; 1 / h; h ** 2; h.square(); h.sqrt(); h.rsqrt(); h.exp(); h.log(); h.tanh(); h.sigmoid()
h.sum(); h.mean(); h.prod(); h.cumsum(0); h.norm(); h.var(); h.logsumexp(0); h.max(); h.softmax(0); h.log_softmax(0)
h.sum(dtype=torch.float64); h.clone().exp_(); F.relu(h); F.gelu(h); F.softplus(h); F.normalize(h); F.dropout(h)
F.layer_norm(h, (4,), x[0], x[0]); F.group_norm(h, 2, x[0], x[0]); F.batch_norm(h, x[0], x[0], x[0], x[0])
F.cross_entropy(h, labels); F.nll_loss(h, labels); F.mse_loss(h, x); F.l1_loss(h, h); F.smooth_l1_loss(h, h)
F.binary_cross_entropy_with_logits(h, x); F.kl_div(h, h); F.cosine_similarity(h, h); torch.cdist(h, h)
F.interpolate(m, scale_factor=2); F.interpolate(m, size=3, mode="bilinear"); F.max_pool2d(m, 2); F.avg_pool2d(m, 2)
F.pad(m, (1, 1)); F.embedding(labels, x); torch.cat([h, x]); torch.stack([h, h]); torch.where(x > 0, h, x)
torch.addcmul(h, h, x); torch.atan2(h, h)
"""
MISTAKES = [
    "with torch.autocast('cpu'): y = layer(x)\nlayer(y{.float()|})",
    "with torch.autocast('cpu'):\n with torch.autocast('cpu', enabled={True|False}): layer(h)",
    "with torch.autocast('{cpu|cuda}'): layer(h)",
    "@torch.autocast('cpu', enabled={True|False})\ndef run(): return layer(h)\nrun()",
    "with torch.autocast('cpu'): keep = x[0] > 0; x[keep] = layer(x)[keep]{.float()|}",
    "with torch.autocast('cpu', torch.float16): layer(x).masked_fill(x > 0, {-1e4|-1e9})",
    "with torch.autocast('cpu'): layer(x){.float()|}.detach().numpy()",
    "layer.half()(x{.half()|})",
    "with torch.autocast('cpu'): assert torch.is_autocast_enabled('{cpu|cuda}')",
    "with torch.autocast('cpu'): loss = layer(x).sum()\nloss.backward(); assert layer.bias.grad.dtype is {x|h}.dtype",
    "F.mse_loss(layer(x), x.double()){|.backward()}",
    "(layer(x) {/|//} 2).sum().backward()",
    "layer.{float|half}(); scaler = torch.amp.GradScaler('cpu'); "
    "scaler.scale(layer.weight.float().sum()).backward(); scaler.step(torch.optim.SGD(layer.parameters()))",
]


@contextmanager
def really_cast(device):
    """`torch.autocast` would turn itself off for want of a GPU."""
    before = torch.get_autocast_dtype(device)
    torch.set_autocast_enabled(device, True)
    torch.set_autocast_dtype(device, torch.bfloat16)
    try:
        yield
    finally:
        torch.set_autocast_enabled(device, False)
        torch.set_autocast_dtype(device, before)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_each_result_has_the_real_type(device, tmp_path):
    setup, names = f"{HEADER}x, h, m, labels = inputs('{device}')\n", {}
    expressions = EXPRESSIONS.strip().replace("\n", "; ").split("; ")
    with FakeTensorMode() if device == "cuda" else nullcontext():
        exec(without_indexing(setup), names)
        with really_cast(device):
            types = [eval(without_indexing(text), names).dtype for text in expressions]
    claims = [
        f"with torch.autocast('{device}', torch.bfloat16): assert ({text}).dtype is {real}"
        for text, real in zip(expressions, types, strict=True)
    ]
    assert disagreements(setup, dict.fromkeys(claims, "proved"), tmp_path) == {}


def without_indexing(text):
    """Indexing a fake tensor asks for a real device."""
    calls = {"[None, None]": ".view(1, 1, 4, 4)", "[None]": ".unsqueeze(0)", "[..., None]": ".unsqueeze(2)"}
    for index, call in (calls | {"[0]": ".select(0, 0)"}).items():
        text = text.replace(index, call)
    return text


def test_mistakes_with_mixed_precision(tmp_path):
    header = f"{HEADER}layer, (x, h, m, labels) = nn.Linear(4, 4), inputs('cpu')\nassert torch\n"
    expected = twins(MISTAKES)
    assert real_verdicts(header, expected, with_gradients=True) == expected
    assert disagreements(header, expected, tmp_path) == {}


def test_cuda_refuses_probabilities_in_a_loss(tmp_path):
    header = f"{HEADER}x, h, m, labels = inputs('cuda')\n"
    expected = twins(["with torch.autocast('cuda'): F.binary_cross_entropy{_with_logits|}(x, x)"])
    assert disagreements(header, expected, tmp_path) == {}
