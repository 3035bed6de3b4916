"""Seeded programs over views, writes in place, grad modes, types and backward passes."""

import contextlib
import io
import random
import textwrap
import warnings

HEADER = """\
import random
import torch
import torch.nn.functional as F
from torch import nn
torch.set_grad_enabled(True)  # An earlier run that failed inside PyTorch may have left it off.
w, layer = torch.randn(4, 4, requires_grad=True), nn.Linear(4, 4)
optimizer = torch.optim.SGD([w, *layer.parameters()], lr=0.0)
a, b, c = torch.randn(4, 4), w + 1, layer(torch.randn(4, 4))
"""
NAMES = ("a", "b", "c")
# Each gives a matrix of 4 by 4 from two such.
EXPRESSIONS = """
{x} + {y}; {x} - {y}; {x} * {y}; {x} * 2; {x} / ({y} * {y} + 1); {x} / 2; {x} @ {y}; -{x}; {x} ** 2; layer({x})
{x}.relu(); {x}.sigmoid(); {x}.tanh(); {x}.sin(); {x}.abs(); {x}.softmax(1); {x}.clamp(-1, 1); {x}.cumsum(0)
F.gelu({x}); F.leaky_relu({x}); F.dropout({x}); F.layer_norm({x}, (4,)); torch.where({x} > 0, {x}, {y}); {x}.clone()
{x}.detach(); {x}.data; {x}.t(); {x}.view(4, 4); {x}.reshape(4, 4); {x}[:]; {x}.contiguous(); {x}.flip(0)
{x}.t().reshape(16).view(4, 4); {x}[None].squeeze(0); {x}.chunk(1)[0]; torch.stack([{x}, {y}]).unbind()[1]
torch.cat([{x}[:2], {y}[2:]]); {x}[torch.arange(4)]; {x}.masked_fill({y} > 0, 0); {x}.sum(0, keepdim=True).repeat(4, 1)
torch.zeros_like({x}); torch.randn(4, 4); torch.tensor({x}); {x}.double().float(); {x}.long().float(); {x}.type_as({y})
{x}.detach().requires_grad_(); nn.Parameter({x}); {x}.half(); {x}.double(); {x}.float(); {x}.float()
"""
STATEMENTS = """
{x} += {y}; {x} += 1; {x} *= 2; {x}.mul_({y}); {x}.relu_(); {x}.zero_(); {x}.copy_({y}); {x}[0] = 1; {x}[1] = {y}[0]
{x}[:, 0] += 1; {x}.data.add_(1); {x}.detach().add_(1); F.leaky_relu({x}, inplace=True); {x}[{y} > 0] = 0
torch.add({x}, 1, out={y}); nn.init.normal_({x}); {x}.sum().backward(); {x}.sum().backward()
{x}.mean().backward(retain_graph=True); ({x} + {y}).sum().backward(); {x}.sum().backward(retain_graph=True)
torch.autograd.grad({x}.sum(), w); {x}.sum().backward(inputs=[w]); optimizer.step(); optimizer.zero_grad()
layer.zero_grad(); w.grad = None; w.grad.abs(); layer.bias.grad.abs(); assert w.grad is None; assert {x}.requires_grad
assert not {x}.requires_grad; assert {x}.is_leaf; assert {x}.grad_fn; {x}.numpy(); {x}.detach().numpy()
{x}.requires_grad_(); {x}.requires_grad = False; layer.requires_grad_(False)
"""
BLOCKS = (
    "with torch.no_grad():",
    "with torch.no_grad():",
    "with torch.inference_mode():",
    "with torch.enable_grad():",
    "if random.random() < 0.5:",
    "for i in range(3):",
    "for i in range(150):",
)


def _one_of(templates: str, rng: random.Random) -> str:
    template = rng.choice(templates.strip().replace("\n", "; ").split("; "))
    return template.format(x=rng.choice([*NAMES, *NAMES, "w"]), y=rng.choice([*NAMES, "w"]))


def _statement(rng: random.Random, depth: int = 0) -> str:
    if depth < 2 and rng.random() < 0.25:
        body = "".join(_statement(rng, depth + 1) for _ in range(rng.randint(1, 4)))
        header = rng.choice(BLOCKS[:-1] if depth else BLOCKS)
        return f"{header}\n{textwrap.indent(body, '    ')}"
    if rng.random() < 0.55:
        return f"{rng.choice(NAMES)} = {_one_of(EXPRESSIONS, rng)}\n"
    return _one_of(STATEMENTS, rng) + "\n"


def _runs(source: str, seed: int) -> bool:
    random.seed(seed)
    try:
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
            exec(source, {})
    except (AssertionError, AttributeError, RuntimeError, TypeError):
        return False
    return True


def random_autograd_program(seed: int) -> str:
    """Most statements that fail are dropped, so that a failure comes late and is no certainty."""
    rng, source = random.Random(seed), HEADER
    for _ in range(rng.randint(4, 12)):
        longer = source + _statement(rng)
        if _runs(longer, seed):
            source = longer
        elif rng.random() < 0.3:
            return longer
    return source
