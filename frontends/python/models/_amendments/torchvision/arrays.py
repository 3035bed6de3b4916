"""The standard datasets that hold all their images in one array."""

from typing import Any

import _native
import torch

from . import labels
from .known import Numbering, fill_instead, real_class, take_as_there, unnamed_classes

# The samples for training and for testing, and the least and the greatest label.
_DIGITS = (60_000, 10_000, 0, 9)
_EMNIST = {
    "balanced": (112_800, 18_800, 0, 46),
    "byclass": (697_932, 116_323, 0, 61),
    "bymerge": (697_932, 116_323, 0, 46),
    "digits": (240_000, 40_000, 0, 9),
    "letters": (124_800, 20_800, 1, 26),
    "mnist": _DIGITS,
}
_SVHN = {"train": 73_257, "test": 26_032, "extra": 531_131}
_CIFAR10_CLASSES = "airplane automobile bird cat deer dog frog horse ship truck"
_STL10_CLASSES = "airplane bird car cat deer dog horse monkey ship truck"


def _pixels(shape: tuple[int, ...], axes: tuple[int, ...]) -> Any:
    """`shape` is the one in which the files hold them."""
    import numpy

    return numpy.empty(shape, numpy.uint8).transpose(axes)


def mnist(module: Any) -> None:
    def fill(self: Any, options: Any) -> None:
        cls = real_class(self, [module.EMNIST, module.FashionMNIST, module.KMNIST, module.MNIST], "resources url")
        if type(self)._load_data is not cls._load_data:
            _native.give_up(f"the data of {type(self).__name__} is not known")
        train, test, lo, hi = _EMNIST[self.split] if cls is module.EMNIST else _DIGITS
        count = train if self.train else test
        self.data, self.targets = torch.empty(count, 28, 28, dtype=torch.uint8), labels.in_tensor((count,), lo, hi)
        labels.promise_all(self, "targets", lo, hi)

    fill_instead(module.MNIST, fill)
    labels.keep_promises(module.MNIST)
    module.MNIST._check_legacy_exist = lambda self: False
    module.EMNIST.download = module.EMNIST._check_exists = module.MNIST._check_exists


def cifar(module: Any) -> None:
    def fill(self: Any, options: Any) -> None:
        cls = real_class(self, [module.CIFAR100, module.CIFAR10], "base_folder meta test_list train_list")
        count = 50_000 if self.train else 10_000
        if cls is module.CIFAR100:
            self.classes, self.class_to_idx = unnamed_classes(100), Numbering(100)
        else:
            self.classes = _CIFAR10_CLASSES.split()
            self.class_to_idx = {name: label for label, name in enumerate(self.classes)}
        self.data = _pixels((count, 3, 32, 32), (0, 2, 3, 1))
        self.targets = labels.in_list(count, 0, len(self.classes) - 1)
        labels.promise_all(self, "targets", 0, len(self.classes) - 1)

    fill_instead(module.CIFAR10, fill)
    labels.keep_promises(module.CIFAR10)


def svhn(module: Any) -> None:
    def fill(self: Any, options: Any) -> None:
        real_class(self, [module.SVHN], "split_list")
        count = _SVHN[self.split]
        self.data, self.labels = _pixels((count, 3, 32, 32), (0, 1, 3, 2)), labels.in_array(count, 0, 9)
        labels.promise_all(self, "labels", 0, 9)

    fill_instead(module.SVHN, fill)
    labels.keep_promises(module.SVHN)


def stl10(module: Any) -> None:
    def fill(self: Any, options: Any) -> None:
        real_class(self, [module.STL10], "base_folder test_list train_list")
        train = 5000 if self.folds is None else 1000
        count, lo, hi, element = {
            "train": (train, 0, 9, "uint8"),
            "test": (8000, 0, 9, "uint8"),
            "unlabeled": (100_000, -1, -1, "int64"),
            "train+unlabeled": (train + 100_000, -1, 9, "int64"),
        }[self.split]
        self.data, self.labels = _pixels((count, 3, 96, 96), (0, 1, 3, 2)), labels.in_array(count, lo, hi, element)
        self.classes = _STL10_CLASSES.split()
        if lo == 0:
            labels.promise_all(self, "labels", lo, hi)

    fill_instead(module.STL10, fill)
    labels.keep_promises(module.STL10)


def usps(module: Any) -> None:
    """Its constructor opens the file without asking for it."""

    def __init__(
        self: Any,
        root: Any,
        train: bool = True,
        transform: Any = None,
        target_transform: Any = None,
        download: bool = False,
    ) -> None:
        real_class(self, [module.USPS], "split_list")
        super(module.USPS, self).__init__(root, transform=transform, target_transform=target_transform)
        count = 7291 if train else 2007
        self.data, self.targets = _pixels((count, 16, 16), (0, 1, 2)), labels.in_list(count, 0, 9)
        labels.promise_all(self, "targets", 0, 9)
        take_as_there(self, "USPS")

    module.USPS.__init__ = __init__
    labels.keep_promises(module.USPS)
