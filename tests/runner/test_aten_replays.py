"""Every operator that has a PyTorch rule runs in the runner, and in a repro script."""

import json
import re
import subprocess

import pytest

from tests.support.fake_cuda import needs_fake_cuda, runner_with_fake_cuda
from tools.checker import ROOT, report, run
from tools.compare.confirm_programs import repro_fault
from tools.compare.onnx_replays import RUNNER
from tools.compare.torch_programs import run_program

HEADER = """import torch
import torch.nn.functional as F
from torch import nn
def floats(*sizes):
    return torch.rand(*sizes)
def integers(*sizes):
    return torch.full(sizes, 1)
def flags(*sizes):
    return torch.full(sizes, True)
def assigned(x, index, value):
    x[index] = value
    return x
"""
FLOAT_FUNCTIONS = """abs acos acosh angle asin asinh atan atanh bernoulli ceil clone cos cosh erf erfc erfinv exp exp2
expm1 floor log log10 log1p log2 logit nan_to_num neg reciprocal relu round rsqrt sigmoid sign sin sinc sinh sqrt tan
tanh trunc tril triu flatten squeeze sum mean prod std var norm amax amin max min median"""
ACTIVATIONS = "celu elu gelu glu hardsigmoid hardswish hardtanh leaky_relu mish relu6 selu silu softplus"
PAIRS = "add atan2 div eq floor_divide ge gt le logical_and logical_or logical_xor lt maximum minimum mul ne pow"
PAIRS += " remainder sub complex polar"
# For each operator, a call that ends in it. Where `{a|b}` gives a choice, the first runs and the second fails there.
SAMPLES = {
    **{name: f"torch.{name}(floats(2, 4))" for name in FLOAT_FUNCTIONS.split()},
    **{name: f"F.{name}(floats(2, 4))" for name in ACTIVATIONS.split()},
    **{name: f"torch.{name}(floats(2, 4), floats({{4|3}}))" for name in PAIRS.split()},
    **{
        name: f"floats(2, 4).{name}(floats({{4|3}}))"
        for name in ("add_", "copy_", "div_", "floor_divide_", "mul_", "pow_", "remainder_", "sub_")
    },
    **{
        f"bitwise_{kind}{ending}": f"integers(2, 4).bitwise_{kind}{ending}(integers({{4|3}}))"
        for kind in ("and", "or", "xor")
        for ending in ("", "_")
    },
    **{name: f"torch.{name}(floats(2, 4))" for name in ("isfinite", "isinf", "isnan", "logical_not")},
    **{
        name: f"torch.{name}(floats(2, 4), {{1|2}})"
        for name in ("all", "any", "argmax", "argmin", "cumsum", "log_softmax", "logsumexp", "softmax")
    },
    **{
        f"{name}{axes}d": f"F.{name}{axes}d(floats({{1|1, 1, 1}}, 2, {'4, ' * axes}), {argument})"
        for axes in (1, 2, 3)
        for name, argument in (
            ("conv", f"floats(3, 2, {'2, ' * axes})"),
            ("conv_transpose", f"floats(2, 3, {'2, ' * axes}), None, 2"),
            ("avg_pool", "2"),
            ("max_pool", "2"),
        )
    },
    **{
        f"adaptive_{kind}_pool{axes}d": f"F.adaptive_{kind}_pool{axes}d(floats(1, 2, {'4, ' * axes}), 3)"
        for axes in (1, 2, 3)
        for kind in ("avg", "max")
    },
    **{
        name: f"F.{name}(floats(2, 4), floats(2, {{4|3}}))"
        for name in (
            "binary_cross_entropy",
            "binary_cross_entropy_with_logits",
            "l1_loss",
            "mse_loss",
            "smooth_l1_loss",
        )
    },
    "DataParallel.gather": "nn.DataParallel(nn.ReLU(), [0, 1])(floats(4, 2))",
    "DataParallel.scatter": "nn.DataParallel(nn.ReLU(), [0, 1])(floats(3, 2))",
    "alias": "floats(2).detach()",
    "arange": "torch.arange(0, 3, {1|-1})",
    "batch_norm": "nn.BatchNorm1d({4|3})(floats(2, 4))",
    "bitwise_not": "~{integers|floats}(2)",
    "bmm": "torch.bmm(floats(2, 3, 4), floats(2, {4|3}, 5))",
    "bucketize": "torch.bucketize(floats(2, 4), floats({3|3, 3}), right=True)",
    "cat": "torch.cat([floats(2, 4), floats(1, {4|3})])",
    "clamp": "floats(2, 4).clamp(0, 0.5).clamp(floats({4|3}))",
    "clamp_": "floats(2, 4).clamp_(max=0.5).clamp_(floats({4|3}))",
    "contiguous": "floats(2, 4).t().contiguous()",
    "cross_entropy_loss": "F.cross_entropy(floats(2, {4|1}), integers(2))",
    "einsum": "torch.einsum('ij,jk->ik', floats(2, 4), floats({4|3}, 5))",
    "embedding": "F.embedding(integers(2), floats({4|1}, 3))",
    "empty": "torch.empty(2, {4|-4})",
    "expand": "floats(1, 4).expand(2, {4|3})",
    "flip": "floats(2, 4).flip({1|2})",
    "full": "torch.full((2, {4|-4}), 0.5)",
    "gather": "floats(2, {4|1}).gather(1, integers(2, 3))",
    "group_norm": "nn.GroupNorm(2, {4|6})(floats(2, 4, 3))",
    "gru": "nn.GRU({4|3}, 5)(floats(2, 3, 4))[0]",
    "index": "floats(2, {4|1})[:, integers(3)]",
    "index_select": "floats(2, {4|1}).index_select(1, integers(3))",
    "instance_norm": "nn.InstanceNorm1d(4)(floats(2, 4, {3|1}))",
    "istft": "torch.istft(torch.complex(floats({3|2}, 5), floats(1)), 4, 1)",
    "layer_norm": "nn.LayerNorm({4|3})(floats(2, 4))",
    "linear": "nn.Linear({4|3}, 5)(floats(2, 4))",
    "linspace": "torch.linspace(0, 1, {3|-3})",
    "log_sigmoid": "F.logsigmoid({floats|integers}(2))",
    "lstm": "nn.LSTM({4|3}, 5, 2, bidirectional=True)(floats(2, 3, 4))[0]",
    "masked_fill": "floats(2, 4).masked_fill(flags({4|3}), 0.5)",
    "masked_fill_": "floats(2, 4).masked_fill_(flags({4|3}), 0.5)",
    "matmul": "floats(2, 4) @ floats({4|3})",
    "mm": "floats(2, 4).mm(floats({4|3}, 5))",
    "multinomial": "torch.multinomial(floats(2, 4), {3|5})",
    "narrow": "floats(2, 4).narrow(1, 1, {3|4})",
    "nll_loss": "F.nll_loss(floats(2, {4|1}), integers(2))",
    "nonzero": "flags(2, 4).nonzero()",
    "one_hot": "F.one_hot(integers(2), {3|1})",
    "pad": "F.pad(floats(2, 4), (1, {3|4}), 'reflect')",
    "permute": "floats(2, 4).permute(1, {0|1})",
    "pixel_shuffle": "F.pixel_shuffle(floats({4|3}, 2, 2), 2)",
    "rand": "torch.rand(2, {4|-4})",
    "randint": "torch.randint(0, {3|0}, (2,))",
    "randn": "torch.randn(2, {4|-4})",
    "randperm": "torch.randperm({3|-3})",
    "real": "torch.complex(floats(2), floats(2)).real",
    "repeat": "floats(2, 4).repeat({2, 3|2})",
    "repeat_interleave": "floats(2, 4).repeat_interleave(2, {1|2})",
    "reshape": "floats(2, 4).reshape({4|3}, -1)",
    "roll": "floats(2, 4).roll(1, {1|2})",
    "scaled_dot_product_attention": "F.scaled_dot_product_attention(floats(2, 4), floats(3, {4|5}), floats(3, 5))",
    "scatter": "floats(2, {4|1}).scatter(1, integers(2, 1), 0.5)",
    "select": "floats(2, 4)[{1|2}]",
    "select_scatter": "assigned(integers(2, 4), 0, 3)",
    "slice": "floats(2, 4)[::{2|-1}]",
    "sort": "floats(2, 4).sort({1|2}).indices",
    "split_with_sizes": "floats(2, 4).split([1, {3|2}], 1)[1]",
    "stack": "torch.stack([floats(4), floats({4|3})])",
    "stft": "torch.stft(floats({8|3}), 4, center=False, return_complex=True)",
    "tensor": "torch.tensor([[0.5, 2.0]])",
    "to": "floats(2).double()",
    "topk": "floats(2, 4).topk({3|5}).indices",
    "transpose": "floats(2, 4).transpose(0, {1|2})",
    "unfold": "floats(2, 4).unfold(1, {3|5}, 1)",
    "unsqueeze": "floats(2, 4).unsqueeze({2|3})",
    "upsample": "F.interpolate(floats(1, 2, 4), {3|0})",
    "view": "floats(2, 4).view({4|3}, -1)",
    "view_as_complex": "torch.view_as_complex(floats(3, {2|3}))",
    "view_as_real": "torch.view_as_real({torch.complex(floats(2), floats(2))|floats(2)})",
    "where": "torch.where(flags({4|3}), floats(2, 4), 0.5)",
    "write": "assigned(floats(2, 4), 0, 0.5)",
}
# A repro script shows only what fails and the floats that lead up to it, and these are neither.
NEVER_IN_A_SCRIPT = {"isfinite", "isinf", "isnan", "logical_not", "nonzero", "select_scatter", "write"}


def variant(sample, fails):
    return re.sub(r"\{(.*?)\|(.*?)\}", r"\2" if fails else r"\1", sample)


def test_each_rule_has_a_sample():
    tables = "".join(path.read_text() for path in (ROOT / "ir/aten").glob("*.cpp"))
    assert set(re.findall(r'^    \{"(?:aten\.)?([\w.]+)", .*\},$', tables, re.MULTILINE)) == set(SAMPLES)


@pytest.mark.parametrize(
    "runner",
    [[RUNNER, "--device=cpu"], pytest.param([*runner_with_fake_cuda(), "--device=cuda"], marks=needs_fake_cuda)],
    ids=["cpu", "fake cuda"],
)
def test_each_operator_replays_with_the_real_shape(runner, tmp_path):
    calls = [variant(sample, fails=False) for sample in SAMPLES.values()]
    source = HEADER + "results = [\n" + "".join(f"    {call},\n" for call in calls) + "]\n"
    # A failure that depends on them all.
    (tmp_path / "all.py").write_text(source + "torch.cat([*results, torch.zeros(())])\n")
    run("check", tmp_path / "all.py", "--save-replay", tmp_path / "replay.json")
    replay = json.loads((tmp_path / "replay.json").read_text())
    replay["outputs"] = replay["operations"].pop()["inputs"][1:-1]
    assert {operation["op"].removeprefix("aten.") for operation in replay["operations"]} >= set(SAMPLES)

    done = subprocess.run(
        [*runner, "-"], input=json.dumps(replay), capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    # Without a GPU, DataParallel hands the input to its module, and the result has the same shape.
    error, variables = run_program(source.replace(", [0, 1])", ", [])"), {})
    assert error is None
    assert json.loads(done.stdout)["shapes"] == [list(result.shape) for result in variables["results"]]


@pytest.mark.parametrize("name", sorted(set(SAMPLES) - NEVER_IN_A_SCRIPT))
def test_each_operator_is_reproduced(name, tmp_path):
    sample = SAMPLES[name]
    script, repro = tmp_path / "script.py", tmp_path / "repro.py"
    script.write_text(HEADER + (variant(sample, fails=True) if "|" in sample else f"({sample}).view(7919)"))
    location = report("check", script, {}, "--repro", str(repro))["diagnostics"][0]["location"]
    if "|" in sample:
        assert location["op"] in (name, "new tensor")
    else:
        # The result is computed, and not made up.
        assert not re.search(
            r"= torch\.(ones|empty|full)\(\[[\d, ]*\](, \d+)?(, dtype=torch.(int64|bool))?\)\n.*7919", repro.read_text()
        )
    assert repro_fault(repro) is None
