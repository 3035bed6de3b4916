"""Absent data gives dims. A healthy program stays green, and one that no data can save has an error."""

from pathlib import Path

import torchvision

from tests.support.statements import reports
from tools.checker import evaluate, report

SITE = ("--python-path", str(Path(torchvision.__file__).parent.parent))
HEADER = """import glob, os, random
from pathlib import Path
import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch.utils.data import DataLoader, random_split
from torchvision import datasets as D, transforms as T
torch.ones(1) @ torch.ones(1)
square = T.Compose([T.Resize(10), T.RandomCrop(8), T.ToTensor()])
class Photos:
    def __init__(self, files, transform=square):
        self.files, self.transform = files, transform
    def __len__(self):
        return len(self.files)
    def __getitem__(self, index):
        return self.transform(Image.open(self.files[index]).convert('RGB'))
def train(dataset, features=192):
    for images in DataLoader(dataset, 16, shuffle=True, drop_last=True):
        images.flatten(1) @ torch.ones(features, 2)
"""
LISTINGS = [
    "sorted(glob.glob('data/a/*.png')) + glob.glob('data/b/*.*')",
    "[os.path.join('data/a', name) for name in os.listdir('data/a') if name.lower().endswith(('.png', '.jpg'))]",
    "[path for ending in ('jpg', 'png') for path in Path('data/a').glob(f'**/*.{ending}')]",
    "[f'{top}/{name}' for top, _, names in os.walk('data/a') for name in names if not name.startswith('.')]",
    "[Path('masks') / (p.stem + '.png') for p in sorted(Path('a').iterdir()) if p.suffix in {'.png'} and p.is_file()]",
    "list(filter(lambda name: name.split('.')[-1] == 'png', glob.glob('data/a/*.*')))",
]


def outcomes(statements, folder, *options):
    """For each, its verdict, or the worst severity if it breaks."""

    def outcome(found):
        severities = {diagnostic["severity"] for diagnostic in found["diagnostics"]}
        return found["verdict"] if found["verdict"] != "breaks" else "error" if "error" in severities else "warning"

    return {text: outcome(found) for text, found in reports(HEADER, list(statements), folder, *SITE, *options).items()}


def test_the_usual_ways_to_list_a_folder_are_followed(tmp_path):
    expected = {f"train(Photos({files}))": "proved" for files in LISTINGS}
    expected[f"train(Photos({LISTINGS[1]}), 64)"] = "error"
    assert outcomes(expected, tmp_path) == expected


def test_what_some_data_avoids_is_no_error(tmp_path):
    photos = "glob.glob('data/a/*.jpg')"
    expected = {
        f"train(Photos({photos}, T.Compose([T.Resize(8), T.ToTensor()])))": "warning",
        f"train(Photos({photos}, T.ToTensor()), 3 * 28 * 28)": "warning",
        f"train(random_split(Photos({photos}), [20, 5])[0])": "warning",
        f"files = {photos}\nrandom.shuffle(files)\ntrain(Photos(files[: int(0.9 * len(files))]))": "proved",
        "np.fromfile('data/rows.bin', np.uint8).reshape(-1, 784)": "warning",
        "assert not glob.glob('results/*')": "unknown",
        "train(Photos([name for name in os.listdir('a') if not name.endswith('.npy')]))": "unknown",
        "os.listdir('a')[0].split('_')[1]": "unknown",
    }
    assert outcomes(expected, tmp_path) == expected


def test_class_folders_have_a_number_of_classes(tmp_path):
    (tmp_path / "val").mkdir()
    (tmp_path / "val/.gitkeep").touch()
    program = """folders = [D.ImageFolder(name, square) for name in ('train', 'val')]
for images, labels in DataLoader(folders[1], 16):
    F.cross_entropy(images.flatten(1) @ torch.ones(192, {}), labels)"""
    expected = {program.format("len(folders[0].classes)"): "proved", program.format(10): "warning"}
    assert outcomes(expected, tmp_path) == expected
    declared = ("--dim=data.classes=11", "--dim=val.files=100")
    assert outcomes([program.format(10)], tmp_path, *declared) == {program.format(10): "error"}


def test_declared_sizes_are_held_to(tmp_path):
    path = tmp_path / "main.py"
    path.write_text(
        f"{HEADER}for images in DataLoader(Photos(glob.glob('data/train/*.jpg')), 4):\n"
        "    torch.nn.BatchNorm1d(192)(images.flatten(1))"
    )
    condition = report("explain", path, {"train.files": (1, 20)}, *SITE)["works_when"]
    assert [count for count in range(1, 21) if not evaluate(condition, {"train_files": count})] == [1, 5, 9, 13, 17]


def test_windows_are_drawn_from_a_file_of_tokens(tmp_path):
    def windows(margin):
        return (
            "ids = np.memmap('train.bin', dtype=np.uint16, mode='r')\n"
            f"starts = torch.randint(len(ids) - {margin}, (4,))\n"
            "torch.stack([torch.from_numpy(ids[i + 1 : i + 9].astype(np.int64)) for i in starts]).view(4, 8)"
        )

    found = outcomes([windows(8), windows(2)], tmp_path)
    assert found[windows(8)] == "proved"
    assert found[windows(2)] != "proved"
    assert outcomes([windows(8)], tmp_path, "--dim", "train.length=8") == {windows(8): "error"}
