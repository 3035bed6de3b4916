"""The layouts of an `imagefolder` without metadata: images, or a folder for each class, perhaps for each split."""

import os
import re
from typing import Any

import _absent
import _file_names
import _filesystem
import _native
import PIL.Image
import PIL.ImageOps

from ._rows import MOST_LISTED, Rows
from .arrow_dataset import Dataset
from .features import ClassLabel, Image

_ENDINGS = [".bmp", ".gif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"]
_SPLITS = {
    "train": ("train", "training"),
    "validation": ("validation", "valid", "dev", "val"),
    "test": ("test", "testing", "eval", "evaluation"),
}
_WORDS = "|".join([word for words in _SPLITS.values() for word in words])


def _opened(path: Any) -> Any:
    return PIL.ImageOps.exif_transpose(_native.call_for_user(PIL.Image.open, path))


def _visible(folder: str) -> list[str]:
    return sorted([name for name in os.listdir(folder) if not name.startswith((".", "__"))])


def _dataset_in(folder: str) -> Dataset:
    parent, own = os.path.split(_filesystem.place_of(folder) or _native.give_up("this folder is not known"))
    found = _native.list_classes(parent, [own], _ENDINGS)
    if found is None or sum(found[1]) == 0:
        _native.give_up(f"no images are found in {folder}")
    names = (
        _visible(folder)
        if sum(found[1]) <= MOST_LISTED or os.path.dirname(_native.listed_path(found[0], 0)) != own
        else []
    )
    if os.path.exists(f"{folder}/metadata.jsonl") or os.path.exists(f"{folder}/metadata.csv"):
        _native.give_up("an imagefolder with metadata is not modelled")
    if any([re.search(rf"(^|[-._ 0-9])({_WORDS})([-._ 0-9]|$)", name) for name in names]):
        _native.give_up("an imagefolder whose files are named after splits is not modelled")
    classes = [name for name in names if os.path.isdir(f"{folder}/{name}")]
    is_labelled = len(classes) > 1
    if is_labelled:
        in_classes = _native.list_classes(f"{parent}/{own}", classes, _ENDINGS)
        if in_classes is None or sum(in_classes[1]) != sum(found[1]) or 0 in in_classes[1]:
            _native.give_up("an imagefolder with images outside its classes is not modelled")
        parent, found = f"{parent}/{own}", in_classes
    listing = found[0]

    def row_at(position: int, is_rough: bool) -> dict[str, Any]:
        is_one = _native.is_constant(position)
        path = (
            f"{parent}/{_native.listed_path(listing, position)}"
            if is_one
            else _file_names.in_listing(listing, position)
        )
        return {"image": _opened(path)} | ({"label": _native.listed_label(listing, position)} if is_labelled else {})

    features = {"image": Image()} | ({"label": ClassLabel(names=classes)} if is_labelled else {})
    return Dataset(Rows(sum(found[1]), features, row_at), features)


def _absent_dataset(folder: str) -> Dataset:
    """Whether it has labels is not known."""
    path = _file_names.named(f"{folder}/{_file_names.ANY_FILE}")
    label = _native.unmodelled("the labels of an imagefolder that is absent")
    length = _absent.size(_filesystem.place_of(folder) or folder, "files", *_absent.FILES)
    return Dataset(Rows(length, ["image", "label"], lambda *_: {"image": _opened(path), "label": label}))


def splits_in(folder: str) -> dict[str, Dataset]:
    if _filesystem.lacks_data(folder):
        return {"train": _absent_dataset(folder)}
    homes = {split: [word for word in words if os.path.isdir(f"{folder}/{word}")] for split, words in _SPLITS.items()}
    if any([len(found) > 1 for found in homes.values()]):
        _native.give_up("an imagefolder with two folders for one split is not modelled")
    splits = {split: _dataset_in(f"{folder}/{found[0]}") for split, found in homes.items() if found}
    return splits or {"train": _dataset_in(folder)}
