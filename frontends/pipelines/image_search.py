"""Finds the transform lists in a config, and the batch size that applies to each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from image_steps import STYLES, class_key, class_name, class_path, from_text, is_transform

from shapeproof import is_known

Path = tuple[str, ...]

SPLITS = {
    "train": ["train"],
    "training": ["train"],
    "val": ["val"],
    "valid": ["val"],
    "validation": ["val"],
    "test": ["test"],
    "predict": ["predict"],
    "eval": ["val", "test"],
}


@dataclass
class Dataset:
    """What a transform is passed to."""

    name: str = ""  # of one of torchvision's datasets
    root: Any = None  # the folder of an ImageFolder
    has_own_loader: bool = False  # code that is not read opens the images


@dataclass
class Site:
    """A transform, or a list of them."""

    path: Path
    node: Any
    dataset: Dataset


@dataclass
class Loader:
    path: Path
    batch_size: Any  # None if the config leaves it open
    own_collate: bool


def children(node: Any) -> list[tuple[str, Any]]:
    if isinstance(node, dict):
        return [(str(key), value) for key, value in node.items()]
    return [(str(index), value) for index, value in enumerate(node)] if isinstance(node, list) else []


def read_dataset(node: Any) -> Dataset:
    holder = STYLES[class_key(node) or "_target_"]
    arguments = node if holder is None else node.get(holder)
    if not class_path(node).startswith("torchvision.datasets."):
        return Dataset(has_own_loader=True)
    if not is_known(arguments) or not isinstance(arguments, dict):
        return Dataset(class_name(node))
    has_own_loader = "loader" in arguments
    picks_own_files = "is_valid_file" in arguments or "allow_empty" in arguments
    has_plain_root = class_name(node) == "ImageFolder" and not (has_own_loader or picks_own_files)
    return Dataset(class_name(node), arguments.get("root") if has_plain_root else None, has_own_loader)


def find_sites(node: Any, path: Path, dataset: Dataset) -> Iterator[Site]:
    if not is_known(node):
        return
    if is_transform(node) or (isinstance(node, list) and any(is_transform(entry) for entry in node)):
        if not class_path(node).startswith("torchvision.transforms.InterpolationMode"):
            yield Site(path, node, dataset)
        return
    if class_key(node):
        dataset = read_dataset(node)
    for key, child in children(node):
        yield from find_sites(
            child, (*path, key), Dataset(has_own_loader=True) if key == "target_transform" else dataset
        )


def find_loaders(node: Any, path: Path = ()) -> Iterator[Loader]:
    for key, child in children(node):
        size = from_text(child) if is_known(child) else None
        if isinstance(size, (dict, list)):
            yield from find_loaders(size, (*path, key))
        elif is_batch_size((*path, key)) and not isinstance(size, bool):
            collate = node.get("collate_fn") if isinstance(node, dict) else None
            own_collate = not is_known(collate) or (collate is not None and class_name(collate) != "default_collate")
            yield Loader((*path, key), size if isinstance(size, int) else None, own_collate)


def is_batch_size(path: Path) -> bool:
    """True for `batch_size` and `val_batch_size`, and for `batch_size.train` too."""
    key = path[-2] if len(path) > 1 and path[-1] in SPLITS else path[-1]
    letters = key.lower().replace("_", "")
    return "batchsize" in letters and "autoscale" not in letters


def splits_of(path: Path) -> list[str]:
    """The splits that the innermost key to name any is about."""
    for key in reversed(path):
        named = [split for word in key.lower().split("_") for split in SPLITS.get(word, [])]
        if named:
            return named
    return []


def nearest_loader(path: Path, loaders: list[Loader]) -> Loader | None:
    """The one that shares most of `path`, leaving out those for another split."""
    own = splits_of(path)

    def same_split(loader: Loader) -> bool:
        return any(split in own for split in splits_of(loader.path))

    def closeness(loader: Loader) -> tuple[int, bool, int, bool]:
        shared = 0
        while shared < min(len(path), len(loader.path)) and path[shared] == loader.path[shared]:
            shared += 1
        return shared, same_split(loader), -len(loader.path), "train" in splits_of(loader.path)

    candidates = [loader for loader in loaders if not own or not splits_of(loader.path) or same_split(loader)]
    return max(candidates, key=closeness) if candidates else None
