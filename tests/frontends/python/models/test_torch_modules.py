"""Model code as people write it, run both by the interpreter and by PyTorch."""

import random
import textwrap

import pytest

import shapeproof
from tools.checker import report

PRELUDE = """import random, sys, torch
import torch.nn.functional as F
from collections import OrderedDict
from torch import nn
from torch.utils.data import DataLoader, Dataset
from shapeproof import dim
b = dim("b", 1, 4)
def dataset(length, make):
    class Samples(Dataset):
        def __len__(self):
            return length
        def __getitem__(self, index):
            return make(index)
    return Samples()
"""

EXACT = [
    "for x in DataLoader(dataset(20, lambda i: torch.zeros(3 + i % 2)), batch_size=b): pass",
    "for batch in DataLoader(dataset(100 * b, lambda i: {'x': torch.zeros(3), 'y': 1}), batch_size=4):\n"
    "    batch.pop('y')\n    assert batch['x'].unsqueeze_(1).ndim == 3",
    "m = nn.Sequential(nn.Linear(3, 4), nn.ReLU(), nn.Linear(4, 5))\n"
    "m[2] = nn.Linear(4, b)\nm(torch.zeros(3)).view(2, -1)",
    "m = nn.Sequential(nn.Linear(3, b), nn.Linear(2, 2))\ndel m[-1]\n"
    "(m + nn.Sequential(nn.Linear(3, 1)))(torch.zeros(3))",
    "nn.Sequential([nn.Linear(4, 4)])",
    "nn.Sequential(nn.ReLU)",
    "nn.Sequential(OrderedDict(a=nn.ReLU(), c=nn.Tanh()))[:1].a(torch.zeros(b))",
    "class M(nn.Module):\n    def __init__(self):\n        self.fc = nn.Linear(3, 3)\nM()",
    "nn.Linear(3, 3).weight = torch.zeros(3, 3)",
    "m = nn.Module()\nm.pe = torch.zeros(1)\nm.register_buffer('pe', m.pe)",
    "m = nn.Module()\nm.head = None\nm.body = nn.Linear(3, b)\nm.head = nn.Linear(2, 1)\n"
    "nn.Sequential(*m.children())(torch.zeros(3))",
    "m = nn.AdaptiveAvgPool1d(1)\nm.output_size = b\nnn.Linear(2, 1)(m(torch.zeros(1, 8)))",
    "assert 'Pool' in type(nn.MaxPool2d(2)).__name__ and not hasattr(nn.ReLU(), 'weight')",
    "assert not isinstance(nn.LSTM(1, 1), nn.GRU) and not isinstance(nn.Sequential(), nn.ModuleList)",
    "assert len(list(nn.LSTM(3, 4, b, bidirectional=True).parameters())) == 16",
    "torch.optim.SGD([p for p in nn.Linear(1, 1).requires_grad_(b > 2).parameters() if p.requires_grad], lr=1)",
    "nn.Conv1d(3, 3, 3, stride=b, padding='same')",
    "x = torch.zeros(3).bool()\nx ^= torch.zeros(b, 3).bool()",
    "x = torch.zeros(b)\nF.dropout(x).unsqueeze_(0)\nassert x.ndim == 1",
    "if b % 2:\n    sys.exit(0)\ntorch.zeros(b).view(2, -1)",
    "class M(nn.Module):\n    h = None\n    def forward(self, x):\n        if self.h is None:\n"
    "            self.h = x.new_zeros(len(x), 3)\n        return torch.cat([x, self.h], 1)\n"
    "nn.DataParallel(M())(torch.zeros(b, 3))",
    "DataLoader([1], num_workers=b - 2)",
    "DataLoader([1], num_workers=b // 3, persistent_workers=True)",
    "DataLoader([1], num_workers=b // 3, prefetch_factor=2 if b % 2 else None)",
    "torch.fft.rfft(torch.zeros(4), norm=[None, 'ortho', 'forward', 'unit'][b - 1])",
    "torch.fft.irfft2(torch.zeros(4, 4), norm='backward' if b > 1 else 'none')",
    "m = nn.Linear(2, 2)\nassert isinstance(m._modules, dict) and isinstance(vars(m), dict)\n"
    "assert 'bias' not in vars(m) and 'bias' in m.__dict__['_parameters'] and vars(m)['training']\n"
    "m.__dict__.update(n=b)\nm(torch.zeros(m.n))",
    "packed = nn.utils.rnn.pack_padded_sequence(torch.zeros(2, 1), [2])\n"
    "assert isinstance(packed, tuple) and not isinstance(packed, list)",
    "import os\nos.environ['A_TEST_VARIABLE'] = b if b > 2 else str(b)",
]
# We need not know, and must not be wrong.
SOUND = [
    "for x in DataLoader(dataset(100, lambda i: torch.zeros(3 + i % 5)), batch_size=b): pass",
    "for x in DataLoader(dataset(100, lambda i: torch.zeros(random.randint(1, 999))), batch_size=b): pass",
    "torch.stack([torch.zeros(random.randint(1, 999)) for _ in [0] * b])",
    "xs = [torch.zeros(3) for _ in [0] * b]\nfor x in xs:\n    x.unsqueeze_(0)\nassert xs[0].ndim == 2",
    "c = nn.Conv1d(3, 4, 3)\nnn.utils.weight_norm(c)\nc.weight_v",
    "o = torch.empty(0)\ntorch.cat([torch.zeros(b)] * 2, out=o)\no.view(2, b)",
    "n = torch.full((2,), 9)\nn.numpy()[:] = 0\nnn.Embedding(5, 2)(n)",
    "n = torch.full((2,), 9)\nn.data.random_(0, 5)\nnn.Embedding(5, 2)(n)",
    "n = torch.full((2,), 9)\nnn.init.zeros_(n)\nnn.Embedding(5, 2)(n)",
    "x = torch.zeros(1, 3).expand(b, 3)\nx += 1",
    "nn.ReLU(in_place=True)",
    "y, i = nn.MaxPool2d(2, 2, 0, 1, True)(torch.zeros(b, 4, 4))",
    "import os\nclass C:\n    n = 3\ndef setup():\n    C.n = 4\nif os.sep:\n    setup()\ntorch.zeros(4).view(C.n)",
    "import os\nclass C:\n    n = 3\nif os.sep:\n    setattr(C, 'n', 4)\ntorch.zeros(4).view(C.n)",
    "try:\n    F.cross_entropy(torch.zeros(b, 3), torch.zeros(2).long())\nexcept ValueError:\n    pass",
    "try:\n    F.cross_entropy(torch.zeros(b, 3), torch.zeros(2).long())\nexcept RuntimeError:\n    pass",
    "assert nn.init.xavier_normal_ is not nn.init.kaiming_normal_ and torch.fft.fft != torch.fft.ifft",
    "assert '_modules' in list(vars(nn.ReLU()))",
    "assert 'weight' not in nn.utils.parametrizations.weight_norm(nn.Linear(2, 2)).state_dict()",
    "dict(nn.Sequential(nn.utils.parametrizations.weight_norm(nn.Linear(2, 2))).named_parameters())['0.weight']",
    "import copy\nm = nn.ReLU()\ncopy.copy(vars(m))['n'] = 1\nassert not hasattr(m, 'n')",
    "for x in DataLoader([torch.zeros(2)], batch_size=None): pass",
]


def real_verdict(path, size):
    random.seed(0)
    try:
        shapeproof.run(path, {}, {"b": size})
    except SystemExit:
        return "proved"
    except Exception:
        return "breaks"
    return "proved"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("body", EXACT + SOUND)
def test_agrees_with_pytorch(body, tmp_path):
    path = tmp_path / "script.py"
    path.write_text(PRELUDE + textwrap.dedent(body))
    real = [real_verdict(path, size) for size in range(1, 5)]
    if body in EXACT:
        condition = report("explain", path)["works_when"]
        assert ["proved" if eval(condition, {"b": size}) else "breaks" for size in range(1, 5)] == real
    for size, verdict in enumerate(real, 1):
        assert report("check", path, {"b": (size, size)})["verdict"] in (verdict, "unknown")
    assert report("check", path)["verdict"] != ("proved" if "breaks" in real else "breaks")


def test_a_name_that_a_module_lacks_is_an_import_error(tmp_path):
    (tmp_path / "nets.py").write_text("Net = 1\n")
    (tmp_path / "script.py").write_text("from nets import Net, Other\n")
    assert "ImportError" in report("check", tmp_path / "script.py")["diagnostics"][0]["message"]
