"""DatasetFolder and ImageFolder, over a folder that is large or absent. A small one is listed by their own code."""

import os
from typing import Any

import _absent
import _file_names
import _filesystem
import _native
from torch.utils.data._orders import Order

from .known import Numbering, unnamed_classes

_MOST_LISTED = 32
_CLASSES = (1, 100_000)
_BEYOND_LABELS = 1 << 30

# By place, the numbers of samples and of classes in the folders of standard datasets.
_known = _filesystem.Table()


def expect(folder: Any, samples: int, classes: int) -> None:
    if _filesystem.lacks_data(folder, is_said=False):
        _native.remember(_known, _filesystem.place_of(folder), (samples, classes))


class _Samples(Order):
    """Stands for the list of pairs of a path and a label."""

    _is_frozen = True
    _stands_for = list

    def _refuse(self, *args: Any) -> Any:
        return _native.give_up("the samples of a large or absent folder are followed only as they are")

    __add__ = __contains__ = __delitem__ = __eq__ = __iadd__ = __mul__ = __radd__ = __setitem__ = _refuse

    def __getitem__(self, position: Any) -> Any:
        found = super().__getitem__(position)
        return _Some(found) if isinstance(position, slice) else found


class _Some(_Samples):
    _is_frozen = True

    def __init__(self, part: Order) -> None:
        self.part, self.length = part, part.length

    def at(self, position: int, roughly: bool = False) -> Any:
        return self.part.at(position)


class _OnDisk(_Samples):
    _is_frozen = True

    def __init__(self, folder: str, listing: int, length: int) -> None:
        self.folder, self.listing, self.length = folder, listing, length

    def at(self, position: int, roughly: bool = False) -> Any:
        label = _native.listed_label(self.listing, position)
        if _native.is_constant(position):
            return os.path.join(self.folder, _native.listed_path(self.listing, position)), label
        return _file_names.in_listing(self.listing, position), label


class _Absent(_Samples):
    """The classes come in order, so the last label is certain."""

    _is_frozen = True

    def __init__(self, folder: str, length: int, classes: int) -> None:
        self.length, self.last_label = length, classes - 1
        self.path = _file_names.named(f"{folder}/{_file_names.STEM}/{_file_names.ANY_FILE}")

    def at(self, position: int, roughly: bool = False) -> Any:
        label = _native.choose(position == self.length - 1, _BEYOND_LABELS, _native.any_int(0, _BEYOND_LABELS))
        return self.path, _native.min(label, self.last_label)


def _sizes_of_absent(folder: Any) -> tuple[int, int] | None:
    place = _filesystem.place_of(folder)
    if place is not None and _native.has_own(_known, place):
        return getattr(_known, place)
    if not _filesystem.lacks_data(folder):
        return None
    # The folders for training and for testing have the same classes.
    return _absent.size(place, "files", *_absent.FILES), _native.size_of_data("data.classes", *_CLASSES)


def _listed(folder: str, class_to_idx: Any, extensions: Any, allows_empty: bool) -> _Samples | None:
    """None where the real code does as well, or must do it."""
    place, classes = _filesystem.place_of(folder), sorted(class_to_idx)
    is_plain = [class_to_idx[name] for name in classes] == [*range(len(classes))]
    if place is None or not is_plain or _filesystem.has_writes_in(place):
        return None
    found = _native.list_classes(place, classes, [extensions] if isinstance(extensions, str) else extensions)
    if found is None or sum(found[1]) <= _MOST_LISTED:
        return None
    listing, counts = found
    if 0 in counts and not allows_empty:
        raise FileNotFoundError(f"the class {classes[counts.index(0)]} in {folder} has no file that the dataset takes")
    return _OnDisk(folder, listing, sum(counts))


def folder(module: Any) -> None:
    real_find_classes, real_make_dataset = module.find_classes, module.make_dataset

    def find_classes(directory: Any) -> Any:
        sizes = _sizes_of_absent(directory)
        return real_find_classes(directory) if sizes is None else (unnamed_classes(sizes[1]), Numbering(sizes[1]))

    def make_dataset(
        directory: Any,
        class_to_idx: Any = None,
        extensions: Any = None,
        is_valid_file: Any = None,
        **options: Any,
    ) -> Any:
        samples = None
        if extensions is not None and is_valid_file is None:
            path = os.path.expanduser(directory)
            numbering = find_classes(path)[1] if class_to_idx is None else class_to_idx
            if isinstance(numbering, Numbering):
                samples = _Absent(path, *(_sizes_of_absent(path) or numbering._unknown()))
            elif _filesystem.lacks_data(path):
                _native.give_up("which classes an absent folder has is not known")
            else:
                samples = _listed(path, numbering, extensions, options.get("allow_empty", False))
        if samples is not None:
            return samples
        return _native.call_for_user(real_make_dataset, directory, class_to_idx, extensions, is_valid_file, **options)

    module.find_classes, module.make_dataset = find_classes, make_dataset
