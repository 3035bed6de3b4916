"""Optimizers, schedulers and the utilities of modules refuse what the real PyTorch refuses, and nothing else."""

import inspect
import random

import pytest
import torch

from tests.support.statements import disagreements, real_verdicts, twins

HEADER = """import torch
from torch import nn, ones, optim
from torch.nn.utils import parametrizations, parametrize
from torch.optim import lr_scheduler, swa_utils
x, layer = torch.rand(3, 3), nn.Linear(3, 3)
layer(x)
def sgd():
    return optim.SGD(layer.parameters(), 0.1, 0.9)
def steps(scheduler, count):
    for _ in range(count):
        scheduler.optimizer.step()
        scheduler.step()
    return scheduler.get_last_lr()[0] * 2
"""
OPTIMIZERS = [
    "o = optim.SGD([layer.weight]); o.add_param_group(dict(params=layer.{bias|weight}))",
    "sgd().param_groups[0][{'momentum'|'betas'}]",
    "sgd().param_groups[{0|1}]['lr'] *= 0.1",
    "sgd().step({lambda: x.sum()|lambda: x.view(2)})",
    "sgd().load_state_dict(optim.SGD({[x, ones(3)]|[x]}).state_dict())",
    "optim.Adam([x], betas=(0.9, 0.99{|, 0.9})).step()",
    "from torch.optim import *\nfrom torch.nn.utils import *\nRMSprop(weight_norm(layer).parameters(), {1|-1})",
    "optim.Muon([layer.{weight|bias}])",
    "optim.LBFGS([dict(params=x){|, dict(params=layer.bias)}])",
    "optim.SGD([{('a', x)|x}, ('b', layer.bias)])",
    "from torch.optim.optimizer import Optimizer, required\nfrom torch.optim.adamw import AdamW\n"
    "Optimizer([dict(params=x{, lr=1|})], dict(lr=required)).state[x].get('n')",
]
SCHEDULERS = [
    "steps(lr_scheduler.OneCycleLR(sgd(), 0.1, 20), {20|21})",
    "lr_scheduler.OneCycleLR(sgd(), 0.1, epochs=5{, steps_per_epoch=4|})",
    "lr_scheduler.OneCycleLR(sgd(), 0.1, {20|10}, pct_start=0.1)",
    "lr_scheduler.OneCycleLR(optim.Adagrad([x]), 0.1, 20{, cycle_momentum=False|})",
    "steps(lr_scheduler.LambdaLR(sgd(), lambda step: 1 / (3 - step)), {2|3})",
    "lr_scheduler.LambdaLR(sgd(), lambda step: 1 / {(step + 1)|step})",
    "lr_scheduler.LambdaLR(sgd(), {abs|[abs, abs]})",
    "steps(lr_scheduler.MultiplicativeLR(sgd(), lambda step: [1, 1][step]), {1|2})",
    "lr_scheduler.StepLR(sgd(), 2, last_epoch={-1|3})",
    "o = sgd(); a = lr_scheduler.ConstantLR(o); b = lr_scheduler.OneCycleLR(o, 0.1, 5)\n"
    "steps(lr_scheduler.SequentialLR(o, [a, b], [2]), {7|8})",
    "o = sgd(); a = lr_scheduler.ConstantLR(o); steps(lr_scheduler.SequentialLR(o, [a, a], [2{|, 4}]), 3)",
    "o = sgd(); lr_scheduler.ChainedScheduler([lr_scheduler.StepLR(o, 2), lr_scheduler.ConstantLR({o|sgd()})]).step()",
    "class Mine(lr_scheduler._LRScheduler):\n    def get_lr(self):\n"
    "        return [rate / (3 - self.last_epoch) for rate in self.base_lrs]\nsteps(Mine(sgd()), {2|3})",
    "class Mine(lr_scheduler.StepLR):\n    def get_lr(self):\n"
    "        return super().get_lr() * (1 + self.last_epoch // 3)\nsteps(Mine(sgd(), 1), {2|3})",
    "m = swa_utils.AveragedModel(layer); m.update_parameters(nn.Linear(3, {3|4})); m(x)",
    "steps(swa_utils.SWALR(sgd(), 0.1, anneal_strategy={'linear'|'exp'}), 2)",
    "swa_utils.update_bn([x, x[:{2|1}]], nn.BatchNorm1d(3))",
]
MODULES = [
    "nn.init.dirac_(torch.empty(4, 2, 3), {2|3})",
    "nn.init.sparse_(layer.{weight|bias}, 0.5)",
    "nn.init.xavier_uniform(layer.{weight|bias})",
    "nn.Linear(3{, 3|})",
    "layer(x{|, x})",
    "layer.to(torch.{half|long})",
    "layer.type(torch.DoubleTensor)(x{.double()|})",
    "layer.to_empty(device='cpu')(x{|[:, 1:]})",
    "m = nn.Sequential(layer); m.set_submodule('0', nn.Linear({3|4}, 2)); m(x)",
    "nn.Sequential(layer).get_{parameter|buffer}('0.weight')",
    "dict(nn.Sequential(layer, layer).named_parameters(remove_duplicate={False|True}))['1.bias']",
    "layer.register_forward_pre_hook(lambda m, args, named: ((x{|[:, 1:]},), named), with_kwargs=True); layer(x)",
    "with layer.register_forward_hook(lambda m, args, y: y[0]): y = layer(x)\n{layer(x)|y}[0, 0]",
    "from collections import OrderedDict\nnn.Sequential({OrderedDict|dict}(a=layer))",
    "nn.ModuleList({[layer]|layer})",
    "({2|0} * nn.Sequential(layer))(x)",
    "nn.Sequential(layer) + nn.{Sequential(layer)|ModuleList([layer])}",
    "d = nn.ParameterDict(dict(a=x)).copy(); {d.get('b')|d.clear()}; d['a']",
    "nn.utils.vector_to_parameters(nn.utils.parameters_to_vector(layer.parameters()){|[1:]}, layer.parameters())",
    "nn.utils.weight_norm(nn.Conv2d(3, 4, 1))(ones(2, 3, 2, 2)).view({2|3}, -1)",
    "nn.utils.spectral_norm(nn.Conv2d(3, 4, 1))(ones(2, 3, 2, 2)).view({2|3}, -1)",
    "parametrizations.weight_norm(layer).state_dict()[{'parametrizations.weight.original0'|'weight'}]",
    "parametrizations.spectral_norm(nn.ConvTranspose1d(3, 2, 1))(x).view({6|9})",
    "parametrizations.orthogonal(nn.Linear(3, 2), {'weight'|'bias'})(x)",
    "parametrize.register_parametrization(layer, 'weight', {nn.Tanh()|nn.Flatten(0)})(x)",
    "parametrize.remove_parametrizations(parametrizations.weight_norm(layer), 'weight', {True|False})(x)",
    "nn.utils.fuse_conv_bn_eval(nn.Conv1d(3, 2, 1).eval(), nn.BatchNorm1d({2|3}).eval())(x)",
    "nn.utils.get_total_norm([x, x{|.long()}])",
]
VALUES = [-1.0, 0, 0.0, 0.5, 1, 1.0, 2, 3.5]
SCHEDULES = {"step_size": 2, "gamma": 0.5, "milestones": [1], "T_max": 2, "T_0": 2, "base_lr": 0.1, "max_lr": 0.2}


@pytest.mark.parametrize("samples", [OPTIMIZERS, SCHEDULERS, MODULES], ids=["optimizers", "schedulers", "modules"])
def test_a_mistake_breaks_and_its_twin_is_proved(samples, tmp_path):
    expected = twins(samples)
    assert real_verdicts(HEADER, expected) == expected
    assert disagreements(HEADER, expected, tmp_path) == {}


def classes_of(module, base):
    return [cls for cls in vars(module).values() if isinstance(cls, type) and issubclass(cls, base) and cls is not base]


def changed_settings(cls, rng, given):
    """Calls' keywords, each with one number replaced."""
    defaults = {name: one.default for name, one in inspect.signature(cls).parameters.items()}
    given = {name: value for name, value in given.items() if name in defaults}
    numbers = [name for name, value in (defaults | given).items() if type(value) in (int, float)]
    return [given | {name: rng.choice(VALUES)} for name in numbers]


def test_settings(tmp_path):
    rng, statements = random.Random(0), []
    for cls in classes_of(torch.optim, torch.optim.Optimizer):
        statements += [f"optim.{cls.__name__}([x], **{one})" for one in changed_settings(cls, rng, {})]
    for cls in classes_of(torch.optim.lr_scheduler, torch.optim.lr_scheduler.LRScheduler):
        if not {"lr_lambda", "schedulers", "patience"} & set(inspect.signature(cls).parameters):
            settings = changed_settings(cls, rng, SCHEDULES | {"total_steps": 8})
            statements += [f"steps(lr_scheduler.{cls.__name__}(sgd(), **{one}), 6)" for one in settings]
    found = disagreements(HEADER, real_verdicts(HEADER, statements), tmp_path)
    assert {text: answer for text, answer in found.items() if answer[0] != "unknown"} == {}
    assert len(found) <= 0.02 * len(statements), found


def test_loops_over_any_number_of_batches(tmp_path):
    loop = """from shapeproof import dim
loader = torch.utils.data.DataLoader([ones(3)] * dim("n", 1, 100000), batch_size=4)
optimizer, scaler = optim.AdamW(layer.parameters()), torch.amp.GradScaler()
scheduler = lr_scheduler.{}
for batch in loader:
    scaler.scale(torch.distributions.Normal(layer(batch), 1).rsample().sum()).backward()
    scaler.step(optimizer)
    scheduler.step()
"""
    warm_up = "SequentialLR(optimizer, [lr_scheduler.LinearLR(optimizer), lr_scheduler.StepLR(optimizer, 9)], [5])"
    expected = {
        loop.format("CosineAnnealingLR(optimizer, len(loader))"): "proved",
        loop.format(warm_up): "proved",
        loop.format("OneCycleLR(optimizer, 0.1, len(loader))").replace("100000", "12"): "proved",
        loop.format("OneCycleLR(optimizer, 0.1, 2)").replace("100000", "12"): "breaks",
        loop.format("LambdaLR(optimizer, abs)").replace('dim("n", 1, 100000)', "4000000") + "layer(ones(4))": "breaks",
        "import wandb\nwandb.log(sgd())\nlayer(ones(4))": "breaks",
    }
    assert disagreements(HEADER, expected, tmp_path) == {}
