"""Seeded random PyTorch programs over two dims. Most run at some sizes and fail at others."""

import random
import re
import warnings
from collections.abc import Callable
from typing import Any

import torch

HEADER = """import torch
import torch.nn.functional as F
from torch import nn
from shapeproof import dim
a, b = dim("a", 1, 6), dim("b", 1, 6)
"""
SIZES = ["a", "b", "a", "b", "1", "1", "2", "3", "4", "a + b", "2 * a", "b + 3", "a // 2 + 1", "a * b", "a - 1"]

# x and y are earlier tensors. S is a size, K a small positive number, P a small padding, D an axis, I an index,
# B a bool and {one|other} a choice.
TEMPLATES = [
    "x {+|-|*|/|//|%|>|<=|==|!=} y",
    "x {+|-|*|/|//|**|>|==} {K|0.5|a}",
    "{K|0.5} {+|-|*|/} x",
    "x.clone().{add_|mul_|sub_|div_|copy_}(y)",
    "torch.{maximum|minimum|logical_and|atan2}(x, y)",
    "(x > 0) {&|^} (y > 0)",
    "~(x > 0)",
    "-x",
    "x.{abs|exp|sigmoid|relu|floor|sqrt|sign|isnan|square|round|tril|triu|contiguous|detach|t}()",
    "F.{gelu|silu|leaky_relu|softplus|relu|glu|normalize|dropout}(x)",
    "x.{float|long|double|bool|int}()",
    "x.clamp({0|None}, {K|a|0.5})",
    "torch.where(x > 0, {x|0}, {y|1.0})",
    "x.masked_fill(y > 0, 0)",
    "x.{sum|mean|amax|amin|argmax|any|all|std|var|prod|logsumexp}(D, keepdim=B)",
    "x.{sum|mean|amax}((D, D))",
    "x.{sum|mean|max|min|argmax|norm|any}()",
    "x.{max|min|sort}(D)[0]",
    "x.{max|min|sort}(D).indices",
    "x.topk(K, D).values",
    "x.{cumsum|softmax|log_softmax}(D)",
    "x.{reshape|view}(-1, S)",
    "x.{reshape|view}(S, -1, K)",
    "x.{reshape|view}(S, S)",
    "x.view(-1)",
    "x.{view_as|reshape_as|expand_as|type_as}(y)",
    "x.flatten(D, D)",
    "x.flatten({0|1})",
    "x.unflatten(D, (K, -1))",
    "x.squeeze()",
    "x.{squeeze|unsqueeze|flip}(D)",
    "x.transpose(D, D)",
    "x.permute({1, 0|0, 2, 1|2, 0, 1|0, 3, 1, 2|D, D})",
    "x.expand({S, -1|-1, S|S, -1, -1|-1, -1, S|S, S, S})",
    "x.{repeat|tile}({K|a}, {K, K|K|1, 1, b})",
    "x.repeat_interleave({K|a}, D)",
    "x.roll(K, D)",
    "x.unfold(D, {K|a}, K)",
    "x.narrow(D, I, {K|a})",
    "torch.{cat|stack}((x, y), D)",
    "torch.{cat|stack}((x, x, y), D)",
    "torch.{cat|stack}([x] * {a|b}, D)",
    "x.{chunk|split}({K|a}, D)[{0|1|-1}]",
    "x.split((K, S), D)[1]",
    "x.unbind(D)[I]",
    "x[I]",
    "x[{I|:|None|...|I:|:I|I:I|::K}, {I|:|None|I:|:I|I:I:K}]",
    "x[..., {I|:S|None|S:}]",
    "x[torch.arange(S)]",
    "x[:, torch.arange(S) {+|-|*|//|%} K]",
    "x[torch.arange(S), {:, |}torch.arange(S)]",
    "x[:, [0, K]]",
    "written(x, ({I|slice(I, None)|...}, {slice(None, S)|I}), {y|1})",
    "x.index_select(D, torch.arange(S))",
    "x.gather(D, torch.full({(S, S)|(S, S, S)|x.shape}, {K|a|0}))",
    "x.scatter(D, torch.zeros({(S, S)|x.shape}, dtype=torch.long), {x|y|1})",
    "F.embedding(torch.arange(S) {+|*} P, torch.zeros(S, K))",
    "F.one_hot(torch.arange(S), S)",
    "x @ y",
    "x @ y.transpose(-1, -2)",
    "torch.{bmm|mm|outer}(x, y)",
    "F.linear(x, torch.zeros(K, S), torch.zeros({K|1}))",
    "nn.Linear({S|x.shape[-1]}, K)(x)",
    "torch.einsum('{ij,jk->ik|bij,bkj->bik|...i,...i->...|...ij,jk|bi,bj->b}', x, y)",
    "F.scaled_dot_product_attention(x, y, {x|y})",
    "nn.Conv1d({S|x.shape[-2]}, K, K, {K|1}, P, {1|2}, {1|1|2})(x)",
    "nn.Conv1d(x.shape[-2], K, K, padding='same')(x)",
    "nn.Conv2d({S|x.shape[-3]}, K, (K, K), K, P, padding_mode='{zeros|reflect|circular|replicate}')(x)",
    "nn.ConvTranspose1d({S|x.shape[-2]}, K, K, K, P, P, dilation={1|2})(x)",
    "nn.ConvTranspose2d(x.shape[-3], K, K, 2, P)(x)",
    "F.max_pool{1|2}d(x, K, K, P, {1|2}, ceil_mode=B)",
    "F.avg_pool{1|2|3}d(x, K, {K|None}, P, B)",
    "nn.Adaptive{Avg|Max}Pool{1|2}d({K|a})(x)",
    "F.pad(x, (I, I{, P, I|}))",
    "F.pad(x, (P, {K|a}{, P, P|}), '{reflect|replicate|circular}')",
    "F.interpolate(x, {S|None, 0.5|None, 2|None, 0.7}, mode='{nearest|linear|bilinear|area}')",
    "F.pixel_shuffle(x, {1|2})",
    "nn.{BatchNorm1d|BatchNorm2d|InstanceNorm1d|InstanceNorm2d}({S|x.shape[1]}, affine=B).train(B)(x)",
    "nn.GroupNorm({1|2}, {S|x.shape[1]})(x)",
    "nn.LayerNorm({S|x.shape[-1]|x.shape[1:]})(x)",
    "nn.{LSTM|GRU}({S|x.shape[-1]}, K, {1|2}, batch_first=B, bidirectional=B)(x)[{0|1}][0]",
    "nn.Sequential(nn.Flatten(), nn.Linear(S, K), nn.ReLU())(x)",
    "F.{l1_loss|mse_loss|binary_cross_entropy_with_logits}(x, y, reduction='{none|mean}')",
    "F.cross_entropy(x, torch.full({(S,)|x.shape[:1] + x.shape[2:]}, P), reduction='{none|sum}')",
    "torch.stft(x, {2|4|5}, K, center=B, return_complex=True).abs()",
    "torch.istft(torch.polar(x, x), {2|4|6}, {1|2}, center=B)",
    "torch.{zeros_like|ones_like|randn_like}(x)",
    "x.new_{zeros|ones}(S, S)",
    "torch.tensor([[a, b], [K, {1|0.5}]])",
    "torch.arange(P, S, K)",
    "x.movedim(D, D)",
    "x.tensor_split({K|(I, I)}, D)[{0|-1}]",
    "torch.diff(x, dim=D)",
    "torch.stack(torch.meshgrid(x.flatten(), torch.arange(S).to(x.dtype), indexing='{ij|xy}'))",
    "x.clone().{sqrt_|neg_|erfinv_|relu_}()",
    "F.{unfold|pixel_unshuffle|channel_shuffle}(x, K)",
    "F.fold(x, (S, S), {1|2}, stride={1|2})",
    "nn.{PReLU|RMSNorm}({S|x.shape[-1]})(x)",
    "nn.{RNNCell|GRUCell}({S|x.shape[-1]}, K)(x)",
    "nn.MultiheadAttention({S|x.shape[-1]}, {1|2}, batch_first=B)(x, {x, x|y, y}, attn_mask={None|None|y > 0})[{0|1}]",
    "torch.fft.{fft|rfft|irfft}(x, {None|S}, D).abs()",
    "x if x.{shape[0]|dim()|numel()|size(-1)} {>|==} {K|a} else y",
]
# What moves a tensor about in memory, for programs that end in a view.
LAYOUT_TEMPLATES = [
    *["x.transpose(D, D)", "x.permute({0, 2, 3, 1|0, 3, 1, 2|0, 2, 1, 3|0, 2, 1|1, 0, 2})"] * 3,
    "x.flatten(D, D)",
    "x.reshape({x.shape[0], -1|-1, x.shape[-1]|x.shape[0], -1, 2|2, -1, x.shape[-1]|x.shape[::-1]})",
    "x.unflatten(D, ({2, -1|-1, 2}))",
    "x.{squeeze|unsqueeze|flip}(D)",
    "x[{:, |:, :, |..., |}{0|1:|::2|:1}]",
    "x.chunk(2, D)[0]",
    "x {+|*} {y|2|x.contiguous()|torch.ones(x.shape[-1])|torch.ones(x.shape[-2], 1)}",
    "{y|2|x.contiguous()|torch.ones(x.shape[-1])|torch.ones(x.shape[-2], 1)} {+|*|**} x",
    "x.{clone|relu|relu_|abs|floor|detach|square}()",
    "x.double().float()",
    "x.add_(x.contiguous().clone())",
    "F.{gelu|silu|hardtanh|hardswish|softplus|dropout|normalize}(x)",
    "x.masked_fill(x > 0, 1)",
    "torch.where({x|x.contiguous()} > 0, x, 1)",
    "nn.Conv2d(x.shape[-3], K, 1, padding=P)(x)",
    "F.{max_pool2d|avg_pool2d|adaptive_avg_pool2d}(x, {1|2})",
    "nn.{BatchNorm1d|BatchNorm2d|InstanceNorm2d}(x.shape[1]).eval()(x)",
    "F.group_norm(x, 1)",
    "F.pad(x, (P, {0|1|-1}))",
    "F.interpolate(x, scale_factor=2)",
    "x.roll(1, D)",
    "torch.cat((x, x), D)",
]
FINAL_VIEWS = [
    "x.view({-1|x.shape[0], -1|-1, x.shape[-1]|*x.shape[:2], -1|-1, *x.shape[2:]|x.shape[0], -1, x.shape[-1]})"
]
HELPERS = """def written(x, index, value):
    x = x.clone()
    x[index] = value
    return x
"""


def _expression(rng: random.Random, names: list[str], templates: list[str] = TEMPLATES) -> str:
    fillers: dict[str, Callable[[], object]] = {
        "S": lambda: rng.choice(SIZES),
        "K": lambda: rng.choice([1, 2, 2, 3, 4]),
        "P": lambda: rng.choice([0, 0, 1, 1, 2]),
        "D": lambda: rng.choice([0, 0, 1, 1, 2, -1, -1, -2, 3]),
        "I": lambda: rng.choice([0, 1, 2, -1, -2, 3, "a", "-b", "a - 1"]),
        "B": lambda: rng.random() < 0.5,
    }
    x, y = names[-1] if rng.random() < 0.7 else rng.choice(names), rng.choice(names)
    fixed = {"x": x, "y": y}
    text = re.sub(r"\{(.*?)\}", lambda choice: rng.choice(choice[1].split("|")), rng.choice(templates))
    return re.sub(r"\b[xySKPDIB]\b", lambda word: fixed.get(word[0]) or str(fillers[word[0]]()), text)


def _runs(line: str, variables: dict[str, Any]) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(line, variables)
    except Exception:
        return False
    return True


def random_program(seed: int) -> str:
    rng = random.Random(seed)
    variables: dict[str, Any] = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional}
    variables |= {"a": rng.randint(1, 6), "b": rng.randint(1, 6)}
    exec(HELPERS, variables)
    lines, names = [], []
    for index in range(2):
        sizes = ", ".join(rng.choice(SIZES[:-1] if rng.random() < 0.9 else SIZES) for _ in range(rng.randint(1, 4)))
        lines.append(f"t{index} = torch.{'ones' if rng.random() < 0.5 else 'randn'}({sizes})")
        names.append(f"t{index}")
        exec(lines[-1], variables)
    for index in range(2, rng.randint(4, 8)):
        # A line is tried at one size, and is mostly kept only if it runs there.
        for _ in range(50):
            line = f"t{index} = {_expression(rng, names)}"
            if (runs := _runs(line, variables)) or rng.random() < 0.03:
                break
        if rng.random() < 0.1:
            caught = rng.choice(["Exception", "RuntimeError", "IndexError"])
            line = f"try:\n    {line}\nexcept {caught}:\n    t{index} = {names[-1]}.clone()"
        lines.append(line)
        names.append(f"t{index}")
        if not runs or variables[names[-1]].numel() > 20000:
            break
    return HEADER + HELPERS + "\n".join(lines) + "\n"


def random_layout_program(seed: int) -> str:
    """It runs at one size at least, and ends in a view."""
    rng = random.Random(seed)
    variables: dict[str, Any] = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional}
    variables |= {"a": rng.randint(1, 4), "b": rng.randint(1, 4)}
    sizes = ", ".join(rng.choice(["a", "b", "2", "3", "4", "2 * a", "1"]) for _ in range(rng.choice([3, 4, 4])))
    lines, names = [f"t0 = torch.randn({sizes})"], ["t0"]
    exec(lines[0], variables)
    for templates in [LAYOUT_TEMPLATES] * rng.randint(2, 6) + [FINAL_VIEWS]:
        for _ in range(20):
            line = f"t{len(names)} = {_expression(rng, names[-2:], templates)}"
            if _runs(line, variables):
                lines.append(line)
                names.append(f"t{len(names)}")
                break
    return HEADER + "\n".join(lines) + "\n"
