"""The names of a dataset's files, where they are too many to list or the folder is absent.

Such a name is an unknown text with a description. In an absent folder, that is `absent|template`: the name with marks
for what is not known of it, so that a path which is made of it still tells its folder. In a large folder it is
`listing|index`.
"""

from typing import Any

import _absent
import _filesystem
import _native

STEM, ENDING = "\x01", "\x02"
ANY_FILE = f"{STEM}.{ENDING}"
_ABSENT = "absent"
_REASON = "the name of a file of the data is not known"
_IMAGE_ENDINGS = ("jpg", "jpeg", "png", "bmp", "tif", "tiff", "webp")
_SAMPLE_ENDINGS = (*_IMAGE_ENDINGS, "wav", "flac", "mp3", "npy", "npz")


def named(template: str) -> Any:
    is_known = STEM not in template and ENDING not in template
    return template if is_known else _native.described_text(f"{_ABSENT}|{template}", _REASON)


def in_absent_folder(template: str, count: int) -> list[Any]:
    return [named(template)] * count


def in_listing(listing: int, index: int) -> Any:
    return _native.described_text(f"{listing}|{index}", _REASON)


def _is_sample_ending(text: str) -> bool:
    return text.lower().removeprefix(".") in _SAMPLE_ENDINGS


def _count_in(folder: Any) -> int:
    place = _filesystem.place_of(folder)
    _native.assuming(f"{_native.shown_path(place)} holds files of the kinds that the program looks for, and no others")
    return _absent.size(place, "files", *_absent.FILES)


def listed(folder: Any) -> list[Any]:
    """As `os.listdir` gives them."""
    return in_absent_folder(ANY_FILE, _count_in(folder))


def matching(pattern: Any) -> list[Any] | None:
    """As `glob` gives them. None unless it looks for samples in an absent folder."""
    if not _native.is_a(pattern, str) or "*" not in pattern or "?" in pattern or "[" in pattern:
        return None
    folder, name = pattern.partition("*")[0].rpartition("/")[0], pattern.rpartition("/")[2]
    stem, _, ending = name.rpartition(".") if name != "*" else ("*", "", "*")
    if "*" not in stem or not (ending == "*" or _is_sample_ending(ending)) or not _filesystem.lacks_data(folder or "."):
        return None
    if name == "*":
        # The program may expect to find nothing, as in a folder for its results.
        _native.guess(f"what {folder} holds when the job runs is not known")
    template = f"{pattern.removesuffix(name)}{stem}.{ENDING if ending == '*' else ending}"
    return in_absent_folder(template.replace("**", "*").replace("*", STEM), _count_in(folder or "."))


def are_in_any_order(values: list[Any], key: Any) -> bool:
    """Whether they are such names, or paths of them. The `key` is tried on each."""
    items = [item for item, _ in _native.runs(values)]
    if not all([of(_filesystem.fspath(item) if _filesystem.is_path_like(item) else item) for item in items]):
        return False
    for item in items if key is not None else ():
        key(item)
    return True


def of(text: Any) -> Any:
    """A Name, or None for any other value."""
    description = _native.description_of(text)
    return None if description is None else Name(text, description)


class Name:
    """It has the methods of its text."""

    _is_frozen = True

    def __init__(self, text: Any, description: str) -> None:
        kind, _, rest = description.partition("|")
        self.text, self.template = text, rest if kind == _ABSENT else ""
        self.listing: Any
        self.index: Any
        self.listing, self.index = (None, None) if kind == _ABSENT else (int(kind), int(rest))

    def folder(self) -> str:
        return self.template.partition(STEM)[0].rpartition("/")[0] or "."

    def _plain(self) -> Any:
        return _native.unknown_text(self.text)

    def _undecided(self) -> Any:
        return _native.give_up(self._plain())

    def _spelled(self, part: Any) -> str | None:
        other = of(part)
        if other is not None and other.listing is None:
            return other.template
        return part if _native.is_a(part, str) else None

    def through(self, function: Any, *parts: Any) -> Any:
        """Applies a function of texts that does the same whatever the marks stand for."""
        templates = [self._spelled(part) for part in parts]
        if self.listing is not None or None in templates:
            return self._plain()
        result = function(*templates)
        if isinstance(result, str):
            return named(result)
        return type(result)([named(piece) for piece in result])

    def _among(self, pieces: list[Any]) -> Any:
        pieces = [piece for piece in pieces if not _native.is_text(piece, "")]
        return self.text if len(pieces) == 1 else self.through(lambda *parts: "".join(parts), *pieces)

    def lower(self) -> Any:
        return self.through(str.lower, self.text)

    def strip(self, letters: Any = None) -> Any:
        return self.text if letters is None or letters.isspace() else self._plain()

    rstrip = lstrip = strip

    def replace(self, old: Any, new: Any, count: int = -1) -> Any:
        def replaced(template: str, old: str, new: str) -> str:
            if _is_sample_ending(old):
                template = template.replace(ENDING, old.removeprefix("."))
            return template.replace(old, new, count)

        return self.through(replaced, self.text, old, new)

    def _cut(self, method: Any, separator: Any, *more: Any) -> Any:
        if self.listing is not None or separator not in ("/", "."):
            return self._undecided()
        if separator == ".":
            _native.assuming("the names of absent files have one dot")
        return self.through(lambda template: method(template, separator, *more), self.text)

    def split(self, sep: Any = None, maxsplit: int = -1) -> Any:
        return self._cut(str.split, sep, maxsplit)

    def rsplit(self, sep: Any = None, maxsplit: int = -1) -> Any:
        return self._cut(str.rsplit, sep, maxsplit)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._undecided()
        if index == slice(None, -4) and self.template[-4:-3] == "." and STEM not in self.template[-3:]:
            return self.through(lambda template: template[:-4], self.text)
        if index == slice(None, -4) and self.template.endswith(f".{ENDING}"):
            return self.through(lambda template: template[:-2], self.text)
        return self._plain()

    def _ends_with(self, ending: str) -> bool | None:
        if self.template.endswith(ENDING):
            if _is_sample_ending(ending) and not ending.lower().endswith(_IMAGE_ENDINGS):
                _native.guess(f"the program may pass over the files that end in {ending}")
            return True if _is_sample_ending(ending) else None
        tail = self.template.replace(ENDING, STEM).rpartition(STEM)[2]
        return True if tail.endswith(ending) else None if ending.endswith(tail) else False

    def _starts_with(self, start: str) -> bool | None:
        head = self.template.replace(ENDING, STEM).partition(STEM)[0]
        if head.startswith(start):
            return True
        is_hidden = start.removeprefix(head).startswith((".", "/")) and self.template.startswith(head + STEM)
        return None if start.startswith(head) and not is_hidden else False

    def _equals(self, other: Any) -> bool | None:
        if _native.is_known(other) and not isinstance(other, str):
            return False
        if not _native.is_a(other, str):
            return None
        if self.template in (ENDING, f".{ENDING}"):
            return self._ends_with(other) if other.startswith(".") == self.template.startswith(".") else False
        return False if self.template.startswith(STEM) and other.startswith(".") else None

    def _for_some(self, test: Any, options: Any) -> Any:
        if self.listing is not None:
            return self._undecided()
        answers = [test(option) for option in options]
        return True if True in answers else self._undecided() if None in answers else False

    def endswith(self, suffix: Any) -> Any:
        return self._for_some(self._ends_with, suffix if isinstance(suffix, tuple) else [suffix])

    def startswith(self, prefix: Any) -> Any:
        return self._for_some(self._starts_with, prefix if isinstance(prefix, tuple) else [prefix])

    def equals(self, other: Any) -> Any:
        return self._for_some(self._equals, [other])

    def _is_in(self, container: Any) -> Any:
        is_plain = _native.is_a(container, (list, tuple, set, frozenset))
        return self._for_some(self._equals, container) if is_plain else self._undecided()

    def __contains__(self, part: Any) -> Any:
        is_there = part in self.template or (ENDING in self.template and _is_sample_ending(part))
        return is_there or self._undecided()


_METHODS = " __contains__ __getitem__ _among _is_in endswith lower lstrip replace rsplit rstrip split startswith strip "


def method_of(text: Any, name: str) -> Any:
    """None unless it has one of its own."""
    if name == "__eq__":
        return of(text).equals
    if name == "__ne__":
        return lambda other: not of(text).equals(other)
    return getattr(of(text), name) if f" {name} " in _METHODS else None
