"""What a program may ask about devices, gradients and autocast before it has used them; old idioms; layouts."""

import inspect

import pytest
from torch import nn

from tools.checker import report
from tools.compare.snippets import HEADER, fault_in

EXACT = [
    "x = ones(a)\nif b > 2:\n    round(x.sum(), 2) if a > 2 else divmod(x, 2)\nx",
    "try:\n    int(ones(a).long())\nexcept ValueError:\n    range(ones(b).long())\nones(a)",
    "x = torch.zeros(a, dtype=torch.cfloat)\nx.imag = ones(b)\nx",
    "class Same(torch.autograd.Function):\n    forward = staticmethod(lambda ctx, x: x)\n"
    "x = ones(a)\nSame.apply(x).unsqueeze_(0)\nx",
    "x = ones(a, device='cpu').to('cpu')\nassert x.is_cpu and x.device == ones(1, device=x.device).device\n"
    "x + ones(b + x.is_cuda + len(x.device.type) - 3)",
    "d = torch.device('cuda:1')\nassert d == torch.device('cuda', 1) != torch.device('cuda') and d != 'cuda:1'\n"
    "assert torch.device(d).type == 'cuda' and ones(1).device != d and str(ones(1).device) == 'cpu'\nones(a)[d.index]",
    "x = ones(a).double()\nassert x.type() == 'torch.DoubleTensor'\n(ones(b) > 0).type(x.type()) + x",
    "x = ones(a) * 2\nassert not x.requires_grad\nx.requires_grad = b > 2\nones(3)[3 * x.requires_grad]",
    "m = nn.Linear(1, 1)\nones(a)[m.weight.requires_grad + ones(b).long().requires_grad]",
    "from torch.autograd import Variable\nx = Variable(ones(a), volatile=False)\n"
    "assert isinstance(x, Variable) and not isinstance([x], Variable)\nVariable(x if b > 1 else [1])",
    "from torch.autograd.function import InplaceFunction, once_differentiable\nclass Twice(InplaceFunction):\n"
    "    @staticmethod\n    @torch.amp.custom_fwd(device_type='cpu', cast_inputs=torch.half)\n"
    "    def forward(ctx, x):\n        return x.repeat(2)\n"
    "    @staticmethod\n    @once_differentiable\n    def backward(ctx, g):\n        return g\n"
    "Twice.apply(ones(a)) + ones(b)",
    "from torch.nn.utils.weight_norm import remove_weight_norm, weight_norm\n"
    "remove_weight_norm(weight_norm(nn.Linear(2, 3), dim=None))(ones(a, b))",
    "ones(a)[F._Reduction.get_enum('sum') + len(nn.ReLU()._forward_pre_hooks.items())]",
    "torch.spmm(ones(2, a), torch.sparse.mm(ones(b, 3).to_dense(), ones(3, 2)))",
    "with torch.profiler.record_function('step'):\n    x = ones(a)\nx[torch.jit.isinstance(x, torch.Tensor) + 0]",
    "kept = torch.rand(b, 4).ne(0).int()\nones(9)[((kept.cumsum(1).type_as(kept) + 1) * kept).long() + 3]",
    "ones(4)[(torch.full((1,), a, dtype=torch.int32) * 2 - b).long()]",
    "ones(a) / max(torch.rand(b).sum().item(), 1.0)",
    "stage, width = torch.zeros(1), torch.Tensor([4])\n"
    "ones(a)[int((stage >= 0).all()) + int(width != 4) + int((ones(b) == stage).any()) + int(width > stage)]",
    "q, ends = nn.quantized.FloatFunctional(), (torch.quantization.QuantStub(), torch.ao.quantization.DeQuantStub())\n"
    "nn.Sequential(*ends)(q.cat([q.add_relu(ones(a), ones(b)), q.mul_scalar(ones(1), 2)]))",
    "from torch.onnx.operators import reshape_from_tensor_shape, shape_as_tensor\n"
    "assert not torch.is_autocast_enabled() and ones(1).get_device() == -1\n"
    "reshape_from_tensor_shape(ones(4), shape_as_tensor(ones(a, b)))",
    "x, y = ones(3, 1, 2).expand(3, a + 1, 2), ones(1, a + 1, 2).expand(3, -1, -1)\n(x + y).view(b, -1)",
    "x = ones(b, 4, 6, a + 1)\ntorch.cat([x[:, ::2, ::2], x[:, 1::2, 1::2]], -1).view(b, -1, 4)",
    "x = ones(2, 3, 4, a + 1)\ntorch.stack([x[:, 0] * 2, x[:, 1]], -1).view(b, -1)",
]


@pytest.mark.parametrize("snippet", EXACT)
def test_agrees_with_pytorch(snippet, tmp_path):
    assert fault_in(snippet, tmp_path) is None


def verdict_of(body, tmp_path):
    (path := tmp_path / "snippet.py").write_text(f"{HEADER}{body}\n")
    return report("check", path)["verdict"]


@pytest.mark.parametrize(
    "move",
    [
        "x.cuda()",
        "x.to('cuda')",
        "x.to(device=0)",
        "x.to(torch.device(f'cuda:{a // 99}'), torch.half)",
        "x.type('torch.cuda.FloatTensor')",
        "x.new_zeros(1, device='cuda')",
        "torch.tensor([1], device='cuda')",
        "torch.as_tensor(x, device='cuda')",
    ],
)
def test_a_move_makes_another_tensor(move, tmp_path):
    assert verdict_of(f"x = ones(2)\nassert {move}.is_cuda and x.is_cpu", tmp_path) == "proved"


def test_every_layer_that_takes_a_device_moves_tensors(tmp_path):
    layers = {
        name: layer for name, layer in vars(nn).items() if inspect.isclass(layer) and issubclass(layer, nn.Module)
    }
    special = {"cutoffs": [1], "in_features": 4, "mode": "LSTM"}
    claim = "assert all(tensor.is_meta for tensor in [*layer.parameters(), *layer.buffers()])"
    paths = []
    for name, layer in layers.items():
        parameters = inspect.signature(layer).parameters
        if "device" in parameters:
            needed = [special.get(key, 2) for key, given in parameters.items() if given.default is given.empty]
            paths.append(tmp_path / f"{name}.py")
            paths[-1].write_text(f"{HEADER}layer = nn.{name}(*{needed}, device='meta')\n{claim}")
    assert len(paths) > 30
    assert [path.stem for path in paths if report("check", path)["verdict"] != "proved"] == []


@pytest.mark.parametrize(
    "body",
    [
        "x = ones(2)\nfor _ in [0] * (a * 99):\n    assert x.is_cpu\n    x = x.cuda()",
        "assert not (ones(2, requires_grad=True) * 2).requires_grad",
        "assert not nn.Linear(2, 2)(ones(2)).requires_grad",
        "f = torch.amp.custom_fwd(lambda ctx, x: x, device_type='cpu', cast_inputs=torch.half)\n"
        "with torch.autocast('cpu'):\n    assert f(nn.ReLU(), ones(1)).dtype is torch.float32",
        "m = nn.utils.weight_norm(nn.Linear(2, 2))\nassert not m._forward_pre_hooks",
        "assert (torch.full((1,), 2**30, dtype=torch.int32) * 2).item() > 0",
        "x = torch.zeros(2)\nx[1:] += 1\nassert (x == 0).all()",
        "x = torch.zeros(1)\nfor _ in [0] * (a * 99):\n    assert x == 0\n    x = x + 1",
        "x = ones(2, 3, 1).transpose(0, 1).expand(3, 2, 2)\n(x + ones(2)).view(-1)",
        "x = ones(2, 4, 5, 3).permute(0, 3, 1, 2)\ntorch.cat([x, x]).view(4, -1)",
        "x = torch.empty(4).long()\nfor t in range(4):\n    x[t] = t + 3\nnn.Embedding(5, 2)(x)",
        "nn.Embedding(5, 2)(torch.cat([torch.tensor([9]), torch.empty(a, dtype=torch.long)]))",
        "nn.Embedding(5, 2)(F.pad(torch.empty(a, dtype=torch.long), (0, 2), value=-1))",
        "import copy\ni = torch.arange(4)\nx, y = copy.deepcopy([i, i[:2]])\ny += 5\nnn.Embedding(5, 3)(x)",
        "mu = ones(2, 6, 5).transpose(1, 2)\ntorch.distributions.Normal(mu, mu).rsample().view(10, 6)",
        "mu = ones(2, 6, 5).transpose(1, 2)\ntorch.distributions.Uniform(mu, mu + 1).rsample().view(10, 6)",
        "class T(torch.Tensor):\n    pass\nassert not isinstance(T([1.0]) + 1, T)",
        "m, seen = nn.Linear(2, 2), []\nm.register_full_backward_hook(lambda *given: seen.append(1))\n"
        "m(ones(2, requires_grad=True)).sum().backward()\nassert not seen",
        "import copy\ni = torch.arange(2)\nj = copy.copy(i)\nj += 1\nones(2)[i]",
        "ones(40).repeat_interleave(torch.randint(-2, 3, (40,)))",
    ],
)
def test_what_fails_for_real_is_not_proved(body, tmp_path):
    assert verdict_of(body, tmp_path) in ("unknown", "breaks")


@pytest.mark.parametrize(
    "held", ["m.register_buffer('stage', torch.zeros(1))", "m.stage = nn.Parameter(torch.zeros(1))"]
)
def test_loading_weights_replaces_the_values_that_were_followed(held, tmp_path):
    built = f"m = nn.Module()\n{held}\n"
    assert verdict_of(built + "assert m.stage == 0", tmp_path) == "proved"
    assert verdict_of(built + "m.load_state_dict(torch.load('w.pt'))\nassert m.stage == 0", tmp_path) == "unknown"


@pytest.mark.parametrize(("gpus", "verdict"), [(0, "breaks"), (2, "proved")])
def test_cuda_is_available_unless_no_gpu_is_declared(gpus, verdict, tmp_path):
    (path := tmp_path / "script.py").write_text("import torch\ntorch.ones(2)[1 if torch.cuda.is_available() else 2]")
    assert report("check", path, {}, f"--dim=gpus={gpus}")["verdict"] == verdict
