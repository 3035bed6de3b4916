"""Losses, attention and recurrent layers fail at the same sizes, and give the same shapes, as under PyTorch."""

import pytest

from tools.checker import report
from tools.compare.snippets import HEADER, fault_in

IMPORTS = "from torch.nn.utils.rnn import *"
LOSSES = [
    "F.cross_entropy(ones(2, 3, a).transpose(1, 2), torch.full((2, 3), b - 1), reduction='none').view(-1)",
    "nn.BCEWithLogitsLoss(reduction='none', pos_weight=ones(b))(ones(2, a), ones(2, 3))",
    "nn.MSELoss(reduce=False)(ones(a, 1), ones(b, 3))",
    "nn.MultiMarginLoss(weight=ones(3), reduction='none')(ones(2, a), torch.full((b,), 2))",
    "nn.CosineEmbeddingLoss(reduction='none')(ones(a, 2), ones(b, 2), ones(2))",
    "nn.GaussianNLLLoss(reduction='none')(ones(2, 3), ones(2, 3), ones(a, b))",
    "F.ctc_loss(ones(a, b, 5), ones(b, 2).long(), torch.full((b,), 3), torch.full((b,), b), reduction='none')",
    "nn.CTCLoss()(ones(3, 2, 5), ones(5).long(), (3, a), (a, b))",
    "nn.AdaptiveLogSoftmaxWithLoss(8, a + 1, [2])(ones(b, 8), torch.full((b,), 3)).output",
]
ATTENTION = [
    "x = ones(a, b, 4)\nnn.MultiheadAttention(4, 2, add_zero_attn=True)(x, x, x, ones(b, 2) > 1)[1]",
    "x = ones(a, 2, 4)\nnn.MultiheadAttention(4, 2)(x, x, x, None, False, ones(b, b), is_causal=b > 2)[0].view(-1, 4)",
    "nn.TransformerEncoderLayer(4, 2, 8, batch_first=True).eval()(ones(a, b, 4)).view(-1, 4)",
]
RECURRENT = [
    "nn.LSTM(2, 4, 2, bidirectional=True, proj_size=a)(ones(3, b, 2), (ones(4, 2, 3), ones(4, b, 4)))[0].view(-1, 6)",
    "nn.GRU(2, 3, a, batch_first=True)(ones(5, 2), ones(b, 3))[1]",
    "pack_padded_sequence(ones(4, 2, 3), [a, b]).data",
    "packed = pack_padded_sequence(ones(4, 2, 3), [a, b], enforce_sorted=False)\n"
    "pad_packed_sequence(nn.GRU(3, 5)(packed, ones(1, 2, 5))[0], total_length=3)[0]",
    "packed = pack_padded_sequence(ones(b, a).long(), torch.full((b,), a), True, False)\n"
    "packed = packed._replace(data=nn.Embedding(2, 3)(packed.data))\n"
    "x, lengths = pad_packed_sequence(nn.LSTM(3, 2)(packed)[0], True)\n"
    "pad_packed_sequence(pack_padded_sequence(x, lengths, True), True)[0] + ones(b, a, 2)",
    "nn.Embedding(3, 2)(pad_sequence([torch.arange(a), torch.arange(2)], padding_value=b))",
    "pad_sequence([ones(a, 2)] * b + [ones(3, 2)], True).view(-1, 2)",
]


@pytest.mark.parametrize("snippet", LOSSES + ATTENTION + RECURRENT)
def test_the_condition_is_exact(snippet, tmp_path):
    assert fault_in(snippet, tmp_path, IMPORTS) is None


def verdict_of(snippet, folder):
    (path := folder / "snippet.py").write_text(f"{HEADER}{IMPORTS}\n{snippet}\n")
    return report("check", path)["verdict"]


@pytest.mark.parametrize(
    "snippet",
    [
        # Each fails in the backward pass, without gradients, or for some random draws.
        "F.gaussian_nll_loss(ones(a), ones(a), nn.Linear(2, a)(ones(2)))",
        "x = ones(a, b, 4)\nm = nn.MultiheadAttention(4, 2, batch_first=True).eval()\n"
        "with torch.no_grad():\n    m(x, x, x)[0].transpose(0, 1).view(-1, 4)",
        "pack_padded_sequence(ones(4, b), torch.randint(1, 5, (b,)))",
        "pack_padded_sequence(ones(4, b), torch.randint(5, (b,)), enforce_sorted=False)",
    ],
)
def test_what_may_fail_is_unknown(snippet, tmp_path):
    assert verdict_of(snippet, tmp_path) == "unknown"


@pytest.mark.parametrize(
    "lengths", ["torch.empty(b, dtype=torch.long)", "(torch.empty(b, a) != 0).sum(1)", "torch.randint(1, a + 1, (b,))"]
)
def test_lengths_that_data_decides(lengths, tmp_path):
    snippet = (
        f"packed = pack_padded_sequence(ones(b, a, 3), {lengths}, True, False)\n"
        "packed, (state, _) = nn.LSTM(3, 5)(packed)\n"
        "assert (pad_packed_sequence(packed, True, total_length=a)[0] + state[0, :, None]).shape == (b, a, 5)"
    )
    assert verdict_of(snippet, tmp_path) == "proved"
