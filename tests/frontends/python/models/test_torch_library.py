"""Each snippet has the same failures, shapes and types here as under the real PyTorch, einops and NumPy."""

import pytest

from tools.checker import report
from tools.compare.snippets import HEADER, fault_in

LAYERS = [
    "nn.Conv2d(2, 4, (2, 3), padding='same', padding_mode='reflect', dtype=torch.float64)(ones(1, 2, a, b).double())",
    "c = nn.Conv3d(2, 4, 2, device='cpu')\nc._conv_forward(ones(2, a, b, c.out_channels), c.weight[:3], None)",
    "nn.ConvTranspose1d(2, 3, 3, 2)(ones(1, 2, a), output_size=[b + 2])",
    "m = nn.BatchNorm2d(2)\nassert isinstance(m, nn.modules.batchnorm._BatchNorm)\nm(ones(a, 2, b, 1))",
    "m = nn.BatchNorm1d(2, track_running_stats=False).eval()\nassert m.num_batches_tracked is None\nm(ones(a, b))",
    "nn.InstanceNorm2d(2, affine=True)(ones(a, b, 1)) + nn.SyncBatchNorm(1).eval()(ones(1, 1))",
    "nn.RMSNorm(2)(ones(a, b)) + nn.PReLU(2)(ones(a, b))",
    "nn.Sequential(nn.Dropout2d(0.1), nn.Hardswish(True), nn.GELU('tanh'), nn.Softsign(), nn.ELU())(ones(a, b, 1, 2))",
    "nn.Sequential(nn.Threshold(0, 1), nn.LocalResponseNorm(2), nn.Softmax(1), nn.Hardtanh())(ones(a, b, 2))",
    "nn.Sequential(nn.ZeroPad2d(1), nn.PixelUnshuffle(2), nn.ChannelShuffle(2))(ones(1, 1, a, b))",
    "nn.Fold((3, b), 2, padding=1, stride=2)(nn.Unfold(2, padding=1, stride=2)(ones(2, 3, a, 2)))",
    "nn.MaxPool2d(2, return_indices=True)(ones(1, a, b))[1] + nn.AvgPool2d(2, divisor_override=3)(ones(1, a, b))",
    "nn.Upsample(scale_factor=0.6, mode='bicubic', recompute_scale_factor=True)(ones(1, 1, a, b))",
    "nn.UpsamplingBilinear2d(scale_factor=2)(ones(1, 1, a, b))",
    "F.grid_sample(ones(a, 3, 2, 2), F.affine_grid(ones(b, 2, 3), (b, 3, 4, 5), False), align_corners=False)",
    "F.cosine_similarity(ones(a, 2), ones(b, 2)) + nn.HuberLoss()(ones(a), ones(a)) + nn.L1Loss()(ones(a), ones(a))",
    "nn.CrossEntropyLoss()(ones(a, 3), torch.full((b,), 1)) + nn.BCEWithLogitsLoss()(ones(a), ones(a))",
    "try:\n    m = nn.GELU(inplace=True)\nexcept TypeError:\n    m = nn.Linear(2, 3)\nm(ones(a))",
    "cache = {str(ones(1).device): ones(a)}\ncache[str(ones(b).device)][len(str(torch.device('cuda', 1))) - 4]",
    "from torch.nn.modules.utils import _pair\nones(_pair(a) + _pair([1, b]))",
    "m = nn.utils.weight_norm(nn.Conv1d(2, a, 1))\ng = m.weight_g + 0\nnn.utils.remove_weight_norm(m)(ones(b, 3))",
    "m = nn.utils.spectral_norm(nn.ConvTranspose1d(2, a, 3))\nv = m.weight_v + 0\nm(ones(b, 3))",
    "nn.utils.parametrizations.weight_norm(nn.Linear(2, a))(ones(b))",
    "ones(nn.init._calculate_fan_in_and_fan_out(nn.init.kaiming_normal_(torch.empty(a, b, 2), mode='fan_out')))",
]
ATTENTION = [
    "nn.MultiheadAttention(4, a)(ones(2, b, 4), ones(3, 2, 4), ones(3, 2, 4))[1]",
    "x = ones(2, a, 4)\nnn.MultiheadAttention(4, 2, batch_first=True)(x, x, x, attn_mask=ones(b, b))[0]",
    "x = ones(3, 4)\n"
    "nn.MultiheadAttention(4, 2, add_bias_kv=True)(x, x, x, ones(a) > 1, True, ones(b, 3, 3) > 1, False)[1]",
    "nn.MultiheadAttention(4, 2, kdim=2, vdim=3)(ones(2, 1, 4), ones(a, 1, b), ones(2, 1, 3))[0]",
    "layer = nn.TransformerEncoderLayer(4, 2, 8, batch_first=True, norm_first=True)\n"
    "nn.TransformerEncoder(layer, 2).eval()(ones(2, a, 4), src_key_padding_mask=ones(2, b) > 1)",
    "m = nn.Transformer(4, 2, 1, 1, 8)\nm(ones(3, 2, 4), ones(a, b, 4), tgt_mask=m.generate_square_subsequent_mask(3))",
    "F.scaled_dot_product_attention(ones(1, a, 2, 3), ones(1, b, 5, 3), ones(1, b, 5, 2), enable_gqa=True)",
]
RECURRENT = [
    "nn.RNN(2, 3, 2, 'relu', bidirectional=True)(ones(3, a, b), ones(4, 2, 3))[0]",
    "nn.LSTMCell(2, 3)(ones(a, 2), (ones(2, b), ones(2, 3)))[1]",
    "nn.GRUCell(2, 3)(ones(a), ones(b)) + nn.RNNCell(2, 3)(ones(a))",
    "from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence\n"
    "packed = pack_padded_sequence(ones(2, 4, 3), torch.tensor([a, b - 1]).numpy(), batch_first=True)\n"
    "pad_packed_sequence(nn.LSTM(3, 5, batch_first=True)(packed)[0], batch_first=True)[0]",
    "nn.utils.rnn.pad_sequence([ones(a, 2), ones(2, b)], batch_first=True)",
]
TENSORS = [
    "torch.stack(torch.meshgrid(torch.arange(a), torch.arange(b), torch.arange(2), indexing='xy'))",
    "ones(a, b, 2, 3).movedim((0, -1), (2, 0)).swapaxes(0, 1).permute(dims=(3, 2, 1, 0)).flip(dims=[0])",
    "x, y, z = ones(a + b).tensor_split(3)\ntorch.tensor_split(ones(a, b), indices=[1, 3], dim=1)[1]",
    "torch.vstack([torch.hstack([ones(a), ones(())]), ones(2, b)])",
    "torch.diff(ones(a), prepend=ones(1)) + ones(b, 3).diag(1)",
    "torch.addcmul(ones(a), ones(b), ones(2, 1)).lerp(ones(1), 0.5)",
    "torch.baddbmm(ones(a, 1), ones(2, 3, b), ones(2, 2, 4))",
    "torch.var_mean(ones(a, b), dim=1, unbiased=False, keepdim=True)[1] + torch.cdist(ones(1, a), ones(3, b))",
    "torch.multinomial(ones(2, a), b)",
    "ones(3, a).index_add_(0, torch.arange(b), ones(b, 2))",
    "torch.linalg.vector_norm(ones(a, b), dim=-1, keepdim=True).add_(ones(b, 1), alpha=2).erfinv_().ge_(0)",
    "x = torch.fft.rfft(ones(a, b))\ny = torch.fft.rfft2(ones(a, b))\ntorch.fft.irfft(x)",
    "torch.div(torch.arange(start=1, end=a + 1), 2, rounding_mode='trunc').type(torch.FloatTensor).new(a, b)",
    "ones(a)[torch.LongTensor([[0, 2]])].new_tensor([[1, b]]).masked_fill(ones(2) > 0, torch.finfo(torch.float16).min)",
    "ones(torch.iinfo(torch.int8).max, torch.finfo().bits, dtype=torch.promote_types(torch.int32, torch.float16))",
    "torch.arange(a).sqrt_() if a > b else torch.arange(a).neg_()",
]
VALUES = [
    "loss = ones(a, b).squeeze()\nprint(f'{loss} {loss:.3f}')\nloss",
    "rates = [x.item() for x in torch.linspace(0, 0.2, 12)]\nones(len([p for p in rates if p > 0]), a)",
    "rates = [x.tolist() for x in torch.linspace(0, 0.3, 80).split([3, 77])]\nones(int(rates[1][-2] * 100), a)",
    "steps = torch.round(torch.log((torch.arange(13) * 36.44 + 24) / 24) / 0.912)\n"
    "widths = (torch.round(torch.divide(24 * torch.pow(2.49, steps), 8)) * 8).int()\n"
    "sizes, counts = torch.unique(widths, return_counts=True)\nones(sizes.tolist()[:2] + counts.tolist())",
    "x = torch.arange(4)[:, None] * 2.0 - torch.arange(2) * 1.0\nx += 1.0\n"
    "ones(a + 5, len(torch.unique(x)), int(x.max().item()))[x.long()]",
    "ones(a + 8)[(torch.arange(3)[:, None] * 2.0 - (torch.arange(6)[None, :] + (1.0 - 6)) * 1.0).long()]",
    *[
        f"n = {n}\ngrid = torch.stack(torch.meshgrid(torch.arange(n), torch.arange(n), indexing='ij')).flatten(1)\n"
        "offsets = (grid[:, :, None] - grid[:, None, :]).permute(1, 2, 0).contiguous()\n"
        "offsets[:, :, 0] += n - 1\noffsets[:, :, 1] += n - 1\noffsets[:, :, 0] *= 2 * n - 1\n"
        "ones((2 * n - 1) ** 2, a)[offsets.sum(-1).flatten()].view(n * n, n * n, -1)"
        for n in (2, 4, 7, 12)
    ],
    "x = torch.full((2, 2), 0)\nx[0] = a\nx[..., 1] += b\nones(6)[x]",
    "ones(4)[(torch.arange(a) - torch.arange(b)[:, None]).abs()]",
]
VIEWS = [
    "ones(a, 3, b, 2).permute(0, 2, 3, 1).view(a, -1, 3)",
    "(ones(a, 3, b, 2).flatten(2).transpose(1, 2) + ones(1, 1, 3)).transpose(1, 2).view(-1)",
    "nn.Conv2d(3, 4, 1)(ones(a, b, 2, 3).permute(0, 3, 1, 2)).relu().view(a, 4, -1)",
    "ones(a, b, 6).chunk(3, -1)[1].view(-1, 2)",
    "F.gelu(ones(a, b, 6)[..., ::2]).view(-1)",
    "(ones(a, b, 2, 2) + ones(b, 2, 2).transpose(1, 2)).view(-1, 4)",
    "ones(a, 2, b, 3).transpose(1, 2).reshape(a, b, 6).view(-1, 6)",
]
EINOPS = [
    "rearrange(ones(2, a, b), 'b (h p) w -> b h (w p) 1', p=2)",
    "rearrange([ones(a, 2, b)] * 2, 'n ... () -> (...) n')",
    "repeat(ones(a, b), 'h w -> (2 h) w c', c=3, w=2)",
    "reduce(ones(a, b, 4), '... (w 2) c -> ... w', 'max')",
    "rearrange(ones(a, b), 'h w c -> h w c' if a > 2 else 'h w -> h' if b > 2 else 'h w -> w h')",
    "einsum(ones(2, a), ones(b, 3), 'row inner, inner column -> column row')",
    "x, shapes = pack([ones(a, 2, 3), ones(b, 3), ones(2, 2, 2, 3)], 'b * c')\nunpack(x, shapes, 'b * c')[2]",
    "unpack(ones(2, a), [(b,), ()], 'b *')[0]",
    "ones([*parse_shape(ones(a, b, 2, 3), 'h 2 ... _ c').values()])",
    "nn.Sequential(Rearrange('(h p) w -> h p w', p=2), Reduce('h p w -> p', 'mean'))(ones(a, b))",
]
NUMPY = [
    "ones(np.prod([a, b]), int(np.ceil(a / 3)), int(np.sqrt(16) * np.pi), int(np.log2(8)))",
    "steps = np.round(np.log((np.arange(13) * 36.44 + 24) / 24) / np.log(2.49))\n"
    "widths = np.round(np.divide(24 * np.power(2.49, steps), 8)) * 8\n"
    "sizes, counts = np.unique(widths.astype(int), return_counts=True)\nones(sizes.tolist()[:2] + counts.tolist())",
    "ones(np.cumsum([a, b, 1])[1:].tolist() + [int(x) for x in np.linspace(1, 4, 3)])",
    "ones(4)[torch.from_numpy(np.array([a, b]) + 1)]",
]


@pytest.mark.parametrize("snippet", LAYERS + ATTENTION + RECURRENT + TENSORS + VALUES + VIEWS)
def test_torch(snippet, tmp_path):
    assert fault_in(snippet, tmp_path) is None


@pytest.mark.parametrize(
    "mistake",
    [
        "torch.sqrt(b)",
        "torch.mean([1.0, 2.0])",
        "torch.eq(1, ones(b))",
        "torch.maximum(ones(b), 0.5)",
        "torch.stack([b, 2])",
        "torch.full(b, 1.0)",
        "torch.randint(3, b)",
        "ones(b).long().requires_grad_()",
        "nn.CrossEntropyLoss(ones(b, 3), ones(b).long())",
        "nn.MSELoss(ones(b), ones(1))",
        "nn.ReLU().train('no')",
        "torch.optim.Adam([ones(b)], '1e-4')",
        "torch.optim.SGD([ones(b)], weight_decay='0')",
    ],
)
def test_arguments_of_the_wrong_type(mistake, tmp_path):
    assert fault_in(f"if a > 2:\n    {mistake}\ntorch.pow(2, ones(a)) + torch.sub(1, ones(a))", tmp_path) is None


@pytest.mark.parametrize("snippet", EINOPS)
def test_einops(snippet, tmp_path):
    imports = "from einops import einsum, pack, parse_shape, rearrange, reduce, repeat, unpack\n"
    assert fault_in(snippet, tmp_path, imports + "from einops.layers.torch import Rearrange, Reduce") is None


def test_omegaconf(tmp_path):
    snippet = "c = OmegaConf.create({'sizes': [2, 3]})\nc.more = {'size': 3}\nones(a) + ones(c.sizes[1], c.more.size)"
    assert fault_in(snippet, tmp_path, "from omegaconf import OmegaConf") is None


@pytest.mark.parametrize("snippet", NUMPY)
def test_numpy(snippet, tmp_path):
    assert fault_in(snippet, tmp_path, "import numpy as np") is None


@pytest.mark.parametrize(
    "snippet",
    [
        "nn.Conv2d(3, 4, 1)(ones(a, b, 2, 3).permute(0, 3, 1, 2)).view(a, -1)",
        "ones(2, 2, 3, b).transpose(1, 2).reshape(2, 3, -1).view(2, -1)",
        "x = torch.linspace(0, 1, 3)\nx[1:].zero_()\nassert x[2].item() > 0",
        "x = nn.init.normal_(torch.linspace(0, 1, 3))\nassert x[2].item() > 0",
        "ones(3)[(torch.linspace(0, 1, 11) * 10).long()[3]]",
    ],
)
def test_what_may_fail_is_unknown(snippet, tmp_path):
    (path := tmp_path / "snippet.py").write_text(f"{HEADER}{snippet}\n")
    assert report("check", path)["verdict"] == "unknown"
