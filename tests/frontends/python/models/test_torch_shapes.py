"""Views, cuts, joins and indexing work at exactly the sizes at which they do in PyTorch, and give its shapes."""

import pytest

from tools.checker import report
from tools.compare.snippets import HEADER, fault_in

CUTS = [
    "x, y, z = ones(a + b).chunk(3)\nz",
    "ones(a + b).split(b)[1]",
    "ones(5).split([a, b])[1]",
    "ones(a, 2).tensor_split(3)[1] + ones(5, 2).tensor_split([b, 3])[1]",
    "ones(2, a + b).hsplit(2)[1]",
    "torch.stack(ones(a, b).unbind(), 1) + ones(2, b).unbind(axis=0)[1][:, None]",
    "ones(a, 5).unfold(1, b + 2, a).diagonal(1, 0, 1)",
]
VIEWS = [
    "ones(2, a + 2).unflatten(1, (b, -1)).movedim((0, 2), (1, 0))",
    "torch.meshgrid(ones(a), ones(b), indexing='xy')[0] + torch.broadcast_tensors(ones(a, 1), ones(2))[1]",
    "ones(torch.broadcast_shapes((a, 2), (b, 1), 1))",
    "x = ones(a, 4)\nx[1:].as_strided((2, b), (x.stride(1), 2))",
    "torch.view_as_complex(ones(2, 3, a + b).transpose(0, 1).reshape(3, 2, -1, 2))",
    "ones(a, b).view(torch.float64)",
    "assert ones(a, b).t().is_contiguous()\nones(a).resize_(b, 2)",
]
COPIES = [
    "torch.hstack([ones(2, a), torch.column_stack([ones(b), ones(b, 2)])])",
    "torch.block_diag(*[ones(2, b)] * a, ones(3))",
    "ones(a).diag(-1).rot90().tile((b,))[4]",
    "torch.combinations(ones(a + b))[2]",
    "torch.tril_indices(a, b, -1)[0, 2]",
    "ones(a, 2).repeat_interleave(torch.tensor([b, 2]), 1, output_size=4)",
]
INDEXING = [
    "ones(a, 3, 4)[torch.arange(b)[:, None], :, [0, 3]].view(-1)",
    "ones(a, b)[[[0], [1]]]",
    "ones(a, 3)[True, :, [True, False, True]][..., b - 1]",
    "x = ones(a, 3)\nx[[0, 1]] = ones(1, 1, b)\nx",
    "x = ones(a).half()\nx[ones(b) > 0] = -1e9\nx",
    "ones(a, 3).take(torch.arange(b + 3))",
    "ones(3, a).index_add(0, torch.arange(b), ones(b, 2))",
    "ones(3, a).scatter_reduce(1, torch.arange(b).expand(b, b), ones(2, 4), 'amax')",
    "ones(a, 2).masked_scatter(ones(2, dtype=torch.bool), ones(b, 2))",
    "ones(a)[torch.arange(b).expand_as(torch.empty(2, b))]",
    "F.one_hot(torch.arange(a))[b - 1]",
]


@pytest.mark.parametrize("snippet", CUTS + VIEWS + COPIES + INDEXING)
def test_exact_condition_and_shapes(snippet, tmp_path):
    assert fault_in(snippet, tmp_path) is None


def test_a_view_that_is_not_followed_may_change_its_source(tmp_path):
    source = "x = torch.tensor([1, 2])\nx.as_strided((2,), (0,))[0] = 5\nassert x[0] == 5\n"
    (path := tmp_path / "view.py").write_text(HEADER + source)
    assert report("check", path)["verdict"] == "unknown"
