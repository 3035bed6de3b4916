"""The classes of torch.nn, in the uses that a single call of one layer does not reach."""

import pytest

from tools.checker import report
from tools.compare.snippets import HEADER, fault_in
from tools.compare.torch_programs import run_program

LAZY = [
    "m = nn.LazyLinear(3)\nm(ones(2, a))\nassert type(m) is nn.Linear and m.in_features == a\nm(ones(2, b))",
    "m = nn.LazyConv2d(4, 2, groups=2)\nm(ones(1, a, b, 3))\nassert type(m.weight) is nn.Parameter\nm.weight.clone()",
    "m = nn.LazyConvTranspose1d(2, 3, bias=False, dtype=torch.float64)\nm(input=ones(a, b).double())",
    "m = nn.Sequential(nn.LazyBatchNorm1d(), nn.LazyInstanceNorm1d())\nm(ones(2, a, b))\nm[0].running_var.clone()",
    "m = nn.LazyLinear(3)\nif a > 1:\n    m(ones(b))\nones(m.weight.shape)",
    "class Scale(nn.modules.lazy.LazyModuleMixin, nn.Module):\n"
    "    def __init__(self):\n        super().__init__()\n        self.gain = nn.UninitializedParameter()\n"
    "    def initialize_parameters(self, x):\n        self.gain.materialize(x.shape)\n"
    "    def forward(self, x):\n        return x * self.gain\n"
    "m = Scale()\nm(ones(a))\nm(ones(b))",
]
STATE = [
    "m = nn.Module()\nm.x, m.y = nn.Buffer(ones(a)), nn.Buffer(ones(b), persistent=False)\n"
    "ones(len([*m.buffers()]), len(m.state_dict()))",
    "m = nn.SyncBatchNorm.convert_sync_batchnorm(nn.Sequential(nn.BatchNorm1d(2)))\n"
    "assert type(m[0]) is nn.SyncBatchNorm\nm(ones(a, b))",
    "m = nn.Embedding.from_pretrained(ones(a, 3), padding_idx=-b)\n"
    "assert not m.weight.requires_grad\nones(m.padding_idx)",
    "nn.EmbeddingBag(3, 2, max_norm=1.0)(torch.arange(a), torch.tensor([0, b]))",
    "nn.EmbeddingBag(3, 2, mode='max')(torch.full((2, a), b))",
]
SUBCLASSES = [
    "class Norm(nn.modules.batchnorm._BatchNorm):\n"
    "    def _check_input_dim(self, x):\n        pass\nNorm(2)(ones(a, b))",
    "class Up(nn.ConvTranspose1d):\n    def forward(self, x):\n"
    "        return ones(self._output_padding(x, [b + 2], self.stride, self.padding, self.kernel_size, 1))\n"
    "Up(1, 1, 3, 2)(ones(1, a))",
    "m = nn.ZeroPad2d((1, -b, 0, 0))\nassert isinstance(m, nn.ConstantPad2d)\nm(ones(2, a))",
    "m = nn.MaxPool1d(2, return_indices=True)\nassert isinstance(m, nn.modules.pooling._MaxPoolNd)\n"
    "nn.MaxUnpool1d(2)(*m(ones(a, 2 * b)))",
    "from torch.nn.common_types import _size_any_t\nnn.Unflatten(0, (2, b))(nn.Flatten(0)(ones(a, 2)))",
]


@pytest.mark.parametrize("snippet", LAZY + STATE + SUBCLASSES)
def test_layers(snippet, tmp_path):
    assert fault_in(snippet, tmp_path) is None


def verdict_of(source, folder):
    (path := folder / "script.py").write_text(HEADER + source)
    return report("check", path)["verdict"]


@pytest.mark.parametrize(
    "call",
    [
        "F.batch_norm(torch.rand(2, 1), mean, ones(1), training={})",
        "torch.instance_norm(torch.rand(1, 1, 2), None, None, mean, ones(1), {}, 0.1, 1e-5, False)",
    ],
)
def test_only_training_changes_the_running_statistics(call, tmp_path):
    source = f"mean = torch.tensor([0.3])\n{call}\nassert mean.item() < 0.4\n"
    assert verdict_of(source.format(False), tmp_path) == "proved"
    assert verdict_of(source.format(True), tmp_path) == "unknown"


@pytest.mark.parametrize(
    ("sequence", "verdict"),
    [
        ("F.conv1d(ones(2, b + 1, 3).transpose(1, 2), ones(2, 3, 1))", "proved"),
        ("F.conv1d(ones(2, b).unsqueeze(1), ones(2, 1, 1))", "proved"),
        ("F.conv1d(ones(2, b + 1, 1).transpose(1, 2), ones(2, 1, 1))", "unknown"),
        ("F.avg_pool1d(ones(2, b + 1, 3).transpose(1, 2), 1)", "unknown"),
    ],
)
def test_a_sequence_may_be_channels_last(sequence, verdict, tmp_path):
    source = f"{sequence}.view(-1)\n"
    assert verdict_of(source, tmp_path) == verdict
    error, _ = run_program(HEADER + source, {"a": 1, "b": 3})
    assert (error is None) == (verdict == "proved")
