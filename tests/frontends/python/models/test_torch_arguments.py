"""Optimizers, initialisers and operators refuse what the real PyTorch refuses, and nothing else."""

import inspect

import pytest
import torch

from tests.support.statements import disagreements, real_verdicts, twins

HEADER = """import torch
import torch.nn.functional as F
from torch import nn, optim
from torch.optim import lr_scheduler
x, row, layer = torch.rand(3, 3), torch.rand(3), nn.Linear(3, 3)
"""
OPTIMIZERS = [
    "optim.SGD(layer.parameters{()|}, 0.1)",
    "optim.SGD({layer.parameters()|layer}, 0.1)",
    "optim.SGD({[layer.weight]|layer.weight}, 0.1)",
    "optim.SGD(nn.Sequential(layer){.parameters()|}, 0.1)",
    "optim.SGD({layer|nn.ReLU()}.parameters(), 0.1)",
    "optim.SGD([layer.bias, {layer.weight|layer.parameters()}], 0.1)",
    "optim.SGD([dict(params=layer.bias), dict(params={layer.weight|layer.parameters()}, lr=0.1)])",
    "optim.SGD([dict({params|parameters}=layer.parameters())])",
    "optim.SGD([dict(params={list|set}(layer.parameters()))])",
    "optim.SGD(layer.named_parameters(), {0.1|-0.1})",
    "optim.SGD([x], momentum={0.9|0}, nesterov=True)",
    "optim.Adam([x], {1e-4|'1e-4'})",
    "optim.Adam([x], betas=({0.0|0}, 0.9))",
    "optim.AdamW([x], betas=(0.9, {0.999|1.0}))",
    "optim.AdamW([x], betas={[0.9, 0.99]|0.9})",
    "optim.AdamW([x], weight_decay={0|None})",
    "optim.Adam([x], fused=True, foreach={False|True})",
    "optim.Adadelta([x], rho={1|1.5})",
    "optim.Rprop([x], etas=(0.5, {1.5|0.9}))",
    "lr_scheduler.StepLR({optim.SGD([x])|layer}, 2)",
    "lr_scheduler.StepLR(optim.SGD([x]), {step_size|steps}=2)",
    "lr_scheduler.CosineAnnealingLR(optim.SGD([x]), {1|0}).step()",
    "lr_scheduler.LinearLR(optim.SGD([x]), start_factor={0.1|0.0})",
    "lr_scheduler.ReduceLROnPlateau(optim.SGD([x]), {'max'|'maximum'})",
    "lr_scheduler.ReduceLROnPlateau(optim.SGD([x])).step({x.sum()|})",
    "nn.utils.clip_grad_norm_(layer.parameters(){, 1.0|})",
    "nn.utils.clip_grad_norm_(layer.parameters{()|}, 1.0)",
    "torch.autocast({'cpu', |}dtype=torch.bfloat16)",
    "torch.cuda.amp.autocast({enabled=False|device_type='cuda'})",
    "torch.amp.GradScaler({enabled|enable}=False)",
]
INITIALISERS = [
    "nn.init.xavier_uniform_(layer.{weight|bias})",
    "nn.init.xavier_normal_({layer.weight|layer})",
    "nn.init.xavier_uniform_(x, nn.init.calculate_gain({'relu'|'gelu'}))",
    "nn.init.kaiming_normal_(x, mode={'fan_out'|'fan_avg'})",
    "nn.init.kaiming_uniform_(x, nonlinearity={'relu'|'silu'})",
    "nn.init.zeros_(nn.Linear(3, 3, bias={True|False}).bias)",
    "nn.init.normal_(x, std={0.02|-0.02})",
    "nn.init.uniform_(x, {-0.1, 0.1|0.1, -0.1})",
    "nn.init.trunc_normal_(x, std={0.02|0})",
    "nn.init.constant_(x, {0|'0'})",
]
OPERATORS = [
    "x.exponential_({1|0})",
    "x.bernoulli_({1|1.5})",
    "torch.normal(row, 1.5, out=torch.zeros({1|0}))",
    "torch.normal({1.5, row|row, 1.5}, out=torch.zeros(0))",
    "torch.asarray(x, copy={True|2})",
    "x{|.long()}.normal_()",
    "torch.pow(2, {x|3})",
    "torch.logical_xor(x, {x|2})",
    "x.add({1|[1, 2, 3]})",
    "x.long().add(1, alpha={2|0.5})",
    "x.clamp(row, {row|1})",
    "x.half().masked_fill(x > 0, {-1e4|-1e9})",
    "torch.tensor([{255|256}], dtype=torch.uint8)",
    "torch.zeros(2, dtype=torch.{float|long}, requires_grad=True)",
    "torch.arange(1.0, {1.2|0.8})",
    "x.sum(0, keepdim={True|1})",
    "x.argmax({0|(0, 1)})",
    "x.{real|imag}",
    "x.narrow(0, torch.tensor({1|True}), 1)",
    "x.repeat_interleave(torch.tensor([1, {0|-1}, 2]), 0)",
    "torch.isclose(x, x, rtol={0.1|-0.1})",
    "torch.multinomial(torch.ones(2**24 + {0|1}), 1, True)",
    "torch.multinomial(torch.{ones|zeros}(3), 1)",
    "torch.multinomial(torch.tensor([1.0, {0.5|-0.5}]), 1)",
    "torch.bernoulli(torch.full((2,), {1.0|1.5}))",
    "torch.fft.fft2(x, norm={'ortho'|'orthogonal'})",
    "torch.fft.irfft(x, norm={None|True})",
    "F.relu({x|3})",
    "F.gelu(x, approximate={'tanh'|'sigmoid'})",
    "F.hardtanh(x, {-1, 1|1, -1})",
    "F.dropout(x, {1|1.5})",
    "nn.Dropout({0.1|'0.1'})",
    "nn.BatchNorm1d(3, eps={1e-5|0.0})(x)",
    "nn.LayerNorm(3, eps={1e-5|'1e-5'})(x)",
    "F.conv1d(x, torch.rand(3, 3, 1), row{|.double()})",
    "F.conv1d(x, torch.rand(3, 3, 1), padding={'same'|'full'})",
    "F.cross_entropy(x, torch.tensor([1, -100, {2|3}]))",
    "F.cross_entropy(x, torch.arange(3), label_smoothing={0.1|1.1})",
    "F.cross_entropy(x, torch.arange(3), row{|.double()})",
    "F.binary_cross_entropy(torch.full((3,), {1.0|2.0}), row)",
    "F.binary_cross_entropy(row, torch.full((3,), {1.0|1}))",
    "F.binary_cross_entropy_with_logits(row, (row > 0.5){.float()|})",
    "F.binary_cross_entropy_with_logits(row, (row > 0.5).{float|long}())",
    "nn.BCELoss()(layer(row).sigmoid(), torch.tensor([0, 1, {1|2}]).float())",
    "nn.BCELoss()(torch.randn(99){.softmax(0)|}, torch.rand(99) * 0.9 + 0.05)",
    "f'{{x{.sum()|}:.3f}}'",
]
IN_PLACE = [
    "x += x{|.t()}",
    "x += x.t(){.clone()|}",
    "x += x.t(){.contiguous()|.detach()}",
    "x -= x[{:, :1|0}]",
    "x /= x{.max()|[0, 0]}",
    "x[1:] = x[:-1]{ + 0|}",
    "x[{:, |}1:] = x[{:, |}:-1]",
    "x[:1] += x[{1:2|0, 1}]",
    "row[1:].mul_(row[{1:|:2}])",
    "x{[:] = x[0]|.copy_(x[0])}",
    "y = x.view(9); x += 1; y[:4] += y[{4:8|3:7}]",
]


@pytest.mark.parametrize("samples", [OPTIMIZERS, INITIALISERS, OPERATORS, IN_PLACE])
def test_a_mistake_breaks_and_its_twin_is_proved(samples, tmp_path):
    expected = twins(samples)
    assert real_verdicts(HEADER, expected) == expected
    assert disagreements(HEADER, expected, tmp_path) == {}


def test_optimizers_have_their_real_signatures(tmp_path):
    names = ["ASGD", "Adadelta", "Adagrad", "Adam", "AdamW", "Adamax", "NAdam", "RAdam", "RMSprop", "Rprop", "SGD"]
    signatures = {name: list(inspect.signature(getattr(torch.optim, name)).parameters.values())[1:] for name in names}
    keywords = {parameter.name: parameter.default for parameters in signatures.values() for parameter in parameters}
    statements = []
    for name, parameters in signatures.items():
        defaults = [repr(one.default) for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD]
        statements += [f"optim.{name}([x], {', '.join(defaults + extra)})" for extra in ([], ["False"])]
        statements += [f"optim.{name}([x], {key}={value!r})" for key, value in keywords.items()]
        statements += [f"optim.{name}([x], {one.name}=-1.0)" for one in parameters if type(one.default) in (int, float)]
    assert disagreements(HEADER, real_verdicts(HEADER, statements), tmp_path) == {}


def test_what_depends_on_weights_or_the_version_is_unknown(tmp_path):
    statements = [
        "F.binary_cross_entropy(layer(row), row)",
        "F.binary_cross_entropy(row * 2, row)",
        "row[1:].mul_(2); F.binary_cross_entropy(row, row)",
        "torch.multinomial(layer(row), 1)",
        "i = torch.arange(2); i[:].view(torch.float64).fill_(5); assert i.tolist() == [4617315517961601024] * 2",
        "1 / torch.zeros(20000).sum().item()",
        "assert x.to(2, True).dtype is torch.int64",
        "assert x.dtype != torch.uint16; torch.tensor([40000], dtype=torch.uint16); x.to(torch.uint16).neg()",
        "lr_scheduler.ReduceLROnPlateau(optim.SGD([x]), verbose=True)",
        "p = nn.Parameter(torch.linspace(1, 2, 2)); optim.SGD([p]).step(); assert p[0].item() == 1",
    ]
    assert disagreements(HEADER, dict.fromkeys(statements, "unknown"), tmp_path) == {}
