"""The images that a dataset hands to its transforms."""

from dataclasses import dataclass
from typing import Any

import torch
from image_geometry import Image
from image_search import Site
from image_steps import Step, as_list

from shapeproof import assuming, dim, is_declared, measure

# Channels and side of the torchvision datasets whose images all have one size.
UNIFORM_DATASETS = {
    "CIFAR10": (3, 32),
    "CIFAR100": (3, 32),
    "EMNIST": (1, 28),
    "FashionMNIST": (1, 28),
    "KMNIST": (1, 28),
    "MNIST": (1, 28),
    "QMNIST": (1, 28),
    "STL10": (3, 96),
    "SVHN": (3, 32),
    "USPS": (1, 16),
}
# Those that give a file's own channels. Omniglot converts to grey, and the others to RGB.
UNCONVERTED_DATASETS = ("Caltech101", "Caltech256", "CelebA", "INaturalist", "Kitti", "WIDERFace")
CLASS_FOLDERS = ("Country211", "EuroSAT", "ImageFolder", "ImageNet")
# These do the same to a PIL image in any mode.
INDIFFERENT_TO_MODE = ("CenterCrop", "RandomHorizontalFlip", "RandomResizedCrop", "RandomVerticalFlip", "Resize")


@dataclass
class Source:
    """Two images of independent sizes."""

    images: list[Image]
    # The same with their files' channels, if only code that is not read decides which of the two it is.
    unconverted: list[Image] | None = None
    has_file_channels: bool = False
    doubt: str | None = None


def first_of(steps: list[Step], *names: str) -> str | None:
    found = [step.name for step in steps if step.name in names]
    return found[0] if found else None


def source_kind(steps: list[Step]) -> str:
    """What the dataset must hand to these steps, going by the conversions among them."""
    if first_of(steps, "ToTensor", "PILToTensor", "ToPILImage") in ("ToTensor", "PILToTensor"):
        return "PIL"
    if first_of(steps, "Normalize", "ToDtype", "ConvertImageDtype", "ToPILImage") == "Normalize":
        return "float"
    for step in steps:
        if step.name == "ToImage":
            break
        erases_in_v1 = step.name == "RandomErasing" and not step.v2
        if erases_in_v1 or step.name in ("ToPILImage", "ToDtype", "ConvertImageDtype", "GaussianNoise"):
            return "uint8"
    return "PIL"


def converted_channels(site: Site) -> int | None:
    """What one of torchvision's datasets converts every image to."""
    if site.dataset.has_own_loader or site.dataset.name in ("", *UNCONVERTED_DATASETS):
        return None
    return 1 if site.dataset.name == "Omniglot" else UNIFORM_DATASETS.get(site.dataset.name, (3, 0))[0]


def likely_channels(steps: list[Step]) -> int:
    """RGB, unless Normalize is written for something else."""
    counts = [len(as_list(step.args["mean"])) for step in steps if step.name == "Normalize"]
    if not counts or counts[0] in (0, 1, 3):
        return 3
    assuming(f"the images have {counts[0]} channels, as Normalize has that many means")
    return counts[0]


def mode_property(steps: list[Step]) -> dict[str, str]:
    """What there is to know of a file's mode, going by the first transform that it matters to."""
    first = [step.name for step in steps if step.name not in INDIFFERENT_TO_MODE][:1]
    if first in (["RGB"], ["Grayscale"]):
        return {}
    return {"deep": "deep"} if first in ([], ["ToTensor"]) else {"plain": "plain"}


def read_source(site: Site, steps: list[Step], roots: list[Any]) -> Source:
    """`roots` are the folders of all the config's datasets."""
    dataset = site.dataset
    if dataset.name in UNIFORM_DATASETS and not (is_declared("height[0]") or is_declared("width[0]")):
        bands, side = UNIFORM_DATASETS[dataset.name]
        assuming(f"all images are {side} by {side}, as in {dataset.name}")
        return Source([Image(torch.zeros(bands, side, side), "PIL") for _ in range(2)])

    converted = converted_channels(site)
    sizes = {"height": "height", "width": "width"}
    needs_mode = converted is None and not is_declared("channels[0]")
    files = measure(
        ".".join(site.path[:-1]) or "images",
        "class_folders" if dataset.name in CLASS_FOLDERS else "images",
        dataset.root,
        sizes | {"channels": "channels"} | mode_property(steps) if needs_mode else sizes,
        count=2,
        beside=roots,
    )
    if files is None:
        heights = dim("height", 32, 4096, count=2, about="height of each source image")
        widths = dim("width", 32, 4096, count=2, about="width of each source image")
    else:
        heights, widths = [file.height for file in files], [file.width for file in files]
        if converted is None:
            assuming("the dataset does not apply the images' EXIF rotation")

    def with_channels(channels: list[int]) -> list[Image]:
        shapes = zip(channels, heights, widths, strict=True)
        return [Image(torch.zeros(*shape), source_kind(steps)) for shape in shapes]

    declared = dim("channels", 1, 4, optional=True, count=2, about="channels of each source image")
    if files is None or not needs_mode or files[0].channels is None:
        return Source(
            with_channels([(converted or likely_channels(steps)) if bands is None else bands for bands in declared])
        )
    stored = with_channels([file.channels for file in files])
    source = Source(stored, has_file_channels=True)
    if dataset.has_own_loader:
        source = Source(with_channels([likely_channels(steps)] * 2), stored)
    if files[0].get("deep") == 1 or files[0].get("plain") == 0:
        source.doubt = "some images have a palette, CMYK or other than 8 bits, and the dataset may not convert them"
    return source
