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
class Site:
    """A transform, or a list of them."""

    path: Path
    node: Any
    dataset: str  # the class that it is passed to, if that is one of torchvision's datasets
    root: Any = None  # that dataset's folder, if it is an ImageFolder


@dataclass
class Loader:
    path: Path
    batch_size: Any  # None if the config leaves it open
    own_collate: bool


def children(node: Any) -> list[tuple[str, Any]]:
    if isinstance(node, dict):
        return [(str(key), value) for key, value in node.items()]
    return [(str(index), value) for index, value in enumerate(node)] if isinstance(node, list) else []


def folder_of(dataset: Any) -> Any:
    """An ImageFolder's root, unless it picks or loads its files in a way of its own."""
    holder = STYLES[class_key(dataset) or "_target_"]
    arguments = dataset if holder is None else dataset.get(holder)
    if not is_known(arguments) or not isinstance(arguments, dict):
        return None
    return None if "is_valid_file" in arguments or "loader" in arguments else arguments.get("root")


def find_sites(node: Any, path: Path = (), dataset: str = "", root: Any = None) -> Iterator[Site]:
    if not is_known(node):
        return
    if is_transform(node) or (isinstance(node, list) and any(is_transform(entry) for entry in node)):
        if not class_path(node).startswith("torchvision.transforms.InterpolationMode"):
            yield Site(path, node, dataset, root)
        return
    if class_path(node):
        dataset = class_name(node) if class_path(node).startswith("torchvision.datasets.") else ""
        root = folder_of(node) if dataset == "ImageFolder" else None
    for key, child in children(node):
        source = ("", None) if key == "target_transform" else (dataset, root)
        yield from find_sites(child, (*path, key), *source)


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
