"""The standard datasets that have a file for each image. Where those differ in size, the sizes are dims."""

import os
from typing import Any

import _file_names
import _image_files
import _native

from . import folders, labels
from .known import Numbering, fill_instead, take_as_there, unnamed_classes

_CELEBA = {"train": 162_770, "valid": 19_867, "test": 19_962, "all": 202_599}
_IMAGENET = {"train": 1_281_167, "val": 50_000}
_PETS = {"trainval": 3680, "test": 3669}


def _files(dataset: Any, name: str, count: int) -> list[Any]:
    """The dims of their sizes get the dataset's name."""
    folder = os.path.join(dataset.root, name)
    _image_files.expect(folder, "RGB")
    return _file_names.in_absent_folder(f"{folder}/{_file_names.STEM}.jpg", count)


def _classified(cls: Any, counts: dict[str, int], classes: int) -> None:
    def fill(self: Any, options: Any) -> None:
        self._image_files = _files(self, cls.__name__, counts[self._split])
        self._labels = labels.in_list(counts[self._split], 0, classes - 1)
        labels.promise_all(self, "_labels", 0, classes - 1)
        self.loader = options.get("loader") or _native.import_module("torchvision.datasets.folder").default_loader
        if not hasattr(cls, "classes"):
            self.classes, self.class_to_idx = unnamed_classes(classes), Numbering(classes)

    fill_instead(cls, fill)
    labels.keep_promises(cls)


def dtd(module: Any) -> None:
    _classified(module.DTD, {"train": 1880, "val": 1880, "test": 1880}, 47)


def flowers102(module: Any) -> None:
    _classified(module.Flowers102, {"train": 1020, "val": 1020, "test": 6149}, 102)


def food101(module: Any) -> None:
    _classified(module.Food101, {"train": 75_750, "test": 25_250}, 101)


def oxford_iiit_pet(module: Any) -> None:
    def fill(self: Any, options: Any) -> None:
        count = _PETS[self._split]
        self._images, self._segs = _files(self, "OxfordIIITPet", count), _native.unmodelled("the masks of the pets")
        self._labels, self._bin_labels = labels.in_list(count, 0, 36), labels.in_list(count, 0, 1)
        self.classes, self.class_to_idx = unnamed_classes(37), Numbering(37)
        self.bin_classes, self.bin_class_to_idx = ["Cat", "Dog"], {"Cat": 0, "Dog": 1}

    fill_instead(module.OxfordIIITPet, fill)


def celeba(module: Any) -> None:
    def fill(self: Any, options: Any) -> None:
        count = _CELEBA[module.verify_str_arg(self.split.lower(), "split", tuple(_CELEBA))]
        _image_files.expect(os.path.join(self.root, self.base_folder, "img_align_celeba"), "RGB", (178, 218))
        self.filename = _file_names.in_absent_folder(f"{_file_names.STEM}.jpg", count)
        self.attr, self.identity = labels.in_tensor((count, 40), 0, 1), labels.in_tensor((count, 1), 1, 10_177)
        self.bbox, self.landmarks_align = [labels.in_tensor((count, width), 0, 1 << 16) for width in (4, 10)]
        self.attr_names = _native.unmodelled("the names of CelebA's attributes")

    fill_instead(module.CelebA, fill)


def imagenet(module: Any) -> None:
    def fill(self: Any, options: Any) -> None:
        folders.expect(self.split_folder, _IMAGENET[self.split], 1000)
        root, passed = self.root, {name: options[name] for name in options if name not in ("root", "split")}
        _native.call_for_user(module.ImageFolder.__init__, self, self.split_folder, **passed)
        self.root, self.wnids, self.wnid_to_idx = root, self.classes, self.class_to_idx
        self.classes = [_native.unmodelled("the names of a class of ImageNet")] * len(self.wnids)
        self.class_to_idx = _native.unmodelled("the names of ImageNet's classes")

    fill_instead(module.ImageNet, fill)


def eurosat(module: Any) -> None:
    def is_there(self: Any) -> bool:
        folders.expect(self._data_folder, 27_000, 10)
        _image_files.expect(self._data_folder, "RGB", (64, 64))
        take_as_there(self, "EuroSAT")
        return True

    module.EuroSAT.download = module.EuroSAT._check_exists = is_there
