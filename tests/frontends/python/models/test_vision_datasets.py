"""torchvision's datasets: known by name, over a folder that is there, and over one that is absent."""

from pathlib import Path

import pytest
import torchvision
from PIL import Image

from tests.support.statements import disagreements, real_verdicts, reports, twins

SITE = ("--python-path", str(Path(torchvision.__file__).parent.parent))
HEADER = """import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader, Subset
from torchvision import datasets as D, transforms as T
torch.ones(1) @ torch.ones(1)
def train(dataset, features, classes, **options):
    for images, labels in DataLoader(dataset, 16, **options):
        F.cross_entropy(images.flatten(1) @ torch.ones(features, classes), labels)
small = T.Compose([T.Resize(8), T.CenterCrop(8), T.ToTensor()])
"""
# The figures that each dataset's authors publish.
KNOWN = {
    "MNIST('data', download=True)": (60000, "L", (28, 28)),
    "FashionMNIST('data', train=False)": (10000, "L", (28, 28)),
    "EMNIST('data', 'letters')": (124800, "L", (28, 28)),
    "USPS('data')": (7291, "L", (16, 16)),
    "CIFAR100('data', False, download=True)": (10000, "RGB", (32, 32)),
    "SVHN('data', split='test')": (26032, "RGB", (32, 32)),
    "STL10('data', split='train+unlabeled')": (105000, "RGB", (96, 96)),
    "CelebA('data', 'valid', download=True)": (19867, "RGB", (178, 218)),
    "EuroSAT('data')": (27000, "RGB", (64, 64)),
    "ImageNet('data', split='val')": (50000, "RGB", None),
    "Food101('data', download=True)": (75750, "RGB", None),
    "Flowers102('data', 'test')": (6149, "RGB", None),
    "DTD('data')": (1880, "RGB", None),
    "OxfordIIITPet('data')": (3680, "RGB", None),
}


def test_standard_datasets_are_known_by_name(tmp_path):
    claims = [
        f"d = D.{call}\nimage = d[1][0]\nassert (len(d), image.mode, {'image.size' if size else None}) == "
        f"{(length, mode, size)}"
        for call, (length, mode, size) in KNOWN.items()
    ]
    assert disagreements(HEADER, dict.fromkeys(claims, "proved"), tmp_path, *SITE) == {}
    assert not (tmp_path / "data").exists()


def test_mistakes_with_standard_datasets(tmp_path):
    samples = [
        "train(D.MNIST('data', transform=T.ToTensor()), 784, {10|9})",
        "train(D.CIFAR100('data', transform=T.ToTensor()), 3072, {100|10}, shuffle=True, num_workers=2)",
        "train(D.EMNIST('data', 'letters', transform=T.ToTensor()), 784, {27|10})",
        "train(D.SVHN('data', transform=T.ToTensor()), {3072|1024}, 10)",
        "train(D.ImageNet('data', transform=small), 192, {1000|100})",
        "train(D.FakeData(50, (1, 4, 4), 3, T.ToTensor()), 16, {3|2})",
        "D.SVHN('data', split='{test|val}')",
        "D.CIFAR10('data', {train|split}=True)",
        "D.SVHN('data').{labels|targets}",
        "class Own(D.CIFAR10):\n    def __getitem__(self, i):\n"
        "        return torch.from_numpy(self.data[i]).float(), self.targets[i]\ntrain(Own('data'), {3072|1024}, 10)",
    ]
    assert disagreements(HEADER, twins(samples), tmp_path, *SITE) == {}


def test_labels_that_the_program_picks_or_changes_are_no_error(tmp_path):
    mnist, cifar = [f"d = D.{name}('data', transform=small)\n" for name in ("MNIST", "CIFAR10")]
    statements = [
        f"{mnist}d.targets[d.targets > 4] = 0\ntrain(d, 64, 5)",
        f"{mnist}kept = d.targets < 5\nd.data, d.targets = d.data[kept], d.targets[kept]\ntrain(d, 64, 5)",
        f"{cifar}train(Subset(d, [i for i, label in enumerate(d.targets) if label < 5]), 192, 5)",
        f"{cifar}d.targets = [label if label < 5 else 0 for label in d.targets]\ntrain(d, 192, 5)",
        f"{mnist}assert d[0][1] == 5",
        "class Own(D.CIFAR10):\n    train_list = [['mine', '0']]\nassert len(Own('data')) == 7",
    ]
    found = reports(HEADER, statements, tmp_path, *SITE)
    assert [text for text in statements if found[text]["verdict"] == "breaks"] == []


@pytest.mark.parametrize("per_class", [3, 40])
def test_a_folder_that_is_there_gives_its_sizes(per_class, tmp_path, monkeypatch):
    for name in ("b", "a/inner", "c"):
        (tmp_path / "photos" / name).mkdir(parents=True)
        for number in range(per_class):
            size = (9, 30) if (name, number) == ("c", 2) else (20, 20)
            Image.new("L" if number else "RGB", size).save(tmp_path / "photos" / name / f"{number}.PNG")
    (tmp_path / "photos/b/notes.txt").write_text("no image")
    cropped = "D.ImageFolder('photos', T.Compose([T.RandomCrop({9|10}), small]))"
    expected = twins(
        [
            "train(D.ImageFolder('photos', small), 192, {3|2}, shuffle=True)",
            f"train({cropped}, 192, 3)",
            "train(D.ImageFolder('photos', T.Compose([T.Resize({(8, 8)|8}), T.ToTensor()])), 192, 3)",
            "d = D.ImageFolder('photos')\n"
            f"assert (len(d), d.classes[0], d.targets[0]) == ({3 * per_class}, 'a', {{0|1}})",
            "assert D.ImageFolder('photos').samples[0] == ('photos/a/inner/{0|1}.PNG', 0)",
        ]
    )
    monkeypatch.chdir(tmp_path)
    assert real_verdicts(HEADER, list(expected)) == expected
    assert disagreements(HEADER, expected, tmp_path, *SITE) == {}


def test_augmentations_keep_an_images_form(tmp_path):
    header = f"{HEADER}from PIL import Image\nfrom torchvision.transforms import v2\n"
    claims = [
        f"assert {version}.{name}()({image}).{form}"
        for version in ("T", "v2")
        for name in ("AutoAugment", "RandAugment", "TrivialAugmentWide", "AugMix")
        for image, form in [
            ("Image.new('L', (9, 7))", "size == (9, 7)"),
            ("torch.zeros(3, 7, 9, dtype=torch.uint8)", "shape == (3, 7, 9)"),
        ]
    ]
    expected = dict.fromkeys(["\n".join(claims)], "proved")
    assert real_verdicts(header, list(expected)) == expected
    assert disagreements(header, expected, tmp_path, *SITE) == {}
