"""torchvision's transforms run from their source, and give the shapes that they really give."""

from pathlib import Path

import pytest
import torch
import torchvision

from tests.support.statements import disagreements, reports, twins

SITE = ("--python-path", str(Path(torchvision.__file__).parent.parent))
HEADER = """import torch
from PIL import Image
from torchvision.transforms import v2
from torchvision import transforms as v1
T = {version}
photo, pixels = Image.new('RGB', (50, 40)), torch.rand(3, 40, 50)
def seen(x):
    return (x.mode, x.size) if isinstance(x, Image.Image) else (x.dtype, tuple(x.shape))
assert seen(photo)
"""
OF_BOTH = [
    "Resize(24)",
    "CenterCrop(45)",
    "Pad((1, 2), padding_mode='reflect')",
    "RandomCrop(44, padding=4)",
    "RandomCrop(45, pad_if_needed=True)",
    "RandomResizedCrop(16)",
    "RandomHorizontalFlip()",
    "RandomApply([T.ColorJitter(0.4, 0.4, 0.4, 0.5)], 0.8)",
    "RandomAffine(10, (0.1, 0.1), (0.9, 1.1), 5)",
    "RandomRotation(10)",
    "RandomPerspective()",
    "RandomGrayscale()",
    "GaussianBlur(3)",
    "RandomChoice([T.Resize((9, 9)), T.CenterCrop(9)])",
    "RandomSolarize(0.5)",
]
CALLS = [
    *[f"T.{transform}({image})" for transform in OF_BOTH for image in ("photo", "pixels")],
    "T.Compose([T.Grayscale(), T.ToTensor(), T.Normalize([0.5], [0.5]), T.RandomErasing()])(photo)",
    "T.ToPILImage()(pixels)",
    "T.Compose([v2.ToImage(), T.CenterCrop(8), v2.ToDtype(torch.float32, scale=True)])(photo)",
]
MISTAKES = [
    "T.RandomCrop({40|41})(photo)",
    "T.Normalize([0.5] * 3, [0.5] * 3)(T.ToTensor()(photo.convert('{RGB|RGBA}')))",
    "T.RandomPosterize(4, p=0.1)(pixels{.byte()|.int()})",
    "torch.stack([T.RandomApply([T.Grayscale({3|1})], 0.2)(pixels), pixels])",
]
pytestmark = pytest.mark.filterwarnings("ignore:The transform `ToTensor")


def real_outcomes(header, text):
    """Over a few seeds, each `result`, or None where it raises."""
    outcomes = set()
    for seed in range(20):
        torch.manual_seed(seed)
        try:
            exec(f"{header}result = seen({text})", variables := {})
            outcomes.add(variables["result"])
        except (RuntimeError, TypeError, ValueError):
            outcomes.add(None)
    return outcomes


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_the_results_are_the_real_ones(version, tmp_path):
    header = HEADER.format(version=version)
    claims = []
    for call in CALLS:
        exec(f"{header}result = seen({call})", variables := {})
        claims.append(f"assert seen({call}) == {variables['result']}")
    (found,) = reports(header, ["\n".join(claims)], tmp_path, *SITE).values()
    assert found["verdict"] == "proved", [(one["location"]["line"], one["message"]) for one in found["diagnostics"]]


def test_what_fails_for_some_draw_breaks(tmp_path):
    header, expected = HEADER.format(version="v1"), twins(MISTAKES)
    assert {text: "breaks" if None in real_outcomes(header, text) else "proved" for text in expected} == expected
    assert disagreements(header, expected, tmp_path, *SITE) == {}
