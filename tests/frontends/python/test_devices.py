"""Which device each tensor is on. PyTorch's fake tensors stand in for a GPU."""

import pytest
from torch._subclasses.fake_tensor import FakeTensorMode

from tests.support.statements import disagreements, real_verdicts, reports, twins

HEADER = """\
import copy, torch
import torch.nn.functional as F
from torch import nn, distributions as D
assert torch
x, g = torch.rand(4, 4), torch.rand(4, 4, device="cuda:0")
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.table = nn.Linear(4, 4), torch.ones(4)
        self.register_buffer("kept", torch.ones(4))
    def forward(self, x, name="kept"):
        return self.layer(x) + getattr(self, name)
"""
# In each {a|b}, the first runs and the second raises.
ON_FAKE_TENSORS = [
    "g + {g|x}",
    "g * {x.sum()|x.sum(0)}",
    "{g|x} @ g",
    "torch.cat([g, {g|x}])",
    "torch.where(g > 0, g, {g|x})",
    "g + torch.arange(4{, device=g.device|})",
    "g + {g|x}.new_zeros(4)",
    "g + torch.ones_like({g|x})",
    "g + x.{type_as(g)|float()}",
    "g + x.to({g|x})",
    "x + g.to({'cpu'|torch.float64})",
    "F.linear(g, {g|x})",
    "nn.LayerNorm(4{, device='cuda:0'|})(g)",
    "F.cross_entropy(g, torch.zeros(4, dtype=torch.long{, device='cuda:0'|}))",
    "F.mse_loss(g, {g|x})",
    "g.gather(1, {g|x}.argmax(1, keepdim=True))",
    "g + torch.zeros(4, device='cuda:{0|1}')",
]
ON_THE_CPU = [
    "torch.device('{cpu|gpu}')",
    "torch.device('cuda:{0|0,1}')",
    "torch.device('cuda:{1|-1}')",
    "torch.device('{cuda|CUDA}')",
    "torch.device('{cuda|cuda:0}', 1)",
    "x.to('{cpu|}')",
    "x.to('meta') + {1|x}",
    "x.to('meta').sum(){|.item()}",
    "with torch.device('meta'): layer = nn.Linear(4, 4)\nlayer.{to_empty(device='cpu')|cpu()}(x)",
    "assert str(x.device) == 'cpu' and x.type() == 'torch.{Float|cuda.Float}Tensor'",
    "assert torch.device('cuda', 1) == torch.device('cuda{:1|}')",
]
# Fake tensors do not take these ways. The verdicts are from PyTorch's documents and source.
BY_THE_SOURCE = [
    "nn.Linear(4, 4{, device='cuda'|})(g)",
    "Net().cuda()(g, '{kept|table}')",
    "Net().to('cuda')({x.cuda()|x})",
    "copy.deepcopy(Net().cuda()){|.cpu()}(g)",
    "g.{cpu().|}numpy()",
    "{g[x.argmax(1)]|x[g.argmax(1)]}",
    "x[0] = g[0]; x[[0, 1]] = {x[2:].clone()|g[2:]}",
    "total = torch.tensor(0.0); total {= total +|+=} g.sum()",
    "torch.stack([g.sum(), {g|x}.sum()])",
    "total = torch.tensor(0.0)\nfor _ in range(9999): total = total + g.sum()\ntotal{.cpu()|}.numpy()",
    "g + {torch.cuda.FloatTensor|torch.FloatTensor}(4).fill_(1)",
    "g + x.type(torch{.cuda|}.FloatTensor)",
    "g + torch.from_numpy(x.numpy()){.cuda()|}",
    "g + D.Normal({g|0.0}, 1.0).sample((4,))",
    "nn.LSTM(4, 4).cuda()(g{|, (x[:1], x[:1])})",
    "nn.utils.rnn.pack_padded_sequence(g, torch.tensor([4, 3, 2, 1]){|.cuda()})",
    "nn.TransformerEncoderLayer(4, 2).cuda()(g, nn.Transformer.generate_square_subsequent_mask(4{, 'cuda'|}))",
    "nn.LazyLinear(2){.cuda()|}(g)",
    "torch.optim.SGD([torch.ones(2, {device='cuda', requires_grad=True)|requires_grad=True).cuda()}], lr=1)",
    "torch.set_default_device('{cuda|cpu}'); g + nn.Linear(4, 4)(torch.ones(4))",
    "torch.cuda.set_device({0|1}); g + x.cuda()",
    "torch.save(g, 'a.pt'); x + torch.load('a.pt'{, map_location='cpu'|})",
    "nn.DataParallel(Net().cuda())(x, '{kept|table}')",
    "nn.DataParallel(Net(){.cuda()|})(x) + g",
    "net = Net().cuda(); net.table = net.table.cuda(); nn.DataParallel(net, [0{|, 1}])(x, 'table')",
    "for x, y in torch.utils.data.DataLoader([(x[0], 1)] * 9, 2): F.cross_entropy(x.cuda(), y{.cuda()|})",
]


def test_names_and_the_meta_device(tmp_path):
    header = HEADER.replace(', device="cuda:0"', "")
    expected = twins(ON_THE_CPU)
    assert real_verdicts(header, expected) == expected
    assert disagreements(header, expected, tmp_path) == {}


def test_operators_agree_with_fake_tensors(tmp_path):
    expected = twins(ON_FAKE_TENSORS)
    with FakeTensorMode():
        assert real_verdicts(HEADER, expected) == expected
    assert disagreements(HEADER, expected, tmp_path, "--dim=gpus=2") == {}


def test_modules_loaders_and_replicas(tmp_path):
    assert disagreements(HEADER, twins(BY_THE_SOURCE), tmp_path, "--dim=gpus=2") == {}


def test_the_message_names_the_line_that_made_the_tensor(tmp_path):
    [found] = reports(HEADER, ["Net().cuda()(g, 'table')"], tmp_path).values()
    [error] = found["diagnostics"]
    line = HEADER.splitlines().index("        self.layer, self.table = nn.Linear(4, 4), torch.ones(4)") + 1
    assert "on cuda:0 and on the CPU" in error["message"]
    assert f"0.py:{line}" in error["message"]


def test_a_laptop_learns_what_fails_on_a_gpu(tmp_path):
    program = "x.to('cuda' if torch.cuda.is_available() else 'cpu') + torch.ones(4)"
    header = HEADER.replace(', device="cuda:0"', "")
    assert disagreements(header, {program: "proved"}, tmp_path, "--dim=gpus=0") == {}
    assert disagreements(header, {program: "breaks"}, tmp_path, "--dim=gpus=0..1") == {}


def test_a_pipelines_inputs_may_have_been_moved(tmp_path):
    [found] = reports(HEADER, ["from shapeproof import tensor\nNet()(tensor(4, 4)) + g"], tmp_path).values()
    assert found["verdict"] == "proved"
    assert "moved to the GPU" in str(found)


@pytest.mark.parametrize(
    "layer",
    [
        "nn.MultiheadAttention(4, 2, add_zero_attn=True, add_bias_kv=True).cuda()(g, g, g)[0]",
        "nn.GRUCell(4, 4).cuda()(g)",
        "nn.BatchNorm1d(4).cuda()(g)",
        "nn.EmbeddingBag(9, 4).cuda()(torch.ones(4, 2, dtype=torch.long).cuda())",
        "nn.utils.spectral_norm(nn.Linear(4, 4).cuda())(g)",
        "nn.utils.parametrizations.weight_norm(nn.Linear(4, 4)).cuda()(g)",
        "nn.utils.rnn.pad_packed_sequence(nn.GRU(4, 4).cuda()("
        "nn.utils.rnn.pack_padded_sequence(g[None], [1] * 4, enforce_sorted=False))[0])[0]",
        "F.one_hot(g.argmax(1), 4) + F.normalize(g) + F.gumbel_softmax(g) + F.dropout(g)",
        "D.Categorical(logits=g).log_prob(D.Categorical(logits=g).sample())",
        "D.kl_divergence(D.Normal(g, 1), D.Normal(0, 1))",
        "nn.utils.clip_grad_norm_(Net().cuda().parameters(), 1.0) * g[:, [0, 1, 2, 3]]",
    ],
)
def test_what_a_layer_makes_for_itself_is_on_its_device(layer, tmp_path):
    assert disagreements(HEADER, {f"assert ({layer} + g).is_cuda": "proved"}, tmp_path) == {}
