"""torchvision runs from its source, but for how its datasets come by their data, and for its slowest transforms."""

from typing import Any

import _native

# For each module of torchvision.datasets, the file here that has a function of its name.
_DATASETS = {
    **dict.fromkeys(("cifar", "mnist", "stl10", "svhn", "usps"), "arrays"),
    **dict.fromkeys(("celeba", "dtd", "eurosat", "flowers102", "food101", "imagenet", "oxford_iiit_pet"), "photos"),
    "folder": "folders",
}
_TRANSFORMS = ("autoaugment", "transforms", "v2._auto_augment", "v2._geometry")


def amend(module: Any) -> None:
    package, _, name = module.__name__.rpartition(".")
    if package == "torchvision.datasets" and name in _DATASETS:
        getattr(_native.import_module(f"{__name__}.{_DATASETS[name]}"), name)(module)
    elif module.__name__.removeprefix("torchvision.transforms.") in _TRANSFORMS:
        _native.import_module(f"{__name__}.transforms").shorten(module)
