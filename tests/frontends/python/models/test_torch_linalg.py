"""Products, factorizations, norms and Fourier transforms, over symbolic sizes and against real PyTorch."""

import pytest

from tools.checker import report
from tools.compare.snippets import HEADER, fault_in

PRODUCTS = [
    "torch.addmm(ones(a), ones(2, 3), ones(3, b))",
    "torch.tensordot(ones(2, a), ones(b, 3), 1) + torch.kron(ones(1, 3), ones(2, 1))",
    "torch.cross(ones(a, 3), ones(b, 3))",
    "torch.linalg.multi_dot([ones(a), ones(b, 2), ones(2, a)])",
    "ones(7)[torch.outer(torch.arange(a), torch.arange(b))]",
    "torch.einsum('i,j->ij', torch.arange(a), ones(b))",
    "torch.einsum(['ij->ji', 'ij->ii', 'ij->k', 'i->j,i'][a - 1], ones(2, b))",
    "x = ones(a, b)\nx += torch.einsum('ij,jk->ik', x, ones(b, 2))\nx",
]
FACTORIZATIONS = [
    "u, s, vh = torch.linalg.svd(torch.rand(a, b), full_matrices=False)\nu * s @ vh",
    "torch.linalg.qr(torch.rand(a, b)).R.inverse()",
    "torch.linalg.solve(torch.eye(3).expand(a, 3, 3), ones(b, 3))",
    "torch.linalg.lu_solve(*torch.linalg.lu_factor(torch.eye(a)), ones(b, 2))",
    "torch.linalg.lstsq(torch.rand(a, 2), ones(b, 3)).solution",
    "torch.pca_lowrank(torch.rand(a, b), q=2)[2]",
]
NORMS = [
    "ones(a - 1, b).norm(float('inf'), 0)",
    "torch.linalg.matrix_norm(ones(a - 1, b - 1), -1)",
    "F.pdist(ones(a, b))[2]",
    "ones(2, b).renorm(a - 2, 0, 1.0)",
]
TRANSFORMS = [
    "torch.fft.irfft2(torch.fft.rfft2(ones(a, b))) + ones(a, b)",
    "torch.stft(ones(a + 2), 8, b, window=ones(8), return_complex=True)",
    "torch.istft(ones(5, a, dtype=torch.complex64), 8, b, 3)",
    "torch.istft(ones(5, a, dtype=torch.complex64), 8, 2, 4, length=3 * b)",
]


@pytest.mark.parametrize("snippet", PRODUCTS + FACTORIZATIONS + NORMS + TRANSFORMS)
def test_exact_condition_and_shapes(snippet, tmp_path):
    assert fault_in(snippet, tmp_path) is None


@pytest.mark.parametrize(
    "line",
    [
        "assert torch.linalg.lstsq(ones(4, 2), ones(4, 3)).residuals.shape == (0,)",
        "ones(a, b).long() @ ones(b).long()",
        "torch.linalg.lu_factor(ones(2, 2), pivot=False)",
    ],
)
def test_what_depends_on_the_device_is_unknown(line, tmp_path):
    (path := tmp_path / "device.py").write_text(HEADER + line)
    assert report("check", path)["verdict"] == "unknown"
