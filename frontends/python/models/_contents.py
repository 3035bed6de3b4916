"""What a file holds."""

from typing import Any

import _native

_ALL = 1 << 48


class Stored:
    """Stands for the bytes that encode a value, as a pickle's do. Only the reader of its kind gets anything from it."""

    _is_frozen = True
    _stands_for: Any = bytes

    def __init__(self, kind: str, value: Any) -> None:
        self.kind, self.value = kind, value

    def _text(self) -> Any:
        return _native.unknown_text(f"what a value is written as in {self.kind}")

    def __len__(self) -> int:
        return _native.any_int(1, _ALL)

    def __str__(self) -> Any:
        return self._text()

    __repr__ = __str__

    def __eq__(self, other: object) -> Any:
        return self is other or _native.give_up(self._text())

    def decode(self, *args: Any, **options: Any) -> Any:
        return StoredText(self.kind, self.value) if self.kind == "yaml" else _native.give_up(self._text())


class RawBytes(Stored):
    """Its value is its length, which is all that is known."""

    _is_frozen = True

    def __len__(self) -> Any:
        return self.value

    def __eq__(self, other: Any) -> Any:
        return _native.unmodelled(f"what the bytes of {self.kind} are")


class StoredText(Stored):
    _is_frozen = True
    _stands_for = str

    def encode(self, *args: Any, **options: Any) -> Stored:
        return Stored(self.kind, self.value)

    def _edited(self, *args: Any) -> Any:
        return self._text()

    strip = lstrip = rstrip = replace = _edited

    def __add__(self, other: Any) -> Any:
        return self._text() + other

    def __radd__(self, other: Any) -> Any:
        return other + self._text()


class Content:
    """A file of the disk, if `place` names one, followed by the pieces that were written."""

    def __init__(self, place: str = "", why_unknown: str = "") -> None:
        self.place, self.why_unknown = place, why_unknown
        self.pieces: list[Any] = []
        self.has_stored = False
        self.is_flushed = True
        self.other_uses = 0  # Open streams, and further names.

    def copy_from(self, other: Any) -> None:
        self.place, self.why_unknown, self.pieces = other.place, other.why_unknown, [*other.pieces]
        self.has_stored = other.has_stored

    def clear(self) -> None:
        self.copy_from(Content())

    def forget(self, why: str) -> None:
        self.copy_from(Content(why_unknown=why))

    def append(self, piece: Any) -> None:
        """Once the content is unknown, a write changes nothing, so that a loop that logs comes to rest."""
        if self.why_unknown:
            return
        if not _native.is_known(piece):
            self.forget("what was written to this file is not known")
        elif not _native.has_steps_to_spare() and len(self.pieces) > 0:
            self.forget("what is written to a file this late in a long run is not kept")
        else:
            self.pieces.append(piece)
            self.has_stored = self.has_stored or _native.is_a(piece, Stored)

    def size(self) -> Any:
        on_disk = _native.file_size(self.place) if self.place else 0
        if self.why_unknown or self.has_stored or not _native.is_known(on_disk):
            return _native.any_int(int(self.has_stored), _ALL)
        return on_disk + sum([len(piece) for piece in self.pieces])

    def read(self, start: int = 0, count: int = -1) -> Any:
        if self.why_unknown:
            return _native.unknown_value(self.why_unknown)
        if self.has_stored:
            is_whole = start == 0 and count < 0 and not self.place and len(self.pieces) == 1
            return self.pieces[0] if is_whole else _native.unmodelled("the bytes of a value that was saved")
        if self.place and not self.pieces:
            return _native.read_file(self.place, start, _ALL if count < 0 else count)
        if self.place or len(self.pieces) != 1:
            first = _native.read_file(self.place, 0, _ALL) if self.place else b""
            if not _native.is_known(first):
                return first
            self.place, self.pieces = "", [b"".join([first, *self.pieces])]
        return self.pieces[0][start:] if count < 0 else self.pieces[0][start : start + count]

    def overwrite(self, start: int, piece: Any) -> None:
        whole = self.read()
        if _native.is_a(whole, bytes) and _native.is_a(piece, bytes):
            self.place, self.pieces = "", [whole[:start].ljust(start, b"\0") + piece + whole[start + len(piece) :]]
        else:
            self.forget("what this file holds after a write in its middle is not known")

    def truncate(self, size: int) -> None:
        kept = self.read(0, size) if size else b""
        self.clear()
        if size:
            self.append(kept.ljust(size, b"\0") if _native.is_known(kept) else kept)
